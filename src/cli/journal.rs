//! `cclog journal`

use anyhow::{Result, bail};
use clap::Args;

use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "Examples:\n  cclog journal")]
pub struct Journal {}

impl Command for Journal {
    fn run(&self, _app: &App) -> Result<Status> {
        bail!("`journal` is not built yet")
    }
}
