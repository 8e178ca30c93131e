//! What counts as a word, for ranking sessions in `find` and choosing passages in `why`.
//!
//! Two texts about one thing should share terms, whatever their case, width or inflection.
//! Japanese has no spaces, so it is split where its script changes.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::spelling;

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));

/// The kinds of character that words are made of. A word ends where the kind changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Digits, and the letters of every language that is not named below.
    Alphabet,
    Kanji,
    Katakana,
    /// In a sentence it is mostly grammar.
    Hiragana,
    /// Spaces, punctuation and symbols.
    Separator,
}

impl Script {
    pub fn of(c: char) -> Script {
        match c {
            '・' => Script::Separator,
            '\u{3041}'..='\u{309f}' => Script::Hiragana,
            '\u{30a1}'..='\u{30ff}' => Script::Katakana,
            '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' | '々' => Script::Kanji,
            _ if c.is_alphanumeric() => Script::Alphabet,
            _ => Script::Separator,
        }
    }
}

/// What the inflections of a lower-case English word share: `cookies` and `cookie` give `cooki`.
pub fn stem(word: &str) -> String {
    STEMMER.stem(word).into_owned()
}

/// The terms of `text`, in order. `maxBytes` and `max_bytes` both give `max` and `byte`.
/// A run of kanji gives each pair of neighbours, and hiragana gives nothing.
pub fn terms(text: &str) -> Vec<String> {
    let characters: Vec<char> = spelling::usual(text).chars().collect();
    let mut terms = Vec::new();
    for run in characters.chunk_by(|a, b| Script::of(*a) == Script::of(*b)) {
        match Script::of(run[0]) {
            Script::Separator | Script::Hiragana => {}
            Script::Kanji if run.len() > 1 => terms.extend(run.windows(2).map(String::from_iter)),
            Script::Kanji | Script::Katakana => terms.push(String::from_iter(run)),
            Script::Alphabet => {
                for word in run.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())) {
                    terms.push(stem(&String::from_iter(word).to_lowercase()));
                }
            }
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_and_inflections_dropped() {
        assert_eq!(terms("maxBytes, max_bytes ＲＥＴＲＩＥＳ"), ["max", "byte", "max", "byte", "retri"]);
    }

    #[test]
    fn japanese_is_split_where_its_script_changes() {
        assert_eq!(terms("消費税のﾃｽﾄを直した"), ["消費", "費税", "テスト", "直"]);
    }
}
