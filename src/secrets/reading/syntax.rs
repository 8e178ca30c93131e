//! Small steps through text, which the rules share. Each reads a bounded stretch, unless it says otherwise.

/// The most bytes of a value, or of a line, that are read before it is known to hold a secret.
pub const REACH: usize = 256;

/// Where `part`, which must be a slice of `text`, starts in it.
pub fn offset_of(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// What follows `part`, which must be a slice of `text`.
pub fn after<'t>(text: &'t str, part: &str) -> &'t str {
    &text[offset_of(text, part) + part.len()..]
}

/// At most the first `bytes` bytes.
pub fn head(text: &str, bytes: usize) -> &str {
    let mut end = bytes.min(text.len());
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    &text[..end]
}

/// At most the last `bytes` bytes.
pub fn tail(text: &str, bytes: usize) -> &str {
    let mut start = text.len().saturating_sub(bytes);
    while !text.is_char_boundary(start) {
        start += 1;
    }
    &text[start..]
}

/// The ASCII characters at the start of `text` that pass `test`, without a bound.
pub fn leading(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().take_while(|&byte| byte.is_ascii() && test(byte)).count()]
}

/// The ASCII characters at the end of `text` that pass `test`, without a bound.
pub fn trailing(text: &str, test: impl Fn(u8) -> bool) -> &str {
    &text[text.len() - text.bytes().rev().take_while(|&byte| byte.is_ascii() && test(byte)).count()..]
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

pub fn is_base64_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`')
}

pub fn skip_blanks(text: &str) -> &str {
    let near = head(text, REACH);
    &text[near.len() - near.trim_start_matches([' ', '\t', '\u{3000}', '\u{a0}']).len()..]
}

/// What follows the first of `starts` that `text` starts with.
pub fn strip_any<'t>(text: &'t str, starts: &[&str]) -> Option<&'t str> {
    starts.iter().find_map(|start| text.strip_prefix(start))
}

/// The rest of the line that `text` starts in.
pub fn rest_of_line(text: &str) -> &str {
    let near = head(text, REACH);
    &near[..memchr::memchr2(b'\n', b'\r', near.as_bytes()).unwrap_or(near.len())]
}

/// The start of the line that `before` ends in.
pub fn start_of_line(before: &str) -> &str {
    let near = tail(before, REACH);
    &near[memchr::memrchr(b'\n', near.as_bytes()).map_or(0, |at| at + 1)..]
}

/// The text from the first word of the next line.
pub fn next_line(text: &str) -> Option<&str> {
    let line_break = memchr::memchr(b'\n', head(text, REACH).as_bytes())?;
    Some(skip_margin(&text[line_break + 1..]))
}

/// Skips what a tool puts before a line: its number, the sign of a diff, and the indentation.
pub fn skip_margin(line: &str) -> &str {
    let line = skip_blanks(line);
    let number = leading(head(line, 7), |byte| byte.is_ascii_digit());
    let line = match strip_any(&line[number.len()..], &["\t", "→", ": ", "| ", "  "]) {
        Some(rest) if !number.is_empty() => skip_blanks(rest),
        _ => line,
    };
    skip_blanks(strip_any(line, &["+ ", "- ", "> "]).unwrap_or(line))
}

/// What stands between the quote that `text` starts with and its partner on the same line.
pub fn quoted(text: &str) -> Option<&str> {
    let opening = text.chars().next()?;
    let closing = match opening {
        '"' | '\'' | '`' => opening,
        '「' => '」',
        '『' => '』',
        '“' => '”',
        '‘' => '’',
        _ => return None,
    };
    let line = rest_of_line(&text[opening.len_utf8()..]);
    let first = line.find(closing)?;
    // A quote in the middle of a word was escaped, and is part of the value.
    let word = leading(&line[first + closing.len_utf8()..], |byte| byte.is_ascii_alphanumeric());
    if !word.is_empty() && after(line, word).starts_with(closing) {
        return Some(&line[..offset_of(line, word) + word.len()]);
    }
    Some(&line[..first])
}

/// Whether `character` is a letter of Japanese, Chinese, Korean or Thai, which put no blank after a foreign word.
pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3005}'..) && character.is_alphanumeric()
}

/// Whether `character` can be part of a value that has no quotes.
fn is_bare(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_graphic() && !is_quote(character);
    }
    character.is_alphanumeric()
        || matches!(character, '\u{300}'..='\u{36f}' | '\u{900}'..='\u{eff}' | '§' | '€' | '£' | '¥' | '°')
}

/// The value without quotes that `text` starts with. A particle ends it as a blank does: `plum4821です`.
pub fn bare(text: &str) -> &str {
    const PARTICLES: &str = "でをにはがとのだかもなやへっ입이을를로으는은가예에然是的登和就请请了吗来去进";
    let text = head(text, REACH);
    let ends_it = |&(at, character): &(usize, char)| {
        let is_particle = || PARTICLES.contains(character) && text[..at].ends_with(|c: char| !is_unspaced(c));
        !is_bare(character) || (!character.is_ascii() && (is_particle() || text[at..].starts_with("です")))
    };
    &text[..text.char_indices().find(ends_it).map_or(text.len(), |(at, _)| at)]
}

/// The value without quotes that `text` ends with. It does not reach back into Japanese text.
pub fn bare_before(text: &str) -> &str {
    let near = tail(text, REACH);
    &near[near.trim_end_matches(|c| is_bare(c) && !is_unspaced(c)).len()..]
}

/// The value that `text` starts with, in quotes or up to the next blank.
pub fn argument(text: &str) -> &str {
    quoted(text).unwrap_or_else(|| bare(text.strip_prefix(is_quote).unwrap_or(text)))
}

/// Drops the punctuation of the sentence or the code that a value without quotes stands in.
pub fn without_closing_marks(value: &str) -> &str {
    value.trim_end_matches([',', ';', '.', ':', ')', '}', ']', '\\'])
}
