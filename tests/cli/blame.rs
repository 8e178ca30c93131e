//! `cclog blame`
