//! Finding the call that started each subagent.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::{LogFile, Run, Store};
use crate::agent::Next;
use crate::basics::time::Time;
use crate::model::{Body, Call, Conversation, Entry, FastMap, Part, SubagentStart, Task};

/// How a subagent's work begins.
struct Opening {
    start: SubagentStart,
    time: Option<Time>,
    task: Option<Task>,
}

impl Store {
    /// Points each call in `conversation`, which was read from `file`, at the subagent that it started.
    /// A subagent that no call names or matches gets a call of its own, at the time that it started.
    pub fn with_subagents(&self, run: &Run, file: &LogFile, mut conversation: Conversation) -> Conversation {
        let session = &self[file.key.session];
        let mut openings = Vec::new();
        if file.key == session.first_file().key {
            let others =
                session.files[1..].par_iter().filter(|other| other.subagent.is_some() && other.version.is_none());
            openings.par_extend(others.filter_map(|other| self.opening_of(run, other)));
        }
        openings.extend(conversation.inline_subagents.iter().map(|thread| inline_opening(&thread[0])));
        openings.retain(|opening| !opening.task.as_ref().is_some_and(|task| task.is_probe));
        openings.sort_by_key(|opening| opening.time);

        let entries = &mut conversation.entries;
        let unnamed = attach(entries, openings, named_by_result, |opening| opening.start.subagent.as_deref());
        let unmatched =
            attach(entries, unnamed, |call| call.task.as_deref(), |opening| Some(&opening.task.as_ref()?.text));
        conversation.entries = with_stand_in_calls(conversation.entries, unmatched);
        conversation
    }

    fn opening_of(&self, run: &Run, file: &LogFile) -> Option<Opening> {
        let mut opening = None;
        self.read(run, file, |event| {
            // A forked subagent starts with its parent's history. Its own work follows, unless the whole file is a fork's copy.
            let is_copied = event.forked_from().is_some();
            if !event.is_message() || (is_copied && opening.is_some()) {
                return Next::EveryLine;
            }
            let task = event.parts().into_iter().find_map(|part| match part {
                Part::Task(task) => Some(task),
                _ => None,
            });
            let start = SubagentStart { subagent: file.subagent.clone(), line: event.line() };
            opening = Some(Opening { start, time: event.time(), task });
            if is_copied { Next::EveryLine } else { Next::Stop }
        });
        opening
    }
}

fn inline_opening(first: &Entry) -> Opening {
    let task = match &first.body {
        Body::Task(task) => Some(task.clone()),
        _ => None,
    };
    Opening { start: SubagentStart { subagent: None, line: first.line }, time: first.time, task }
}

fn named_by_result(call: &Call) -> Option<&str> {
    call.result.as_ref()?.subagent_id.as_deref()
}

/// Gives each opening to the first free call that has the same key, and returns the openings that are left.
fn attach(
    entries: &mut [Entry],
    openings: Vec<Opening>,
    key_of_call: fn(&Call) -> Option<&str>,
    key_of_opening: fn(&Opening) -> Option<&str>,
) -> Vec<Opening> {
    let mut free_calls: FastMap<String, VecDeque<&mut Call>> = FastMap::default();
    for entry in entries {
        if let Body::Call(call) = &mut entry.body
            && call.subagent.is_none()
            && let Some(key) = key_of_call(call)
        {
            free_calls.entry(key.to_owned()).or_default().push_back(call);
        }
    }
    let mut left = Vec::new();
    for opening in openings {
        match key_of_opening(&opening).and_then(|key| free_calls.get_mut(key)?.pop_front()) {
            Some(call) => call.subagent = Some(opening.start),
            None => left.push(opening),
        }
    }
    left
}

/// Merges a call for each of `openings`, which are in order of time, into `entries`.
fn with_stand_in_calls(mut entries: Vec<Entry>, openings: Vec<Opening>) -> Vec<Entry> {
    if openings.is_empty() {
        return entries;
    }
    // The list is built from the end, so that each call comes right after the last entry that is no later.
    let mut reversed = Vec::with_capacity(entries.len() + openings.len());
    for Opening { start, time, task } in openings.into_iter().rev() {
        while let Some(later) = entries.pop_if(|entry| entry.time.is_none() || entry.time > time) {
            reversed.push(later);
        }
        let line = entries.last().or(reversed.last()).map_or(1, |neighbour| neighbour.line);
        let subject = task.map(|task| task.text).unwrap_or_default();
        let call = Call { name: "Subagent".into(), subject, subagent: Some(start), ..Call::default() };
        reversed.push(Entry { line, time, body: Body::Call(Box::new(call)) });
    }
    entries.extend(reversed.into_iter().rev());
    entries
}
