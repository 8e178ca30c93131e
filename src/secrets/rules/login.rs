//! A password that nothing calls one: it stands beside a user or a host, or could hardly be anything else.

use super::nearby::{gap_before_word, word_at};
use super::randomness::is_hexadecimal;
use super::syntax::{after, bare, bare_before, is_quote, offset_of, quoted, skip_blanks, without_closing_marks};
use super::value::{is_evident_password, is_identifier, is_noise, is_password_like, is_placeholder};
use super::{Found, Kind, token};

/// The password in `login("bob", "…")`, `user bob with …` and `creds are bob:…`. `from` is the end of the first word.
pub fn password_after_user(text: &str, from: usize) -> Option<Found> {
    const MOST_WORDS: usize = 7;
    let mut rest = &text[from..];
    if !text[..from].ends_with(' ') && rest.starts_with(|c: char| c.is_ascii() && !"(:=/, ".contains(c)) {
        return None;
    }
    for index in 0..MOST_WORDS {
        let gap = gap_before_word(rest);
        let word = word_at(&rest[gap.len()..]);
        // The `p` of `-psecret` is a flag.
        let word = word.strip_prefix('p').filter(|_| gap.ends_with(" -")).unwrap_or(word);
        if gap.contains(['\n', '&']) || (word.is_empty() && !gap.ends_with('-')) || ["commit", "id"].contains(&word) {
            return None;
        }
        rest = after(rest, word);
        if word.len() < 6 {
            continue;
        }
        let pair =
            word.split_once([':', '/']).filter(|(user, last)| is_identifier(user) && !last.contains([':', '.', '/']));
        let password = pair.map_or(word, |(_, password)| password);
        let is_second =
            word.contains(':') || (index > 0 && matches!(gap.trim(), "/" | "\", \"" | "', '" | "\",\"" | "','"));
        let is_last_argument = index > 0 && text[..from].ends_with("htpasswd") && !rest.starts_with(' ');
        // What directly follows `user` is the user.
        let is_user = index == 0 && pair.is_none() && text[..from].ends_with(['r', 'e', 'R', 'E']);
        let is_evident = (is_second || is_last_argument)
            && index < 4
            && !password.contains(['.', ':', '/'])
            && is_evident_password(password);
        let is_alike = !is_user && (is_password_like(password) || is_noise(password, 10));
        if (is_evident || is_alike)
            && !is_hexadecimal(password)
            && !token::is_id(password)
            && !rest.starts_with(['(', '='])
        {
            return Some(Found { is_guess: !is_second || !is_alike, ..Found::of(Kind::Password, text, password) });
        }
    }
    None
}

/// The password in the string at `from`, as in `IDENTIFIED BY '…'`.
pub fn quoted_password(text: &str, from: usize) -> Option<Found> {
    let rest = skip_blanks(&text[from..]);
    let string = rest.strip_prefix("-String ").unwrap_or(rest);
    let Some(password) = quoted(string).filter(|_| string.starts_with(['"', '\''])) else {
        return password_after_user(text, from);
    };
    if password.len() < 3 || is_placeholder(password) { None } else { Some(Found::of(Kind::Password, text, password)) }
}

/// One pass over a text for the symbols that passwords have, and that part a user from a host.
pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut from = 0;
    for at in memchr::memchr3_iter(b'@', b'!', b'#', text.as_bytes()) {
        if at < from || !text[..at].ends_with(char::is_alphanumeric) {
            continue;
        }
        let start = offset_of(text, bare_before(&text[..at]));
        let word = without_closing_marks(bare(&text[start..]));
        from = start + word.len();
        if let Some(password) = before_host(word) {
            found.push(Found::of(Kind::UrlPassword, text, password));
        } else if let Some((_, host)) = word.split_once('@').filter(|(_, host)| host.contains('.')) {
            let address_end = offset_of(text, host) + host.find([':', '/', ',']).unwrap_or(host.len());
            found.extend(password_after_user(text, address_end).map(Found::into_guess));
        } else if let Some(password) = by_itself(word, &text[from..]) {
            found.push(Found::of(Kind::Password, text, password).into_guess());
        }
    }
    found
}

/// The password of `user:password@tcp(host)` or of `user/password@host`. A URL has a rule of its own.
fn before_host(word: &str) -> Option<&str> {
    let (credentials, host) = word.rsplit_once('@').filter(|_| !word.contains("://"))?;
    let (_, password) = credentials.split_once([':', '/'])?;
    let is_data_source = host.starts_with("tcp(") || host.starts_with("unix(");
    let is_password = is_password_like(password) || is_noise(password, 10);
    if is_password || (is_data_source && !is_placeholder(password)) { Some(password) } else { None }
}

/// `word`, or what it assigns, if it has all that a site demands of a password: both cases, a digit and a symbol.
fn by_itself<'t>(word: &'t str, rest: &str) -> Option<&'t str> {
    let value = word.split_once(['=', ':']).map_or(word, |(_, value)| value).trim_start_matches('(');
    let value = value.strip_prefix("-p").unwrap_or(value);
    let has_every_class =
        [char::is_uppercase, char::is_lowercase, char::is_numeric].iter().all(|&class| value.contains(class));
    // `Issue#1234` points at something.
    let is_pointer = value.split_once('#').is_some_and(|(_, number)| number.parse::<u32>().is_ok()) && value.len() < 12;
    let stands_alone = !rest.starts_with(is_quote) || !rest[1..].starts_with(char::is_alphanumeric);
    Some(value)
        .filter(|_| value.len() >= 10 && has_every_class && !is_pointer && stands_alone && is_password_like(value))
}
