//! Turns. A turn is something that the person typed or accepted, and all that follows until the next such thing.

use std::ops::Range;

use super::conversation::{Body, Entry};

/// Whether `entry` is the first of a turn.
pub fn starts_with(entry: &Entry) -> bool {
    matches!(entry.body, Body::Input(..) | Body::Plan(_))
}

/// The index of the entry on `line`, or else of the last one before it.
pub fn entry_at(entries: &[Entry], line: u64) -> usize {
    let exact = entries.iter().rposition(|entry| entry.is_at(line));
    exact.or_else(|| entries.iter().rposition(|entry| entry.line < line)).unwrap_or(0)
}

/// The entries of the turn that holds entry `at`, and of `context` turns on each side.
pub fn around(entries: &[Entry], at: usize, context: usize) -> Range<usize> {
    let is_start = |index: &usize| starts_with(&entries[*index]);
    let start = (0..entries.len().min(at + 1)).rev().filter(is_start).nth(context).unwrap_or(0);
    let end = (at + 1..entries.len()).filter(is_start).nth(context).unwrap_or(entries.len());
    before_any_rewind(entries, start)..before_any_rewind(entries, end)
}

/// A rewind is announced with the prompt that follows it, so the edge of a turn moves in front of one.
fn before_any_rewind(entries: &[Entry], edge: usize) -> usize {
    if edge > 0 && matches!(entries[edge - 1].body, Body::Rewind { .. }) { edge - 1 } else { edge }
}
