//! Everything that was said and done, as flat rows, a few sessions at a time.
//!
//! A log is read once, for its rows and its secrets together. Copied history mostly belongs to the session that
//! ended first, so sessions are read in that order and a row that has been seen is dropped. A session that says that
//! it is a fork waits until all is read, since its originals may come later or be gone. It is then read again.

mod rows;

use std::collections::VecDeque;

use rayon::prelude::*;

pub use rows::Row;

use super::mask::{DetailSearch, PrivateDetails, mask_knowing};
use super::{Masked, Masking};
use crate::basics::error::Result;
use crate::model::{Concern, FastSet};
use crate::store::repository::Repositories;
use crate::store::{Occurrence, Run, Selection, SessionKey, SessionSet, Store, ThreadKey};

/// The sessions that are read at a time have about this many bytes of logs.
const BATCH_BYTES: u64 = 32 << 20;

/// An export that is under way.
pub struct Exporter<'s> {
    store: &'s Store,
    run: &'s Run,
    selection: &'s Selection,
    masking: Masking,
    repositories: Repositories,
    admitted: SessionSet,
    unread: VecDeque<SessionKey>,
    /// Every row that has been read, without its words. It is `None` once only the forks are left.
    read: Option<Vec<Occurrence<()>>>,
    /// The rows that have been given, or passed over as not selected.
    seen: FastSet<u64>,
    /// The rows that belong to the forks, by their session and their own id.
    of_forks: FastSet<(SessionKey, u64)>,
}

/// All the rows of one session, and what it has to hide.
struct SessionRows {
    rows: Vec<Occurrence<Row>>,
    details: Vec<PrivateDetails>,
    is_a_fork: bool,
}

impl<'s> Exporter<'s> {
    pub fn start(store: &'s Store, run: &'s Run, selection: &'s Selection, masking: Masking) -> Exporter<'s> {
        use Concern::{Branches, Copies, Edits, Projects, Text, Times, Tools};
        run.rely_on(&[Text, Times, Projects, Branches, Copies, Tools, Edits]);
        let repositories = store.repositories(run);
        let mut sessions = store.everything();
        sessions.sort_by_cached_key(|&session| (store.end(run, &store[session]).time, session));
        let admitted = store.admitted(run, selection, store.everything());
        let (unread, read, seen, of_forks) =
            (sessions.into(), Some(Vec::new()), FastSet::default(), FastSet::default());
        Exporter { store, run, selection, masking, repositories, admitted, unread, read, seen, of_forks }
    }

    /// The rows of the next few sessions, one list for each. It is `None` at the end.
    pub fn next_sessions(&mut self) -> Result<Option<Vec<Masked<Vec<Row>>>>> {
        if self.unread.is_empty() {
            self.turn_to_the_forks();
        }
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(session) = self.unread.pop_front()
        {
            bytes += self.store[session].bytes();
            batch.push(session);
        }
        if batch.is_empty() {
            return Ok(None);
        }
        self.run.plan(bytes);
        let read: Vec<SessionRows> =
            batch.par_iter().with_max_len(1).map(|&session| self.read_session(session)).collect();
        self.run.stop_if_cancelled()?;
        let due: Vec<_> =
            read.into_iter().map(|session| (self.rows_due(session.rows, session.is_a_fork), session.details)).collect();
        let due = due.into_par_iter().filter(|(rows, _)| !rows.is_empty());
        Ok(Some(due.map(|(rows, details)| mask_knowing(rows, details, self.masking)).collect()))
    }

    fn read_session(&self, session: SessionKey) -> SessionRows {
        let Exporter { store, run, .. } = *self;
        // A session that is not selected is read only to learn which rows are its own.
        let needs_secrets = self.masking == Masking::On && self.admitted.contains(&session);
        let read_thread = |key: ThreadKey| {
            let mut search = needs_secrets.then(|| DetailSearch::new(store, &store[key.first_file]));
            let thread = store.thread_and_events(run, key, rows::KEEP, &mut |event| {
                search.iter_mut().for_each(|search| search.see(event));
            });
            ((key, thread), search.map(|search| search.finish(run)))
        };
        let (threads, details): (Vec<_>, Vec<_>) = store.threads_of(session).into_par_iter().map(read_thread).unzip();
        let rows = rows::of_session(store, &threads, self.repositories.of(session));
        let is_a_fork = threads[0].1.facts.fork.is_some() || rows.iter().any(|row| row.identity.is_copy);
        SessionRows { is_a_fork, rows, details: details.into_iter().flatten().collect() }
    }

    /// Those of `rows` that are selected, and are no copy of another.
    fn rows_due(&mut self, rows: Vec<Occurrence<Row>>, is_a_fork: bool) -> Vec<Row> {
        let mut due = Vec::new();
        for Occurrence { session, identity, time, item } in rows {
            let is_own = match &mut self.read {
                Some(read) => {
                    read.push(Occurrence { session, identity, time, item: () });
                    !is_a_fork && self.seen.insert(identity.original)
                }
                None => self.of_forks.remove(&(session, identity.own)),
            };
            if is_own && self.admitted.contains(&session) && self.selection.range.contains(time) {
                due.push(item);
            }
        }
        due
    }

    fn turn_to_the_forks(&mut self) {
        let Some(mut read) = self.read.take() else { return };
        self.store.drop_copies(self.run, &mut read);
        read.retain(|row| !self.seen.contains(&row.identity.original));
        self.of_forks = read.iter().map(|row| (row.session, row.identity.own)).collect();
        self.unread = SessionSet::from_iter(self.of_forks.iter().map(|&(session, _)| session)).into_iter().collect();
    }
}
