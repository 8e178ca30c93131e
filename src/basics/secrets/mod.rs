//! Masking secrets and personal details. Patterns cannot catch every secret.

mod named;
mod personal;
mod shapes;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError, RwLock};

use regex::Regex;

pub use shapes::find_secrets;

use crate::basics::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    PrivateKey,
    ApiKey,
    Token,
    UrlPassword,
    Password,
    Email,
    UserName,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::PrivateKey => "private key",
            Kind::ApiKey => "API key",
            Kind::Token => "token",
            Kind::UrlPassword => "URL password",
            Kind::Password => "password",
            Kind::Email => "e-mail address",
            Kind::UserName => "user name",
        }
    }
}

pub struct Found {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Makes text fit to print: always cleaned, and masked if redaction is on.
#[derive(Default)]
pub struct Redactor {
    enabled: bool,
    user_names: RwLock<BTreeSet<String>>,
    masked: Mutex<BTreeMap<Kind, u64>>,
    /// The secrets met so far, and a pattern for them once they are to be masked everywhere.
    secrets: Mutex<BTreeSet<String>>,
    remembered: OnceLock<Regex>,
}

impl Redactor {
    pub fn new(enabled: bool) -> Redactor {
        Redactor { enabled, ..Redactor::default() }
    }

    /// Notes the user name in `path`. A name with a space or a hyphen has no visible end elsewhere.
    pub fn learn(&self, path: &str) {
        if let Some(name) = self.enabled.then(|| personal::user_name(path)).flatten() {
            self.user_names.write().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        }
    }

    /// Call it before shortening or highlighting, which could cut a secret out of its pattern.
    pub fn apply<'t>(&self, text: &'t str) -> Cow<'t, str> {
        // Cleaning comes first, because it joins the pieces of a secret that colour codes had split.
        let text = text::clean(text);
        if !self.enabled {
            return text;
        }
        let (text, found) = self.find_however_escaped(text);
        if found.is_empty() {
            return text;
        }
        Cow::Owned(self.replace(&text, found))
    }

    /// The bytes `window` of clean `text`, masked as they would be in all of it.
    pub fn apply_to_window(&self, text: &str, window: Range<usize>) -> String {
        let mut found = self.find(text);
        found.retain(|found| found.span.start < window.end && found.span.end > window.start);
        for Found { span, .. } in &mut found {
            *span = span.start.saturating_sub(window.start)..span.end.min(window.end) - window.start;
        }
        self.replace(&text[window], found)
    }

    fn replace(&self, text: &str, found: Vec<Found>) -> String {
        let mut masked = self.masked.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut out, mut end) = (String::new(), 0);
        for Found { kind, span } in found {
            *masked.entry(kind).or_default() += 1;
            if matches!(kind, Kind::Token | Kind::UrlPassword | Kind::Password)
                && named::is_random(&text[span.clone()], 8)
            {
                self.secrets.lock().unwrap_or_else(PoisonError::into_inner).insert(text[span.clone()].to_owned());
            }
            out.push_str(&text[end..span.start]);
            // No brackets in a path: Markdown would take the backslash before them for an escape.
            out.push_str(&if kind == Kind::UserName { "USER".into() } else { format!("[redacted {}]", kind.name()) });
            end = span.end;
        }
        out + &text[end..]
    }

    pub fn apply_to(&self, text: Option<&str>) -> Option<String> {
        text.map(|text| self.apply(text).into_owned())
    }

    /// From now on masks the secrets met so far wherever they stand, and starts the count again.
    /// False if there are none, and nothing changes.
    pub fn remember_secrets(&self) -> bool {
        let secrets = self.secrets.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // Backwards, so that a secret comes before its own start.
        let any_of = secrets.iter().rev().map(|secret| regex::escape(secret)).reduce(|all, secret| all + "|" + &secret);
        let is_new = any_of
            .and_then(|pattern| Regex::new(&pattern).ok())
            .is_some_and(|pattern| self.remembered.set(pattern).is_ok());
        self.masked.lock().unwrap_or_else(PoisonError::into_inner).clear();
        is_new
    }

    /// A sentence that counts what was masked, if anything was.
    pub fn summary(&self) -> Option<String> {
        let masked = self.masked.lock().unwrap_or_else(PoisonError::into_inner);
        let counts: Vec<String> = masked.iter().map(|(kind, &count)| text::counted(count, kind.name())).collect();
        (!counts.is_empty())
            .then(|| format!("masked {}. Patterns miss some secrets: read before you share", counts.join(", ")))
    }

    /// Markdown's `ghp\_…` is whole again once it is rendered.
    fn find_however_escaped<'t>(&self, text: Cow<'t, str>) -> (Cow<'t, str>, Vec<Found>) {
        static ESCAPE: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\\([_@-])"));
        let found = self.find(&text);
        if let Cow::Owned(unescaped) = ESCAPE.replace_all(&text, "$1") {
            let more = self.find(&unescaped);
            if more.len() > found.len() {
                return (unescaped.into(), more);
            }
        }
        (text, found)
    }

    fn find(&self, text: &str) -> Vec<Found> {
        let mut found = find_secrets(text);
        let repeated = self.remembered.get().into_iter().flat_map(|secrets| secrets.find_iter(text));
        found.extend(repeated.map(|secret| Found { kind: Kind::Password, span: secret.range() }));
        // In `user:password@host` the address is not one.
        let passwords: BTreeSet<usize> =
            found.iter().filter(|found| found.kind == Kind::UrlPassword).map(|found| found.span.end).collect();
        found.extend(personal::emails(text).filter(|email| passwords.range(email.span.clone()).next().is_none()));
        found.extend(personal::user_names(text, &self.user_names.read().unwrap_or_else(PoisonError::into_inner)));
        merged(found)
    }
}

/// In order, with overlapping spans joined under the more telling kind.
fn merged(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_by_key(|found| (found.span.start, found.kind));
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(next.span.end);
            kept.kind = kept.kind.min(next.kind);
        }
        overlaps
    });
    found
}

#[cfg(test)]
mod tests;
