//! Finding and masking secrets and personal details.
//!
//! [`find_secrets`] applies the `rules` to a text. What it finds in a session is collected as [`Known`], and a
//! [`Masker`] then hides those values wherever they recur, along with all that the rules see for themselves.
//!
//! To mend a leak or a false mask, add a line to `tests/places.txt` or `tests/innocent.txt`. A row in `tables` is
//! often all that it then takes.

mod cut;
mod known;
mod masker;
mod personal;
mod reading;
mod rules;

use std::ops::Range;

pub use known::Known;
pub use masker::{Masker, Tally};
use reading::plain::Plain;
use reading::{randomness, syntax, value, words};
pub use rules::Origin;

/// What a masked piece of text was. Where two overlap, the kind that comes first here names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SecretKind {
    PrivateKey,
    ApiKey,
    UrlPassword,
    Password,
    Token,
    Email,
    UserName,
}

impl SecretKind {
    pub fn name(self) -> &'static str {
        match self {
            SecretKind::PrivateKey => "private key",
            SecretKind::ApiKey => "API key",
            SecretKind::UrlPassword => "URL password",
            SecretKind::Password => "password",
            SecretKind::Token => "token",
            SecretKind::Email => "e-mail address",
            SecretKind::UserName => "user name",
        }
    }
}

/// A secret that was found in a text. It has no `Debug`, so that it cannot slip into a message.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret {
    pub kind: SecretKind,
    /// The secret without escapes and colour codes.
    pub value: String,
    /// The few characters before it on its line. They tell a password that is an ordinary word from that word.
    lead: String,
    is_guess: bool,
}

impl Secret {
    /// Whether it is worth a warning. Masking costs little, so it also takes guesses and the likes of `password123`.
    pub fn is_alarming(&self) -> bool {
        let is_rare_word = self.value.len() >= 8 && !words::EVERYDAY.has(&self.value);
        let is_substantial = is_rare_word || value::is_made_up(&self.value);
        is_substantial && !self.is_guess && !value::is_example(&self.value)
    }
}

/// A range of bytes that is to be masked.
#[derive(Clone, Debug, PartialEq)]
struct Found {
    kind: SecretKind,
    span: Range<usize>,
    /// Little but its looks speaks for it. It is masked, but raises no alarm.
    is_guess: bool,
}

impl Found {
    fn new(kind: SecretKind, span: Range<usize>) -> Found {
        Found { kind, span, is_guess: false }
    }

    fn into_guess(self) -> Found {
        Found { is_guess: true, ..self }
    }

    /// `part` must be a slice of `text`.
    fn of(kind: SecretKind, text: &str, part: &str) -> Found {
        let start = syntax::offset_of(text, part);
        Found::new(kind, start..start + part.len())
    }
}

/// The secrets in `text`, in order. E-mail addresses and user names are not secrets.
pub fn find_secrets(text: &str) -> Vec<Secret> {
    find_secrets_from(text, Origin::Anywhere)
}

/// The same for a text whose origin is known, which may give away more.
pub fn find_secrets_from(text: &str, origin: Origin) -> Vec<Secret> {
    let plain = Plain::of(text);
    let text = plain.text();
    let found = rules::find(text, origin);
    let secret = |found: Found| Secret {
        kind: found.kind,
        is_guess: found.is_guess,
        lead: known::lead(&text[..found.span.start]).to_owned(),
        value: text[found.span].to_owned(),
    };
    merged(found).into_iter().map(secret).collect()
}

/// Puts spans in order, and joins those that overlap.
fn merged(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_by_key(|found| found.span.start);
    let mut merged: Vec<Found> = Vec::with_capacity(found.len());
    for next in found {
        match merged.last_mut() {
            Some(last) if next.span.start < last.span.end => {
                last.span.end = last.span.end.max(next.span.end);
                last.kind = last.kind.min(next.kind);
                last.is_guess &= next.is_guess;
            }
            _ => merged.push(next),
        }
    }
    merged
}

#[cfg(test)]
mod tests;
