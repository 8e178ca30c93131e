//! Where words begin and end.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// The kinds of character that words are made of. A word ends where the kind changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Digits, and the letters of every language that is not named below.
    Alphabet,
    Kanji,
    Katakana,
    /// In a sentence it is mostly grammar.
    Hiragana,
    Hangul,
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
            '\u{ac00}'..='\u{d7a3}' => Script::Hangul,
            _ if c.is_alphanumeric() => Script::Alphabet,
            _ => Script::Separator,
        }
    }

    /// The script of a word's first character.
    pub fn of_word(word: &str) -> Script {
        word.chars().next().map_or(Script::Separator, Script::of)
    }
}

/// A run of one script in a text. Japanese has no spaces, so there it may be several words of the dictionary.
#[derive(Clone, Copy)]
pub struct Word<'t> {
    pub text: &'t str,
    /// Its offset in the text, in bytes.
    pub start: usize,
    pub script: Script,
}

impl<'t> Word<'t> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The parts of a name such as `maxBytes`. Nothing marks where one word of a run of kanji ends, and most are two
    /// long, so there each pair of neighbours is a piece.
    pub fn pieces(self) -> Vec<&'t str> {
        let mut cuts: Vec<usize> = self.text.char_indices().map(|(at, _)| at).chain([self.text.len()]).collect();
        if self.script == Script::Kanji && cuts.len() > 2 {
            return cuts.windows(3).map(|cuts| &self.text[cuts[0]..cuts[2]]).collect();
        }
        if !self.text.is_ascii() {
            return vec![self.text];
        }
        cuts.retain(|&at| is_edge(self.text, at));
        cuts.windows(2).map(|cuts| &self.text[cuts[0]..cuts[1]]).collect()
    }
}

/// The words of `text`, in order. A letter keeps its accents, and a version such as `0.4.4` is one word.
pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    for (start, letter) in text.grapheme_indices(true) {
        let end = start + letter.len();
        let previous = words.last_mut().filter(|word| word.range().end == start);
        let is_digit = |c: char| c.is_ascii_digit();
        let script = match letter {
            "." if text[..start].ends_with(is_digit) && text[end..].starts_with(is_digit) => Script::Alphabet,
            "ー" if previous.as_ref().is_some_and(|word| word.script == Script::Hiragana) => Script::Hiragana,
            _ => Script::of_word(letter),
        };
        match previous {
            Some(word) if word.script == script => word.text = &text[word.start..end],
            _ if script == Script::Separator => {}
            _ => words.push(Word { text: letter, start, script }),
        }
    }
    words
}

/// Whether a word, or a part of a name, can begin or end at `offset`: `maxBytes`, `HTTPServer` and `utf8` have two.
pub fn is_edge(text: &str, offset: usize) -> bool {
    let mut rest = text[offset..].chars();
    let (Some(before), Some(after)) = (text[..offset].chars().next_back(), rest.next()) else {
        return true;
    };
    if !is_in_spaced_script(before) || !is_in_spaced_script(after) {
        return true;
    }
    if before.is_ascii_digit() != after.is_ascii_digit() {
        return !is_inside_a_hash(text, offset);
    }
    // `IDs` is one word.
    let starts_a_word = || rest.clone().take(2).filter(char::is_ascii_lowercase).count() == 2;
    after.is_ascii_uppercase() && (!before.is_ascii_uppercase() || starts_a_word())
}

/// The scripts that have letter case also put spaces between words. In the others, such as Thai, a
/// word can begin anywhere.
fn is_in_spaced_script(c: char) -> bool {
    c.is_ascii_alphanumeric() || c.is_lowercase()
}

/// Whether the letters and digits around `offset` alternate, as they do in `9f201c`.
fn is_inside_a_hash(text: &str, offset: usize) -> bool {
    let bytes = text.as_bytes();
    let before = bytes[..offset].iter().rev().take(12).take_while(|byte| byte.is_ascii_hexdigit()).count();
    let after = bytes[offset..].iter().take(12).take_while(|byte| byte.is_ascii_hexdigit()).count();
    let run = &bytes[offset - before..offset + after];
    run.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).count() > 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_keeps_its_marks_and_a_version_its_dots() {
        let words: Vec<&str> = split("cafe\u{301}.rs, v0.4.4のらーめん हिन्दी").iter().map(|word| word.text).collect();
        assert_eq!(words, ["cafe\u{301}", "rs", "v0.4.4", "のらーめん", "हिन्दी"]);
    }
}
