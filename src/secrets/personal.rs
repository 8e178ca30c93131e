//! E-mail addresses, and the user name in home paths and in the client's folder names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::syntax::{REACH, head, is_name_byte, leading, tail};
use super::{Found, SecretKind};
use crate::basics::text::pattern;

/// Folders among the homes that are nobody's, and the mask itself.
const SHARED_FOLDERS: [&str; 4] = ["USER", "Shared", "Public", "Default"];

/// What comes before a user name: in a path, or in a folder name that spells a path with hyphens.
static HOME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:/|\\+)(?:(?i-u:users)|home)(?:/|\\+)|-(?:Users|users|home)-"));

/// The addresses in `text`. `secrets` are in order, and tell `user:password@host` from an address.
pub fn emails(text: &str, secrets: &[Found]) -> Vec<Found> {
    // Latin, Greek and Cyrillic. Japanese letters beside an address are the sentence around it.
    const LETTERS: &str = r"A-Za-z\u00c0-\u052f";
    static EMAIL: LazyLock<Regex> =
        LazyLock::new(|| pattern(&r"[L0-9_][L0-9._%+-]*@[L0-9-]+(?:\.[L0-9-]+)*\.[L]{2,}".replace('L', LETTERS)));
    // `git@github.com` is a login, and `icon@2x.png` and `pkg@1.0.tgz` are files.
    static LOOKALIKE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^git@|@v?[0-9]+[x.].*\.(?:png|jpe?g|svg|webp|tgz|zip|js|json|patch)$|@v?[0-9]+\.[0-9]")
    });
    let mut found = Vec::new();
    if !text.contains('@') {
        return found;
    }
    for email in EMAIL.find_iter(text) {
        let at_sign = email.start() + email.as_str().find('@').unwrap_or_default();
        let just_before = secrets.binary_search_by_key(&at_sign, |secret| secret.span.end);
        let follows_password = just_before.is_ok_and(|index| secrets[index].kind != SecretKind::UserName);
        if !follows_password && !LOOKALIKE.is_match(email.as_str()) {
            found.push(Found::new(SecretKind::Email, email.range()));
        }
    }
    found
}

/// The user name in a text that is one path, and whether it surely is one. In `/srv/pages/home/index` it is not.
pub fn user_name(path: &str) -> Option<(&str, bool)> {
    let home = HOME.find_iter(path).find(|home| !home.as_str().starts_with('-'))?;
    let name = path[home.end()..].split(['/', '\\']).next()?;
    let is_name = name.starts_with(char::is_alphanumeric) && !SHARED_FOLDERS.contains(&name);
    is_name.then(|| (name, starts_a_path(&path[..home.start()])))
}

/// The user names in the paths of `text`. Those that are `known` are found whole, whatever they hold.
pub fn user_names(text: &str, known: &BTreeSet<String>) -> Vec<Found> {
    let mut found = Vec::new();
    for home in HOME.find_iter(text) {
        let rest = head(&text[home.end()..], REACH);
        let is_folder_name = home.as_str().starts_with('-');
        let mut length = known_length(rest, known, is_folder_name);
        if starts_a_path(&text[..home.start()]) {
            length = length.max(guessed_length(rest, is_folder_name));
        }
        if length > 0 && !SHARED_FOLDERS.contains(&&rest[..length]) {
            found.push(Found::of(SecretKind::UserName, text, &rest[..length]));
        }
    }
    // A name that is an everyday word stays elsewhere, but not as the owner and the group in a listing.
    static LISTING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[r-][w-][xsS-][r-][w-][xtT-][@+.]? +[0-9]+ +([^ ]+) +([^ ]+)"));
    for row in LISTING.captures_iter(text) {
        let owners = row.iter().skip(1).flatten().filter(|owner| known.contains(owner.as_str()));
        found.extend(owners.map(|owner| Found::new(SecretKind::UserName, owner.range())));
    }
    found
}

/// The length of the longest known name that `text` starts with, or 0.
fn known_length(text: &str, known: &BTreeSet<String>, is_folder_name: bool) -> usize {
    let mut longest = 0;
    for name in known {
        let spelt = if is_folder_name { name.replace(|c: char| !c.is_ascii_alphanumeric(), "-") } else { name.clone() };
        if head(text, spelt.len()).eq_ignore_ascii_case(&spelt) {
            longest = longest.max(spelt.len());
        }
    }
    longest
}

/// The length of what looks like a name at the start of `text`. On Windows it may be up to three words.
fn guessed_length(text: &str, is_folder_name: bool) -> usize {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:\w[\w.-]*(?:[ \u3000][\w.-]+){1,2}\\|\w(?:[\w.-]*\w)?)"));
    if is_folder_name {
        return leading(text, |byte| byte.is_ascii_alphanumeric()).len();
    }
    NAME.find(text).map_or(0, |name| name.as_str().trim_end_matches('\\').len())
}

/// False for the `/home/` of `src/pages/home/` or of a URL.
fn starts_a_path(before: &str) -> bool {
    static MOUNT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:/var|/export|/Volumes/[^/]+(?:/Data)?|://file|wsl(?:\$|\.localhost)[\\/]+[^\\/]+)$")
    });
    if MOUNT.is_match(tail(before, 64)) {
        return true;
    }
    let ends_a_name = |byte: u8| is_name_byte(byte) || matches!(byte, b'}' | b'@');
    match *before.as_bytes() {
        [] | [.., b'.', b'.'] => true,
        // The client's folder names spell `C:` as `C-`.
        [drive, b'-'] => drive.is_ascii_alphabetic(),
        [.., other, drive, b'-'] if drive.is_ascii_alphabetic() => !ends_a_name(other),
        // A drive as WSL and Git Bash spell it, or an escape such as `\n`.
        [.., b'/' | b'-' | b'\\', letter] if letter.is_ascii_alphabetic() => true,
        [.., last] => !ends_a_name(last) && last != b'.',
    }
}
