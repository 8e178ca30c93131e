//! cclog reads the transcripts that Claude Code leaves on disk. `docs/architecture.md` is the map.

mod cmd;
mod file;
mod log;
mod path;
mod spelling;
mod store;
mod summary;
mod text;
mod time;
mod ui;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    ExitCode::from(cmd::Cli::parse().run() as u8)
}
