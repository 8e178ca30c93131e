//! A test on raw bytes that spares the parser the lines that cannot matter.
//!
//! A sieve may pass too much, never too little. JSON can spell any character as `\uXXXX`, so every
//! needle brings the escapes of its characters with it.

use std::collections::BTreeSet;

use regex::bytes::Regex;
use unicode_normalization::char::is_combining_mark;

use super::edit::EDIT_TOOLS;
use super::tool::SHELL_TOOLS;
use crate::basics::spelling;

/// More of a word than this makes its needle no rarer.
const LONGEST_NEEDLE: usize = 16;
/// With more letters, the cases and spellings outnumber what the fastest search can take at once.
const QUICK_NEEDLE: usize = 4;

/// The start of an escape for a printable ASCII character.
pub(super) const ESCAPED_NAME: &str = r"\\u00[2-7]";

/// What a line must hold to matter: any one of these.
#[derive(Clone, Default)]
pub struct Needles {
    patterns: BTreeSet<String>,
    /// The same for just the start of each word.
    quick_patterns: BTreeSet<String>,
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

    /// Everything that [`super::Event::parts`] or the queue can make something of.
    pub fn conversation(self) -> Self {
        self.messages().strings(&["queued_command", "queue-operation", "local_command"])
    }

    pub fn edits(self) -> Self {
        self.strings(&EDIT_TOOLS)
    }

    pub fn shell_calls(self) -> Self {
        self.strings(&SHELL_TOOLS)
    }

    /// Lines that have one of these lower- or upper-case ASCII names as a whole JSON string.
    fn strings(mut self, names: &[&str]) -> Self {
        let quoted = names.iter().map(|name| format!("\"{}\"", regex::escape(name)));
        self.patterns.extend(quoted.clone().chain([ESCAPED_NAME.into()]));
        self.quick_patterns.extend(quoted.chain([ESCAPED_NAME.into()]));
        self
    }

    /// Lines whose text holds `word`, in any letter case, width or composition.
    pub fn word(mut self, word: &str) -> Self {
        let word = spelling::usual(word);
        let runs = word.split(|c: char| !is_written_as_itself(c));
        let needle: Vec<char> =
            runs.max_by_key(|run| run.len()).unwrap_or_default().chars().take(LONGEST_NEEDLE).collect();
        self.any_line |= needle.is_empty();
        self.patterns.extend(patterns_for(&needle));
        self.quick_patterns.extend(patterns_for(&needle[..needle.len().min(QUICK_NEEDLE)]));
        self
    }

    pub fn sieve(self) -> Sieve {
        // A pattern too large to compile only costs the short cut.
        let compile =
            |patterns: &BTreeSet<String>| Regex::new(&Vec::from_iter(patterns.iter().cloned()).join("|")).ok();
        Sieve {
            quick: compile(&self.quick_patterns).filter(|_| !self.any_line),
            exact: (self.patterns != self.quick_patterns).then(|| compile(&self.patterns)).flatten(),
        }
    }
}

/// The usual spelling of `needle`, and the signs of every other.
fn patterns_for(needle: &[char]) -> Vec<String> {
    let class = |&c: &char| {
        format!("[{}]", spelling::cases(c).iter().map(|&case| format!(r"\x{{{:x}}}", case as u32)).collect::<String>())
    };
    let cases: BTreeSet<char> = needle.iter().copied().flat_map(spelling::cases).collect();
    let signs = spelling::signs_of_other_spellings(&cases);
    let escapes = cases.union(&signs).map(|c| format!(r"\\u(?i-u:{:04x})", c.encode_utf16(&mut [0; 2])[0]));
    signs
        .iter()
        .map(|c| regex::escape(&c.to_string()))
        .chain(escapes)
        .chain([needle.iter().map(class).collect()])
        .collect()
}

/// False for what JSON has a short escape for, what decoding makes up, and what normalisation reorders.
fn is_written_as_itself(c: char) -> bool {
    !(c.is_whitespace()
        || c.is_control()
        || is_combining_mark(c)
        || matches!(c, '"' | '\\' | '/' | char::REPLACEMENT_CHARACTER))
}

#[derive(Default)]
pub struct Sieve {
    quick: Option<Regex>,
    /// Run on what follows a match of `quick`.
    exact: Option<Regex>,
}

impl Sieve {
    pub const EVERY_LINE: Sieve = Sieve { quick: None, exact: None };

    /// An offset in the first of `lines` that holds a needle.
    pub(super) fn find(&self, lines: &[u8]) -> Option<usize> {
        let Some(quick) = &self.quick else {
            return Some(0);
        };
        let mut from = 0;
        loop {
            let found = quick.find_at(lines, from)?;
            let start = found.start();
            if is_rest_of_a_key(&lines[found.end()..]) {
                from = found.end();
                continue;
            }
            let Some(exact) = &self.exact else {
                return Some(start);
            };
            from = memchr::memchr(b'\n', &lines[start..]).map_or(lines.len(), |length| start + length);
            if exact.is_match(&lines[start..from]) {
                return Some(start);
            }
        }
    }
}

/// No needle is meant for a key, and `error` would find `"is_error":` on most lines. In text a quote
/// is escaped, so only a key ends in a bare quote and a colon.
fn is_rest_of_a_key(rest: &[u8]) -> bool {
    let length = rest.iter().take(32).take_while(|byte| byte.is_ascii_alphabetic() || **byte == b'_').count();
    rest[length..].starts_with(b"\":")
}
