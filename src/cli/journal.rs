//! `cclog journal`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cclog::basics::path;
use cclog::basics::time::{Clock, TimeRange};
use cclog::query::journal::{self, JournalRequest};
use cclog::query::usage::PriceList;
use cclog::store::Selection;
use cclog::view::journal::Length;
use cclog::view::{self, data};
use clap::{Args, ValueEnum};

use super::args::SelectionArgs;
use super::output::{deliver, deliver_text, format_named_by};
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
    /// [default: text, or by the extension of -o]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Mask nothing, not even in md
    #[arg(long, conflicts_with = "redact")]
    no_redact: bool,
    /// JSON of USD per million tokens by model, laid over the built-in prices
    #[arg(long, value_name = "FILE")]
    prices: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "markdown")]
    Md,
    #[value(hide = true)]
    Json,
}

impl Command for Journal {
    fn run(&self, app: &App) -> Result<Status> {
        let format = self.format(app)?;
        let request = JournalRequest {
            selection: self.selection(&app.clock)?,
            prices: PriceList::load(self.prices.as_deref().map(path::expand).as_deref())?,
            clock: app.clock,
        };
        let store = app.store()?;
        let response = journal::journal(&store, app.run, &request)?;
        let response = app.mask_export(&store, response, format == Format::Md && !self.no_redact)?;
        let length = if self.full { Length::Full } else { Length::Brief };
        let output = self.output.as_deref();
        match format {
            Format::Text => deliver_text(app, output, |screen| match self.selection.nothing_matches() {
                Some(nothing) if response.days.is_empty() && response.last_active.is_none() => nothing,
                _ => view::journal::text(&response, length, screen),
            })?,
            Format::Md => deliver(app, output, &view::journal::markdown(&response, length, &app.clock))?,
            Format::Json => deliver(app, output, &data::json(&response))?,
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

    fn format(&self, app: &App) -> Result<Format> {
        let by_extension = self.output.as_deref().and_then(format_named_by);
        if !app.json {
            return Ok(self.format.or(by_extension).unwrap_or(Format::Text));
        }
        // JSON is not masked, so it must not pass for a report that is.
        ensure!(
            self.format.is_none() && by_extension != Some(Format::Md),
            "--json cannot be used with --format, or with -o and a Markdown name"
        );
        Ok(Format::Json)
    }
}
