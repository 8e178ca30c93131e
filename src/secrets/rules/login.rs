//! A password that nothing calls one: it stands beside a user or a host, or could hardly be anything else.

use super::nearby::{gap_before_word, word_at};
use super::randomness::{has_both_cases, is_hexadecimal};
use super::syntax::{after, bare, bare_before, is_quote, offset_of, quoted, skip_blanks, without_closing_marks};
use super::value::{is_evident_password, is_identifier, is_noise, is_password_like, is_placeholder};
use super::words::GRAMMAR;
use super::{Found, SecretKind, name, token};

/// What stands between a user and a password.
const PAIRING: [&str; 5] = ["/", "\", \"", "', '", "\",\"", "','"];

/// The password in `login("bob", "…")`, `sign in as bob with …` and `creds are bob:…`. `from` is the end of a clue.
pub fn password_after_user(text: &str, from: usize) -> Option<Found> {
    let (clue, rest) = text.split_at(from);
    if !clue.ends_with([' ', '(']) && rest.starts_with(|c: char| c.is_ascii() && !"(:=/, \t".contains(c)) {
        return None;
    }
    let mut previous = "";
    for (index, (gap, word)) in words_after(rest).take_while(|(gap, _)| !gap.contains(['\n', '&'])).take(7).enumerate()
    {
        let word_before = std::mem::replace(&mut previous, word);
        if word.len() < 6 {
            continue;
        }
        let pair = word.split_once([':', '/']).filter(|(user, _)| is_identifier(user));
        let password = pair.map_or(word, |(_, password)| password);
        // Where its place says that it is the password, it need look less like one.
        let is_paired = index < 4 && (word.contains(':') || (index > 0 && PAIRING.contains(&gap.trim())));
        let is_introduced = index >= 2 && word.len() >= 10 && ["with", "using"].contains(&word_before);
        let is_last_argument = index > 0 && clue.ends_with("htpasswd") && !after(rest, word).starts_with(' ');
        let is_placed = (is_paired || is_introduced || is_last_argument) && !password.contains(['.', ':', '/']);
        // What directly follows `user` is the user.
        let is_user =
            index == 0 && pair.is_none() && clue.ends_with(['r', 'e', 'R', 'E']) && !word.contains(['!', '#']);
        let is_alike = !is_user && looks_like_password(word_before, password, after(rest, word));
        let follows_mark = index == 0 && (clue.ends_with("/ ") || clue.ends_with("-p ")) && is_password_like(word);
        if is_alike || follows_mark || (is_placed && is_evident_password(password) && !is_hexadecimal(password)) {
            return Some(Found {
                is_guess: !is_paired || !is_alike,
                ..Found::of(SecretKind::Password, text, password)
            });
        }
    }
    None
}

/// The answer to a prompt or a field for a password, which may be a line or two further on.
pub fn password_soon_after(text: &str, from: usize) -> Option<Found> {
    let mut previous = "";
    let mut words = words_after(&text[from..]).take(8);
    let (_, word) = words
        .find(|&(_, word)| looks_like_password(std::mem::replace(&mut previous, word), word, after(text, word)))?;
    Some(Found::of(SecretKind::Password, text, word).into_guess())
}

/// The words that follow, each with the gap before it.
fn words_after(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let gap = gap_before_word(rest);
        let word = Some(word_at(&rest[gap.len()..])).filter(|word| !word.is_empty())?;
        rest = after(rest, word);
        // The `p` of `-psecret` is a flag.
        Some((gap, word.strip_prefix('p').filter(|_| gap.ends_with(" -")).unwrap_or(word)))
    })
}

/// `alice2024` may be a user. In `fails on Chrome126` and `id Xk29fQ7a` the word before says that it is something else.
fn looks_like_password(word_before: &str, word: &str, rest: &str) -> bool {
    (is_password_like(word) || is_noise(word, 10))
        && !word.chars().all(|c| c.is_lowercase() || c.is_ascii_digit())
        && !rest.starts_with(['(', '='])
        && (!GRAMMAR.has(word_before) || ["with", "is", "was", "and", "or"].contains(&word_before))
        && !name::is_harmless(word_before)
        && !token::is_id(word)
        && !["Hmac", "SHA", "AES", "RSA"].iter().any(|algorithm| word.contains(algorithm))
}

/// The password in the string at `from`, as in `IDENTIFIED BY '…'`.
pub fn quoted_password(text: &str, from: usize) -> Option<Found> {
    let rest = skip_blanks(&text[from..]);
    let string = rest.strip_prefix("-String ").unwrap_or(rest);
    let Some(password) = quoted(string).filter(|_| string.starts_with(['"', '\''])) else {
        return password_after_user(text, from);
    };
    if password.len() < 3 || is_placeholder(password) {
        None
    } else {
        Some(Found::of(SecretKind::Password, text, password))
    }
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
            found.push(Found::of(SecretKind::UrlPassword, text, password));
        } else if let Some((_, host)) = word.split_once('@').filter(|(_, host)| host.contains('.')) {
            let address_end = offset_of(text, host) + host.find([':', '/', ',']).unwrap_or(host.len());
            found.extend(password_after_address(text, address_end).map(Found::into_guess));
        } else if let Some(password) = by_itself(word, &text[from..]) {
            found.push(Found::of(SecretKind::Password, text, password).into_guess());
        }
    }
    found
}

/// The password in `bob@example.com / …`, or in a list of accounts. `from` is the end of the address.
fn password_after_address(text: &str, from: usize) -> Option<Found> {
    let (gap, word) = words_after(&text[from..]).next()?;
    let is_next = (gap.trim() == "/" || has_both_cases(word)) && !gap.contains('\n') && !word.contains(['.', ':', '/']);
    let is_address = text[..from].ends_with(char::is_alphabetic);
    if is_next && is_address && is_evident_password(word) {
        return Some(Found::of(SecretKind::Password, text, word));
    }
    password_after_user(text, from).filter(|_| is_address)
}

/// The password of `user:password@tcp(host)` or of `user/password@host`. A URL has a rule of its own.
fn before_host(word: &str) -> Option<&str> {
    let (credentials, host) = word.rsplit_once('@').filter(|_| !word.contains("://"))?;
    let (_, password) = credentials.split_once([':', '/'])?;
    let is_data_source = host.starts_with("tcp(") || host.starts_with("unix(");
    let is_password = is_password_like(password) || is_noise(password, 10);
    if is_password || (is_data_source && !is_placeholder(password)) { Some(password) } else { None }
}

/// `word`, or what it assigns, if it has what sites demand of a password: both cases and a symbol.
fn by_itself<'t>(word: &'t str, rest: &str) -> Option<&'t str> {
    let value = word.split_once(['=', ':']).map_or(word, |(_, value)| value).trim_start_matches('(');
    let value = value.strip_prefix("-p").unwrap_or(value);
    // `Issue#1234` points at something.
    let is_pointer = value.split_once('#').is_some_and(|(_, number)| number.parse::<u32>().is_ok()) && value.len() < 12;
    let stands_alone = !rest.starts_with(is_quote) || !rest[1..].starts_with(char::is_alphanumeric);
    Some(value).filter(|_| {
        value.len() >= 10 && has_both_cases(value) && !is_pointer && stands_alone && is_password_like(value)
    })
}
