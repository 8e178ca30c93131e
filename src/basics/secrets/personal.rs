//! E-mail addresses, and the user name in home paths and in the client's folder names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Found, Kind};
use crate::basics::text::pattern;

const SHARED_FOLDERS: [&str; 4] = ["USER", "Shared", "Public", "Default"];

static HOME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:/|\\+)(?:(?i-u:users)|home)(?:/|\\+)|-(?:Users|users|home)-"));

pub fn emails(text: &str) -> impl Iterator<Item = Found> {
    static EMAIL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[A-Za-z0-9_][A-Za-z0-9._%+-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}"));
    // `git@github.com` is a login, and `icon@2x.png` and `pkg@1.0.tgz` are files.
    static LOOKALIKE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^git@|@v?[0-9]+[x.].*\.(?:png|jpe?g|svg|webp|tgz|zip|js|json|patch)$|@v?[0-9]+\.[0-9]")
    });
    let found = EMAIL.find_iter(text).filter(|email| !LOOKALIKE.is_match(email.as_str()));
    found.map(|email| Found { kind: Kind::Email, span: email.range() })
}

/// The user name in a path that is all of `path`.
pub fn user_name(path: &str) -> Option<&str> {
    let home = HOME.find_iter(path).find(|home| !home.as_str().starts_with('-'))?;
    path[home.end()..].split(['/', '\\']).next().filter(|name| !name.is_empty())
}

pub fn user_names(text: &str, known: &BTreeSet<String>) -> Vec<Found> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:(\w[\w.-]*(?:[ \u3000][\w.-]+){1,2})\\|\w(?:[\w.-]*\w)?)"));
    let name_length = |home: regex::Match| {
        let (before, rest) = (&text[..home.start()], &text[home.end()..]);
        let in_folder_name = home.as_str().starts_with('-');
        let spelt = |name: &String| {
            if in_folder_name { name.replace(|c: char| !c.is_ascii_alphanumeric(), "-") } else { name.clone() }
        };
        let is_next = |name: &String| rest.get(..name.len()).is_some_and(|next| next.eq_ignore_ascii_case(name));
        let known = known.iter().map(spelt).filter(is_next).map(|name| name.len()).max();
        let guessed = starts_a_path(before).then(|| match in_folder_name {
            true => rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len()),
            false => NAME.captures(rest).map_or(0, |name| name.get(1).unwrap_or(name.get_match()).len()),
        });
        let length = known.max(guessed).filter(|&length| length > 0 && !SHARED_FOLDERS.contains(&&rest[..length]))?;
        Some(Found { kind: Kind::UserName, span: home.end()..home.end() + length })
    };
    HOME.find_iter(text).filter_map(name_length).collect()
}

/// False for the `/home/` of `src/pages/home/` or of a URL.
fn starts_a_path(before: &str) -> bool {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'}' | b'@');
    static MOUNT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:/var|/export|/Volumes/[^/]+(?:/Data)?|://file|wsl(?:\$|\.localhost)[\\/]+[^\\/]+)$")
    });
    let near = (before.len().saturating_sub(64)..=before.len()).find_map(|at| before.get(at..)).unwrap_or_default();
    MOUNT.is_match(near)
        || match before.as_bytes() {
            // A drive letter as WSL, Git Bash or the client's folder names spell it, or an escape such as `\n`.
            [rest @ .., letter, b'-'] if letter.is_ascii_alphabetic() => rest.last().is_none_or(|byte| !is_name(byte)),
            [.., b'/' | b'-' | b'\\', letter] if letter.is_ascii_alphabetic() => true,
            [.., b'.', b'.'] | [] => true,
            [.., last] => !is_name(last) && *last != b'.',
        }
}
