//! `blame`
