//! Private keys in PEM and PuTTY files, also when they are cut off, numbered, quoted or put on one line.

use std::ops::Range;

use super::randomness::is_random;
use super::syntax::{head, is_base64_byte, leading, offset_of, rest_of_line, strip_any, tail, trailing};
use super::{Found, SecretKind};

/// A shorter run of base64 is a word, unless it is the last line of a key.
const SHORTEST_LINE: usize = 16;
/// The most bytes of margin between two lines of a key.
const WIDEST_GAP: usize = 48;

/// The key that begins or ends with the label whose last word is `text[hit]`.
pub fn around(text: &str, hit: Range<usize>) -> Option<Found> {
    let span = if text[hit.clone()].ends_with(':') {
        hit.end..end_of_body(text, hit.end)?
    } else {
        let words = trailing(tail(&text[..hit.start], 40), |byte| byte.is_ascii_alphanumeric() || byte == b' ');
        let start =
            offset_of(text, words) - trailing(tail(&text[..offset_of(text, words)], 5), |byte| byte == b'-').len();
        if !words.ends_with("PRIVATE ") {
            return None;
        }
        if words.starts_with("BEGIN") {
            start..end_of_body(text, hit.end)?
        } else {
            start_of_body(text, start)?..hit.end
        }
    };
    Some(Found::new(SecretKind::PrivateKey, span))
}

/// Line numbers, the signs of a diff, quotes and what joins strings in code.
fn is_margin(character: char) -> bool {
    character.is_whitespace() || character.is_ascii_digit() || "→|>\"'`,:+-#\\".contains(character)
}

/// The end of the lines of base64 that follow `from`, and of the closing label if there is one.
fn end_of_body(text: &str, from: usize) -> Option<usize> {
    let mut end = None;
    let mut rest = &text[from..];
    let mut short_lines = 0;
    while short_lines <= 2 {
        let gap = head(rest, WIDEST_GAP);
        rest = &rest[gap.len() - gap.trim_start_matches(is_margin).len()..];
        if let Some(label) = rest.strip_prefix("END ") {
            let label_end = head(label, 40).find("-----").map(|at| offset_of(text, label) + at + "-----".len());
            return end.and(label_end).or(end);
        }
        if end.is_none() && strip_any(rest, &["Proc-Type:", "DEK-Info:", "Version:", "Comment:"]).is_some() {
            rest = &rest[rest_of_line(rest).len()..];
            continue;
        }
        let line = leading(rest, is_base64_byte);
        rest = &rest[line.len()..];
        if line.len() >= SHORTEST_LINE && (short_lines == 0 || is_random(line)) {
            end = Some(offset_of(text, rest));
            short_lines = 0;
        } else {
            short_lines += 1;
        }
    }
    end
}

/// The start of the lines of base64 before the closing label at `label`, for a key whose beginning was cut off.
fn start_of_body(text: &str, label: usize) -> Option<usize> {
    let mut start = None;
    let mut before = &text[..label];
    for lines_read in 0.. {
        let gap = tail(before, WIDEST_GAP);
        before = &before[..before.len() - (gap.len() - gap.trim_end_matches(is_margin).len())];
        let line = trailing(before, is_base64_byte);
        before = &before[..before.len() - line.len()];
        if line.len() >= 2 * SHORTEST_LINE {
            start = Some(before.len());
        } else if lines_read > 0 {
            break;
        }
    }
    start
}
