//! What the file or the command that a text came from says about it.

use std::sync::LazyLock;

use super::syntax::{argument, head, is_quote, skip_blanks, skip_margin};
use super::value::{
    is_expression, is_generated, is_identifier, is_made_up, is_passphrase, is_password_like, is_placeholder,
};
use super::words::{self, WordList};
use super::{Found, SecretKind, name, token};

/// Where a text came from. In a file that is there to hold secrets, a value needs no telling name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    #[default]
    Anywhere,
    /// Settings, of which those that look generated are secrets: `.env`, a kubeconfig.
    Settings,
    /// The output of a command that speaks of secrets. It is settings, or values by themselves.
    SecretCommand,
    /// A file that is nothing but a secret, such as `master.key`.
    Secret,
    /// Lines whose last field, after a colon, is a password: `.pgpass`, `.htpasswd`.
    PasswordTable,
}

pub const SOURCES: &str = include_str!("../tables/sources.txt");

/// The words of the row of `sources.txt` that has this name.
fn source(name: &str) -> &'static str {
    words::rows(SOURCES).find(|&[row, _, _]| row == name).expect("the table has this row")[1]
}

static SECRET_ENDINGS: LazyLock<WordList> = LazyLock::new(|| WordList::new(source("secret file")));
static SETTINGS_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(source("settings file")));
static COMMAND_WORDS: LazyLock<WordList> = LazyLock::new(|| WordList::new(source("secret command")));
static HARMLESS_PROGRAMS: LazyLock<WordList> = LazyLock::new(|| WordList::new(source("harmless program")));
static PATHS: LazyLock<[&str; 2]> = LazyLock::new(|| ["password path", "settings path"].map(source));

impl Origin {
    /// The origin of what a shell command prints, or of what a tool of this name returns.
    pub fn of_command(command: &str) -> Origin {
        // A long command is a script, which prints much besides.
        let command = head(command, 1024);
        // Among the lines that git prints, a hash cannot be told from a key.
        let may_print_hash = command.contains("git ") && !command.contains("git credential");
        let mut origin = Origin::Anywhere;
        let mut open_quote = None;
        let ends_step = |c: char| {
            if is_quote(c) && open_quote.is_none_or(|quote| quote == c) {
                open_quote = open_quote.xor(Some(c));
            }
            open_quote.is_none() && "|;&\n".contains(c)
        };
        for step in command.split(ends_step) {
            let words = step.split(|c: char| c.is_whitespace() || is_quote(c) || "<>()".contains(c));
            let mut words = words.filter(|word| !word.is_empty()).peekable();
            let program = words.peek().copied().unwrap_or_default();
            // With an assignment after it, `env` starts a program and prints no settings.
            let is_harmless =
                may_print_hash || HARMLESS_PROGRAMS.has(program) || (program == "env" && step.contains('='));
            // It asks for something public, as `--query Key.KeyId` does.
            let is_harmless = is_harmless || name::is_harmless(step.trim_end().rsplit(' ').next().unwrap_or(step));
            for word in words {
                if word.contains(['/', '\\']) || word.starts_with('.') || program == "cat" {
                    origin = origin.max(Origin::of_path(word));
                } else if !is_harmless && asks_for_secret(program, word) {
                    origin = origin.max(Origin::SecretCommand);
                } else if word.contains('.') {
                    origin = origin.max(Origin::of_path(word));
                }
            }
        }
        origin
    }

    /// The origin of a file's content.
    pub fn of_path(path: &str) -> Origin {
        /// A file with another extension is code, prose or a template, and holds no secrets.
        static DATA: WordList = WordList::new("json yaml yml toml ini conf cfg properties xml csv local bak htpasswd");
        static TEMPLATES: WordList = WordList::new("example sample template dist");
        let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let file = file.strip_suffix(".txt").unwrap_or(file);
        let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_telling = SETTINGS_WORDS.has(extension) || SECRET_ENDINGS.has(extension);
        let is_data = file.starts_with('.') || extension.is_empty() || is_telling || DATA.has(extension);
        if !is_data || TEMPLATES.has(extension) || path.contains("://") {
            return Origin::Anywhere;
        }
        let path = path.replace('\\', "/").to_ascii_lowercase();
        let [password_paths, settings_paths] = *PATHS;
        let has_any = |parts: &str| parts.split(' ').any(|part| path.contains(part));
        let is_mounted_secret =
            extension.is_empty() && path.rsplit('/').nth(1).is_some_and(|folder| folder.ends_with("secrets"));
        if has_any(password_paths) {
            Origin::PasswordTable
        } else if is_mounted_secret || words::split(file).last().is_some_and(|word| SECRET_ENDINGS.has(word)) {
            Origin::Secret
        } else if has_any(settings_paths) || words::split(file).any(|word| SETTINGS_WORDS.has(word)) {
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
        // JSON may have all its settings on one line.
        let lines = text.lines().flat_map(|line| {
            let is_json = line.contains("\":");
            line.split(move |c| is_json && matches!(c, ',' | '{'))
        });
        for line in lines.map(|line| skip_margin(line).trim_end()) {
            let secret = match self {
                Origin::PasswordTable => last_field(line),
                Origin::Settings => setting(line),
                _ => self.lone_value(line, is_only_line).or_else(|| setting(line)),
            };
            if let Some(secret) = secret.filter(|secret| !is_placeholder(secret)) {
                let kind = if is_generated(secret, 20) { SecretKind::Token } else { SecretKind::Password };
                let is_guess = self == Origin::SecretCommand && !is_only_line && kind == SecretKind::Password;
                found.push(Found { is_guess, ..Found::of(kind, text, secret) });
            }
        }
        found
    }

    /// `line`, if it is one word that can be a secret. All of a file need not look like one.
    fn lone_value(self, line: &str, is_only_line: bool) -> Option<&str> {
        let word = line.trim_matches(|c: char| is_quote(c) || " |,".contains(c));
        if is_only_line && word.split(' ').count() >= 4 && is_passphrase(word) {
            return Some(word);
        }
        if word.contains(char::is_whitespace) || word.trim_end_matches('=').contains(['=', '"']) || token::is_id(word) {
            return None;
        }
        let is_secret = match self {
            Origin::Secret if is_only_line => word.len() >= 8 || is_made_up(word),
            _ if is_only_line => {
                is_generated(word, 8)
                    || (is_made_up(word) && !is_identifier(word) && !word.starts_with(['[', '{']))
                    || (word.len() >= 16 && word.chars().all(|c| c.is_lowercase() || c == '-'))
            }
            _ => is_generated(word, 12) || is_password_like(word),
        };
        if is_secret { Some(word) } else { None }
    }
}

/// Whether `word` of a command says that it prints a secret. A flag or a variable mostly hands one in.
fn asks_for_secret(program: &str, word: &str) -> bool {
    let asking = match word.split_once('=') {
        Some((name, _)) if !name.contains(char::is_lowercase) => "",
        Some((_, value)) => value,
        None if word.starts_with('-') && !["raw", "decrypt", "secret"].iter().any(|part| word.contains(part)) => "",
        None if word.starts_with('$') && !["echo", "printf", word].contains(&program) => "",
        None => word,
    };
    words::split(asking).any(|part| COMMAND_WORDS.has(part))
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

/// The value of `name=value`, `name: value` or `name value`, if it looks generated and the name does not explain that.
pub(super) fn setting(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['+', '-', '#', ' ', '"', '{', '|', '│']);
    let line = line.strip_prefix("export ").unwrap_or(line);
    let name = line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)).next()?;
    let rest = skip_blanks(line[name.len()..].trim_start_matches('"'));
    let assigned = rest.strip_prefix(['=', ':', '|', '│']);
    let value = argument(skip_blanks(assigned.unwrap_or(rest))).trim_end_matches(',');
    let is_secret = match assigned {
        _ if is_password_like(value) && (assigned.is_some() || line.ends_with(value)) => true,
        Some(_) if is_generated(value, 16) => true,
        Some(_) if value.contains(['!', '#', '$', '%', '&', '*', '^']) => is_made_up(value),
        // Short names of hosts and regions are unreadable too, but have such marks.
        Some(_) => is_generated(value, 10) && !value.contains(['-', '.', ':']),
        None => is_identifier(name) && is_generated(value, 16),
    };
    let is_public = name.is_empty() || name::is_harmless(name) || token::is_id(value);
    if is_secret && !is_public && !is_expression(value) && !is_placeholder(value) { Some(value) } else { None }
}
