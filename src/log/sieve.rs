//! A test on raw bytes that spares the parser the lines that cannot matter.
//!
//! A sieve may pass too much, never too little. JSON can spell any character as `\uXXXX`, so every
//! needle brings the escapes of its characters with it.

use std::collections::BTreeSet;

use regex::bytes::Regex;
use unicode_normalization::char::is_combining_mark;

use super::edit::EDIT_TOOLS;
use super::tool::SHELL_TOOLS;
use crate::spelling;

/// More of a word than this makes its needle no rarer.
const LONGEST_NEEDLE: usize = 12;

/// What a line must hold to matter: any one of these.
#[derive(Clone, Default)]
pub struct Needles {
    patterns: BTreeSet<String>,
    /// Set by a needle that no pattern can stand for.
    any_line: bool,
}

impl Needles {
    pub fn messages(self) -> Self {
        self.strings(&["user", "assistant"])
    }

    /// By the role as well as the type, so that the loss of either is noticed.
    pub fn replies(self) -> Self {
        self.strings(&["assistant"])
    }

    pub fn labels(self) -> Self {
        self.strings(&["custom-title", "ai-title", "summary", "relocated"])
    }

    pub fn edits(self) -> Self {
        self.strings(&EDIT_TOOLS)
    }

    pub fn shell_calls(self) -> Self {
        self.strings(&SHELL_TOOLS)
    }

    /// Lines that have one of these lower- or upper-case ASCII names as a whole JSON string.
    fn strings(mut self, names: &[&str]) -> Self {
        self.patterns.extend(names.iter().map(|name| format!("\"{}\"", regex::escape(name))));
        self.patterns.insert(r"\\u00(?:2[dD]|[4-7])".into());
        self
    }

    /// Lines whose text holds `word`, in any letter case, width or composition.
    pub fn word(mut self, word: &str) -> Self {
        let word = spelling::usual(word);
        let runs = word.split(|c: char| !is_written_as_itself(c));
        let needle: String =
            runs.max_by_key(|run| run.len()).unwrap_or_default().chars().take(LONGEST_NEEDLE).collect();
        self.any_line |= needle.is_empty();

        let usual_cases = |c: char| spelling::cases(c).into_iter().filter(move |case| case.is_ascii() == c.is_ascii());
        let class = |chars: &mut dyn Iterator<Item = char>| {
            format!("[{}]", chars.map(|c| format!(r"\x{{{:x}}}", c as u32)).collect::<String>())
        };
        self.patterns.insert(needle.chars().map(|c| class(&mut usual_cases(c))).collect());

        let usual: BTreeSet<char> = needle.chars().flat_map(usual_cases).collect();
        let cases: BTreeSet<char> = needle.chars().flat_map(spelling::cases).collect();
        let mut signs = spelling::signs_of_other_spellings(&cases);
        signs.extend(cases.difference(&usual));
        self.patterns.extend(signs.iter().map(|c| regex::escape(&c.to_string())));
        let first_unit = |c: &char| c.encode_utf16(&mut [0; 2])[0];
        self.patterns.extend(usual.union(&signs).map(|c| format!(r"\\u(?i-u:{:04x})", first_unit(c))));
        self
    }

    pub fn sieve(self) -> Sieve {
        let pattern = self.patterns.into_iter().collect::<Vec<_>>().join("|");
        // A pattern too large to compile only costs the short cut.
        Sieve(Regex::new(&pattern).ok().filter(|_| !self.any_line))
    }
}

/// False for what JSON has a short escape for, what decoding makes up, and what normalisation reorders.
fn is_written_as_itself(c: char) -> bool {
    !(c.is_whitespace()
        || c.is_control()
        || is_combining_mark(c)
        || matches!(c, '"' | '\\' | '/' | char::REPLACEMENT_CHARACTER))
}

#[derive(Default)]
pub struct Sieve(Option<Regex>);

impl Sieve {
    pub const EVERY_LINE: Sieve = Sieve(None);

    /// The offset of the first needle in `bytes`.
    pub(super) fn find(&self, bytes: &[u8]) -> Option<usize> {
        self.0.as_ref().map_or(Some(0), |needles| needles.find(bytes).map(|found| found.start()))
    }
}
