//! `cclog browse`

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::{Result, bail};
use cclog::basics::error::Error;
use cclog::basics::{path, text};
use cclog::store::{Notice, Run, Store};
use clap::Args;

use super::args::SelectionArgs;
use super::{App, Command, Status, resume};
use crate::browser::{self, Exit, Settings};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog browse                     Every session, the latest first. Type to rank them; ? lists the keys
  cclog browse login loop          Start with these words
  cclog browse --since 2w --redact Recent sessions, fit for a shared screen")]
pub struct Browse {
    /// Words to rank the sessions for at first
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Command for Browse {
    fn knows_prompts_only(&self) -> bool {
        true
    }

    fn run(&self, app: &App) -> Result<Status> {
        let instead = "`cclog find WORD...` prints the same ranking, and `cclog sessions` the list";
        if app.is_json() {
            bail!(Error::bad_request("`browse` is for a terminal, and has no JSON").hint(instead));
        }
        let is_dumb = std::env::var_os("TERM").is_some_and(|kind| kind == "dumb");
        if !io::stdin().is_terminal() || !io::stdout().is_terminal() || is_dumb {
            bail!(Error::bad_request("`browse` needs a terminal").hint(instead));
        }
        let settings = Settings {
            roots: app.roots.clone(),
            selection: self.selection.parse(&app.clock)?,
            words: text::one_line(&self.words.join(" ")),
            masking: app.output.masking,
            clock: app.clock,
            is_coloured: app.terminal.is_coloured(),
            current_folder: path::resolve(".".as_ref()),
        };
        // The browser shows its own notices, and cancels its run when it ends.
        let run = Arc::new(Run::default());
        let store = Store::open(&run, &app.roots)?;
        app.terminal.stop_progress();
        if app.terminal.is_attended() {
            // `--debug` would write over the screen. It still works with stderr sent to a file.
            log::set_max_level(log::LevelFilter::Off);
        }
        match browser::browse(store, &run, &settings)? {
            Exit::Resume(target) => resume::start_client(app, &target.store, target.place.file.session),
            Exit::Quit => {
                for notice in run.notices() {
                    if let Notice::Failure(error) = notice {
                        app.run.problems.fail(error);
                    }
                }
                Ok(Status::Success)
            }
        }
    }
}
