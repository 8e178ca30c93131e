//! A transcript as a conversation: entries in file order, with each result joined to its call.

mod builder;
mod subagents;

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

pub use builder::{Detail, load, load_speech};

use crate::agent::claude::{Edit, Injection, Outcome, Typed};
use crate::basics::time::Time;
use crate::store::{Facts, Place, Store};

#[derive(Default)]
pub struct Transcript {
    pub facts: Facts,
    pub entries: Vec<Entry>,
    /// The subagents that old clients wrote into the main file.
    pub inline: Vec<Vec<Entry>>,
}

pub struct Entry {
    pub line: u64,
    pub time: Option<Time>,
    pub body: Body,
}

pub enum Body {
    Typed(Typed, String),
    Media(String),
    Interrupt,
    /// A prompt to a subagent.
    Brief(String),
    Injected(Injection, String),
    Reply(String),
    Thinking(String),
    Call(Box<Call>),
    Compaction {
        automatic: bool,
    },
    /// The person went back and replaced the prompt that they had sent at this time.
    Rewind(Option<Time>),
}

#[derive(Default)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub subject: String,
    /// Only for a call that is shown in full.
    pub input: Option<String>,
    pub edit: Option<Edit>,
    pub plan: Option<String>,
    pub subagent: Option<Start>,
    pub result: Option<CallResult>,
    /// Set if the call has git commit. The subject itself may be unknown.
    commit_subject: Option<Option<String>>,
    /// What the call asked of a subagent.
    brief: Option<String>,
}

pub struct CallResult {
    pub line: u64,
    pub time: Option<Time>,
    pub outcome: Outcome,
    /// Only for a call that is shown in full.
    pub output: Option<String>,
    pub saved_output: Option<String>,
    pub media: Vec<String>,
    /// The hash and subject of each.
    pub commits: Vec<(String, String)>,
    agent_id: Option<String>,
}

/// Where a subagent's work starts: a file of the session, and a line in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub file: usize,
    pub line: u64,
}

impl Call {
    pub fn succeeded(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.outcome == Outcome::Done)
    }
}

impl Entry {
    pub fn call(&self) -> Option<&Call> {
        match &self.body {
            Body::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        Some(&self.call()?.result.as_ref()?.outcome)
    }

    pub fn starts_a_turn(&self) -> bool {
        matches!(self.body, Body::Typed(..) | Body::Injected(Injection::Plan, _))
    }

    pub fn is_at(&self, line: u64) -> bool {
        self.line == line || self.call().and_then(|call| call.result.as_ref()).is_some_and(|result| result.line == line)
    }
}

impl Transcript {
    /// The main thread, or the inline subagent that `line` belongs to.
    pub fn thread(&self, line: Option<u64>) -> &[Entry] {
        let holds_line = |thread: &&Vec<Entry>| line.is_some_and(|line| thread.iter().any(|entry| entry.is_at(line)));
        self.inline.iter().find(holds_line).unwrap_or(&self.entries)
    }
}

/// The entry at `line`, or else the last one before it.
pub fn position(entries: &[Entry], line: u64) -> usize {
    let exact = entries.iter().rposition(|entry| entry.is_at(line));
    exact.or_else(|| entries.iter().rposition(|entry| entry.line < line)).unwrap_or(0)
}

/// The entries of the turn that holds entry `at`, and of `context` turns on each side.
pub fn turns_around(entries: &[Entry], at: usize, context: usize) -> Range<usize> {
    let starts = |index: &usize| entries[*index].starts_a_turn();
    let start = (0..entries.len().min(at + 1)).rev().filter(starts).nth(context).unwrap_or(0);
    let end = (at + 1..entries.len()).filter(starts).nth(context).unwrap_or(entries.len());
    // A rewind is announced with the prompt that follows it.
    let with_rewind = |edge: usize| edge - usize::from(edge > 0 && matches!(entries[edge - 1].body, Body::Rewind(_)));
    with_rewind(start)..with_rewind(end)
}

/// The files that were edited and the commits that were made.
#[derive(Default)]
pub struct Outcomes {
    /// How many edits each file had.
    pub files: BTreeMap<String, u64>,
    pub commits: Vec<(String, String)>,
}

impl Outcomes {
    /// Of `transcript`, which was loaded from `place`, and of the subagents that a main transcript has.
    pub fn of(store: &Store, place: Place, transcript: &Transcript) -> Outcomes {
        let mut outcomes = Outcomes::default();
        outcomes.add(transcript);
        let subagents = if place.file == 0 { 1..store.sessions[place.session].files.len() } else { 0..0 };
        let load = |file| load(store, Place { file, ..place }, Detail::default()).ok();
        subagents
            .into_par_iter()
            .filter_map(load)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|subagent| outcomes.add(subagent));
        outcomes
    }

    fn add(&mut self, transcript: &Transcript) {
        for call in transcript.entries.iter().chain(transcript.inline.iter().flatten()).filter_map(Entry::call) {
            if let Some(edit) = call.edit.as_ref().filter(|_| call.succeeded()) {
                *self.files.entry(edit.path.clone()).or_default() += 1;
            }
            self.commits.extend(call.result.iter().flat_map(|result| result.commits.clone()));
        }
    }
}
