//! What counts as a word and as a sentence, for every command that compares or cuts prose.
//!
//! [`split`] finds the words of a text, [`stem`] says what the forms of a word share, and [`is_filler`] knows the
//! words that say nothing of a subject. [`terms`] does the first two at once. [`sentences`] cuts between sentences.

mod sentences;
mod splitting;

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

pub use sentences::sentences;
pub use splitting::{Script, Word, is_edge, split};

use super::spelling;
use super::text::pattern;

/// Words that hold a sentence together and say nothing of its subject.
const FILLERS: &str = "a about after all also an and any are as at be been before but by can could did do does each \
    for from get had has have here how i if in into is it its just let may me more my need new no not now of on one \
    only or other our s should so some t than that the their them then there these they this those to up us use via vs \
    was we were what when where which while who why will with would you your \
    やつ とき こと もの ところ あの この その あれ これ それ から まで した する して いた ある ない について 奴 件 話 時 事 方 頃 際 何 私";

/// What Korean joins to the end of a noun: particles, or a form of a verb that makes it an action.
const KOREAN_PARTICLES: &str =
    "(?:들?(?:에서|에게|으로|부터|까지|처럼|보다|[이가을를에의로와과])[은는도만]?|[은는도만들])";
const KOREAN_VERBS: &str = "[하한할함합해했되된될됨됩돼됐].*";

/// Whether `word`, in lower case, says nothing of a subject. The stem of such a word does not either.
pub fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<String>> =
        LazyLock::new(|| FILLERS.split(' ').flat_map(|filler| [filler.to_owned(), stem(filler)]).collect());
    WORDS.contains(word) || is_korean_particle(word)
}

/// What the forms of a lower-case word share: `cookies` and `cookie` give `cooki`, and `サーバー` gives `サーバ`.
pub fn stem(word: &str) -> String {
    static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    match Script::of_word(word) {
        Script::Alphabet => ENGLISH.stem(word).into_owned(),
        Script::Katakana if word.chars().count() > 3 => word.strip_suffix('ー').unwrap_or(word).to_owned(),
        Script::Hangul => korean_stem(word).to_owned(),
        _ => word.to_owned(),
    }
}

/// A stem has two syllables or more, unless a particle follows that no noun ends in.
fn korean_stem(word: &str) -> &str {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!("^(?:(.)(?:에서|으로|[을를은는에])|(..+?)(?:{KOREAN_PARTICLES}|{KOREAN_VERBS}))$"))
    });
    WORD.captures(word).and_then(|found| found.get(1).or(found.get(2))).map_or(word, |stem| stem.as_str())
}

/// A particle is a word of its own after another script, as in `API를`.
fn is_korean_particle(word: &str) -> bool {
    static PARTICLE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{KOREAN_PARTICLES}$")));
    Script::of_word(word) == Script::Hangul && PARTICLE.is_match(word)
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
    fn korean_particles_and_endings_are_dropped() {
        assert_eq!(
            terms("결제에서 영수증을 수정했어요 색을 경로 서버에서는"),
            ["결제", "영수증", "수정", "색", "경로", "서버"]
        );
        assert!(is_filler("를") && !is_filler("도로"));
    }

    #[test]
    fn japanese_is_split_where_its_script_changes() {
        assert_eq!(terms("消費税のﾃｽﾄを直した"), ["消費", "費税", "テスト", "直"]);
    }
}
