//! Whether a string was drawn at random, or put together from words.

use super::words;

/// For each letter from a to z, the letters that often follow it in English, in code and in romanised Japanese.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxyz",
    "aeijlorsuy",
    "acehiklmorstuy",
    "abdegilorsuy",
    "abcdefgilmnopqrstvwxy",
    "aefilmorstuy",
    "aeghilnorsu",
    "aeiortu",
    "abcdefgklmnoprstvxz",
    "aeiosu",
    "aeiosuy",
    "adefilopstuvy",
    "abdeilmopsuy",
    "acdefgiklnopstuvy",
    "abcdfgiklmnoprstuvwx",
    "adehiloprstuy",
    "lu",
    "acdefgiklmnoprstuvy",
    "acehiklmopqstuwy",
    "acehilmoprstuwxy",
    "abcdefgiklmnprst",
    "aeio",
    "aehinors",
    "aceipt",
    "aelmnopstu",
    "aeiou",
];

/// Whether at least half of the letters and digits in `text` are part of no word and of no plain number.
pub fn is_random(text: &str) -> bool {
    let (mut all, mut readable) = (0, 0);
    for piece in words::split(text) {
        all += piece.len();
        if is_readable(piece) {
            readable += piece.len();
        }
    }
    readable * 2 <= all && all > 0
}

/// Whether `piece`, which is all letters or all digits, could be a word, several words run together, or a number.
pub fn is_readable(piece: &str) -> bool {
    let bytes = piece.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_digit) {
        return bytes.len() >= 4;
    }
    let odd_pairs = bytes.windows(2).filter(|pair| !often_follows(pair[0], pair[1])).count();
    if bytes.len() < 3 {
        return matches!(
            piece,
            "On" | "To" | "Is" | "Id" | "By" | "In" | "Of" | "At" | "As" | "Or" | "If" | "No" | "Up"
        );
    }
    let letters_for_each_odd_pair = if bytes.len() >= 8 { 4 } else { 5 };
    odd_pairs <= bytes.len() / letters_for_each_odd_pair
}

fn often_follows(first: u8, second: u8) -> bool {
    let followers = FOLLOWERS.get(usize::from(first.to_ascii_lowercase().wrapping_sub(b'a')));
    followers.is_some_and(|followers| followers.bytes().any(|letter| letter == second.to_ascii_lowercase()))
}

/// Whether `text` is hexadecimal digits, perhaps in groups. Hashes and UUIDs are, and so are many keys.
pub fn is_hexadecimal(text: &str) -> bool {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        && digits.bytes().any(|byte| byte.is_ascii_alphabetic())
        && digits.bytes().any(|byte| byte.is_ascii_digit())
}

pub const UUID_LENGTH: usize = 36;

pub fn is_uuid(text: &str) -> bool {
    text.len() == UUID_LENGTH && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

pub fn has_both_cases(text: &str) -> bool {
    text.contains(char::is_lowercase) && text.contains(char::is_uppercase)
}

/// Whether `text` counts or repeats itself, as `abcdef`, `123456` and `xxxxxx` do. Chance hardly ever does that.
pub fn has_pattern(text: &str) -> bool {
    let steps_by = |run: &[u8], step: u8| run.windows(2).all(|pair| pair[1] == pair[0].wrapping_add(step));
    text.as_bytes().windows(6).any(|run| run[0].is_ascii_alphanumeric() && (steps_by(run, 0) || steps_by(run, 1)))
}
