//! `cclog usage`

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::args::{ExportArgs, SelectionArgs};
use super::{App, Run, Status};
use cclog::agent::claude::Concern;
use cclog::basics::path;
use cclog::basics::text::{counted, grouped};
use cclog::basics::time::Period;
use cclog::query::pricing::PriceList;
use cclog::query::usage::{self, Grouping, Total};
use cclog::store::Store;
use cclog::view::style;
use cclog::view::table::{Column, Table};
use cclog::view::units;

const CSV_COLUMNS: [&str; 8] =
    ["key", "replies", "input", "output", "cache_write_5m", "cache_write_1h", "cache_read", "cost_usd"];

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog usage --since 7d
  cclog usage --by project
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
    export: ExportArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum By {
    Day,
    Week,
    Month,
    Project,
    Model,
    Session,
}

#[derive(Serialize)]
struct UsageJson<'u> {
    rows: &'u [RowJson<'u>],
    unpriced: Vec<&'u String>,
    total: RowJson<'u>,
    prices_as_of: &'u str,
}

#[derive(Serialize)]
struct RowJson<'u> {
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<&'u str>,
    replies: u64,
    input: u64,
    output: u64,
    cache_write_5m: u64,
    cache_write_1h: u64,
    cache_read: u64,
    cost_usd: f64,
}

impl<'u> RowJson<'u> {
    fn new(key: Option<&'u str>, Total { replies, tokens, cost, .. }: &Total) -> RowJson<'u> {
        RowJson {
            key,
            replies: *replies,
            input: tokens.input,
            output: tokens.output,
            cache_write_5m: tokens.cache_write_5m,
            cache_write_1h: tokens.cache_write_1h,
            cache_read: tokens.cache_read,
            cost_usd: (cost * 1e8).round() / 1e8,
        }
    }
}

impl Run for Usage {
    fn run(&self, app: &App) -> Result<Status> {
        let prices = PriceList::load(self.prices.as_deref().map(path::expand).as_deref())?;
        let selection = app.selection(&self.selection)?;
        let (grouping, concern) = match self.by {
            By::Day => (Grouping::Period(Period::Day), Concern::Times),
            By::Week => (Grouping::Period(Period::Week), Concern::Times),
            By::Month => (Grouping::Period(Period::Month), Concern::Times),
            By::Project => (Grouping::Project, Concern::Projects),
            By::Model => (Grouping::Model, Concern::Tokens),
            By::Session => (Grouping::Session, Concern::Tokens),
        };
        let store = app.store(&[Concern::Tokens, Concern::Replies, concern])?;
        let usage = usage::measure(&store, &selection, grouping, &prices, &app.clock);
        let mut rows: Vec<(&String, &Total)> = usage.rows.iter().collect();
        if !matches!(grouping, Grouping::Period(_)) {
            rows.sort_by(|(_, a), (_, b)| b.cost.total_cmp(&a.cost));
        }

        let json_rows: Vec<RowJson> = rows.iter().map(|(key, total)| RowJson::new(Some(key), total)).collect();
        let total = RowJson::new(None, &usage.total);
        let json = UsageJson {
            rows: &json_rows,
            unpriced: usage.unpriced.iter().collect(),
            total,
            prices_as_of: &prices.as_of,
        };
        let text = |width| {
            if let Some(nothing) = self.selection.nothing_matches().filter(|_| rows.is_empty()) {
                return nothing;
            }
            let notes = self.notes(&usage, &prices).into_iter().map(|note| style::footnote(&note, width));
            format!("{}\n{}", self.table(&store, &rows, &usage.total, width), notes.collect::<String>())
        };
        self.export.write(app, &json, (&CSV_COLUMNS, &json_rows), text)?;
        // The table and the JSON say it themselves; a spreadsheet has no place for it.
        if let Some(note) = incomplete(&usage).filter(|_| self.export.is_csv(app)) {
            app.ui.warn(&note);
        }
        Ok(Status::Success)
    }
}

impl Usage {
    fn table(&self, store: &Store, rows: &[(&String, &Total)], total: &Total, width: Option<usize>) -> String {
        let header = format!("{:?}", self.by);
        let key = if self.by == By::Project { Column::path(&header) } else { Column::text(&header) };
        let figures = ["Replies", "Input", "Output", "Cache w", "Cache r", "Cost"].map(Column::number);
        let mut table = Table::new([key.styled(style::ACCENT)].into_iter().chain(figures).chain([Column::bar()]));
        let cells = |key: String, Total { replies, tokens, cost, is_incomplete }: &Total| {
            let cents = (cost * 100.0).round() as u64;
            let cost = format!("${}.{:02}{}", grouped(cents / 100), cents % 100, if *is_incomplete { "+" } else { "" });
            let counts =
                [tokens.input, tokens.output, tokens.cache_write_5m + tokens.cache_write_1h, tokens.cache_read];
            let counts = counts.map(if width.is_some() { units::compact } else { grouped });
            [key, grouped(*replies)].into_iter().chain(counts).chain([cost])
        };
        for (key, row) in rows {
            let session =
                store.sessions.binary_search_by(|session| session.id.cmp(key)).ok().filter(|_| self.by == By::Session);
            let key = session.map_or(*key, |session| &store.sessions[session].short_id);
            table.row(cells(key.clone(), row).chain([row.cost.to_string()]));
        }
        table.row(cells("Total".into(), total));
        table.render(width)
    }

    fn notes(&self, usage: &usage::Usage, prices: &PriceList) -> Vec<String> {
        let yours = if self.prices.is_some() { " and your price file" } else { "" };
        let list = format!(
            "Cost is the API list price in USD (as of {}{yours}), not a subscription's bill. Cache w and r are writes and reads.",
            prices.as_of
        );
        let low = |count: u64, cause: &str| {
            (count > 0).then(|| format!("It may be low: {} {cause}.", counted(count, "reply")))
        };
        let notes = [
            Some(list),
            incomplete(usage),
            low(usage.provisional, "with no final output count in the log"),
            low(usage.without_surcharge, "long enough for a surcharge that is not in the price list"),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn incomplete(usage: &usage::Usage) -> Option<String> {
    let models = usage.unpriced.iter().cloned().reduce(|all, model| format!("{all}, {model}"))?;
    Some(format!(
        "The total is incomplete: some replies of {models} need a rate that is not known. Supply it with --prices (for fast mode, as \"fast_multiplier\")."
    ))
}
