//! The terms by which two texts are compared.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use crate::basics::words;
use crate::query::attribution::code;

/// The keywords that any two pieces of code share.
const KEYWORDS: &str =
    "bool const def else err false fmt fn func import int nil none null pub return self str string true var";

/// It starts the term for a whole identifier, which no word's term can then be mistaken for.
pub const NAME_MARK: char = '`';

/// What a text shares with others: its words, and each identifier such as `max_bytes` as a whole.
pub fn terms(text: &str) -> BTreeSet<String> {
    static COMMON: LazyLock<HashSet<String>> = LazyLock::new(|| words::terms(KEYWORDS).into_iter().collect());
    let mut terms: BTreeSet<String> = words::terms(text).into_iter().collect();
    terms.retain(|term| term.len() > 1 && !words::is_filler(term) && !COMMON.contains(term));
    let names = code::identifiers(text).filter(|identifier| code::is_compound(identifier));
    terms.extend(names.map(|name| format!("{NAME_MARK}{}", name.to_lowercase())));
    terms
}
