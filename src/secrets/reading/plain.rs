//! Text without the disguises that would hide a secret from the rules.

use std::borrow::Cow;
use std::ops::Range;

const ESCAPE: u8 = 0x1b;
/// The first byte of every full-width letter, digit and mark in UTF-8.
const FULL_WIDTH: u8 = 0xef;
/// JSON inside JSON doubles its backslashes at each level. This allows for four levels.
const MOST_BACKSLASHES: usize = 16;

/// A text with JSON and Markdown escapes resolved, colour codes dropped and full-width characters narrowed.
///
/// The rules read this form, so none of them has to know that `\n` may be a line break or `：` a colon.
pub struct Plain<'t> {
    text: Cow<'t, str>,
    /// One for each replacement, in order.
    shifts: Vec<Shift>,
}

/// The offsets at which the two texts agree again after a replacement.
struct Shift {
    plain: usize,
    original: usize,
}

/// A piece of the original text that stands for one character, or for none.
struct Disguise {
    length: usize,
    meaning: Option<char>,
}

impl<'t> Plain<'t> {
    pub fn of(original: &'t str) -> Plain<'t> {
        let mut text = String::new();
        let mut shifts = Vec::new();
        let mut copied = 0;
        for at in memchr::memchr3_iter(b'\\', ESCAPE, FULL_WIDTH, original.as_bytes()) {
            if at < copied {
                continue;
            }
            let Some(disguise) = disguise(&original[at..]) else { continue };
            if copied == 0 {
                text.reserve(original.len());
            }
            text.push_str(&original[copied..at]);
            if let Some(meaning) = disguise.meaning {
                text.push(meaning);
            }
            copied = at + disguise.length;
            shifts.push(Shift { plain: text.len(), original: copied });
        }
        if shifts.is_empty() {
            return Plain { text: Cow::Borrowed(original), shifts };
        }
        text.push_str(&original[copied..]);
        Plain { text: Cow::Owned(text), shifts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The range of the original text that a range of this one was made from.
    pub fn original_span(&self, span: Range<usize>) -> Range<usize> {
        self.original_offset(span.start)..self.original_offset(span.end)
    }

    fn original_offset(&self, offset: usize) -> usize {
        let passed = self.shifts.partition_point(|shift| shift.plain <= offset);
        match self.shifts[..passed].last() {
            Some(shift) => shift.original + (offset - shift.plain),
            None => offset,
        }
    }
}

/// The disguise that `text` starts with.
fn disguise(text: &str) -> Option<Disguise> {
    let backslashes = text.bytes().take(MOST_BACKSLASHES).take_while(|&byte| byte == b'\\').count();
    let first = text[backslashes..].chars().next()?;
    if backslashes == 0 {
        return disguised_character(first, text, first.len_utf8());
    }
    let meaning = match first {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '"' | '/' | '_' | '-' | '@' | '*' => first,
        'u' => {
            let length = backslashes + "u0000".len();
            let code = u32::from_str_radix(text.get(backslashes + 1..length)?, 16).ok()?;
            let meaning = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
            return disguised_character(meaning, text, length).or(Some(Disguise { length, meaning: Some(meaning) }));
        }
        _ if backslashes > 1 => return Some(Disguise { length: backslashes, meaning: Some('\\') }),
        _ => return None,
    };
    Some(Disguise { length: backslashes + 1, meaning: Some(meaning) })
}

/// `character` is what the first `length` bytes of `text` spell.
fn disguised_character(character: char, text: &str, length: usize) -> Option<Disguise> {
    match character {
        '！'..='～' => {
            let narrow = char::from_u32(character as u32 - '！' as u32 + '!' as u32);
            Some(Disguise { length, meaning: narrow })
        }
        '\x1b' => {
            let code = text[length..].strip_prefix('[')?;
            let parameters = code.bytes().take_while(|byte| b"0123456789;?".contains(byte)).count();
            if !code.as_bytes().get(parameters)?.is_ascii_alphabetic() {
                return None;
            }
            Some(Disguise { length: length + "[".len() + parameters + "m".len(), meaning: None })
        }
        _ => None,
    }
}
