//! `cclog find`

use anyhow::{Result, bail};
use clap::Args;

use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "Examples:\n  cclog find")]
pub struct Find {}

impl Command for Find {
    fn run(&self, _app: &App) -> Result<Status> {
        bail!("`find` is not built yet")
    }
}
