//! Which turns of a thread a brief covers.

use rayon::prelude::*;

use super::response::Quote;
use crate::agent::Agent;
use crate::basics::error::Result;
use crate::basics::path::{self, PathKey};
use crate::basics::time::Time;
use crate::model::{self, CallsKept, Entry, Keep, Position, SpeechKind, Thread, ToolCall, Turn, leans_back};
use crate::query::Reference;
use crate::store::{Run, Store, ThreadKey};

/// Work is discussed and checked within this many turns of it.
const NEAR_TURNS: usize = 3;

/// How much a turn has to do with the subject of a brief.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    None,
    /// It edits nothing, and is next to the work. Only its corrections and its checks count.
    Near,
    Full,
}

/// A thread with its subagents' work, and the bearing of each of its turns.
pub struct Coverage {
    pub key: ThreadKey,
    pub thread: Thread,
    agent: &'static dyn Agent,
    /// The session's other threads, with their changes and their checks.
    others: Vec<(ThreadKey, Thread)>,
    bearings: Vec<Bearing>,
    /// The bearing of what comes before the first turn.
    opening: Bearing,
}

/// An entry of a covered thread or of one of its subagents.
#[derive(Clone, Copy)]
pub struct CoveredEntry<'c> {
    pub coverage: &'c Coverage,
    pub key: ThreadKey,
    pub entry: &'c Entry,
    /// A subagent's entry is in the turn that was going on at its time.
    pub turn: Option<usize>,
}

impl Coverage {
    /// It covers every turn that was not taken back.
    pub fn read(store: &Store, run: &Run, key: ThreadKey) -> Result<Coverage> {
        let needs_output = |call: &dyn ToolCall| {
            call.shell_command().is_some_and(|command| model::has_a_check(&command)) || call.todo_change().is_some()
        };
        let changes = Keep { outputs: Some(&needs_output), ..Keep::CHANGES };
        let threads = store.threads_of(key.session());
        let others = if threads[0] == key { &threads[1..] } else { &[] };
        let (thread, others) = rayon::join(
            || store.named_thread(run, key, Keep { speech: true, calls: CallsKept::All, ..changes }),
            || others.par_iter().map(|&other| (other, store.thread(run, other, changes))).collect(),
        );
        let thread = store.linked(run, key, thread?);
        let bearing = |turn: &Turn| if turn.is_taken_back() { Bearing::None } else { Bearing::Full };
        let bearings = thread.turns.iter().map(bearing).collect();
        Ok(Coverage { key, thread, agent: store[key.session()].agent, others, bearings, opening: Bearing::Full })
    }

    /// Covers only the turns at `positions`, back to their requests. No turn that began after `committed` is near them.
    pub fn narrowed_to(mut self, positions: &[Position], committed: Option<Time>) -> Coverage {
        let (turns, edits) = (&self.thread.turns, self.edits_by_turn());
        let earlier = |turn: usize| std::iter::successors(turns[turn].previous, |&turn| turns[turn].previous);
        let is_talk = |turn: &usize| edits[*turn] == 0 && !turns[*turn].is_taken_back();
        let is_in_time = |turn: &usize| committed.is_none() || self.start_of(&turns[*turn]) <= committed;
        let (mut bearings, mut opening) = (vec![Bearing::None; turns.len()], Bearing::None);
        for &position in positions {
            let Some(credited) = self.thread.turn_of(self.thread.entry_at(position)) else {
                opening = Bearing::Full;
                continue;
            };
            let request = turns[credited].request.unwrap_or(credited);
            // A terse request such as "yes, fix that" needs the one before it, unless that was other work.
            let is_terse = leans_back(&self.thread.opening_of(&turns[request]).text);
            let context = turns[request].previous.filter(|turn| is_terse && is_talk(turn));
            let between = earlier(credited).take_while(|&turn| turn > request).filter(is_talk);
            for turn in between.chain([credited, request]).chain(context) {
                bearings[turn] = Bearing::Full;
            }
            let before = earlier(request).take(NEAR_TURNS).take_while(is_talk);
            let after = (credited + 1..turns.len()).take(NEAR_TURNS).take_while(is_talk).take_while(is_in_time);
            for turn in before.chain(after) {
                bearings[turn] = bearings[turn].max(Bearing::Near);
            }
        }
        (self.bearings, self.opening) = (bearings, opening);
        self
    }

    /// The last turn of the session that drew up the plan which this one carries out, if that plan is covered.
    pub fn planning(&self, store: &Store, run: &Run) -> Option<Result<Coverage>> {
        let is_handed = |turn: &Turn| self.thread.opening_of(turn).kind == SpeechKind::HandedPlan;
        let turn = self.thread.turns.iter().position(is_handed).filter(|&turn| self.bearings[turn] == Bearing::Full)?;
        let planner = store.session_with_id(self.thread.facts.planned_in.as_ref()?)?;
        let handed = self.start_of(&self.thread.turns[turn]);
        Some(Coverage::read(store, run, store.first_thread(planner.key)).map(|planning| {
            let end = planning.thread.position_at(handed);
            planning.narrowed_to(&[end], handed)
        }))
    }

    /// The entry at `index` of the thread itself.
    pub fn entry(&self, index: usize) -> CoveredEntry<'_> {
        let (entry, turn) = (&self.thread.entries[index], self.thread.turn_of(index));
        CoveredEntry { coverage: self, key: self.key, entry, turn }
    }

    /// The entries of the thread itself, whatever their bearing.
    pub fn own_entries(&self) -> impl DoubleEndedIterator<Item = CoveredEntry<'_>> {
        (0..self.thread.entries.len()).map(|index| self.entry(index))
    }

    /// Its own entries, and then its subagents'.
    pub fn all_entries(&self) -> impl Iterator<Item = CoveredEntry<'_>> {
        let inline = self.thread.inline_subagents.iter().map(|inline| (self.key, &inline.thread));
        let threads = inline.chain(self.others.iter().map(|(key, thread)| (*key, thread)));
        let entries = threads.flat_map(|(key, thread)| thread.all_entries().map(move |entry| (key, entry)));
        self.own_entries().chain(entries.map(|(key, entry)| {
            let turn = self.thread.turns.partition_point(|turn| self.start_of(turn) <= entry.time).checked_sub(1);
            CoveredEntry { coverage: self, key, entry, turn }
        }))
    }

    /// How many edits of the person's files each turn made.
    pub fn edits_by_turn(&self) -> Vec<usize> {
        let mut edits = vec![0; self.thread.turns.len()];
        for covered in self.all_entries() {
            if let Some(turn) = covered.turn {
                edits[turn] += covered.edited_files().count();
            }
        }
        edits
    }

    fn start_of(&self, turn: &Turn) -> Option<Time> {
        self.thread.entries[turn.opening].time
    }
}

impl<'c> CoveredEntry<'c> {
    pub fn bearing(&self) -> Bearing {
        self.turn.map_or(self.coverage.opening, |turn| self.coverage.bearings[turn])
    }

    pub fn reference(&self, store: &Store) -> Reference {
        Reference::to(store, self.key.place(self.entry.position))
    }

    pub fn quote(&self, store: &Store, text: &str) -> Quote {
        Quote { reference: self.reference(store), time: self.entry.time, text: text.to_owned(), about: None, weight: 0 }
    }

    /// The files that it edited, from the project's folder on. The client's own notes and scratch files are not among them.
    pub fn edited_files(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        let Coverage { agent, thread, .. } = self.coverage;
        let edits = self.entry.call().into_iter().flat_map(|call| call.made_edits());
        edits.filter_map(|edit| {
            let relative = path::relative_to(&edit.path, thread.facts.project.as_deref());
            let is_scratch = relative == edit.path && PathKey::new(relative).is_temporary();
            (!is_scratch && !agent.is_own_file(&edit.path)).then_some(relative)
        })
    }
}
