//! `repositories`
