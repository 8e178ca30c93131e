//! `cclog journal`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cclog::basics::path;
use cclog::basics::time::{Clock, TimeRange};
use cclog::query::journal::{self, JournalRequest};
use cclog::query::usage::PriceList;
use cclog::store::Selection;
use cclog::view;
use cclog::view::journal::Length;
use clap::Args;

use super::args::SelectionArgs;
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog journal                          The last seven days
  cclog journal yesterday --full         One day, with every request
  cclog journal 2026-07 --project .      A month in this project
  cclog journal last-week -o week.md     A report to share, secrets masked")]
pub struct Journal {
    /// A day, week or month, such as monday, last-week or 2026-07; or 12h or 7d [default: the last seven days]
    #[arg(value_name = "PERIOD")]
    period: Vec<String>,
    /// List every session, request, commit and file
    #[arg(long)]
    full: bool,
    /// JSON of USD per million tokens by model, laid over the built-in prices
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs<Journal>,
}

impl Offer for Journal {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Md, Format::Json];
}

impl Command for Journal {
    fn knows_prompts_only(&self) -> bool {
        true
    }

    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let request = JournalRequest {
            selection: self.selection(&app.clock)?,
            prices: PriceList::load(self.prices.as_deref().map(path::expand).as_deref())?,
            clock: app.clock,
        };
        let store = app.store()?;
        let response = app.mask(&store, journal::journal(&store, app.run, &request)?)?;
        let length = if self.full { Length::Full } else { Length::Brief };
        match app.output.format {
            Format::Md => app.write(&view::journal::markdown(&response, length, &app.clock))?,
            _ => app.page(&response, |response, screen| match self.selection.nothing_matches() {
                Some(nothing) if response.days.is_empty() && response.last_active.is_none() => nothing,
                _ => view::journal::text(response, length, screen),
            })?,
        }
        Ok(Status::Success)
    }
}

impl Journal {
    /// `--since` and `--until` narrow a period. With none of the three, it is the last seven days.
    fn selection(&self, clock: &Clock) -> Result<Selection> {
        let mut selection = self.selection.parse(clock)?;
        if !self.period.is_empty() {
            // `last week` needs no quotes.
            let period = self.period.join(" ");
            selection.range = TimeRange::of_period(&period, clock)?.within(selection.range);
            ensure!(!selection.range.is_empty(), "--since or --until leaves nothing of {period}");
        } else if selection.range.is_open() {
            selection.range = TimeRange::last_seven_days(clock);
        }
        Ok(selection)
    }
}
