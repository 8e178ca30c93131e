//! What counts as a word and as a sentence, for every command that compares or cuts prose.
//!
//! [`split`] finds the words of a text, [`stem`] says what the forms of a word share, and [`is_filler`] knows the
//! words that say nothing of a subject. [`terms`] does the first two at once. [`sentences`] cuts between sentences.

mod sentences;
mod splitting;

use std::sync::LazyLock;

use foldhash::HashSet;
use rust_stemmers::{Algorithm, Stemmer};

pub use sentences::sentences;
pub use splitting::{Script, Word, is_edge, split};

use super::spelling;

/// Words that hold a sentence together and say nothing of its subject.
const FILLERS: &str = "a about after all also an and any are as at be been before but by can could did do does each \
    for from get had has have here how i if in into is it its just let may me more my need new no not now of on one \
    only or other our s should so some t than that the their them then there these they this those to up us use via vs \
    was we were what when where which while who why will with would you your";

/// Whether `word`, in lower case, says nothing of a subject. The stem of such a word does not either.
pub fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<String>> =
        LazyLock::new(|| FILLERS.split(' ').flat_map(|filler| [filler.to_owned(), stem(filler)]).collect());
    WORDS.contains(word)
}

/// What the forms of a lower-case word share: `cookies` and `cookie` give `cooki`, and `サーバー` gives `サーバ`.
pub fn stem(word: &str) -> String {
    static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    match Script::of_word(word) {
        Script::Alphabet => ENGLISH.stem(word).into_owned(),
        Script::Katakana if word.chars().count() > 3 => word.strip_suffix('ー').unwrap_or(word).to_owned(),
        _ => word.to_owned(),
    }
}

/// What two texts about one thing share, whatever their case, width or inflection: the stem of each piece of each word.
/// `maxBytes` and `max_bytes` both give `max` and `byte`. Hiragana gives nothing.
pub fn terms(text: &str) -> Vec<String> {
    let text = spelling::usual(text);
    let words = split(&text).into_iter().filter(|word| word.script != Script::Hiragana);
    words.flat_map(|word| word.pieces()).map(|piece| stem(&piece.to_lowercase())).collect()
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
