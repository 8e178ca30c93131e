//! The table of tokens and cost.

use super::pieces::Tags;
use super::table::{Column, Table};
use super::{Screen, Style, Text, data, pieces, units};
use crate::basics::text::{counted, grouped};
use crate::basics::time::{Day, Period};
use crate::query::Masked;
use crate::query::usage::{Doubt, Estimate, Grouping, Total, UsageResponse, UsageRow};

/// Scripts rely on this order, so a new column goes last.
const CSV_COLUMNS: [&str; 9] = [
    "key",
    "replies",
    "input",
    "output",
    "cache_write_5m",
    "cache_write_1h",
    "cache_read",
    "cost_usd",
    "is_lower_bound",
];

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
        "The total is incomplete: some calls of {models} need a rate that is not known. \
         Supply it with --prices (for fast mode, as \"fast_multiplier\")."
    ))
}

fn table(response: &UsageResponse, screen: &Screen) -> Text {
    let mut columns = label_columns(response.grouping);
    let mut total_labels = vec!["Total".to_owned()];
    total_labels.resize(columns.len(), String::new());
    columns.extend(["Replies", "Input", "Output", "Cache w", "Cache r", "Cost"].map(Column::number));
    let mut table = Table::new(columns);
    for row in &response.rows {
        table.row([labels(row, response.grouping), figures(&row.total, screen)].concat());
    }
    table.row([total_labels, figures(&response.total, screen)].concat());
    if response.grouping == Grouping::Session {
        let sessions = response.rows.iter().filter_map(|row| row.session.as_ref());
        let tags = Tags::for_list(sessions.clone().map(|session| session.agent));
        let captions =
            sessions.map(|session| tags.title(session.agent, false, session.title.as_deref(), usize::MAX).to_string());
        return table.with_captions("Title", captions).render(screen.width);
    }
    table.with_bars(response.rows.iter().map(|row| row.total.cost_usd)).render(screen.width)
}

/// The columns that say what a row stands for.
fn label_columns(grouping: Grouping) -> Vec<Column> {
    let key = |column: Column| column.styled(Style::ACCENT);
    match grouping {
        Grouping::Period(Period::Day) => vec![key(Column::fixed("Day"))],
        Grouping::Period(Period::Week) => vec![key(Column::fixed("Week")), Column::fixed("Dates")],
        Grouping::Period(Period::Month) => vec![key(Column::fixed("Month"))],
        Grouping::Period(Period::Year) => vec![key(Column::fixed("Year"))],
        Grouping::Project => vec![key(Column::path("Project"))],
        Grouping::Repository => vec![key(Column::path("Repository"))],
        Grouping::Branch => vec![key(Column::text("Branch"))],
        Grouping::Agent => vec![key(Column::fixed("Agent"))],
        Grouping::Model => vec![key(Column::text("Model"))],
        Grouping::Session => vec![Column::fixed("Session").styled(Style::ID), key(Column::path("Project"))],
    }
}

/// The cells of [`label_columns`].
fn labels(row: &UsageRow, grouping: Grouping) -> Vec<String> {
    if let Some(session) = &row.session {
        return vec![session.short_id.to_string(), session.project.clone().unwrap_or("-".into())];
    }
    if grouping == Grouping::Period(Period::Week) {
        return vec![row.key.clone(), row.day.and_then(dates_of_week).unwrap_or_default()];
    }
    vec![row.key.clone()]
}

fn dates_of_week(day: Day) -> Option<String> {
    Some(format!("{} to {}", Period::Week.first(day)?.without_year(), Period::Week.last(day)?.without_year()))
}

/// A screen gets short figures, and a pipe gets exact ones.
fn figures(total: &Total, screen: &Screen) -> Vec<String> {
    let figure = if screen.width.is_some() { units::compact } else { grouped };
    let tokens = &total.tokens;
    let mut cells = vec![grouped(total.replies)];
    cells.extend([tokens.input, tokens.output, tokens.cache_writes(), tokens.cache_read].map(figure));
    cells.push(units::cost(total.cost_usd, total.is_lower_bound));
    cells
}

fn notes(response: &Masked<UsageResponse>) -> Vec<String> {
    let yours = if response.has_users_prices { " and your price file" } else { "" };
    let mut notes = vec![format!(
        "Cost is the API list price in USD (as of {}{yours}), not a subscription's bill. Cache w and r are writes and reads.",
        response.prices_as_of
    )];
    notes.extend(note_on_missing_prices(response));
    for (model, Estimate { relative, usd }) in &response.estimates {
        let amount = units::cost(*usd, false);
        notes.push(format!("Estimate, in no total: {model} would add {amount} at the rates of {relative}."));
    }
    for (doubt, &count) in &response.doubts {
        let cause = match doubt {
            Doubt::UnknownModel | Doubt::UnknownRate => continue,
            Doubt::NoFinalOutput => format!("{} with no final output count in the log", counted(count, "reply")),
            Doubt::UnknownSurcharge => {
                format!("{} long enough for a surcharge that is not in the price list", counted(count, "reply"))
            }
            Doubt::FormerPrice => format!("{} from when the model cost more than it does now", counted(count, "call")),
            Doubt::UnknownSearchPrice => format!("{} of web search, whose price is not known", counted(count, "use")),
        };
        notes.push(format!("A cost with + may be low: {cause}."));
    }
    notes
}
