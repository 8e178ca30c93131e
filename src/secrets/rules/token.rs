//! One pass over a text for long words, of which some are secrets that nothing names.
//!
//! Ids, checksums and encoded data look just as random. They are told apart by their prefix, by the name before
//! them, and by where they stand. A hexadecimal word is mostly taken for a hash.

use super::randomness::{UUID_LENGTH, has_both_cases, has_pattern, is_hexadecimal, is_random, is_readable, is_uuid};
use super::syntax::{
    after, head, is_base64_byte, is_name_byte, leading, next_line, offset_of, skip_margin, start_of_line, strip_any,
    tail, trailing,
};
use super::value::is_generated;
use super::words::{self, WordList};
use super::{Found, Origin, SecretKind, name, vendor};

/// No key with a prefix is shorter.
const SHORTEST_WORD: usize = 20;
/// Shorter random words are mostly ids.
const SHORTEST_TOKEN: usize = 24;
/// The same, for a word whose letters have one case.
const SHORTEST_ONE_CASE_TOKEN: usize = 32;
/// A longer word without a name or a prefix is taken for data, such as an image.
const LONGEST_TOKEN: usize = 1200;
/// The same, for a word in the usual alphabet of data.
const LONGEST_BASE64_TOKEN: usize = 300;

/// For each byte, whether keys are written with it.
const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+' | b'/' | b'.' | b'~');
        byte += 1;
    }
    table
};

pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(word) = next_long_word(text, from) {
        from = offset_of(text, word) + word.len();
        found.extend(secret_in(text, word));
    }
    found
}

/// Looks ahead by the least length and reads backwards, so that most bytes of ordinary text are never read.
fn next_long_word(text: &str, mut start: usize) -> Option<&str> {
    let is_other = |byte: &u8| !IS_WORD_BYTE[usize::from(*byte)];
    let bytes = text.as_bytes();
    while let Some(other) = bytes.get(start..start + SHORTEST_WORD)?.iter().rposition(is_other) {
        start += other + 1;
    }
    let rest = &bytes[start + SHORTEST_WORD..];
    let length = SHORTEST_WORD + rest.iter().position(is_other).unwrap_or(rest.len());
    Some(&text[start..start + length])
}

fn secret_in(text: &str, word: &str) -> Option<Found> {
    let before = &text[..offset_of(text, word)];
    let word = without_lead(word, before);
    if !may_be_key(word) {
        return None;
    }
    let padding = leading(head(after(text, word), 2), |byte| byte == b'=');
    let start = offset_of(text, word);
    let padded = &text[start..start + word.len() + padding.len()];
    if let Some((kind, key)) = vendor::key_at(padded) {
        return Some(Found {
            is_guess: !is_random(key) && !is_generated(key, SHORTEST_WORD),
            ..Found::of(kind, text, key)
        });
    }
    let token = padded.trim_end_matches('.');
    if token.len() > LONGEST_BASE64_TOKEN && token.contains(['+', '/']) && !token.contains('.') {
        return None;
    }
    if is_path(token, before) {
        let (kind, key) =
            token.split('/').skip(1).filter(|part| part.len() >= SHORTEST_WORD).find_map(vendor::key_at)?;
        return Some(Found::of(kind, text, key));
    }
    if is_hexadecimal_key(token, before) && !is_public_here(text, token) {
        return Some(Found::of(SecretKind::Token, text, token).into_guess());
    }
    if is_id(token) || !looks_drawn(token) || is_public_here(text, token) {
        return None;
    }
    // Web pages and records are full of random values, whose names say that they are something else.
    let is_guess = ["=", "=\"", "='", "(\"", "('", "\":\"", "\": \""].iter().any(|link| before.ends_with(link));
    Some(Found { is_guess, ..Found::of(SecretKind::Token, text, token) })
}

/// Drops what is no part of a key: the `3D` of `%3D`, the `-p` of a flag, the sign of a diff.
fn without_lead<'t>(word: &'t str, before: &str) -> &'t str {
    match before.as_bytes().last() {
        Some(b'%') => &word[2..],
        Some(b' ') if word.starts_with("-p") => &word[2..],
        Some(b'=') => word,
        Some(b':') => word.trim_start_matches('-'),
        _ => word.trim_start_matches(['+', '-', '.']),
    }
}

/// A quick test that most paths, names and UUIDs fail. Noise often turns from small letters to capitals, or to digits.
fn may_be_key(word: &str) -> bool {
    let turns = |part: &str| {
        let pairs = part.bytes().zip(part.bytes().skip(1));
        let is_turn = |&(a, b): &(u8, u8)| {
            (a.is_ascii_lowercase() & b.is_ascii_uppercase()) | (a.is_ascii_digit() != b.is_ascii_digit())
        };
        pairs.filter(is_turn).count()
    };
    let last = &word[memchr::memrchr(b'/', word.as_bytes()).map_or(0, |slash| slash + 1)..];
    let is_noisy = |part: &str| part.len() >= 16 && turns(part) * 6 >= part.len();
    let has_noisy_part = || word.split(|c: char| !c.is_ascii_alphanumeric()).any(is_noisy);
    let is_noisy_whole = || is_noisy(word) && (has_both_cases(word) || (last == word && word.len() > UUID_LENGTH));
    vendor::has_prefix(last) || (turns(word) >= 4 && !is_uuid(word) && (has_noisy_part() || is_noisy_whole()))
}

/// Base64 has slashes too, but no words between them.
fn is_path(word: &str, before: &str) -> bool {
    if !word.contains('/') {
        return before.ends_with('\\');
    }
    let is_folder =
        |part: &str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_lowercase()) && is_readable(part);
    word.contains(['.', '_', '-', '~']) || word.starts_with("//") || word.split('/').any(is_folder)
}

/// Whether `word` has the prefix of an id or a checksum.
pub fn is_id(word: &str) -> bool {
    static PREFIXES: WordList = WordList::new(
        "toolu srvtoolu mcptoolu tooluse msg msgbatch req request call resp rs fc ws ig ctc cmp item chatcmpl cmpl asst thread
         run step file batch vs container session sess cse conv task job agent user usr org team proj project workspace
         wrkspc env trig trace span event evt id cus pi ch py re in il sub si price prod plan pm seti acct txn cs ord order
         nonce inv dpl prj pk sha1 sha256 sha384 sha512 md5 blake3",
    );
    // Codex keeps its reasoning encrypted in this form.
    if word.starts_with("gAAAAA") {
        return true;
    }
    let Some((prefix, body)) = word.split_once(['_', '-', ':']) else {
        let is_ulid = word.len() == 26 && word.starts_with("01");
        let is_content_address = word.starts_with("bafy") || (word.len() == 46 && word.starts_with("Qm"));
        return is_ulid || is_content_address;
    };
    let is_github_node = !has_both_cases(prefix) && strip_any(body, &["kwD", "kgD", "lAD", "lQD", "kwH"]).is_some();
    // `re_` starts the id of a refund, and with a second part the key of a mail service.
    let is_mail_key = prefix == "re" && body.contains('_');
    is_github_node || (PREFIXES.has(prefix) && !is_mail_key)
}

/// Whether `token` has the length of many keys, and is given to a variable, a call or a header that names no hash.
fn is_hexadecimal_key(token: &str, before: &str) -> bool {
    let is_wallet_key = token.len() == 66 && token.starts_with("0x");
    if !(token.len() == 32 || is_wallet_key) || token.contains('-') || !is_hexadecimal(token) {
        return false;
    }
    let line = start_of_line(before);
    let link = line.trim_end_matches(['"', '\'', ' ']);
    let is_variable = link.strip_suffix('=').is_some_and(|name| name.trim_end().ends_with(char::is_uppercase));
    let is_argument =
        line.ends_with(['"', '\'']) && link.ends_with(['(', ',', '[']) && (is_wallet_key || link.contains('('));
    static SUBJECTS: WordList = WordList::new("md hash digest checksum hex uuid id trace tx assert expect equal");
    let is_header = link.ends_with(':') && line.contains(" -H ");
    (is_variable || is_argument || is_header) && !words::split(line).any(|word| SUBJECTS.has(word))
}

/// Whether `token` is mostly noise, and not words around a hash or a short id, as in `report-2026-x7Kq9.json`.
fn looks_drawn(token: &str) -> bool {
    if !(SHORTEST_TOKEN..=LONGEST_TOKEN).contains(&token.len()) || token.contains("..") {
        return false;
    }
    let has_extension = token.rsplit_once('.').is_some_and(|(_, last)| last.len() <= 5 && !has_both_cases(last));
    if has_extension || has_pattern(token) {
        return false;
    }
    let (mut noise, mut hexadecimal) = (0, 0);
    for part in token.split(['_', '-', '.', '~']) {
        if is_hexadecimal(part) {
            hexadecimal += part.len();
        } else if is_random(part) && (has_both_cases(part) || is_long_and_numbered(part)) {
            noise += part.len();
        }
    }
    noise >= SHORTEST_WORD && noise * 2 > token.len() - hexadecimal
}

fn is_long_and_numbered(part: &str) -> bool {
    part.len() >= SHORTEST_ONE_CASE_TOKEN && part.contains(|c: char| c.is_ascii_digit())
}

/// Whether the text around `token` shows it to be no secret.
fn is_public_here(text: &str, token: &str) -> bool {
    let before = &text[..offset_of(text, token)];
    let rest = after(text, token);
    // It is a part of something longer: a password's hash, a binary patch, a call.
    if before.ends_with(['$', '^', '!', '%', '#', '&', '…']) || rest.starts_with(['$', '^', '(', '{', '%', '#', '…'])
    {
        return true;
    }
    // Go and its proxy start their checksums with `h1:` and `r1:`, and a weak ETag starts with `W/`.
    if ["base64,", "h1:", "r1:", "W/\""].iter().any(|mark| before.ends_with(mark)) {
        return true;
    }
    let link = trailing(tail(before, 8), |byte| b" \t:=\"'`([><".contains(&byte));
    let name = trailing(tail(&before[..before.len() - link.len()], 40), is_name_byte);
    name::is_harmless(name) || is_line_of_data(before, token, rest) || encodes_harmless_text(token)
}

/// Whether `token` is one of several lines of base64, as in a certificate.
fn is_line_of_data(before: &str, token: &str, rest: &str) -> bool {
    const SHORTEST_FULL_LINE: usize = 60;
    let margin = start_of_line(before);
    if !skip_margin(margin).trim_start_matches(['+', '-', '"', ' ']).is_empty() {
        return false;
    }
    let previous =
        tail(&before[..before.len() - margin.len()], 2 * SHORTEST_FULL_LINE).trim_end().trim_end_matches(['"', '\\']);
    let follows_data = trailing(previous, is_base64_byte).len() >= SHORTEST_FULL_LINE || previous.ends_with("-----");
    let next =
        leading(head(next_line(rest).unwrap_or_default(), SHORTEST_FULL_LINE).trim_start_matches('"'), is_base64_byte);
    let leads_data = token.len() >= SHORTEST_FULL_LINE && next.len() >= SHORTEST_WORD;
    follows_data || leads_data
}

/// Whether `token` is base64 for a sentence, a record or a typed id that holds no secret.
fn encodes_harmless_text(token: &str) -> bool {
    let Some(Ok(text)) = decoded_base64(token).map(String::from_utf8) else { return false };
    let is_text = text.contains([' ', '\n', '{', '<', '/']) || text.starts_with('0') || !text.is_ascii();
    is_text && super::find(&text, Origin::Anywhere).is_empty()
}

fn decoded_base64(encoded: &str) -> Option<Vec<u8>> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut bytes = Vec::new();
    let (mut bits, mut bit_count) = (0, 0);
    for digit in encoded.trim_end_matches('=').bytes() {
        bits = ((bits << 6) | memchr::memchr(digit, DIGITS)?) & 0xffff;
        bit_count += 6;
        if bit_count >= 8 {
            bit_count -= 8;
            bytes.push((bits >> bit_count) as u8);
        }
    }
    Some(bytes)
}
