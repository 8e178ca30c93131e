//! Finding the messages, or the sessions, that hold some words.

mod in_file;
mod query;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use query::Query;

use crate::agent::claude::{Role, Sieve};
use crate::basics::file;
use crate::basics::secrets::Redactor;
use crate::store::{Held, LogFile, Selection, Store, layout};
use query::Words;

pub struct Search<'a> {
    pub store: &'a Store,
    pub query: &'a Query,
    pub selection: &'a Selection,
    pub redactor: &'a Redactor,
}

pub struct Hit<'a> {
    pub file: &'a LogFile,
    pub line: u64,
    /// `None` for a session that matched by its title alone.
    pub role: Option<Role>,
    pub branch: Option<Box<str>>,
    pub snippet: Box<str>,
    words: Words,
}

/// What one pass over the logs looks for.
#[derive(Clone, Copy)]
struct Pass<'a> {
    roles: &'a [Role],
    /// Roles of which it is enough to know that they have a hit.
    sampled: &'a [Role],
    /// Whether a message with only some of the words is of interest.
    partial: bool,
    sieve: &'a Sieve,
}

pub struct Results<'a> {
    /// Newest first.
    pub hits: Vec<Held<Hit<'a>>>,
    /// Those of the sampled roles that have a hit.
    pub elsewhere: BTreeSet<Role>,
}

impl<'a> Search<'a> {
    /// One hit for each message in `roles` that holds every word.
    pub fn messages(&self, roles: &[Role], sampled: &[Role]) -> Results<'a> {
        let (mut hits, _) =
            self.collect(Pass { roles, sampled, partial: false, sieve: &self.query.sieve_for_all_words() });
        let is_sample = |hit: &Held<Hit>| hit.item.role.filter(|role| !roles.contains(role));
        let elsewhere = hits.iter().filter_map(is_sample).collect();
        hits.retain(|hit| is_sample(hit).is_none());
        Results { hits: newest_first(hits), elsewhere }
    }

    /// One hit for each session whose title and messages in `roles` hold every word between them.
    pub fn sessions(&self, roles: &[Role], sampled: &[Role]) -> Results<'a> {
        let pass = Pass { roles, sampled: &[], partial: true, sieve: &self.query.sieve_for_any_word() };
        let (hits, inherited) = self.collect(pass);
        let mut by_session: BTreeMap<usize, Vec<Held<Hit>>> = BTreeMap::new();
        for hit in hits {
            by_session.entry(hit.session).or_default().push(hit);
        }
        // History that a fork copied helps it to match. If that history matches alone, the hit is the original's.
        let is_complete = |session: usize, own: Words| {
            let helping = inherited.get(&session).filter(|&&words| !self.query.is_complete(words));
            self.query.is_complete(own | helping.unwrap_or(&0))
        };
        let in_messages = |hits: &[Held<Hit>]| {
            hits.iter().filter(|hit| hit.item.role.is_some()).fold(0, |all, hit| all | hit.item.words)
        };
        by_session.retain(|&session, hits| is_complete(session, hits.iter().fold(0, |all, hit| all | hit.item.words)));
        self.store.load_headings(&by_session.keys().copied().collect::<Vec<_>>());
        let best = |(session, hits): (usize, Vec<Held<Hit<'a>>>)| {
            // A title line may have been replaced since, so only the final title counts.
            let title = self.store.heading(&self.store.sessions[session]).title.as_deref().unwrap_or_default();
            is_complete(session, in_messages(&hits) | self.query.words_in(title)).then_some(())?;
            let rank = |hit: &Held<Hit>| {
                (hit.item.role.is_some(), hit.item.words.count_ones(), Reverse(hit.item.role), hit.time)
            };
            hits.into_iter().max_by_key(rank)
        };
        let hits = newest_first(by_session.into_iter().filter_map(best).collect());
        Results {
            elsewhere: if hits.is_empty() { self.messages(&[], sampled).elsewhere } else { BTreeSet::new() },
            hits,
        }
    }

    /// The tool outputs that hold every word, of those that the client saved outside the logs.
    pub fn saved_outputs(&self) -> Vec<PathBuf> {
        let store = self.store;
        let holds_the_words = |path: &PathBuf| {
            let text = file::read_lossy(path).inspect_err(|error| store.monitor.could_not_read(path, error));
            text.is_ok_and(|text| self.query.is_complete(self.query.words_in(&text)))
        };
        let selected = store.selected(self.selection, store.everything());
        let scanned = store.scan(&selected, |_, file| {
            layout::saved_outputs(&file.path).into_iter().filter(holds_the_words).collect::<Vec<_>>()
        });
        scanned.into_iter().flat_map(|file| file.value).collect()
    }

    /// Also gives, by session, the words of the hits that were dropped as copies.
    fn collect(&self, pass: Pass) -> (Vec<Held<Hit<'a>>>, BTreeMap<usize, Words>) {
        let scanned =
            self.store.scan(&self.store.everything(), |session, file| in_file::hits(self, pass, session, file));
        let mut hits: Vec<Held<Hit>> = scanned.into_iter().flat_map(|file| file.value).collect();
        let mut inherited = BTreeMap::new();
        self.store.keep_originals(&mut hits, |_, copy| {
            if self.selection.range.contains(copy.time) {
                *inherited.entry(copy.session).or_default() |= copy.item.words;
            }
        });
        self.store.keep_selected(&mut hits, self.selection);
        (hits, inherited)
    }
}

fn newest_first(mut hits: Vec<Held<Hit>>) -> Vec<Held<Hit>> {
    hits.sort_unstable_by_key(|hit| (Reverse(hit.time), hit.session, Reverse(hit.item.line), hit.item.role));
    hits
}

#[cfg(test)]
mod tests;
