//! `cclog blame`

use std::path::PathBuf;

use anyhow::Result;
use cclog::query::blame::{self, BlameRequest};
use cclog::view;
use clap::Args;

use super::args::SelectionArgs;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog blame src/auth.ts          The whole file
  cclog blame src/auth.ts:40-60    Some of its lines
  cclog blame src/auth.ts:login    One function")]
pub struct Blame {
    /// PATH, PATH:FIRST-LAST or PATH:FUNCTION
    target: String,
    /// Also look for PATH in this folder
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Command for Blame {
    fn run(&self, app: &App) -> Result<Status> {
        let selection = self.selection.parse(&app.clock)?;
        let request = BlameRequest { target: self.target.clone(), repo: self.repo.clone(), selection };
        let store = app.store()?;
        let response = app.mask(&store, blame::blame(&store, app.run, &request)?)?;
        app.page(&response, view::blame::text)?;
        if response.turns.is_empty() {
            let which = if request.selection.is_everything() { "log" } else { "selected log" };
            app.terminal.note(&format!("no {which} records an edit that wrote any of these lines"));
            return Ok(Status::NothingFound);
        }
        Ok(Status::Success)
    }
}
