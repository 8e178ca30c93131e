//! The `cclog` program: it asks the library a question, and prints the answer.

mod cli;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    ExitCode::from(cli::Cli::parse().run().code())
}
