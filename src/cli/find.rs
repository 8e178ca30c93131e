//! `cclog find`

use anyhow::Result;
use cclog::query::find::{self, FindRequest};
use cclog::view;
use clap::Args;

use super::args::SelectionArgs;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog find login loop after paying    Some words may be wrong or missing
  cclog find 消費税の端数を直したやつ
  cclog find unknown flag format        An error or a command that you saw
  cclog find '#201'                     The sessions behind a pull request
  cclog find flaky test --since 2w --project . -n 3")]
pub struct Find {
    /// What you remember, in any order, case or inflection
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    /// How many sessions to give
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Command for Find {
    fn knows_prompts_only(&self) -> bool {
        true
    }

    fn run(&self, app: &App) -> Result<Status> {
        let selection = self.selection.parse(&app.clock)?;
        let request = FindRequest { words: self.words.join(" "), limit: self.limit as usize, selection };
        let store = app.store()?;
        let response = app.mask(&store, find::find(&store, app.run, &request)?)?;
        app.page(&response, view::find::text)?;
        if !response.sessions.is_empty() {
            return Ok(Status::Success);
        }
        if request.selection.is_everything() {
            app.terminal.note("no session has any of these words");
        } else {
            app.terminal.note("no selected session has any of these words");
            app.terminal.hint("leave out filters such as --since and --project to look in all sessions");
        }
        app.terminal
            .hint("`cclog search --role all` also looks in the files that were read or written, and in reasoning");
        Ok(Status::NothingFound)
    }
}
