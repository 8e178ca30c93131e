//! The words to find, in every spelling that a reader would take for the same.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use crate::basics::error::{Error, Result};
use crate::basics::{spelling, text};
use crate::query::Excerpt;

/// A word has at most this many characters.
const LONGEST_WORD: usize = 1000;
const MOST_WORDS: usize = u64::BITS as usize;
/// A snippet has this many characters before its first match, and `SNIPPET_LENGTH` from there on.
const SNIPPET_LEAD: usize = 41;
const SNIPPET_LENGTH: usize = 160;

/// Some of the words of a search, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WordSet(u64);

impl WordSet {
    pub fn add(&mut self, other: WordSet) {
        self.0 |= other.0;
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

/// The words of a search, compiled. The default has none, and so matches any text.
#[derive(Default)]
pub struct Matcher {
    patterns: Vec<Regex>,
    /// It is empty if the words are regular expressions.
    literals: Vec<String>,
}

impl Matcher {
    /// Each of `arguments` is one word or phrase, or with `as_regex` one regular expression.
    pub fn new(arguments: &[String], as_regex: bool) -> Result<Matcher> {
        let mut matcher = Matcher::default();
        for word in checked_words(arguments)? {
            if as_regex {
                matcher.patterns.push(compile(&text::nfc(word), has_literal_capital(word))?);
            } else {
                let literal = spelling::usual(word.trim());
                matcher.patterns.push(compile(&any_spelling(&literal), true)?);
                matcher.literals.push(literal);
            }
        }
        Ok(matcher)
    }

    pub fn has_words(&self) -> bool {
        !self.patterns.is_empty()
    }

    pub(super) fn words_in(&self, text: &str) -> WordSet {
        let text = text::nfc(text);
        let mut words = WordSet::default();
        for (index, pattern) in self.patterns.iter().enumerate() {
            if pattern.is_match(&text) {
                words.add(WordSet(1 << index));
            }
        }
        words
    }

    pub(super) fn is_complete(&self, words: WordSet) -> bool {
        words.count() == self.patterns.len()
    }

    /// The words for a prefilter. Regular expressions give none, so that every line is read.
    pub(super) fn literal_words(&self) -> &[String] {
        &self.literals
    }

    /// At most one of those words. A line that lacks one word lacks them all, and the longest is likely to be the rarest.
    pub(super) fn rarest_word(&self) -> &[String] {
        self.literals.iter().max_by_key(|word| word.len()).map_or(&[], std::slice::from_ref)
    }

    /// The part of `text` around its first match.
    pub(super) fn snippet(&self, text: &str) -> Excerpt {
        let cleaned = text::clean(text);
        let text = text::nfc(&cleaned);
        let first = self.patterns.iter().filter_map(|word| word.find(&text)).map(|found| found.start()).min();
        Excerpt::around(&text, first.unwrap_or(0), SNIPPET_LEAD, SNIPPET_LENGTH)
    }

    /// Where the words are in `text`, in order and not overlapping.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let mut all: Vec<_> =
            self.patterns.iter().flat_map(|word| word.find_iter(text)).map(|found| found.range()).collect();
        all.sort_by_key(|range| range.start);
        let mut joined: Vec<Range<usize>> = Vec::new();
        for range in all {
            match joined.last_mut() {
                Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                _ => joined.push(range),
            }
        }
        joined
    }
}

fn checked_words(arguments: &[String]) -> Result<Vec<&str>> {
    // No shell splits at a full-width space.
    let words = arguments.iter().flat_map(|argument| argument.split('\u{3000}'));
    let words: Vec<&str> = words.filter(|word| !word.trim().is_empty()).collect();
    if words.is_empty() {
        Err(Error::bad_request("there is no word to search for"))
    } else if words.len() > MOST_WORDS {
        Err(Error::bad_request(format!("a search takes at most {MOST_WORDS} words")))
    } else if words.iter().any(|word| word.chars().count() > LONGEST_WORD) {
        Err(Error::bad_request(format!("a word has at most {LONGEST_WORD} characters")))
    } else {
        Ok(words)
    }
}

fn compile(pattern: &str, match_case: bool) -> Result<Regex> {
    let built = RegexBuilder::new(pattern).case_insensitive(!match_case).multi_line(true).build();
    built.map_err(|error| Error::bad_request(format!("not a valid regular expression: {error}")))
}

/// A pattern for `word` with each character in either width, any white space for a space, and any
/// letter case unless it has a capital.
fn any_spelling(word: &str) -> String {
    let match_case = word.contains(char::is_uppercase);
    let character = |c: char| {
        let cases = if match_case { vec![c] } else { spelling::cases(c) };
        let spellings =
            cases.iter().flat_map(|&case| std::iter::once(case.to_string()).chain(spelling::other_width(case)));
        format!("(?:{})", spellings.map(|spelt| regex::escape(&spelt)).collect::<Vec<_>>().join("|"))
    };
    word.split_whitespace()
        .map(|piece| piece.chars().map(character).collect::<String>())
        .collect::<Vec<_>>()
        .join(r"\s+")
}

/// The capitals of `\S` and `\p{Han}` are syntax.
fn has_literal_capital(pattern: &str) -> bool {
    text::pattern(r"\\[pPxu]\{[^}]*\}|\\[pP].|\\.|\(\?[A-Za-z-]*").replace_all(pattern, "").contains(char::is_uppercase)
}
