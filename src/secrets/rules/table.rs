//! Secrets under a heading that names them: a column of CSV or of a Markdown table, a section of YAML.

use super::clues::Promise;
use super::name::Name;
use super::syntax::{
    after, is_quote, next_line, offset_of, rest_of_line, skip_blanks, skip_margin, start_of_line, strip_any,
};
use super::value::{is_evident_password, is_generated};
use super::{Found, SecretKind, origin};

/// The secrets under `name`, if it is the heading of a column. The column ends at the first cell that holds none.
pub fn column_under(text: &str, name: &Name) -> Vec<Found> {
    let mut found = Vec::new();
    let Some(separator) = separator_beside(name) else { return found };
    // Code has a blank or a line break after its commas.
    if separator == ',' && (name.before.ends_with(' ') || strip_any(name.after, &[", ", ",\n", ",\r"]).is_some()) {
        return found;
    }
    let left = skip_margin(start_of_line(name.before));
    let column = left.matches(separator).count();
    let separators = column + rest_of_line(name.after).matches(separator).count();
    let mut rest = name.after;
    let mut is_first_row = true;
    while let Some(line) = next_line(rest) {
        let row = rest_of_line(line);
        rest = after(line, row);
        let is_rule = is_first_row && row.contains("--") && !row.contains(char::is_alphanumeric);
        is_first_row = false;
        if is_rule {
            continue;
        }
        let cell = row.split(separator).nth(column).unwrap_or_default().trim().trim_matches(is_quote);
        if row.matches(separator).count() != separators || !is_secret(name, cell) {
            break;
        }
        found.push(Found::of(name.promise.kind(), text, cell));
    }
    found
}

/// The mark that parts the heading `name` from the one after it, or from the one before it at the end of a line.
fn separator_beside(name: &Name) -> Option<char> {
    if !matches!(name.promise, Promise::Password | Promise::Token) {
        return None;
    }
    let is_separator = |mark: &char| matches!(mark, ',' | '|' | '\t');
    let right = name.after.strip_prefix('"').unwrap_or(name.after);
    if skip_blanks(right).starts_with(['\n', '\r']) {
        return start_of_line(name.before).chars().rfind(is_separator);
    }
    skip_blanks(right).chars().next().filter(is_separator).or(right.chars().next().filter(is_separator))
}

fn is_secret(name: &Name, cell: &str) -> bool {
    is_evident_password(cell) && (name.promise == Promise::Password || is_generated(cell, 16))
}

/// The settings that look generated in the lines after `from`, as under `secrets:`. They end where none has come for a while.
pub fn settings_under(text: &str, from: usize) -> Vec<Found> {
    const MOST_OTHER_LINES: usize = 10;
    let mut found = Vec::new();
    let mut rest = &text[from..];
    // A search prints the name of the file before each line: `.env:3:MAPS=…`.
    let found_line = rest_of_line(rest)
        .split_once(':')
        .map(|(_, line)| line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':'));
    found.extend(found_line.and_then(origin::setting).map(|value| Found::of(SecretKind::Token, text, value)));
    let mut other_lines = 0;
    while other_lines < MOST_OTHER_LINES {
        let Some(line) = next_line(rest) else { break };
        let row = rest_of_line(line);
        rest = after(line, row);
        other_lines += 1;
        if let Some(value) = origin::setting(row)
            .filter(|value| !row[..offset_of(row, value)].trim_end().ends_with(char::is_alphanumeric))
        {
            found.push(Found::of(SecretKind::Token, text, value));
            other_lines = 0;
        }
    }
    found
}
