//! The command line. Each command is one file: its flags, and a `run` that builds a request,
//! calls a query and shows the response.

// One module for each command.
mod archive;
mod blame;
mod brief;
mod browse;
mod completions;
mod diff;
mod doctor;
mod export;
mod find;
mod journal;
mod locate;
mod man;
mod recover;
mod resume;
mod search;
mod sessions;
mod show;
mod skill;
mod stats;
mod types;
mod usage;
mod why;

// What the commands share.
mod app;
mod args;
mod help;
pub mod output;
mod terminal;

use std::sync::Arc;

use anyhow::Result;
use cclog::store::Run;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

pub use app::App;
use args::{GlobalArgs, RootArgs};
use output::{CommonFlags, Output, OutputArgs, TextOrJson};
use terminal::Terminal;

/// The program's exit status.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    NothingFound,
    Failure,
    /// A client that cclog started has ended with this status.
    OfClient(i32),
}

impl Status {
    pub fn code(self) -> i32 {
        match self {
            Status::Success => 0,
            Status::NothingFound => 1,
            Status::Failure => 2,
            Status::OfClient(code) => code,
        }
    }
}

/// A subcommand, with its flags parsed.
trait Command {
    /// The format, destination and masking of its answer. A command that has [`OutputArgs`] resolves those.
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        OutputArgs::<TextOrJson>::default().resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status>;

    /// Whether it takes in the sessions of which only the prompts are left. One that gives totals does not.
    fn knows_prompts_only(&self) -> bool {
        false
    }
}

/// Search, read and explain the transcripts of Claude Code and Codex
#[derive(Parser)]
#[command(
    name = "cclog",
    bin_name = "cclog",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  cclog                            The latest 20 sessions
  cclog find login cookie bug      Which session was it? Words may be a bit off
  cclog search SameSite=Lax        Where exactly did I write this?
  cclog show 8a0a41c7:12           Read the turn that a hit refers to
  cclog why src/auth.ts:42         The reason behind a line

Exit status: 0 success, 1 nothing found, 2 failure."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Commands>,
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Commands {
    /// List sessions, last active first
    Sessions(WithRoots<sessions::Sessions>),
    /// List every place that has these exact words
    Search(WithRoots<search::Search>),
    /// Read a session or one turn, or export it
    Show(WithRoots<show::Show>),
    /// Sum up a session or a branch for whoever takes over
    Brief(WithRoots<brief::Brief>),
    /// Start the agent again on a session, in its folder
    Resume(WithRoots<resume::Resume>),
    /// Tell the reason behind a file, a line or a commit
    Why(WithRoots<why::Why>),
    /// Rank sessions by words that you half remember
    Find(WithRoots<find::Find>),
    /// Look through sessions full screen, as you type
    Browse(WithRoots<browse::Browse>),
    /// Show a file under the requests that wrote it
    Blame(WithRoots<blame::Blame>),
    /// Rebuild a file or a folder as the logs knew it
    Recover(WithRoots<recover::Recover>),
    /// Print what a session changed in all, as a patch
    Diff(WithRoots<diff::Diff>),
    /// Tell what was done, day by day
    Journal(WithRoots<journal::Journal>),
    /// Print a SKILL.md that teaches a coding assistant to ask cclog
    Skill(skill::Skill),
    /// Summarise the logs and the work in them
    Stats(WithRoots<stats::Stats>),
    /// Count tokens and their cost at list price
    Usage(WithRoots<usage::Usage>),
    /// Write flat rows for DuckDB, Spark or a notebook
    Export(WithRoots<export::Export>),
    /// Count the event types in the files named
    Types(WithRoots<types::Types>),
    /// Show where the logs are: all, a project's, or one session's
    Locate(WithRoots<locate::Locate>),
    /// Report damage, format changes, expiring logs and secrets
    Doctor(WithRoots<doctor::Doctor>),
    /// Copy the logs to where the cleanup will not delete them
    Archive(WithRoots<archive::Archive>),
    /// Print a completion script for a shell
    Completions(completions::Completions),
    /// Print the man page
    Man(man::Man),
}

// A command that reads logs. Its root flags are not `global`, because clap would then drop a `--root`
// before the command in favour of one after it. This is no doc comment, since clap would print that as help.
#[derive(Args)]
#[group(skip)]
struct WithRoots<T: Args> {
    #[command(flatten)]
    command: T,
    #[command(flatten)]
    roots: RootArgs,
}

/// The command that the user chose, and the root flags that followed it.
struct Chosen<'c> {
    command: &'c dyn Command,
    roots: Option<&'c RootArgs>,
}

impl<T: Args + Command> WithRoots<T> {
    fn chosen(&self) -> Chosen<'_> {
        Chosen { command: &self.command, roots: Some(&self.roots) }
    }
}

impl Commands {
    fn chosen(&self) -> Chosen<'_> {
        match self {
            Commands::Sessions(command) => command.chosen(),
            Commands::Search(command) => command.chosen(),
            Commands::Show(command) => command.chosen(),
            Commands::Brief(command) => command.chosen(),
            Commands::Resume(command) => command.chosen(),
            Commands::Why(command) => command.chosen(),
            Commands::Find(command) => command.chosen(),
            Commands::Browse(command) => command.chosen(),
            Commands::Blame(command) => command.chosen(),
            Commands::Recover(command) => command.chosen(),
            Commands::Diff(command) => command.chosen(),
            Commands::Journal(command) => command.chosen(),
            Commands::Skill(command) => Chosen { command, roots: None },
            Commands::Stats(command) => command.chosen(),
            Commands::Usage(command) => command.chosen(),
            Commands::Export(command) => command.chosen(),
            Commands::Types(command) => command.chosen(),
            Commands::Locate(command) => command.chosen(),
            Commands::Doctor(command) => command.chosen(),
            Commands::Archive(command) => command.chosen(),
            Commands::Completions(command) => Chosen { command, roots: None },
            Commands::Man(command) => Chosen { command, roots: None },
        }
    }
}

impl Cli {
    /// The command line as clap knows it, with the help that the user sees.
    pub fn definition() -> clap::Command {
        help::with_groups(Cli::command())
    }

    /// Reads the program's arguments. It exits after `--help`, and after a message about a bad one.
    pub fn from_arguments() -> Cli {
        Cli::from_arg_matches(&Cli::definition().get_matches()).unwrap_or_else(|error| error.exit())
    }

    /// Runs the command, and then tells the user whatever went wrong on the way.
    pub fn run(&self) -> Status {
        let latest = sessions::Sessions::latest();
        let chosen = self.command.as_ref().map_or(Chosen { command: &latest, roots: None }, Commands::chosen);
        let run = Arc::new(Run::default());
        let terminal = self.global.terminal(&run);
        let outcome = self.run_command(&chosen, &terminal, &run);
        let is_complete = terminal.report(&run.notices());
        match outcome {
            Ok(status) if is_complete => status,
            Ok(_) => Status::Failure,
            Err(error) => {
                terminal.report_error(&error);
                Status::Failure
            }
        }
    }

    fn run_command(&self, chosen: &Chosen, terminal: &Terminal, run: &Run) -> Result<Status> {
        let GlobalArgs { json, redact, utc, .. } = self.global;
        let common = CommonFlags {
            json,
            redact,
            roots: self.roots.and(chosen.roots)?.with_prompts_only(chosen.command.knows_prompts_only()),
        };
        let app = App::new(terminal, run, chosen.command.output(&common)?, common.roots, utc)?;
        chosen.command.run(&app)
    }
}
