//! `active_time`
