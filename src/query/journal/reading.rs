//! One pass over a thread for all that the journal needs of it.

use std::collections::BTreeSet;

use crate::basics::text;
use crate::basics::time::Time;
use crate::model::{Fork, Heading, Keep, Kind, Plan, SpeechKind, Thread};
use crate::query::active_time::FileTimes;
use crate::query::usage::{BillReader, LoggedBills};
use crate::store::{Occurrence, Run, Store, ThreadEntry, ThreadKey};

/// This many characters of a request are kept. A prompt can be a pasted book.
const KEPT_OF_A_REQUEST: usize = 500;

/// An entry that the journal takes note of: something that the person typed, or a change.
pub struct NotedEntry {
    pub found: ThreadEntry,
    /// Whether it asks for something in words of its own, and was not taken back.
    pub is_request: bool,
}

/// What a read of one thread gives.
pub struct ThreadReading {
    pub key: ThreadKey,
    /// Only the thread that stands for the session has it.
    pub about: Option<AboutSession>,
    pub entries: Vec<Occurrence<NotedEntry>>,
    pub times: FileTimes,
    pub bills: LoggedBills,
}

/// What is true of a session on all of its days.
#[derive(Default)]
pub struct AboutSession {
    pub heading: Heading,
    pub started: Option<Time>,
    pub fork: Option<Fork>,
    /// Whether a person typed anything in it, or accepted a plan.
    pub is_attended: bool,
}

pub fn read_thread(store: &Store, run: &Run, key: ThreadKey) -> ThreadReading {
    let session = &store[key.session()];
    let mut bills = BillReader::new(session.key);
    let mut times = FileTimes::new(session.key);
    let thread = store.thread_and_events(run, key, Keep::SPEECH_AND_CHANGES, &mut |event| {
        bills.see(event);
        times.see(event);
    });
    let facts = &thread.facts;
    let about = (key == store.first_thread(session.key)).then(|| AboutSession {
        heading: facts.heading(),
        started: facts.started,
        fork: facts.fork.clone(),
        is_attended: thread.is_attended(),
    });
    ThreadReading { key, about, entries: noted_entries(key, thread), times, bills: bills.finish() }
}

fn noted_entries(key: ThreadKey, thread: Thread) -> Vec<Occurrence<NotedEntry>> {
    let requests = thread.turns.iter().filter(|turn| turn.stance.is_request() && !turn.is_taken_back());
    let requests: BTreeSet<usize> = requests.map(|turn| turn.opening).collect();
    let mut noted = Vec::new();
    for (index, mut entry) in thread.into_all_entries().enumerate().filter(|(_, entry)| !entry.is_inherited) {
        match &mut entry.kind {
            Kind::Said(speech) if speech.kind.opens_a_turn() => {
                let is_plan = speech.kind == SpeechKind::HandedPlan;
                let words = if is_plan { Plan::title_of(&speech.text) } else { speech.text.trim_start() };
                speech.text = text::whole_words(words, KEPT_OF_A_REQUEST).into_owned();
            }
            Kind::Call(call) if call.command.is_some() || !call.made_edits().is_empty() => {}
            Kind::PullRequest(_) => {}
            _ => continue,
        }
        let (identity, time) = (entry.identity, entry.time);
        let item = NotedEntry { found: ThreadEntry { thread: key, entry }, is_request: requests.contains(&index) };
        noted.push(Occurrence { session: key.session(), identity, time, item });
    }
    noted
}
