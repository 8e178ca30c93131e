//! The command line. Each command is one file: its flags, a short `run`, its JSON and its text.

mod app;
mod archive;
mod args;
mod completions;
mod doctor;
mod locate;
mod man;
mod search;
mod sessions;
mod show;
mod stats;
mod terminal;
mod types;
mod usage;
mod why;

use std::sync::Arc;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use app::App;
use args::{GlobalArgs, RootArgs};

use cclog::store::Monitor;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success = 0,
    NothingFound = 1,
    Failure = 2,
}

trait Run {
    fn run(&self, app: &App) -> Result<Status>;
}

/// Search, read and explain the transcripts that Claude Code leaves on disk
#[derive(Parser)]
#[command(
    name = "cclog",
    bin_name = "cclog",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  cclog                            The latest 20 sessions
  cclog search login cookie        Find what you asked
  cclog show 8a0a41c7:12           Read the turn that a hit refers to
  cclog why src/auth.ts:42         The reason behind a line

Exit status: 0 success, 1 nothing found, 2 failure."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    /// List sessions, last active first
    Sessions(WithRoots<sessions::Sessions>),
    /// Find what you wrote, or any other text, in all sessions
    Search(WithRoots<search::Search>),
    /// Read a session or one turn, or export it
    Show(WithRoots<show::Show>),
    /// Tell the request and the reason behind a file, a line or a commit
    Why(WithRoots<why::Why>),
    /// Summarise the logs and the work in them
    Stats(WithRoots<stats::Stats>),
    /// Count tokens and their cost at list price
    Usage(WithRoots<usage::Usage>),
    /// Count the event types in the files named
    Types(WithRoots<types::Types>),
    /// Show where the logs are: all, a project's, or one session's
    Locate(WithRoots<locate::Locate>),
    /// Report damage, format changes, logs about to be deleted, and secrets
    Doctor(WithRoots<doctor::Doctor>),
    /// Copy the logs to where the cleanup will not delete them
    Archive(WithRoots<archive::Archive>),
    /// Print a completion script for a shell
    Completions(completions::Completions),
    /// Print the man page
    Man(man::Man),
}

// Not `global`: clap would drop a `--root` before the command in favour of one after it.
#[derive(Args)]
#[group(skip)]
struct WithRoots<T: Args> {
    #[command(flatten)]
    command: T,
    #[command(flatten)]
    roots: RootArgs,
}

impl<T: Args + Run> WithRoots<T> {
    fn parts(&self) -> (&dyn Run, Option<&RootArgs>) {
        (&self.command, Some(&self.roots))
    }
}

impl Cli {
    pub fn run(&self) -> Status {
        let latest = sessions::Sessions::latest();
        let (command, roots) = match &self.command {
            None => (&latest as &dyn Run, None),
            Some(Command::Sessions(command)) => command.parts(),
            Some(Command::Search(command)) => command.parts(),
            Some(Command::Show(command)) => command.parts(),
            Some(Command::Why(command)) => command.parts(),
            Some(Command::Usage(command)) => command.parts(),
            Some(Command::Doctor(command)) => command.parts(),
            Some(Command::Archive(command)) => command.parts(),
            Some(Command::Completions(command)) => (command as &dyn Run, None),
            Some(Command::Man(command)) => (command as &dyn Run, None),
            Some(Command::Stats(command)) => command.parts(),
            Some(Command::Types(command)) => command.parts(),
            Some(Command::Locate(command)) => command.parts(),
        };
        let monitor = Arc::<Monitor>::default();
        let ui = self.global.ui(&monitor);
        let app = App::new(&ui, &self.global, self.roots.and(roots), monitor);
        let status = app.and_then(|app| {
            let status = command.run(&app);
            let is_complete = app.report_findings();
            Ok(if is_complete { status? } else { status.and(Ok(Status::Failure))? })
        });
        status.unwrap_or_else(|error| {
            ui.error(&format!("{error:#}"));
            Status::Failure
        })
    }
}
