//! What a thread says only together with other files: which call started each subagent, and what became of a plan.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::{LogFile, Run, Session, Store, ThreadKey};
use crate::agent::Next;
use crate::basics::time::{HOUR, MINUTE, Time, TimeRange};
use crate::model::{
    Call, CallResult, Entry, FastMap, Identity, Keep, Kind, Marker, Outcome, Part, Position, Speech, SpeechKind,
    SubagentStart, Thread,
};

/// The session that carries out a plan starts within this time of the plan's acceptance.
const HANDING_OVER: i64 = 2 * MINUTE;
/// The person accepts a plan within this time of its proposal.
const READING_A_PLAN: i64 = HOUR;

/// How a subagent's work begins.
struct Opening {
    start: SubagentStart,
    time: Option<Time>,
    task: Option<String>,
}

impl Store {
    /// Completes `thread` from the start of other files, for a reader that shows all of it.
    pub fn linked(&self, run: &Run, key: ThreadKey, mut thread: Thread) -> Thread {
        thread.facts.carried_out_in = self.accept_handed_plans(&self[key.session()], &mut thread.entries);
        self.with_subagents(run, key, self.with_planner(run, key, thread))
    }

    /// Names the session that drew up the plan with which `thread` opens, where its own log does not, or names one
    /// that is not there. That is the session of the same folder which proposed the very same plan just before.
    pub fn with_planner(&self, run: &Run, key: ThreadKey, mut thread: Thread) -> Thread {
        let is_named = thread.facts.planned_in.as_ref().is_some_and(|id| self.session_with_id(id).is_some());
        let handed = thread.entries.iter().find_map(|entry| {
            Some((entry.speech().filter(|speech| speech.kind == SpeechKind::HandedPlan)?, entry.time?))
        });
        let Some((plan, time)) = handed.filter(|_| !is_named) else { return thread };
        let proposes_it = |entry: &Entry| {
            let reply = entry.speech().filter(|speech| speech.kind == SpeechKind::Reply).map(|speech| &speech.text);
            let words = entry.call().and_then(|call| call.plan.as_ref()).or(reply);
            words.is_some_and(|words| words.trim_end().ends_with(&plan.text))
        };
        let folder = self.first_folder(run, &self[key.session()]);
        let is_planner = |other: &&Session| {
            other.key != key.session()
                && self.end(run, other).time >= Some(time.plus(-READING_A_PLAN))
                && self.started(run, other) <= Some(time)
                && self.first_folder(run, other) == folder
                && self
                    .thread(run, self.first_thread(other.key), Keep { speech: true, ..Keep::default() })
                    .entries
                    .iter()
                    .any(proposes_it)
        };
        // This is no parallel search, since its callers run on all cores and wait for the same remembered ends.
        if let Some(planner) = self.sessions().iter().find(is_planner) {
            thread.facts.planned_in = Some(planner.id.clone());
        }
        thread
    }

    /// Points each call of `thread` at the subagent that it started.
    pub fn with_subagents(&self, run: &Run, key: ThreadKey, mut thread: Thread) -> Thread {
        let session = &self[key.session()];
        let mut entries = std::mem::take(&mut thread.entries);
        let mut openings = Vec::new();
        if key == self.first_thread(session.key) {
            let others = session.files[1..].par_iter().filter(|file| file.subagent.is_some() && file.version.is_none());
            openings.par_extend(others.filter_map(|other| self.opening_of(run, other)));
        }
        let inline = thread.inline_subagents.iter().filter(|inline| !inline.is_repetition && !inline.thread.is_probe);
        openings.extend(inline.map(|inline| inline_opening(&inline.thread.entries[0])));
        openings.sort_by_key(|opening| opening.time);
        let unnamed = attach(&mut entries, openings, named_by_result, |opening| opening.start.subagent.as_deref());
        let unmatched = attach(&mut entries, unnamed, |call| call.task.as_deref(), |opening| opening.task.as_deref());
        thread.set_entries(with_stand_in_calls(entries, unmatched));
        point_inline_subagents_at_their_calls(&mut thread);
        thread
    }

    /// It is `None` for a subagent that the client started with nothing to do.
    fn opening_of(&self, run: &Run, file: &LogFile) -> Option<Opening> {
        let (mut opening, mut is_probe) = (None, false);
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
            is_probe = task.as_ref().is_some_and(|task| task.is_probe);
            let start =
                SubagentStart { subagent: file.subagent.clone(), position: Position { file: 0, line: event.line() } };
            opening = Some(Opening { start, time: event.time(), task: task.map(|task| task.text) });
            if is_copied { Next::EveryLine } else { Next::Stop }
        });
        opening.filter(|_| !is_probe)
    }

    /// A plan that is accepted with a fresh context is logged as refused and interrupted, or has no result at all.
    /// Only the session that is handed the plan tells otherwise. This mends `entries`, and gives the id of the
    /// last such session.
    fn accept_handed_plans(&self, session: &Session, entries: &mut Vec<Entry>) -> Option<String> {
        let mut successors: Vec<&str> = Vec::new();
        for index in (0..entries.len()).rev() {
            let Entry { position, time, kind: Kind::Call(call), .. } = &mut entries[index] else { continue };
            let is_open = call.outcome().is_none_or(|outcome| *outcome == Outcome::Refused { feedback: None });
            let Some(plan) = call.plan.clone().filter(|_| is_open) else { continue };
            // With no result, nothing says how long the person took over the plan.
            let accepted_at = call.result.as_ref().and_then(|result| result.time);
            let times = TimeRange {
                since: accepted_at.or(*time).map(|time| time.plus(-HANDING_OVER)),
                until: accepted_at.map(|time| time.plus(HANDING_OVER)),
            };
            // If a later plan has the same successor, this one is an earlier draft that was really refused.
            let Some(successor) = self.successor(session, &plan, times).filter(|id| !successors.contains(id)) else {
                continue;
            };
            successors.push(successor);

            let result = call.result.get_or_insert_with(|| CallResult {
                position: *position,
                time: *time,
                ..CallResult::default()
            });
            result.outcome = Outcome::Done;
            let result = result.clone();
            let accepted = entries[index].at_result(&result, Kind::Said(Speech::new(SpeechKind::AcceptedPlan, plan)));
            let next = entries.partition_point(|entry| entry.position <= result.position);
            let is_interrupt =
                entries.get(next).is_some_and(|entry| matches!(entry.kind, Kind::Marker(Marker::Interrupt)));
            entries.splice(next..next + usize::from(is_interrupt), [accepted]);
        }
        successors.first().map(|&id| id.to_owned())
    }

    /// The id of the session that opens within `times`, with `plan` or with another plan from `planner`.
    fn successor(&self, planner: &Session, plan: &str, times: TimeRange) -> Option<&str> {
        let is_the_plan = |part: &Part| match part {
            Part::Plan(handed) => handed.drawn_up_in.as_ref() == Some(&planner.id) || handed.text == plan.trim(),
            _ => false,
        };
        let is_successor = |session: &&Session| {
            let mut is_it = false;
            // What is wrong with other logs is no concern of this thread's reader.
            self.read(&Run::default(), session.first_file(), |event| {
                if event.is_message() && (event.reply().is_some() || !times.contains(event.time())) {
                    return Next::Stop;
                }
                is_it = event.parts().iter().any(is_the_plan);
                if is_it { Next::Stop } else { Next::EveryLine }
            });
            is_it
        };
        let others = self.sessions().par_iter().filter(|session| session.key != planner.key);
        others.find_first(is_successor).map(|session| session.id.as_str())
    }
}

fn inline_opening(first: &Entry) -> Opening {
    let task = first.speech().filter(|speech| speech.kind == SpeechKind::Task).map(|speech| speech.text.clone());
    Opening { start: SubagentStart { subagent: None, position: first.position }, time: first.time, task }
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
        if let Kind::Call(call) = &mut entry.kind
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

/// A subagent that no call names or matches gets a call of its own, at the time that it started.
/// `openings` are in order of time.
fn with_stand_in_calls(mut entries: Vec<Entry>, openings: Vec<Opening>) -> Vec<Entry> {
    // The list is built from the end, so that each call comes right after the last entry that is no later.
    let mut reversed = Vec::new();
    for Opening { start, time, task } in openings.into_iter().rev() {
        while let Some(later) = entries.pop_if(|entry| entry.time.is_none() || entry.time > time) {
            reversed.push(later);
        }
        let neighbour: Option<&Entry> = entries.last().or(reversed.last());
        let position = neighbour.map_or(Position { file: 0, line: 1 }, |neighbour| neighbour.position);
        let identity = Identity::of((&start.subagent, start.position));
        let call = Call {
            name: "Subagent".into(),
            subject: task.unwrap_or_default(),
            subagent: Some(start),
            ..Call::default()
        };
        let kind = Kind::Call(Box::new(call));
        reversed.push(Entry::new(position, time, identity, kind));
    }
    entries.extend(reversed.into_iter().rev());
    entries
}

fn point_inline_subagents_at_their_calls(thread: &mut Thread) {
    let mut call_by_start = FastMap::default();
    for entry in &thread.entries {
        if let Some(SubagentStart { subagent: None, position }) = entry.call().and_then(|call| call.subagent.as_ref()) {
            call_by_start.insert(*position, entry.position);
        }
    }
    for inline in &mut thread.inline_subagents {
        inline.started_at = inline.started_at.or(call_by_start.get(&inline.thread.entries[0].position).copied());
    }
}
