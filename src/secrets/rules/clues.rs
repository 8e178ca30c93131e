//! The words that a secret may stand near. They are listed in `tables/clues.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use super::SecretKind;
use super::word_search::WordSearch;
use super::words::rows;

pub const CLUES: &str = include_str!("../tables/clues.txt");
pub const ARGUMENTS: &str = include_str!("../tables/arguments.txt");

/// What a word may be the sign of. The table says what each means.
#[derive(Clone, Copy)]
pub enum Clue {
    /// It is the heart of a name, as `token` is of `GITHUB_TOKEN_CI`.
    Name(Promise),
    Account,
    Keyword,
    Section,
    Command,
    Cookie,
    Url,
    PrivateKey,
}

/// What a name promises. The less it promises, the more its value must look like a secret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Promise {
    Password,
    Pin,
    Token,
    Vague,
}

impl Promise {
    pub fn kind(self) -> SecretKind {
        if matches!(self, Promise::Password | Promise::Pin) { SecretKind::Password } else { SecretKind::Token }
    }
}

/// The first clue at or after `from`.
pub fn next(text: &str, from: usize) -> Option<(Range<usize>, Clue)> {
    static SEARCH: LazyLock<WordSearch<Clue>> = LazyLock::new(|| WordSearch::new(spellings()));
    SEARCH.find(text, from)
}

/// Whether `text` holds a name for a secret.
pub fn has_name(text: &str) -> bool {
    matches!(next(&format!("{text} "), 0), Some((_, Clue::Name(_))))
}

fn spellings() -> Vec<(String, Clue)> {
    let mut spellings = Vec::new();
    for [meaning, words, _] in rows(CLUES) {
        let clue = match meaning {
            "password" => Clue::Name(Promise::Password),
            "pin" => Clue::Name(Promise::Pin),
            "token" => Clue::Name(Promise::Token),
            "vague" => Clue::Name(Promise::Vague),
            "account" => Clue::Account,
            "keyword" => Clue::Keyword,
            "section" => Clue::Section,
            "command" => Clue::Command,
            "cookie" => Clue::Cookie,
            "url" => Clue::Url,
            "private-key" => Clue::PrivateKey,
            _ => panic!("clues.txt has an unknown kind of row: {meaning}"),
        };
        for word in words.split(' ').map(|word| word.replace('␣', " ")) {
            if !word.is_ascii() {
                let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
                spellings.extend([(word.to_uppercase(), clue), (first.to_uppercase() + rest, clue)]);
            }
            spellings.push((word, clue));
        }
    }
    let programs = rows(ARGUMENTS).flat_map(|[programs, _]| programs.split(' '));
    spellings.extend(programs.map(|program| (format!("{program} "), Clue::Command)));
    spellings
}
