//! One module for each question.

pub mod archive;
pub mod health;
pub mod pricing;
pub mod search;
pub mod summary;
pub mod transcript;
pub mod usage;
pub mod why;
