//! What the file or the command that a text came from says about it.

use std::sync::LazyLock;

use super::syntax::{argument, head, is_name_byte, is_quote, leading, skip_blanks, skip_margin};
use super::value::{is_expression, is_generated, is_identifier, is_made_up, is_placeholder};
use super::word_search::WordSearch;
use super::words::{self, WordList};
use super::{Found, Kind, name};

/// Where a text came from. In a file that is there to hold secrets, a value needs no telling name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    #[default]
    Anywhere,
    /// Settings, of which those that look generated are secrets: `.env`, a kubeconfig, the output of `printenv`.
    Settings,
    /// Nothing but a secret: `master.key`, the output of `gh auth token`.
    Secret,
    /// Lines whose last field, after a colon, is a password: `.pgpass`, `.htpasswd`.
    PasswordTable,
}

static SETTINGS_WORDS: WordList = WordList::new(
    "env envrc vars tfvars tfstate netrc npmrc yarnrc pypirc kubeconfig credentials secret secrets s3cfg boto cnf keystore",
);
static SECRET_WORDS: WordList = WordList::new("secret token password passwd pass key apikey pat");
/// A file with another extension is code or prose about secrets, and does not hold them.
static DATA_EXTENSIONS: WordList = WordList::new("json yaml yml toml ini conf cfg properties xml txt csv local bak");
static TEMPLATE_EXTENSIONS: WordList = WordList::new("example sample template dist");

const SETTINGS_PATHS: [&str; 5] = [".kube/config", ".docker/config.json", "gh/hosts.yml", "rclone.conf", "auth.json"];
/// Words of commands that print secrets.
const COMMANDS: &[(&str, Origin)] = &[
    ("get secret", Origin::Settings),
    ("kv get", Origin::Settings),
    ("vault read", Origin::Settings),
    ("heroku config", Origin::Settings),
    ("get-secret-value", Origin::Settings),
    ("--with-decryption", Origin::Settings),
    ("config view --raw", Origin::Settings),
    ("doppler secrets", Origin::Settings),
    ("env:", Origin::Settings),
    ("auth token", Origin::Secret),
    ("print-access-token", Origin::Secret),
    ("get-login-password", Origin::Secret),
    ("openssl rand", Origin::Secret),
    ("op read", Origin::Secret),
    ("pass show", Origin::Secret),
    ("find-generic-password", Origin::Secret),
    ("wg genkey", Origin::Secret),
    ("token_hex", Origin::Secret),
    ("token_urlsafe", Origin::Secret),
    ("rails secret", Origin::Secret),
    ("secrets versions access", Origin::Secret),
    ("randomBytes", Origin::Secret),
    ("pwgen", Origin::Secret),
];

impl Origin {
    /// The origin of what a tool read or wrote, from the tool's file path or shell command.
    pub fn of(subject: &str) -> Origin {
        static SEARCH: LazyLock<WordSearch<Origin>> = LazyLock::new(|| WordSearch::new(COMMANDS));
        // A long command is a script, which prints much besides.
        let subject = head(subject, 1024);
        let mut origin = SEARCH.find(subject, 0).map_or(Origin::Anywhere, |(_, origin)| origin);
        // With anything but a pipe after it, `env` starts a program and prints no settings.
        if subject.split(['|', ';', '&', '>']).any(|command| command.trim() == "env") {
            origin = origin.max(Origin::Settings);
        }
        let words = subject.split(|c: char| c.is_whitespace() || is_quote(c) || "|;&<>()".contains(c));
        let mut previous = "";
        for word in words.filter(|word| !word.is_empty()) {
            origin = origin.max(Origin::of_word(word, previous));
            previous = word;
        }
        origin
    }

    /// `word` is a path, or a word of a command.
    fn of_word(word: &str, previous: &str) -> Origin {
        match (previous, word) {
            (_, "printenv") => Origin::Settings,
            ("printenv", _) if ends_as_secret(word) => Origin::Secret,
            ("echo", _) if word.starts_with('$') && ends_as_secret(word) => Origin::Secret,
            ("cat" | "type" | "Get-Content", _) => Origin::of_path(word),
            _ if word.contains(['.', '/', '\\']) => Origin::of_path(word),
            _ => Origin::Anywhere,
        }
    }

    /// The origin of a file's content.
    pub fn of_path(path: &str) -> Origin {
        let path = path.replace('\\', "/").to_ascii_lowercase();
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
        let file = file.strip_suffix(".txt").unwrap_or(file);
        let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_telling = SETTINGS_WORDS.has(extension) || SECRET_WORDS.has(extension) || extension == "htpasswd";
        let is_data = file.starts_with('.') || extension.is_empty() || is_telling || DATA_EXTENSIONS.has(extension);
        if !is_data || TEMPLATE_EXTENSIONS.has(extension) || path.contains("://") {
            return Origin::Anywhere;
        }
        if file.contains("pgpass") || file.contains("htpasswd") || path == "/etc/shadow" {
            return Origin::PasswordTable;
        }
        if ends_as_secret(file) || (folder.ends_with("secrets") && extension.is_empty()) {
            return Origin::Secret;
        }
        let is_known_path = SETTINGS_PATHS.iter().any(|ending| path.ends_with(ending));
        if is_known_path || words::split(file).any(|word| SETTINGS_WORDS.has(word)) {
            Origin::Settings
        } else {
            Origin::Anywhere
        }
    }

    /// The secrets that only this origin gives away.
    pub(super) fn find(self, text: &str) -> Vec<Found> {
        if self == Origin::Anywhere {
            return Vec::new();
        }
        let is_only_line = text.lines().filter(|line| !skip_margin(line).is_empty()).count() == 1;
        let mut found = Vec::new();
        for line in text.lines().map(|line| skip_margin(line).trim_end()) {
            let secret = match self {
                Origin::PasswordTable => last_field(line),
                Origin::Secret => lone_value(line, is_only_line).or_else(|| setting(line)),
                _ => setting(line),
            };
            if let Some(secret) = secret.filter(|secret| !is_placeholder(secret)) {
                let kind = if is_generated(secret, 20) { Kind::Token } else { Kind::Password };
                found.push(Found::of(kind, text, secret));
            }
        }
        found
    }
}

fn ends_as_secret(name: &str) -> bool {
    words::split(name).last().is_some_and(|word| SECRET_WORDS.has(word))
}

/// The password in `host:port:database:user:password` or in `user:hash`.
fn last_field(line: &str) -> Option<&str> {
    let fields: Vec<&str> = line.splitn(5, ':').collect();
    match fields.as_slice() {
        [first, ..] if first.contains([' ', '#']) => None,
        [_, hash, ..] if hash.starts_with(['$', '{']) => Some(hash),
        [_, hash] if is_generated(hash, 13) => Some(hash),
        [_, port, _, _, password] if *port == "*" || port.parse::<u16>().is_ok() => Some(password),
        _ => None,
    }
}

/// `line`, if it is one word that can be a secret. All of a file need not look generated.
fn lone_value(line: &str, is_only_line: bool) -> Option<&str> {
    if line.contains(char::is_whitespace) || line.trim_end_matches('=').contains(['=', '"']) {
        return None;
    }
    let is_secret = if is_only_line { line.len() >= 8 || is_made_up(line) } else { is_generated(line, 12) };
    if is_secret { Some(line) } else { None }
}

/// The value of `name=value`, `name: value` or `name value`, if it looks generated and the name does not explain that.
pub(super) fn setting(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['+', '-', '#', ' ', '"']);
    let line = line.strip_prefix("export ").unwrap_or(line);
    let name = leading(line, |byte| is_name_byte(byte) || byte == b'.');
    let rest = skip_blanks(line[name.len()..].trim_start_matches('"'));
    let assigned = rest.strip_prefix(['=', ':']);
    let value = argument(skip_blanks(assigned.unwrap_or(rest))).trim_end_matches(',');
    let is_secret = match assigned {
        Some(_) if is_generated(value, 16) => true,
        Some(_) if value.contains(['!', '#', '$', '%', '&', '*', '^']) => is_made_up(value),
        // Short names of hosts and regions are unreadable too, but have such marks.
        Some(_) => is_generated(value, 10) && !value.contains(['-', '.', ':']),
        None => is_identifier(name) && is_generated(value, 16),
    };
    if is_secret && !name.is_empty() && !name::is_harmless(name) && !is_expression(value) { Some(value) } else { None }
}
