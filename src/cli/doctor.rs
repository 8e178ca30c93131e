//! `cclog doctor`

use anyhow::Result;
use cclog::query::doctor;
use cclog::view;
use clap::Args;

use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog doctor                     Safe to paste into a bug report
  cclog doctor --json              Every finding, with paths")]
pub struct Doctor {}

impl Command for Doctor {
    fn run(&self, app: &App) -> Result<Status> {
        let store = app.store()?;
        let response = app.mask(&store, doctor::doctor(&store, app.run, app.clock.now)?)?;
        app.print(&response, view::doctor::text)?;
        Ok(Status::Success)
    }
}
