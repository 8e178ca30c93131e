//! One pass over a text, which hands each clue to its rule.

use std::ops::Range;

use super::clues::{self, Clue, Promise};
use super::name::Name;
use super::{Found, assignment, command, login, nearby, private_key, table, url};

pub fn find(text: &str) -> Vec<Found> {
    let mut pass = Pass { text, found: Vec::new(), rows_end: 0, command_end: 0 };
    let mut from = 0;
    while let Some((hit, clue)) = clues::next(text, from) {
        // The blank that ends one clue may start the next.
        from = hit.end - usize::from(text[..hit.end].ends_with(' '));
        if let Some(secret) = pass.follow(clue, hit) {
            from = from.max(secret.span.end);
            pass.found.push(secret);
        }
    }
    pass.found
}

/// The state of the pass over one text.
struct Pass<'t> {
    text: &'t str,
    found: Vec<Found>,
    /// Where the last rows of secrets end. A name among them is no heading.
    rows_end: usize,
    /// Where the last command that was read ends.
    command_end: usize,
}

impl Pass<'_> {
    fn follow(&mut self, clue: Clue, hit: Range<usize>) -> Option<Found> {
        let text = self.text;
        let is_word_start = !text[..hit.start].ends_with(|c: char| c.is_ascii_alphanumeric());
        match clue {
            Clue::Name(promise) => {
                let name = text[hit.clone()].trim_end_matches([':', '=', ' ', '"', '\'']);
                return self.named_value(hit.start..hit.start + name.len(), promise);
            }
            Clue::Account => return login::password_after_user(text, hit.end),
            Clue::Keyword => return login::quoted_password(text, hit.end),
            Clue::Cookie => return url::cookies(text, hit.end).or_else(|| self.named_value(hit, Promise::Vague)),
            Clue::Url => return url::secret(text, hit.end),
            Clue::PrivateKey => return private_key::around(text, hit),
            Clue::Section if is_word_start && hit.start >= self.rows_end => {
                self.note_rows(table::settings_under(text, hit.end))
            }
            Clue::Command if is_word_start || text[hit.clone()].starts_with('-') => {
                self.read_command(hit.start);
                if signs_in(&text[hit.start..]) {
                    return login::password_after_user(text, hit.end);
                }
            }
            Clue::Section | Clue::Command => {}
        }
        None
    }

    fn named_value(&mut self, stem: Range<usize>, promise: Promise) -> Option<Found> {
        if command::may_name_a_store(self.text, stem.clone()) {
            self.read_command(stem.start);
        }
        let name = Name::around(self.text, stem.clone(), promise)?;
        let following = assignment::value_of(&name).or_else(|| nearby::value_after(&name));
        if let Some(value) = following.or_else(|| nearby::value_before(&name)) {
            let mut found = Found::of(name.promise.kind(), self.text, value);
            found.span.end = assignment::true_end(self.text, found.span.clone());
            return Some(found);
        }
        if stem.start >= self.rows_end {
            self.note_rows(table::column_under(self.text, &name));
        }
        if name.is_surely_password() {
            return login::password_soon_after(self.text, stem.end);
        }
        let takes_user = ["auth", "credential", "credentials", "creds", "認証"].iter().any(|word| name.ends_with(word));
        if takes_user { login::password_after_user(self.text, stem.end) } else { None }
    }

    fn read_command(&mut self, at: usize) {
        if at >= self.command_end {
            self.command_end = command::read(self.text, at, &mut self.found);
        }
    }

    fn note_rows(&mut self, secrets: Vec<Found>) {
        self.rows_end = secrets.last().map_or(self.rows_end, |last| last.span.end);
        self.found.extend(secrets);
    }
}

/// Whether `command` starts with one that may take a user and a password without any flag.
fn signs_in(command: &str) -> bool {
    let starts_with = |name: &str| command.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    starts_with("login ") || starts_with("net use ")
}
