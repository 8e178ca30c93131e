//! `cclog skill`
