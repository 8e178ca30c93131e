//! Finding the messages, or the sessions, that hold some words.

mod query;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub use query::Query;

use crate::log::{Event, Identity, Label, Next, Queue, Role, Sieve};
use crate::redact::Redactor;
use crate::store::{Held, LogFile, Selection, Store};
use crate::time::Time;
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
        let mut hits = self.collect(Pass { roles, sampled, partial: false, sieve: &self.query.sieve_for_all_words() });
        let is_sample = |hit: &Held<Hit>| hit.item.role.filter(|role| !roles.contains(role));
        let elsewhere = hits.iter().filter_map(is_sample).collect();
        hits.retain(|hit| is_sample(hit).is_none());
        Results { hits: newest_first(hits), elsewhere }
    }

    /// One hit for each session whose title and messages in `roles` hold every word between them.
    pub fn sessions(&self, roles: &[Role], sampled: &[Role]) -> Results<'a> {
        let mut by_session: BTreeMap<usize, Vec<Held<Hit>>> = BTreeMap::new();
        for hit in self.collect(Pass { roles, sampled: &[], partial: true, sieve: &self.query.sieve_for_any_word() }) {
            by_session.entry(hit.session).or_default().push(hit);
        }
        let in_messages = |hits: &[Held<Hit>]| {
            hits.iter().filter(|hit| hit.item.role.is_some()).fold(0, |all, hit| all | hit.item.words)
        };
        by_session.retain(|_, hits| self.query.is_complete(hits.iter().fold(0, |all, hit| all | hit.item.words)));
        self.store.load_headings(&by_session.keys().copied().collect::<Vec<_>>());
        let best = |(session, hits): (usize, Vec<Held<Hit<'a>>>)| {
            // A title line may have been replaced since, so only the final title counts.
            let title = self.store.heading(&self.store.sessions[session]).title.as_deref().unwrap_or_default();
            self.query.is_complete(in_messages(&hits) | self.query.words_in(title)).then_some(())?;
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

    fn collect(&self, pass: Pass) -> Vec<Held<Hit<'a>>> {
        let scanned = self.store.scan(&self.store.everything(), |session, file| {
            FileSearch { search: self, pass, session, file, hits: Vec::new(), enqueued: Vec::new() }.run()
        });
        let mut hits: Vec<Held<Hit>> = scanned.into_iter().flat_map(|file| file.value).collect();
        self.store.keep_originals(&mut hits, |_, _| {});
        self.store.keep_selected(&mut hits, self.selection);
        hits
    }
}

fn newest_first(mut hits: Vec<Held<Hit>>) -> Vec<Held<Hit>> {
    hits.sort_unstable_by_key(|hit| (Reverse(hit.time), hit.session, Reverse(hit.item.line), hit.item.role));
    hits
}

struct FileSearch<'s, 'a> {
    search: &'s Search<'a>,
    pass: Pass<'s>,
    session: usize,
    file: &'a LogFile,
    hits: Vec<Held<Hit<'a>>>,
    /// Matching text that was queued, and has not been seen to arrive.
    enqueued: Vec<String>,
}

impl<'a> FileSearch<'_, 'a> {
    fn run(mut self) -> Vec<Held<Hit<'a>>> {
        let monitor = &self.search.store.monitor;
        let mut sampled = self.pass.sampled.to_vec();
        monitor.read(&self.file.path, self.pass.sieve, |event| {
            self.see(event, &mut sampled);
            if self.pass.roles.contains(&Role::Tool) || sampled.contains(&Role::Tool) {
                Next::Match
            } else {
                Next::MatchInSpeech
            }
        });
        // Only the whole queue says whether such text was delivered, withdrawn or is the only copy.
        if !self.enqueued.is_empty() {
            let mut queue = Queue::default();
            monitor.read(&self.file.path, &Sieve::EVERY_LINE, |event| {
                queue.see(event);
                Next::Line
            });
            for prompt in queue.finish() {
                self.test(&prompt.text, Some(Role::Human), || (prompt.identity, prompt.line, prompt.time, None));
            }
        }
        self.hits.shrink_to_fit();
        self.hits
    }

    fn see(&mut self, event: &Event, sampled: &mut Vec<Role>) {
        let Search { query, redactor, selection, store } = self.search;
        let wants_human = self.pass.roles.contains(&Role::Human) || sampled.contains(&Role::Human);
        self.enqueued.extend(event.enqueued_prompt().filter(|text| wants_human && self.is_hit(query.words_in(text))));
        if let (true, Some(Label::CustomTitle(title) | Label::AiTitle(title) | Label::Summary { text: title, .. })) =
            (self.pass.partial, event.label())
        {
            let (identity, session) =
                (event.identity().part((self.session, event.line)), &store.sessions[self.session]);
            self.test(&title, None, || (identity, event.line, store.end(session).time, None));
        }
        let parts = event.parts();
        for role in Role::ALL {
            if !(self.pass.roles.contains(&role) || (sampled.contains(&role) && selection.range.contains(event.time))) {
                continue;
            }
            let Some(text) =
                parts.iter().filter_map(|part| part.text(role)).reduce(|all, next| format!("{all}\n{next}").into())
            else {
                continue;
            };
            let origin = || {
                redactor.learn(&event.cwd().unwrap_or_default());
                (event.identity(), event.line, event.time, event.branch().map(Into::into))
            };
            if self.test(&text, Some(role), origin) {
                sampled.retain(|other| *other != role);
                self.enqueued.retain(|queued| *queued != text);
            }
        }
    }

    fn is_hit(&self, words: Words) -> bool {
        self.search.query.is_complete(words) || (self.pass.partial && words != 0)
    }

    fn test(
        &mut self,
        text: &str,
        role: Option<Role>,
        origin: impl FnOnce() -> (Identity, u64, Option<Time>, Option<Box<str>>),
    ) -> bool {
        let words = self.search.query.words_in(text);
        if !self.is_hit(words) {
            return false;
        }
        let (identity, line, time, branch) = origin();
        let is_shown = role.is_none_or(|role| self.pass.roles.contains(&role));
        let snippet =
            if is_shown { self.search.query.snippet(&self.search.redactor.apply(text)) } else { Box::default() };
        let item = Hit { file: self.file, line, role, branch, snippet, words };
        self.hits.push(Held { session: self.session, identity: identity.part(role), time, item });
        true
    }
}

#[cfg(test)]
mod tests;
