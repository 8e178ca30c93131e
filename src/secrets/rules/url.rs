//! Secrets in the parts of a web request: a URL's password, a webhook's path, cookies.

use super::randomness::is_uuid;
use super::syntax::{REACH, after, bare, head, is_name_byte, is_quote, leading, offset_of, skip_blanks};
use super::value::{is_generated, is_number, is_password_like, is_placeholder};
use super::{Found, SecretKind};

/// The secret in the URL whose `://` ends at `from`.
pub fn secret(text: &str, from: usize) -> Option<Found> {
    let url = bare(&text[from..]).split(['<', '>']).next()?;
    if let Some(password) = password(url) {
        return Some(Found::of(SecretKind::UrlPassword, text, password));
    }
    Some(Found::of(SecretKind::Token, text, webhook_token(url)?))
}

/// The password of `user:password@host`, or the token of `token@host`. People leave `@` and `/` in it unescaped.
fn password(url: &str) -> Option<&str> {
    let first_at = url.find('@')?;
    let host_end = url[first_at..].find(['/', ',', ')']).map_or(url.len(), |length| first_at + length);
    let credentials = &url[..url[..host_end].rfind('@')?];
    let Some((user, password)) = credentials.split_once(':') else {
        return if !credentials.contains(['/', '=']) && is_generated(credentials, 16) {
            Some(credentials)
        } else {
            None
        };
    };
    // In `localhost:3000/a@b` it is a port.
    let is_port = password
        .split_once('/')
        .is_some_and(|(port, _)| port.bytes().all(|byte| byte.is_ascii_digit()) && !port.is_empty());
    if user.contains(['/', '[']) || is_port {
        return None;
    }
    if is_generated(user, 20) && !is_generated(password, 8) {
        return Some(user);
    }
    if is_placeholder(password) { None } else { Some(password) }
}

/// Whoever knows a webhook's address can post to it.
fn webhook_token(url: &str) -> Option<&str> {
    // Some services take their key as all of the path after the version.
    if let Some((_, key)) =
        url.rsplit_once("/v").and_then(|(_, rest)| rest.split_once('/')).filter(|(version, _)| is_number(version))
    {
        let key = key.trim_end_matches([',', '.', ';', ')']);
        if key.bytes().all(is_name_byte) && is_generated(key, 20) && !is_uuid(key) {
            return Some(key);
        }
    }
    if !url.contains("hook") && !url.starts_with("api.telegram.org/bot") {
        return None;
    }
    let (host, path) = url.split_once('/')?;
    let path = leading(path, |byte| is_name_byte(byte) || b"/@:".contains(&byte));
    let mut is_webhook = host.contains("hook") || host == "api.telegram.org";
    let mut token_start = None;
    for folder in path.split('/') {
        if is_webhook && token_start.is_none() && is_generated(folder, 16) {
            token_start = Some(offset_of(path, folder));
        }
        is_webhook |= folder.starts_with("webhook") || folder == "hooks";
    }
    Some(&path[token_start?..])
}

/// The values in a `Cookie` header whose name ends at `from`, from the first that looks issued to the last.
pub fn cookies(text: &str, from: usize) -> Option<Found> {
    let rest = text[from..].strip_prefix(is_quote).unwrap_or(&text[from..]);
    let rest = skip_blanks(rest.strip_prefix([':', ' '])?);
    let mut rest = rest.strip_prefix(is_quote).unwrap_or(rest);
    let mut found: Option<Found> = None;
    // Until a secret is met, only a bounded stretch is read.
    while found.is_some() || offset_of(text, rest) < from + REACH {
        let name = leading(head(rest, REACH), |byte| is_name_byte(byte) || byte == b'.');
        let Some(start) = rest[name.len()..].strip_prefix('=') else { break };
        let mut value = bare(start).split(';').next()?;
        if (is_generated(value, 8) || is_password_like(value)) && !is_placeholder(value) {
            value = &start[..value.len()
                + leading(after(start, value), |byte| byte.is_ascii_graphic() && !b";\"'`".contains(&byte)).len()];
            let cookie = Found::of(SecretKind::Token, text, value);
            found.get_or_insert(cookie.clone()).span.end = cookie.span.end;
        }
        let Some(next) = after(text, value).strip_prefix(';') else { break };
        rest = skip_blanks(next);
    }
    found
}
