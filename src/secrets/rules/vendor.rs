//! Keys that their issuer marks with a prefix. The prefix finds those that do not look random enough by themselves.

use std::sync::LazyLock;

use super::SecretKind;
use super::randomness::{UUID_LENGTH, is_hexadecimal, is_random, is_uuid};
use super::syntax::{is_name_byte, leading, offset_of, tail};
use super::value::{is_generated, is_placeholder};
use super::word_search::WordSearch;
use super::words::{self, WordList};

pub const PREFIXES: &str = include_str!("../tables/prefixes.txt");
/// How many characters follow a prefix at least.
const SHORTEST_BODY: usize = 16;

/// The key that `word` starts with, and its kind. `word` holds letters, digits and the marks that keys have.
pub fn key_at(word: &str) -> Option<(SecretKind, &str)> {
    if let Some(token) = web_token(word) {
        return Some((SecretKind::Token, token));
    }
    let key = aws_key_id(word)
        .or_else(|| listed(word))
        .or_else(|| self_described(word))
        .or_else(|| marked_hexadecimal(word))?;
    Some((SecretKind::ApiKey, key))
}

/// A JSON Web Token is three or five pieces of base64, of which the first encodes `{"`.
fn web_token(word: &str) -> Option<&str> {
    if !word.starts_with("eyJ") {
        return None;
    }
    let token = leading(word, |byte| is_name_byte(byte) || byte == b'.').trim_end_matches('.');
    if token.split('.').filter(|piece| piece.len() >= 8).count() >= 3 { Some(token) } else { None }
}

fn aws_key_id(word: &str) -> Option<&str> {
    if !word.starts_with("AKIA") && !word.starts_with("ASIA") {
        return None;
    }
    let id = leading(word, |byte| byte.is_ascii_alphanumeric());
    if id.len() == 20 && !id.contains(|c: char| c.is_ascii_lowercase()) { Some(id) } else { None }
}

/// The length of the longest listed prefix that `word` starts with, and whether anything may follow it.
fn listed_prefix(word: &str) -> Option<(usize, bool)> {
    static SEARCH: LazyLock<WordSearch<(&str, bool)>> = LazyLock::new(|| {
        let rows = words::rows(PREFIXES).flat_map(|[body, prefixes]| {
            prefixes.split(' ').map(move |prefix| (prefix.to_owned(), (prefix, body == "anything")))
        });
        WordSearch::new(rows.collect())
    });
    let (_, (prefix, takes_anything)) = SEARCH.at_start(word.as_bytes())?;
    word.starts_with(prefix).then_some((prefix.len(), takes_anything))
}

pub fn has_prefix(word: &str) -> bool {
    listed_prefix(word).is_some() || aws_key_id(word).is_some()
}

fn listed(word: &str) -> Option<&str> {
    let (prefix, takes_anything) = listed_prefix(word)?;
    let key = word.trim_end_matches(['.', '/', '-']);
    let body = key.get(prefix..)?;
    let is_plain_key = takes_anything && body.contains(|c: char| c.is_ascii_digit()) && !is_placeholder(body);
    let is_drawn = body.len() >= SHORTEST_BODY && (is_generated(body, SHORTEST_BODY) || is_random(body));
    if (is_plain_key || is_drawn) && !body.contains("AAAAAA") { Some(key) } else { None }
}

/// A prefix that is in no list, but says what it is: `acme_live_…`, `key-…`.
fn self_described(word: &str) -> Option<&str> {
    static MARKS: WordList = WordList::new("sk pat key apikey api tok token secret live");
    let key = leading(word, is_name_byte);
    let body = key.split(['_', '-']).find(|part| part.len() >= SHORTEST_BODY).unwrap_or(tail(key, UUID_LENGTH));
    let prefix = &key[..offset_of(key, body)];
    if prefix.is_empty() || prefix.len() > 32 || (body.contains(['_', '-']) && !is_uuid(body)) {
        return None;
    }
    let is_marked = words::split(prefix).any(|word| MARKS.has(word)) && !prefix.contains("cache");
    if is_marked && is_generated(body, SHORTEST_BODY) { Some(key) } else { None }
}

/// Hexadecimal keys that only a few letters tell from a hash.
fn marked_hexadecimal(word: &str) -> Option<&str> {
    let word = word.trim_end_matches('.');
    let is_hex = |digits: &str, length: usize| digits.len() == length && is_hexadecimal(digits);
    let is_twilio = word.strip_prefix("SK").is_some_and(|digits| is_hex(digits, 32));
    let is_mailchimp = word.split_once("-us").is_some_and(|(digits, centre)| is_hex(digits, 32) && centre.len() <= 2);
    let is_airtable = word.starts_with("pat") && word.split_once('.').is_some_and(|(_, digits)| is_hex(digits, 64));
    if is_twilio || is_mailchimp || is_airtable { Some(word) } else { None }
}
