//! A test on raw bytes that spares the parser the lines that cannot matter.
//!
//! A sieve may pass too much, never too little. JSON can spell any character as `\uXXXX`, so every
//! needle brings the escapes of its characters with it.

use std::collections::BTreeSet;

use regex::bytes::Regex;
use unicode_normalization::char::is_combining_mark;

use crate::basics::spelling;

/// More of a word than this makes its needle no rarer.
const LONGEST_NEEDLE: usize = 16;
/// With more letters, the cases and spellings outnumber what the fastest search can take at once.
const QUICK_NEEDLE: usize = 4;

/// A pattern for an escaped ASCII character. No client writes one, but it could hide any name.
pub const ESCAPED_ASCII: &str = r"\\u00[2-7]";

/// The things that make a line matter. A line must hold any one of them.
#[derive(Clone, Default)]
pub struct Needles {
    patterns: BTreeSet<String>,
    /// The same patterns, for just a few letters of each word.
    quick_patterns: BTreeSet<String>,
    /// It is set by a needle that no pattern can stand for.
    any_line: bool,
    has_file_names: bool,
}

impl Needles {
    /// Adds the lines that have one of these ASCII names as a whole JSON string.
    pub fn add_names(&mut self, names: &[&str]) {
        for name in names {
            self.add_fragment(&format!("\"{name}\""));
        }
    }

    /// Adds the lines that have exactly this ASCII text anywhere.
    pub fn add_fragment(&mut self, fragment: &str) {
        for patterns in [&mut self.patterns, &mut self.quick_patterns] {
            patterns.extend([regex::escape(fragment), ESCAPED_ASCII.into()]);
        }
    }

    pub fn add_every_line(&mut self) {
        self.any_line = true;
    }

    /// Adds the lines whose text holds `word`, in any letter case, width or composition.
    pub fn add_word(&mut self, word: &str) {
        self.add_needle(word, |_| 0);
    }

    /// The same for the name of a file, which some records have in a key. Its start is often a common word, as in
    /// `main.go`, so the quick search is for the letters around its dot.
    pub fn add_file_name(&mut self, name: &str) {
        self.has_file_names = true;
        self.add_needle(name, |needle| needle.iter().rposition(|&c| c == '.').unwrap_or(0).saturating_sub(1));
    }

    fn add_needle(&mut self, word: &str, quick_start: fn(&[char]) -> usize) {
        let word = spelling::usual(word);
        let runs = word.split(|c: char| !is_written_as_itself(c));
        let needle: Vec<char> =
            runs.max_by_key(|run| run.len()).unwrap_or_default().chars().take(LONGEST_NEEDLE).collect();
        self.any_line |= needle.is_empty();
        self.patterns.extend(patterns_for(&needle));
        let start = quick_start(&needle).min(needle.len().saturating_sub(QUICK_NEEDLE));
        self.quick_patterns.extend(patterns_for(&needle[start..needle.len().min(start + QUICK_NEEDLE)]));
    }

    pub fn into_sieve(self) -> Sieve {
        if self.any_line {
            return Sieve::default();
        }
        let exact = if self.patterns == self.quick_patterns { None } else { compile(self.patterns) };
        Sieve { quick: compile(self.quick_patterns), exact, has_file_names: self.has_file_names }
    }
}

/// A pattern that is too large to compile only costs the short cut.
fn compile(patterns: BTreeSet<String>) -> Option<Regex> {
    Regex::new(&Vec::from_iter(patterns).join("|")).ok()
}

/// The usual spelling of `needle`, and the signs of every other.
fn patterns_for(needle: &[char]) -> Vec<String> {
    let mut patterns = vec![needle.iter().map(|&c| in_any_case(c)).collect()];
    let cases: BTreeSet<char> = needle.iter().copied().flat_map(spelling::cases).collect();
    let signs = spelling::signs_of_other_spellings(&cases);
    for sign in &signs {
        patterns.push(regex::escape(&sign.to_string()));
    }
    for c in cases.union(&signs) {
        let first_unit = c.encode_utf16(&mut [0; 2])[0];
        patterns.push(format!(r"\\u(?i-u:{first_unit:04x})"));
    }
    patterns
}

/// A character class for `c` in each letter case.
fn in_any_case(c: char) -> String {
    let cases: String = spelling::cases(c).iter().map(|&case| format!(r"\x{{{:x}}}", case as u32)).collect();
    format!("[{cases}]")
}

/// False for what JSON has a short escape for, what decoding makes up, and what normalisation reorders.
fn is_written_as_itself(c: char) -> bool {
    !(c.is_whitespace()
        || c.is_control()
        || is_combining_mark(c)
        || matches!(c, '"' | '\\' | '/' | char::REPLACEMENT_CHARACTER))
}

/// Compiled needles. With none, every line passes.
#[derive(Default)]
pub struct Sieve {
    /// It finds the lines that may hold a needle.
    quick: Option<Regex>,
    /// It confirms a match of `quick`, where that looked only for a part of a word.
    exact: Option<Regex>,
    has_file_names: bool,
}

impl Sieve {
    /// An offset in the first of `lines` that holds a needle.
    pub fn find(&self, lines: &[u8]) -> Option<usize> {
        let Some(quick) = &self.quick else {
            return Some(0);
        };
        let mut from = 0;
        loop {
            let found = quick.find_at(lines, from)?;
            let start = found.start();
            if !self.has_file_names && is_rest_of_a_key(&lines[found.end()..]) {
                from = found.end();
                continue;
            }
            let Some(exact) = &self.exact else {
                return Some(start);
            };
            from = memchr::memchr(b'\n', &lines[start..]).map_or(lines.len(), |length| start + length);
            // A file's name can begin before the letters that were found.
            let line_start = || memchr::memrchr(b'\n', &lines[..start]).map_or(0, |end| end + 1);
            let earliest = if self.has_file_names { line_start() } else { start };
            if exact.is_match(&lines[earliest..from]) {
                return Some(start);
            }
        }
    }
}

/// Few needles are meant for a key, and `error` would find `"is_error":` on most lines. In text a quote
/// is escaped, so only a key ends in a bare quote and a colon.
fn is_rest_of_a_key(rest: &[u8]) -> bool {
    let length = rest.iter().take(32).take_while(|byte| byte.is_ascii_alphabetic() || **byte == b'_').count();
    rest[length..].starts_with(b"\":")
}
