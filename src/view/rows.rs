//! The rows of `export`, as pieces of one JSON Lines or CSV file.

use super::data;
use crate::query::Masked;
use crate::query::export::Row;

/// Scripts rely on this order, so a new column goes last.
const CSV_COLUMNS: [&str; 12] =
    ["agent", "session", "ref", "time", "repository", "branch", "kind", "text", "tool", "path", "status", "hash"];

pub fn json_lines(rows: &Masked<Vec<Row>>) -> String {
    rows.iter().map(data::json_line).collect()
}

pub fn csv_header() -> String {
    data::csv(&CSV_COLUMNS, &[(); 0])
}

pub fn csv_lines(rows: &Masked<Vec<Row>>) -> String {
    data::csv_lines(&CSV_COLUMNS, rows)
}
