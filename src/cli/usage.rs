//! `cclog usage`

use std::path::PathBuf;

use anyhow::Result;
use cclog::basics::path;
use cclog::basics::time::Period;
use cclog::query::usage::{self, Grouping, PriceList, UsageRequest};
use cclog::view;
use clap::{Args, ValueEnum};

use super::args::SelectionArgs;
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog usage --since 7d
  cclog usage --by repository
  cclog usage --by branch --project . --since last-month
  cclog usage --by month -o usage.csv
  cclog usage --prices my-prices.json")]
pub struct Usage {
    /// What each row stands for
    #[arg(long, default_value = "day", ignore_case = true)]
    by: By,
    /// JSON of USD per million tokens by model, laid over the built-in prices
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs<Usage>,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Day,
    Week,
    Month,
    Project,
    Repository,
    Branch,
    Agent,
    Model,
    Session,
}

impl Offer for Usage {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Csv, Format::Json];
}

impl Command for Usage {
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let request = UsageRequest {
            prices: PriceList::load(self.prices.as_deref().map(path::expand).as_deref())?,
            selection: self.selection.parse(&app.clock)?,
            grouping: match self.by {
                By::Day => Grouping::Period(Period::Day),
                By::Week => Grouping::Period(Period::Week),
                By::Month => Grouping::Period(Period::Month),
                By::Project => Grouping::Project,
                By::Repository => Grouping::Repository,
                By::Branch => Grouping::Branch,
                By::Agent => Grouping::Agent,
                By::Model => Grouping::Model,
                By::Session => Grouping::Session,
            },
            clock: app.clock,
        };
        let store = app.store()?;
        let response = app.mask(&store, usage::usage(&store, app.run, &request)?)?;
        if app.output.format == Format::Csv {
            app.write(&view::usage::csv(&response))?;
            // The table and the JSON say it themselves, but a spreadsheet has no place for it.
            if let Some(note) = view::usage::note_on_missing_prices(&response) {
                app.terminal.warn(&note);
            }
        } else {
            app.page(&response, |response, screen| match self.selection.nothing_matches() {
                Some(nothing) if response.rows.is_empty() => nothing,
                _ => view::usage::text(response, screen),
            })?;
        }
        Ok(Status::Success)
    }
}
