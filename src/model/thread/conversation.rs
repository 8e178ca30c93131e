//! The thread itself, and finding one's way in it.

use std::ops::Range;

use super::entry::{Entry, Speech, SpeechKind};
use super::turn::{self, Turn};
use crate::basics::time::Time;
use crate::model::facts::SessionFacts;
use crate::model::part::InputKind;
use crate::model::position::Position;

/// One conversation: a session's main one, or a subagent's.
///
/// A log is a list of events in the order in which a client wrote them, and no event tells much alone. A
/// call's result comes lines later, a prompt may survive only in a queue, and a later line can take back
/// earlier ones. A thread is that list with all of this settled, once and for every command: each call has
/// its result, and each entry lies in a turn that knows whether it still stands.
///
/// Entries are in the order of the log. Nothing is removed for having been taken back, since the edits of
/// such a turn did happen. A thread holds only what its [`super::Keep`] asked for, so a missing entry says
/// nothing about the log unless its kind was asked for. History that a fork copied is in the fork's thread
/// too. Whoever counts across sessions drops it by [`Entry::identity`].
#[derive(Clone, Default)]
pub struct Thread {
    pub facts: SessionFacts,
    pub entries: Vec<Entry>,
    /// They cover the entries from the first thing that the person typed.
    pub turns: Vec<Turn>,
    /// The subagents whose work is in this thread's own files.
    pub inline_subagents: Vec<InlineSubagent>,
    /// Whether it is a subagent's that the client started for its own ends, with nothing to do.
    pub is_probe: bool,
}

/// A subagent's work in its parent's file. Old clients wrote all of it there, and later ones repeated its calls.
#[derive(Clone)]
pub struct InlineSubagent {
    /// It has at least one entry.
    pub thread: Thread,
    /// The parent's call that started it, once that is known.
    pub started_at: Option<Position>,
    /// Whether it only repeats the changes that the subagent's own file has, unless that file is gone.
    pub is_repetition: bool,
}

impl Thread {
    /// Replaces the entries, and works out their turns.
    pub fn set_entries(&mut self, entries: Vec<Entry>) {
        self.turns = turn::turns_of(&entries);
        self.entries = entries;
    }

    /// Its own entries, and then those of each inline subagent.
    pub fn all_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(self.inline_subagents.iter().flat_map(|subagent| &subagent.thread.entries))
    }

    /// The same entries, for a reader that is done with the thread.
    pub fn into_all_entries(self) -> impl Iterator<Item = Entry> {
        self.entries.into_iter().chain(self.inline_subagents.into_iter().flat_map(|subagent| subagent.thread.entries))
    }

    /// The index of the inline subagent that has an entry at `position`.
    pub fn inline_subagent_at(&self, position: Position) -> Option<usize> {
        self.inline_subagents.iter().position(|subagent| {
            let entries = &subagent.thread.entries;
            entries[0].position <= position && entries.iter().any(|entry| entry.is_at(position))
        })
    }

    /// The index of the last entry at `position`, or else of the last one before it.
    pub fn entry_at(&self, position: Position) -> usize {
        let exact = self.entries.iter().rposition(|entry| entry.is_at(position));
        exact.unwrap_or_else(|| self.entries.partition_point(|entry| entry.position < position).saturating_sub(1))
    }

    /// The position of the last entry that is no later than `time`.
    pub fn position_at(&self, time: Option<Time>) -> Position {
        let last = self.entries.iter().rfind(|entry| time.is_none() || entry.time <= time);
        last.map_or(Position { file: 0, line: 1 }, |entry| entry.position)
    }

    /// The index of the turn that holds the entry at `index`. What comes before the first prompt is in none.
    pub fn turn_of(&self, index: usize) -> Option<usize> {
        self.turns.partition_point(|turn| turn.entries.start <= index).checked_sub(1)
    }

    /// The entries of the turn that holds the entry at `index`, and of `context` turns on each side.
    pub fn turns_around(&self, index: usize, context: usize) -> Range<usize> {
        let next = self.turn_of(index).map_or(0, |turn| turn + 1);
        let start = next.checked_sub(context.saturating_add(1)).map_or(0, |turn| self.turns[turn].entries.start);
        let end = self.turns.get(next.saturating_add(context)).map_or(self.entries.len(), |turn| turn.entries.start);
        start..end
    }

    /// Whether a person typed anything in it, or accepted a plan. A script or another agent can drive a session too.
    pub fn is_attended(&self) -> bool {
        self.turns.iter().any(|turn| self.opening_of(turn).kind != SpeechKind::Input(InputKind::Scripted))
    }

    /// The words that open `turn`.
    pub fn opening_of(&self, turn: &Turn) -> &Speech {
        self.entries[turn.opening].speech().expect("a turn opens with words")
    }

    /// The earliest turn that the rewind at `index` took back. It is `None` if that took back nothing.
    pub fn first_taken_back_by(&self, index: usize) -> Option<&Turn> {
        self.turns.iter().find(|turn| turn.taken_back_by == Some(index))
    }

    /// The turns that stood at `time`, oldest first, without those from `end_ordinal` on. A fork starts from these.
    pub fn turns_standing_at(&self, time: Option<Time>, end_ordinal: Option<u64>) -> Vec<&Turn> {
        let opening = |turn: &Turn| &self.entries[turn.opening];
        let last = self.turns.iter().rfind(|turn| time.is_none() || opening(turn).time <= time);
        let mut turns: Vec<&Turn> = std::iter::successors(last, |turn| Some(&self.turns[turn.previous?])).collect();
        turns.retain(|turn| end_ordinal.is_none() || opening(turn).ordinal < end_ordinal);
        turns.reverse();
        turns
    }
}
