//! `cclog skill`

use anyhow::{Result, bail};
use clap::Args;

use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "Examples:\n  cclog skill")]
pub struct Skill {}

impl Command for Skill {
    fn run(&self, _app: &App) -> Result<Status> {
        bail!("`skill` is not built yet")
    }
}
