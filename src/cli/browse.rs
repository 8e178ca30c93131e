//! `cclog browse`

use anyhow::{Result, bail};
use clap::Args;

use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "Examples:\n  cclog browse")]
pub struct Browse {}

impl Command for Browse {
    fn run(&self, _app: &App) -> Result<Status> {
        bail!("`browse` is not built yet")
    }
}
