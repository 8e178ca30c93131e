//! What is left of a known secret where a text was cut, as titles, snippets and quotations are.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::syntax::{REACH, head, tail};
use super::{Found, SecretKind};

/// At a `…`, fewer bytes than this give nothing away.
const SHORTEST_AT_MARK: usize = 4;
/// The start and the end of a text may be cuts too, but most are not.
const SHORTEST_AT_EDGE: usize = 8;

/// Known values, in orders that find one by its start and by its end.
pub struct CutValues {
    forwards: BTreeMap<String, SecretKind>,
    backwards: BTreeMap<String, SecretKind>,
}

impl CutValues {
    pub fn new<'v>(values: impl Iterator<Item = (&'v str, SecretKind)>) -> CutValues {
        let forwards: BTreeMap<String, SecretKind> = values.map(|(value, kind)| (value.to_owned(), kind)).collect();
        let backwards = forwards.iter().map(|(value, &kind)| (reversed(value), kind)).collect();
        CutValues { forwards, backwards }
    }

    /// The starts of values that stand before a cut in `text`, and the ends that stand after one.
    pub fn find(&self, text: &str) -> Vec<Found> {
        let pieces: Vec<&str> = text.split('…').map(str::trim).collect();
        let mut found = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            if let Some((length, kind)) = start_of_value(&self.forwards, tail(piece, REACH), index + 1 < pieces.len()) {
                found.push(Found::of(kind, text, tail(piece, length)));
            }
            if let Some((length, kind)) = start_of_value(&self.backwards, &reversed(head(piece, REACH)), index > 0) {
                found.push(Found::of(kind, text, head(piece, length)));
            }
        }
        found
    }
}

/// The length of the longest start of a value that `text` ends with, and the kind of that value.
fn start_of_value(values: &BTreeMap<String, SecretKind>, text: &str, is_marked: bool) -> Option<(usize, SecretKind)> {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    for (at, _) in text.char_indices().filter(|&(at, _)| !text[..at].ends_with(is_alphanumeric)) {
        let rest = &text[at..];
        let is_one_word = || rest.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_enough = if is_marked { rest.len() >= SHORTEST_AT_MARK } else { rest.len() >= SHORTEST_AT_EDGE };
        let next = values.range::<str, _>((Bound::Included(rest), Bound::Unbounded)).next();
        if let Some((_, &kind)) = next.filter(|(value, _)| value.starts_with(rest))
            && is_enough
            && (is_marked || !is_one_word())
        {
            return Some((rest.len(), kind));
        }
    }
    None
}

fn reversed(text: &str) -> String {
    text.chars().rev().collect()
}
