//! `cclog browse`
