//! Reading as few sessions as will do for a period, and keeping each thing that happened once.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::reading::{AboutSession, NotedEntry, ThreadReading, read_thread};
use crate::agent::Next;
use crate::basics::error::Result;
use crate::basics::time::{DAY, TimeRange};
use crate::model::SessionFacts;
use crate::query::active_time::{FileTimes, Timelines};
use crate::query::usage::LoggedBills;
use crate::store::repository::Repositories;
use crate::store::{LogFile, Occurrence, Run, Session, SessionKey, SessionSet, Store};

/// A file's messages can lie this far outside the times that it is chosen by, since a subagent works on and a clock can be set back.
const OVERHANG: i64 = DAY;

/// All that the sessions around a period hold. It is not yet cut down to the period.
pub struct Logs {
    pub about: BTreeMap<SessionKey, AboutSession>,
    /// They are in order of time.
    pub entries: Vec<Occurrence<NotedEntry>>,
    pub bills: LoggedBills,
    pub timelines: Timelines,
}

/// The readings of many threads, put together.
#[derive(Default)]
struct Readings {
    about: BTreeMap<SessionKey, AboutSession>,
    entries: Vec<Occurrence<NotedEntry>>,
    bills: LoggedBills,
    times: Vec<FileTimes>,
}

impl Logs {
    /// A copy keeps its time, so its original is in a session that was open then too, or in one that the log names.
    pub fn around(store: &Store, run: &Run, range: TimeRange) -> Result<Logs> {
        let mut unread = open_during(store, run, range.widened(OVERHANG));
        let mut all = Readings::default();
        while !unread.is_empty() {
            for reading in store.scan_threads(run, &unread, |thread| read_thread(store, run, thread))? {
                all.add(reading);
            }
            let read = all.about.iter().map(|(&key, about)| (key, &about.fork));
            // Whatever was open during the period has been read, so only a parent that a log names can be missing.
            unread = store.possible_originals::<()>(run, read, &[]);
        }
        store.drop_copies(run, &mut all.entries);
        all.entries.sort_by_key(|noted| (noted.time, noted.item.found.thread, noted.item.found.entry.position));
        let timelines = Timelines::new(store, run, all.times);
        Ok(Logs { about: all.about, entries: all.entries, bills: all.bills, timelines })
    }

    /// The repository of each session. Sessions of other times have a say, since they may know a worktree's repository.
    pub fn repositories(&self, store: &Store, run: &Run) -> Repositories {
        let heading_of = |session: &Session| match self.about.get(&session.key) {
            Some(about) => about.heading.clone(),
            None => opening(store, run, session.first_file()).heading(),
        };
        let headings: Vec<_> = store.sessions().par_iter().map(heading_of).collect();
        Repositories::new(store.everything().into_iter().zip(&headings))
    }
}

impl Readings {
    fn add(&mut self, reading: ThreadReading) {
        if let Some(about) = reading.about {
            self.about.insert(reading.key.session(), about);
        }
        self.entries.extend(reading.entries);
        self.bills.append(reading.bills);
        self.times.push(reading.times);
    }
}

/// The sessions that may have a message in `range`. A session's own times are only those of its main transcript.
fn open_during(store: &Store, run: &Run, range: TimeRange) -> Vec<SessionKey> {
    let by_main = SessionSet::from_iter(store.overlapping(run, &range, &SessionSet::from_iter(store.everything())));
    store.filter(run, &store.everything(), |session| {
        let mut others = session.files.iter().filter(|file| !file.is_main());
        by_main.contains(&session.key)
            || others.any(|file| file.version.is_some() || range.contains(opening(store, run, file).started))
    })
}

/// What `file` says up to its first message.
fn opening(store: &Store, run: &Run, file: &LogFile) -> SessionFacts {
    let mut facts = SessionFacts::default();
    store.read(run, file, |event| {
        facts.see(event);
        if facts.started.is_some() { Next::Stop } else { Next::EveryLine }
    });
    facts
}
