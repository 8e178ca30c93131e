//! `cclog stats`

use anyhow::Result;
use cclog::query::stats::{self, StatsRequest};
use cclog::view::{self, Line};
use clap::Args;

use super::args::SelectionArgs;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog stats
  cclog stats --project . --since 2w
  cclog stats --json")]
pub struct Stats {
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Command for Stats {
    fn run(&self, app: &App) -> Result<Status> {
        let request = StatsRequest { selection: self.selection.parse(&app.clock)?, clock: app.clock };
        let store = app.store()?;
        let response = app.mask(&store, stats::stats(&store, app.run, &request)?)?;
        let is_empty = response.files + response.prompts + response.replies == 0;
        app.print(&response, |response, screen| {
            if is_empty {
                return self.selection.nothing_matches().unwrap_or(Line::plain("0 sessions.").into());
            }
            view::stats::text(response, screen)
        })?;
        Ok(Status::Success)
    }
}
