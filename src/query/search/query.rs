//! The words to find, in every spelling that a reader would take for the same.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use regex::{Regex, RegexBuilder};

use crate::agent::claude::{Needles, Sieve};
use crate::basics::spelling;
use crate::basics::text;

/// One bit for each word of the query.
pub type Words = u64;

/// In characters.
const LONGEST_WORD: usize = 1000;
const SNIPPET_LEAD: usize = 40;
const SNIPPET_LENGTH: usize = 160;

pub struct Query {
    patterns: Vec<Regex>,
    /// Empty if the words are regular expressions.
    literals: Vec<String>,
}

impl Query {
    pub fn new(arguments: &[String], as_regex: bool) -> Result<Query> {
        // No shell splits at a full-width space.
        let words = arguments.iter().flat_map(|argument| argument.split('\u{3000}'));
        let words: Vec<&str> = words.filter(|word| !word.trim().is_empty()).collect();
        ensure!(!words.is_empty(), "there is no word to search for");
        ensure!(words.len() <= Words::BITS as usize, "a search takes at most {} words", Words::BITS);
        ensure!(
            words.iter().all(|word| word.chars().count() <= LONGEST_WORD),
            "a word has at most {LONGEST_WORD} characters"
        );
        let literals: Vec<String> =
            words.iter().filter(|_| !as_regex).map(|word| spelling::usual(word.trim())).collect();
        let patterns = match as_regex {
            true => {
                words.iter().map(|word| compile(&text::nfc(word), has_literal_capital(word))).collect::<Result<_>>()
            }
            false => literals.iter().map(|word| compile(&any_spelling(word), true)).collect(),
        };
        Ok(Query { patterns: patterns?, literals })
    }

    pub fn words_in(&self, text: &str) -> Words {
        let text = text::nfc(text);
        self.patterns
            .iter()
            .enumerate()
            .filter(|(_, word)| word.is_match(&text))
            .fold(0, |words, (bit, _)| words | 1 << bit)
    }

    pub fn is_complete(&self, words: Words) -> bool {
        words.count_ones() as usize == self.patterns.len()
    }

    /// A line that lacks one word lacks them all, and the longest is likely to be the rarest.
    pub fn sieve_for_all_words(&self) -> Sieve {
        self.literals
            .iter()
            .max_by_key(|word| word.len())
            .map_or(Sieve::EVERY_LINE, |word| Needles::default().word(word).sieve())
    }

    pub fn sieve_for_any_word(&self) -> Sieve {
        match self.literals.is_empty() {
            true => Sieve::EVERY_LINE,
            false => self.literals.iter().fold(Needles::default(), |needles, word| needles.word(word)).sieve(),
        }
    }

    /// One line of `text`, around its first match.
    pub fn snippet(&self, text: &str) -> Box<str> {
        let text = text::nfc(text);
        let first = self
            .patterns
            .iter()
            .filter_map(|word| word.find(&text))
            .map(|found| found.range())
            .min_by_key(|found| found.start);
        let first = first.unwrap_or_default();
        let start = text[..first.start].char_indices().nth_back(SNIPPET_LEAD).map_or(0, |(at, _)| at);
        let end = text[first.start..].char_indices().nth(SNIPPET_LENGTH).map_or(text.len(), |(at, _)| first.start + at);
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        format!("{}{}{}", dots(start > 0), text::one_line(&text[start..end]), dots(end < text.len())).into()
    }

    /// Where the words are in `text`, in order and not overlapping.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> =
            self.patterns.iter().flat_map(|word| word.find_iter(text)).map(|found| found.range()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        ranges
    }
}

fn compile(pattern: &str, match_case: bool) -> Result<Regex> {
    RegexBuilder::new(pattern)
        .case_insensitive(!match_case)
        .multi_line(true)
        .build()
        .context("not a valid regular expression")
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
