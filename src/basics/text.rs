//! Foreign text made safe and short.

use std::borrow::Cow;
use std::io::Read;
use std::sync::LazyLock;

use encoding_rs_io::DecodeReaderBytesBuilder;
use regex::Regex;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

/// Compiles a pattern that is written in the source. The tests run each one, so it cannot fail.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a built-in pattern is valid")
}

/// The same as [`pattern`], for bytes that may not be text.
pub fn byte_pattern(source: &str) -> regex::bytes::Regex {
    regex::bytes::Regex::new(source).expect("a built-in pattern is valid")
}

/// UTF-8 bytes from UTF-8 or UTF-16, without the byte order mark.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Whether a terminal would act on `c` rather than show it, or reorder text by it.
pub fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The same as `text.contains(is_unsafe)`, but it decodes only those characters that start as an unsafe one does.
fn has_unsafe(text: &str) -> bool {
    let is_control = |byte: u8| byte.is_ascii_control() & (byte != b'\n') & (byte != b'\t');
    // A fold has no early exit, so the compiler tests many bytes at once.
    text.bytes().fold(false, |found, byte| found | is_control(byte))
        || memchr::memchr2_iter(0xc2, 0xe2, text.as_bytes()).any(|at| text[at..].starts_with(is_unsafe))
}

/// Drops terminal escape sequences and control characters, except newline and tab.
pub fn clean(text: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));
    if !has_unsafe(text) {
        return Cow::Borrowed(text);
    }
    let plain = ESCAPE.replace_all(text, "").replace("\r\n", "\n").replace('\r', "\n");
    Cow::Owned(plain.replace(is_unsafe, ""))
}

/// `text` cleaned, with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    clean(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Only the letters and digits of `text`, so that it compares equal whatever quotes and escapes a shell needed.
pub fn letters(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}

/// All of `source` as text. A byte that is not UTF-8 does not hide the rest.
pub fn decoded_lossy(source: impl Read) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    decoded(source).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// `text` with its accents and voicing marks composed, as most systems write them.
pub fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// The start of `text`, in at most `columns` terminal columns.
pub fn head(text: &str, columns: usize) -> Cow<'_, str> {
    if text.width() <= columns {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("{}…", text.unicode_truncate(columns.saturating_sub(1)).0.trim_end()))
    }
}

/// The end of `text`, in at most `columns` terminal columns.
pub fn tail(text: &str, columns: usize) -> Cow<'_, str> {
    if text.width() <= columns {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("…{}", text.unicode_truncate_start(columns.saturating_sub(1)).0))
    }
}

/// At most `limit` characters. It never cuts inside a run of ASCII, because half a secret no longer
/// matches the pattern that would mask it.
pub fn whole_words(text: &str, limit: usize) -> Cow<'_, str> {
    let Some((end, _)) = text.char_indices().nth(limit) else {
        return Cow::Borrowed(text);
    };
    let kept = text[..end].trim_end_matches(|c: char| c.is_ascii_graphic());
    Cow::Owned(format!("{}…", kept.trim_end()))
}

/// A number with its thousands marked: `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A number and its noun: `1 file`, `2 files`, `2 replies`.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let plural = match noun.strip_suffix('y') {
        _ if number == 1 => noun.to_owned(),
        Some(stem) if !stem.ends_with(['a', 'e']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'h']) && !noun.ends_with("th") => format!("{noun}es"),
        _ => format!("{noun}s"),
    };
    format!("{} {plural}", grouped(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_keeps_only_what_a_terminal_shows() {
        assert_eq!(clean("\x1b[31mred\x1b[0m\r\n\tok\x07\u{9b}\u{202e}!"), "red\n\tok!");
        assert_eq!(clean("\x1b]0;title\x07"), "]0;title");
    }

    #[test]
    fn the_quick_test_finds_every_unsafe_character() {
        for c in '\0'..='\u{ffff}' {
            assert_eq!(has_unsafe(c.encode_utf8(&mut [0; 4])), is_unsafe(c), "{c:?}");
        }
    }

    #[test]
    fn shortening_counts_columns() {
        assert_eq!(head("請求書の端数", 8), "請求書…");
        assert_eq!(tail("C:\\作業\\経理", 6), "…\\経理");
        assert_eq!(head("short", 5), "short");
    }

    #[test]
    fn a_word_is_kept_whole_or_not_at_all() {
        assert_eq!(whole_words("the key is abcdef", 14), "the key is…");
        assert_eq!(whole_words("鍵はabcdefです", 5), "鍵は…");
    }

    #[test]
    fn plurals() {
        let said =
            [(1, "reply"), (1002, "reply"), (2, "day"), (2, "match"), (0, "file")].map(|(n, noun)| counted(n, noun));
        assert_eq!(said, ["1 reply", "1,002 replies", "2 days", "2 matches", "0 files"]);
    }
}
