//! `cclog journal`
