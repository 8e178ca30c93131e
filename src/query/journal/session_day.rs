//! One day of one session, while it is being gathered.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::reading::{AboutSession, Happening, HappeningKind};
use super::response::{EditedPath, Request, SessionDay};
use super::sum::Sum;
use crate::agent::Agent;
use crate::basics::path::PathKey;
use crate::basics::text;
use crate::basics::time::{Clock, Time};
use crate::model::{InputKind, MadeCommit, PullRequest};
use crate::query::why::{is_go_ahead, is_setup_command};
use crate::query::{Excerpt, Reference, SessionName};
use crate::store::{Session, Store};

/// How many characters of a request are given.
const SHOWN_OF_A_REQUEST: usize = 240;

/// A session's work on one day so far. Give it the happenings in order of time.
pub struct SessionDayBuilder<'s> {
    store: &'s Store,
    session: &'s Session,
    about: &'s AboutSession,
    started: Time,
    pub sum: Sum,
    /// The latest branch, and when a reply was given on it.
    branch: Option<(Time, Arc<str>)>,
    first_happening: Option<Reference>,
    requests: Vec<Request>,
    files: BTreeMap<PathKey, FileEdits>,
    commits: Vec<MadeCommit>,
    pull_requests: Vec<PullRequest>,
}

/// How often a file was edited, under the first spelling of its path.
struct FileEdits {
    path: String,
    count: u64,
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
            first_happening: None,
            requests: Vec::new(),
            files: BTreeMap::new(),
            commits: Vec::new(),
            pull_requests: Vec::new(),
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

    pub fn add(&mut self, happening: Happening, time: Time) {
        let store = self.store;
        let reference = || Reference::to_line(store, happening.file, happening.line);
        self.first_happening.get_or_insert_with(reference);
        match happening.kind {
            HappeningKind::Input(kind, words) => {
                self.sum.prompts += u64::from(kind.is_prompt());
                if is_request(kind, &words) {
                    self.add_request(&words, reference(), time);
                }
            }
            HappeningKind::Plan(title) => self.add_request(&title, reference(), time),
            HappeningKind::Edit(path) => {
                self.files.entry(PathKey::new(&path)).or_insert(FileEdits { path, count: 0 }).count += 1;
                self.credit_the_latest_request();
            }
            HappeningKind::Command(command) => {
                command.add_commits_to(&mut self.commits);
                self.sum.commits = self.commits.len() as u64;
                self.credit_the_latest_request();
            }
            HappeningKind::PullRequest(request) if self.pull_requests.iter().any(|known| known.url == request.url) => {}
            HappeningKind::PullRequest(request) => self.pull_requests.push(*request),
        }
    }

    fn add_request(&mut self, words: &str, reference: Reference, time: Time) {
        let words = text::one_line(words);
        let is_title =
            self.about.heading.title.as_ref().is_some_and(|title| title.starts_with(words.trim_end_matches('…')));
        let text = Excerpt::around(&words, 0, 0, SHOWN_OF_A_REQUEST);
        self.requests.push(Request { reference, time, text, changes: 0, is_title });
    }

    fn credit_the_latest_request(&mut self) {
        if let Some(request) = self.requests.last_mut() {
            request.changes += 1;
        }
    }

    pub fn finish(self, clock: &Clock) -> SessionDay {
        let mut files = Vec::from_iter(self.files.into_values());
        files.sort_by_key(|file| Reverse(file.count));
        let edited = |FileEdits { path, .. }| {
            let is_scratch = is_scratch(&path, self.about.heading.project.as_deref(), self.session.agent);
            EditedPath { path, is_scratch }
        };
        let first_request = self.requests.first().map(|request| request.reference.clone());
        SessionDay {
            id: SessionName::of(self.session),
            agent: self.session.agent.names().id,
            prompts_only: self.session.is_prompts_only(),
            reference: first_request.or(self.first_happening).unwrap_or_else(|| Reference::to_session(self.session)),
            title: self.about.heading.title.clone(),
            branch: self.branch.map(|(_, name)| name.to_string()),
            started: self.started,
            active_seconds: self.sum.active.seconds(),
            prompts: self.sum.prompts,
            cost_usd: self.sum.cost_usd,
            is_lower_bound: self.sum.is_lower_bound,
            requests: self.requests,
            files: files.into_iter().map(edited).collect(),
            commits: self.commits,
            pull_requests: self.pull_requests,
            is_unattended: !self.about.is_attended,
            is_continued: self.about.started.is_some_and(|started| clock.day(started) < clock.day(self.started)),
        }
    }
}

fn is_request(kind: InputKind, words: &str) -> bool {
    match kind {
        InputKind::Prompt | InputKind::MidTurn | InputKind::Scripted => !words.is_empty() && !is_go_ahead(words),
        InputKind::SlashCommand => !is_setup_command(words),
        InputKind::ShellCommand => false,
    }
}

/// A temporary file is part of the work if the whole project lies in a temporary folder.
fn is_scratch(file: &str, project: Option<&str>, agent: &dyn Agent) -> bool {
    let key = PathKey::new(file);
    let is_in_project = project.is_some_and(|project| key.is_within(&PathKey::new(project)));
    agent.is_own_file(file) || (key.is_temporary() && !is_in_project)
}
