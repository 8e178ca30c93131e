//! Flags that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ColorChoice};
use serde::Serialize;

use super::app::App;
use crate::cli::terminal::Ui;
use cclog::basics::path;
use cclog::basics::time::{Clock, TimeRange};
use cclog::store::{Monitor, RootRequest, Selection};
use cclog::view::data;
use cclog::view::style;

#[derive(Args)]
#[command(next_help_heading = "Which logs")]
pub struct RootArgs {
    /// Read only this config folder, or its `projects` folder (repeatable)
    #[arg(long = "root", value_name = "DIR")]
    roots: Vec<PathBuf>,
    /// Look for config folders in DIR, not in your home folder or the environment
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
}

impl RootArgs {
    /// These flags, and those given after the command.
    pub fn and(&self, later: Option<&RootArgs>) -> RootRequest {
        let both = || std::iter::once(self).chain(later);
        RootRequest {
            roots: both().flat_map(|args| args.roots.clone()).collect(),
            home: both().filter_map(|args| args.home.clone()).next_back(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct GlobalArgs {
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Give days and times in UTC
    #[arg(long, global = true, display_order = 100)]
    pub utc: bool,
    /// When to use colour
    #[arg(long, global = true, display_order = 100, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    color: ColorChoice,
    /// Fit text to this many columns, in a pipe too
    #[arg(long, global = true, display_order = 100, value_name = "N", value_parser = clap::value_parser!(u16).range(20..))]
    width: Option<u16>,
    /// Never use a pager
    #[arg(long, global = true, display_order = 100)]
    no_pager: bool,
}

impl GlobalArgs {
    pub fn ui(&self, monitor: &Arc<Monitor>) -> Ui {
        let colour = match self.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Ui::new(colour, self.width.map(usize::from), !self.no_pager, monitor)
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Which logs")]
pub struct SelectionArgs {
    /// Projects whose path contains TEXT; `.` is the current folder and all below it
    #[arg(long, value_name = "TEXT")]
    project: Option<String>,
    /// Sessions that were on this git branch at any time
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// From 2026-07-04, an RFC 3339 time, today, yesterday, 12h, 7d or 2w
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Up to this time, or to the end of this day
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
}

impl SelectionArgs {
    pub fn parse(&self, clock: &Clock) -> Result<Selection> {
        let range = TimeRange::parse(self.since.as_deref(), self.until.as_deref(), clock)?;
        Ok(Selection::new(self.project.as_deref(), self.branch.as_deref(), range))
    }

    /// What to print for an empty answer, so that a mistyped name does not pass for a true zero.
    pub fn nothing_matches(&self) -> Option<String> {
        let flags =
            [("project", &self.project), ("branch", &self.branch), ("since", &self.since), ("until", &self.until)];
        let given: Vec<String> =
            flags.iter().filter_map(|(flag, value)| Some(format!("--{flag} {}", value.as_ref()?))).collect();
        (!given.is_empty()).then(|| style::paint(style::PLAIN, &format!("Nothing matches {}.\n", given.join(" "))))
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct ExportArgs {
    /// Print CSV that opens in Excel
    #[arg(long)]
    csv: bool,
    /// Write to FILE; `.csv` and `.json` choose the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl ExportArgs {
    /// Writes `whole` as JSON, `rows` as CSV, or what `text` makes for a given width.
    pub fn write(
        &self,
        app: &App,
        whole: &impl Serialize,
        (columns, rows): (&[&str], &[impl Serialize]),
        text: impl FnOnce(Option<usize>) -> String,
    ) -> Result<()> {
        ensure!(!(self.csv && app.json), "--csv and --json cannot be used together");
        let output = self.output.as_deref();
        if self.is_csv(app) {
            app.deliver(output, &data::csv(columns, rows)?)
        } else if app.json || self.has_extension("json") {
            app.deliver(output, &data::json(whole)?)
        } else {
            app.deliver_text(output, text)
        }
    }

    pub fn is_csv(&self, app: &App) -> bool {
        self.csv || (!app.json && self.has_extension("csv"))
    }

    fn has_extension(&self, wanted: &str) -> bool {
        self.output.as_ref().is_some_and(|output| path::has_extension(output, wanted))
    }
}
