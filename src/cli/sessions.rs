//! `cclog sessions`

use anyhow::Result;
use cclog::query::sessions::{self, Order, SessionsRequest};
use cclog::view;
use clap::{Args, ValueEnum};

use super::args::SelectionArgs;
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

/// `cclog` alone lists this many sessions.
const LATEST: usize = 20;

#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  cclog sessions --recent 10
  cclog sessions --project . --since 7d
  cclog sessions --sort size -o sessions.csv")]
pub struct Sessions {
    /// Only the N last active
    #[arg(long, short = 'n', value_name = "N")]
    recent: Option<usize>,
    /// What to sort by, greatest first
    #[arg(long, value_name = "KEY", default_value = "time", ignore_case = true)]
    sort: Sort,
    /// Also list files that hold no conversation, and sessions of which only the prompts are left
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs<Sessions>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Sort {
    #[default]
    Time,
    Size,
    Prompts,
    Cost,
}

impl Sessions {
    /// What `cclog` alone runs.
    pub fn latest() -> Sessions {
        Sessions { recent: Some(LATEST), ..Sessions::default() }
    }
}

impl Offer for Sessions {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Csv, Format::Json];
}

impl Command for Sessions {
    fn knows_prompts_only(&self) -> bool {
        self.all
    }

    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let request = SessionsRequest {
            selection: self.selection.parse(&app.clock)?,
            recent: self.recent,
            order: match self.sort {
                Sort::Time => Order::Time,
                Sort::Size => Order::Size,
                Sort::Prompts => Order::Prompts,
                Sort::Cost => Order::Cost,
            },
            with_empty: self.all,
        };
        let store = app.store()?;
        let response = app.mask(&store, sessions::sessions(&store, app.run, &request)?)?;
        if app.output.format == Format::Csv {
            app.write(&view::sessions::csv(&response))?;
        } else {
            app.page(&response, |response, screen| match self.selection.nothing_matches() {
                Some(nothing) if response.listable + response.empty + response.without_main == 0 => nothing,
                _ => view::sessions::text(response, screen),
            })?;
        }
        Ok(Status::Success)
    }
}
