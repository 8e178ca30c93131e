//! One day of one session, while it is being gathered.

use std::cmp::Reverse;
use std::sync::Arc;

use super::reading::{AboutSession, NotedEntry};
use super::response::{EditedPath, Request, SessionDay};
use super::sum::Sum;
use crate::agent::Agent;
use crate::basics::path::PathKey;
use crate::basics::text;
use crate::basics::time::{Clock, Time};
use crate::model::{Changes, EditedFile, Kind};
use crate::query::{Excerpt, Reference, SessionName};
use crate::store::{Session, Store};

/// How many characters of a request are given.
const SHOWN_OF_A_REQUEST: usize = 240;

/// A session's work on one day so far. Give it the entries in order of time.
pub struct SessionDayBuilder<'s> {
    store: &'s Store,
    session: &'s Session,
    about: &'s AboutSession,
    started: Time,
    pub sum: Sum,
    /// The latest branch, and when a reply was given on it.
    branch: Option<(Time, Arc<str>)>,
    first_entry: Option<Reference>,
    requests: Vec<Request>,
    changes: Changes,
}

impl<'s> SessionDayBuilder<'s> {
    pub fn new(
        store: &'s Store,
        session: &'s Session,
        about: &'s AboutSession,
        started: Time,
    ) -> SessionDayBuilder<'s> {
        SessionDayBuilder {
            store,
            session,
            about,
            started,
            sum: Sum::default(),
            branch: None,
            first_entry: None,
            requests: Vec::new(),
            changes: Changes::default(),
        }
    }

    pub fn is_in_totals(&self) -> bool {
        !self.session.is_prompts_only()
    }

    /// Notes that the session was at work at `time`.
    pub fn note(&mut self, time: Time) {
        self.started = self.started.min(time);
    }

    pub fn note_branch(&mut self, branch: &Arc<str>, time: Time) {
        if self.branch.as_ref().is_none_or(|(latest, _)| *latest <= time) {
            self.branch = Some((time, branch.clone()));
        }
    }

    pub fn add(&mut self, noted: &NotedEntry, time: Time) {
        let (store, entry) = (self.store, &noted.found.entry);
        let reference = || Reference::to(store, noted.found.place());
        self.first_entry.get_or_insert_with(reference);
        self.changes.add(entry);
        self.sum.prompts += u64::from(entry.is_prompt());
        self.sum.commits = self.changes.commits.len() as u64;
        match &entry.kind {
            Kind::Said(speech) if noted.is_request && !speech.text.is_empty() => {
                self.add_request(&speech.text, reference(), time)
            }
            Kind::Call(call) => {
                if let Some(request) = self.requests.last_mut() {
                    request.changes += call.made_edits().len().max(1) as u64;
                }
            }
            _ => {}
        }
    }

    fn add_request(&mut self, words: &str, reference: Reference, time: Time) {
        let words = text::one_line(words);
        let is_title =
            self.about.heading.title.as_ref().is_some_and(|title| title.starts_with(words.trim_end_matches('…')));
        let text = Excerpt::around(&words, 0, 0, SHOWN_OF_A_REQUEST);
        self.requests.push(Request { reference, time, text, changes: 0, is_title });
    }

    pub fn finish(self, clock: &Clock) -> SessionDay {
        let mut files = Vec::from_iter(self.changes.files.into_values());
        files.sort_by_key(|file| (Reverse(file.edits), PathKey::new(&file.path)));
        let edited = |EditedFile { path, .. }| {
            let is_scratch = is_scratch(&path, self.about.heading.project.as_deref(), self.session.agent);
            EditedPath { path, is_scratch }
        };
        let first_request = self.requests.first().map(|request| request.reference.clone());
        SessionDay {
            id: SessionName::of(self.session),
            agent: self.session.agent.names().id,
            prompts_only: self.session.is_prompts_only(),
            reference: first_request.or(self.first_entry).unwrap_or_else(|| Reference::to_session(self.session)),
            title: self.about.heading.title.clone(),
            branch: self.branch.map(|(_, name)| name.to_string()),
            started: self.started,
            active_seconds: self.sum.active.seconds(),
            prompts: self.sum.prompts,
            cost_usd: self.sum.cost_usd,
            is_lower_bound: self.sum.is_lower_bound,
            requests: self.requests,
            files: files.into_iter().map(edited).collect(),
            commits: self.changes.commits,
            pull_requests: self.changes.pull_requests,
            is_unattended: !self.about.is_attended,
            is_continued: self.about.started.is_some_and(|started| clock.day(started) < clock.day(self.started)),
        }
    }
}

/// A temporary file is part of the work if the whole project lies in a temporary folder.
fn is_scratch(file: &str, project: Option<&str>, agent: &dyn Agent) -> bool {
    let key = PathKey::new(file);
    let is_in_project = project.is_some_and(|project| key.is_within(&PathKey::new(project)));
    agent.is_own_file(file) || (key.is_temporary() && !is_in_project)
}
