//! The form in which a line is compared, and what kind of line it is.

use crate::basics::text;

/// A squeezed line of this many bytes seldom occurs in two places by chance.
const DISTINCTIVE_BYTES: usize = 16;
/// Fewer lines than this can match by chance.
pub const FEW_LINES: usize = 3;

/// A line as it is compared: without white space, the choice of quotes and the punctuation at its end.
pub fn squeeze(line: &str) -> String {
    let mut squeezed = String::with_capacity(line.len());
    for character in text::nfc(line).chars() {
        match character {
            '\'' => squeezed.push('"'),
            '\u{feff}' => {}
            _ if character.is_whitespace() => {}
            _ => squeezed.push(character),
        }
    }
    squeezed.truncate(squeezed.trim_end_matches([',', ';']).len());
    squeezed
}

/// Braces and blank lines say nothing about who wrote them.
pub fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

/// Whether a squeezed line is long enough to be recognised by itself.
pub fn is_distinctive(squeezed: &str) -> bool {
    squeezed.len() >= DISTINCTIVE_BYTES && has_words(squeezed)
}

/// Whether a line is a comment in one of the common languages.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    ["//", "#", "/*", "* ", "*/", "-- ", "<!--", "\"\"\""].iter().any(|marker| line.starts_with(marker))
}

/// `line` without a comment that follows its code.
pub fn without_comment(line: &str) -> &str {
    let starts_a_comment = |&start: &usize| {
        let (code, rest) = line.split_at(start);
        let is_in_a_string = || ['"', '`'].iter().any(|&quote| code.matches(quote).count() % 2 == 1);
        (rest.starts_with("//") || rest.starts_with("# "))
            && code.ends_with([' ', '\t'])
            && has_words(code)
            && !is_in_a_string()
    };
    line.match_indices(['/', '#']).map(|(start, _)| start).find(starts_a_comment).map_or(line, |start| &line[..start])
}

/// The ASCII identifiers and numbers in `text`.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// Whether an identifier is made of several words, as `max_bytes` and `maxBytes` are. Prose has no such words.
pub fn is_compound(identifier: &str) -> bool {
    let has_a_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    identifier.trim_matches('_').contains('_') || identifier.as_bytes().windows(2).any(has_a_hump)
}

/// The nearest lines with words around the one at `position`, up to `reach` on each side.
pub fn neighbours(lines: &[String], position: usize, reach: usize) -> impl Iterator<Item = &String> {
    /// Lines beyond this many braces and blank lines are no neighbours.
    const FURTHEST: usize = 20;
    let before = lines[..position].iter().rev().take(FURTHEST).filter(|line| has_words(line)).take(reach);
    let after = lines[position + 1..].iter().take(FURTHEST).filter(|line| has_words(line)).take(reach);
    before.chain(after)
}
