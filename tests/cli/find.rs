//! `cclog find`
