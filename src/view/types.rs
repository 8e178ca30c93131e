//! The counts of event types.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::table::{Column, Table};
use super::{Line, Screen, Style, Text, pieces, units};
use crate::basics::text::{counted, grouped};
use crate::model::Author;
use crate::query::Masked;
use crate::query::census::{Census, RecordCount};
use crate::query::types::TypesResponse;

/// One line of either table.
struct TypeRow<'c> {
    name: &'c str,
    records: RecordCount,
    meaning: &'static str,
}

pub fn text(response: &Masked<TypesResponse>, screen: &Screen) -> Text {
    let census = &response.census;
    let (events, files) = (counted(census.events(), "event"), counted(response.files, "file"));
    let heading = Line::new(Style::BOLD, format!("{events} in {files}, {}", units::size(census.bytes)));
    Text::paragraphs([heading.into(), tables(census, screen)])
}

/// The event types, then who wrote what reached the model in the user's name, then any faults.
pub(super) fn tables(census: &Census, screen: &Screen) -> Text {
    let mut types = Vec::new();
    for (name, counted) in BTreeMap::from_iter(&census.types) {
        types.push(TypeRow { name, records: counted.records, meaning: counted.meaning.unwrap_or("unknown to cclog") });
    }
    let authors = Author::ALL.map(|author| TypeRow {
        name: author.name(),
        records: census.by_author(author),
        meaning: meaning(author),
    });
    Text::paragraphs([
        table("Event type", types, screen),
        table("Inside `user`", authors.into(), screen),
        faults(census, screen),
    ])
}

fn table(header: &str, mut rows: Vec<TypeRow>, screen: &Screen) -> Text {
    rows.retain(|row| row.records.count > 0);
    if rows.is_empty() {
        return Text::default();
    }
    rows.sort_by_key(|row| Reverse(row.records.count));
    let total = rows.iter().map(|row| row.records.count).sum();
    let figures = ["Count", "Share", "Size"].map(Column::number);
    let mut table =
        Table::new([Column::text(header)].into_iter().chain(figures).chain([Column::text("").styled(Style::DIM)]));
    for TypeRow { name, records: RecordCount { count, bytes }, meaning } in rows {
        table.row([name, &grouped(count), &units::percent(count, total), &units::size(bytes), meaning]);
    }
    table.render(screen.width)
}

fn faults(census: &Census, screen: &Screen) -> Text {
    let mut sentences = Vec::new();
    if census.damaged > 0 {
        sentences.push(format!("{}.", counted(census.damaged, "damaged line")));
    }
    if census.unfinished > 0 {
        sentences.push(format!("{}, still being written.", counted(census.unfinished, "unfinished line")));
    }
    if sentences.is_empty() { Text::default() } else { pieces::footnote(&sentences.join(" "), screen) }
}

fn meaning(author: Author) -> &'static str {
    match author {
        Author::Human => "your own words",
        Author::Tool => "output of tools",
        Author::Command => "slash and shell commands that you typed",
        Author::Interrupt => "you stopped the assistant",
        Author::ParentAgent => "prompts to subagents",
        Author::Script => "prompts from scripts",
        Author::Client => "text added by the client",
    }
}
