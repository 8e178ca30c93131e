//! The table of tokens and cost.

use super::table::{Column, Table};
use super::{Screen, Style, Text, data, pieces, units};
use crate::basics::text::{counted, grouped};
use crate::basics::time::Period;
use crate::query::Masked;
use crate::query::usage::{Grouping, Total, UsageResponse};

/// Scripts rely on this order, so a new column goes last.
const CSV_COLUMNS: [&str; 8] =
    ["key", "replies", "input", "output", "cache_write_5m", "cache_write_1h", "cache_read", "cost_usd"];

pub fn text(response: &Masked<UsageResponse>, screen: &Screen) -> Text {
    let notes = notes(response).iter().map(|note| pieces::footnote(note, screen)).collect();
    Text::paragraphs([table(response, screen), notes])
}

pub fn csv(response: &Masked<UsageResponse>) -> String {
    data::csv(&CSV_COLUMNS, &response.rows)
}

/// A sentence that says which prices are missing, if any are.
pub fn note_on_missing_prices(response: &Masked<UsageResponse>) -> Option<String> {
    if response.unpriced.is_empty() {
        return None;
    }
    let models = Vec::from_iter(response.unpriced.iter().map(String::as_str)).join(", ");
    Some(format!(
        "The total is incomplete: some replies of {models} need a rate that is not known. \
         Supply it with --prices (for fast mode, as \"fast_multiplier\")."
    ))
}

fn table(response: &UsageResponse, screen: &Screen) -> Text {
    let figures = ["Replies", "Input", "Output", "Cache w", "Cache r", "Cost"].map(Column::number);
    let mut table = Table::new([key_column(response.grouping).styled(Style::ACCENT)].into_iter().chain(figures));
    for row in &response.rows {
        table.row(cells(row.short_key.as_ref().unwrap_or(&row.key), &row.total, screen));
    }
    table.row(cells("Total", &response.total, screen));
    table.with_bars(response.rows.iter().map(|row| row.total.cost_usd)).render(screen.width)
}

fn key_column(grouping: Grouping) -> Column {
    match grouping {
        Grouping::Period(Period::Day) => Column::fixed("Day"),
        Grouping::Period(Period::Week) => Column::fixed("Week"),
        Grouping::Period(Period::Month) => Column::fixed("Month"),
        Grouping::Period(Period::Year) => Column::fixed("Year"),
        Grouping::Project => Column::path("Project"),
        Grouping::Model => Column::text("Model"),
        Grouping::Session => Column::fixed("Session"),
    }
}

/// A screen gets short figures, and a pipe gets exact ones.
fn cells(key: &str, total: &Total, screen: &Screen) -> Vec<String> {
    let figure = if screen.width.is_some() { units::compact } else { grouped };
    let tokens = &total.tokens;
    let mut cells = vec![key.to_owned(), grouped(total.replies)];
    cells.extend([tokens.input, tokens.output, tokens.cache_writes(), tokens.cache_read].map(figure));
    cells.push(units::dollars(total.cost_usd) + if total.is_incomplete { "+" } else { "" });
    cells
}

fn notes(response: &Masked<UsageResponse>) -> Vec<String> {
    let yours = if response.has_users_prices { " and your price file" } else { "" };
    let mut notes = vec![format!(
        "Cost is the API list price in USD (as of {}{yours}), not a subscription's bill. Cache w and r are writes and reads.",
        response.prices_as_of
    )];
    notes.extend(note_on_missing_prices(response));
    for (replies, cause) in [
        (response.provisional, "with no final output count in the log"),
        (response.without_surcharge, "long enough for a surcharge that is not in the price list"),
    ] {
        if replies > 0 {
            notes.push(format!("It may be low: {} {cause}.", counted(replies, "reply")));
        }
    }
    notes
}
