//! What every layer may use. Nothing here knows of logs, agents or terminals.

pub mod compressed;
pub mod error;
pub mod file;
pub mod git;
pub mod markdown;
pub mod path;
pub mod problems;
pub mod shell;
pub mod spelling;
pub mod text;
pub mod time;
pub mod words;
