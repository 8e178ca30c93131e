//! cclog reads the transcripts that Claude Code leaves on disk. `docs/architecture.md` is the map.

mod archive;
mod cmd;
mod file;
mod git;
mod health;
mod log;
mod path;
mod pricing;
mod provenance;
mod redact;
mod render;
mod search;
mod spelling;
mod store;
mod summary;
#[cfg(test)]
mod testing;
mod text;
mod time;
mod transcript;
mod ui;
mod usage;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    ExitCode::from(cmd::Cli::parse().run() as u8)
}
