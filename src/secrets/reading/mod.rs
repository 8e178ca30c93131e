//! What the rules share: ways to step through text, and to say what a value looks like.

pub mod plain;
pub mod randomness;
pub mod syntax;
pub mod value;
pub mod word_search;
pub mod words;
