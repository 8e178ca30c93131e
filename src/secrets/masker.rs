//! Replacing secrets and personal details in text that is to be shown.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use super::known::{Known, Recurrences};

use super::{Found, Origin, Plain, SecretKind, merged, personal, rules};
use crate::basics::text;

/// Masks what the rules recognise and what is [`Known`], and counts it.
pub struct Masker {
    recurrences: Recurrences,
    pub spares_user_names: bool,
    pub tally: Tally,
}

/// How many pieces of each kind were masked.
#[derive(Default)]
pub struct Tally(BTreeMap<SecretKind, u64>);

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        for (&kind, count) in &other.0 {
            *self.0.entry(kind).or_default() += count;
        }
    }

    pub fn has_more_than_user_names(&self) -> bool {
        self.0.keys().any(|&kind| kind != SecretKind::UserName)
    }

    /// A sentence that counts what was masked, if anything was.
    pub fn summary(&self) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let counts: Vec<String> = self.0.iter().map(|(kind, &count)| text::counted(count, kind.name())).collect();
        Some(format!("masked {}. Patterns miss some secrets: read before you share", counts.join(", ")))
    }
}

impl Masker {
    pub fn new(known: Known) -> Masker {
        Masker { recurrences: known.compile(), spares_user_names: false, tally: Tally::default() }
    }

    pub fn mask<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        self.mask_range(text, 0..text.len())
    }

    /// `text[range]`, masked. The rest of `text` is context: a secret that only reaches into the range is masked too.
    pub fn mask_range<'t>(&mut self, text: &'t str, range: Range<usize>) -> Cow<'t, str> {
        let mut masked = String::new();
        let mut copied = range.start;
        for Found { kind, span, .. } in self.find(text) {
            if span.end <= range.start || span.start >= range.end {
                continue;
            }
            *self.tally.0.entry(kind).or_default() += 1;
            masked.push_str(&text[copied..span.start.max(copied)]);
            masked.push_str(&replacement(kind));
            copied = span.end.min(range.end);
        }
        if masked.is_empty() {
            return Cow::Borrowed(&text[range]);
        }
        Cow::Owned(masked + &text[copied..range.end])
    }

    fn find(&self, text: &str) -> Vec<Found> {
        let plain = Plain::of(text);
        let mut found = rules::find(plain.text(), Origin::Anywhere);
        let is_wanted = |found: &Found| !self.spares_user_names || found.kind != SecretKind::UserName;
        found.extend(self.recurrences.find(plain.text()).into_iter().filter(is_wanted));
        let mut found = merged(found);
        let addresses = personal::emails(plain.text(), &found);
        found.extend(addresses);
        for found in &mut found {
            found.span = plain.original_span(found.span.clone());
        }
        // In `C:\Users\tom` the backslashes are no escapes.
        found.extend(personal::user_names(text, &self.recurrences.user_names).into_iter().filter(is_wanted));
        merged(found)
    }
}

fn replacement(kind: SecretKind) -> String {
    match kind {
        // Markdown would take the backslash before a bracket in a Windows path for an escape.
        SecretKind::UserName => "USER".to_owned(),
        _ => format!("[redacted {}]", kind.name()),
    }
}
