//! `cclog blame`

use anyhow::{Result, bail};
use clap::Args;

use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "Examples:\n  cclog blame")]
pub struct Blame {}

impl Command for Blame {
    fn run(&self, _app: &App) -> Result<Status> {
        bail!("`blame` is not built yet")
    }
}
