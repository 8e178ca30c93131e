//! Splitting text into the terms by which `find` ranks sessions and `why` chooses passages.
//!
//! Two texts about one thing should share terms, whatever their case, width or inflection.
//! Japanese has no spaces, so it is split where its script changes.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::spelling;

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));

/// The kinds of character that words are made of.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    Alphabet,
    Kanji,
    Katakana,
    /// Spaces, punctuation, and hiragana, which is mostly grammar.
    Separator,
}

fn script_of(c: char) -> Script {
    match c {
        '\u{3041}'..='\u{309f}' | '・' => Script::Separator,
        '\u{30a1}'..='\u{30ff}' => Script::Katakana,
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '々' => Script::Kanji,
        _ if c.is_alphanumeric() => Script::Alphabet,
        _ => Script::Separator,
    }
}

/// The terms of `text`, in order. `maxBytes` and `max_bytes` both give `max` and `byte`.
pub fn terms(text: &str) -> Vec<String> {
    let characters: Vec<char> = spelling::usual(text).chars().collect();
    let mut terms = Vec::new();
    for run in characters.chunk_by(|a, b| script_of(*a) == script_of(*b)) {
        match script_of(run[0]) {
            Script::Separator => {}
            Script::Kanji if run.len() > 1 => terms.extend(run.windows(2).map(String::from_iter)),
            Script::Kanji | Script::Katakana => terms.push(String::from_iter(run)),
            Script::Alphabet => {
                for word in run.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())) {
                    terms.push(STEMMER.stem(&String::from_iter(word).to_lowercase()).into_owned());
                }
            }
        }
    }
    terms
}
