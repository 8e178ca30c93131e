//! The `cclog` program: it asks the library a question, and prints the answer.

mod browser;
mod cli;

fn main() {
    // A status on Windows can be larger than the one byte that `ExitCode` holds.
    std::process::exit(cli::Cli::from_arguments().run().code());
}
