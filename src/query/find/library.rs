//! What was said in every session, held in memory and kept in step with the logs.

use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use super::reading::{KEEP, ThreadPassages};
use crate::basics::error::Result;
use crate::basics::problems::lock;
use crate::basics::time::Time;
use crate::model::{Concern, FastMap, FastSet, Heading};
use crate::query::ranking::Query;
use crate::store::{Change, GrowingThread, LogFile, Run, Selection, Session, SessionKey, Store, ThreadKey};

/// The readings of many sessions. It knows them by id and path, so it outlives the stores that it is given.
pub struct Library {
    pub(super) selection: Selection,
    /// The only query that will be asked, if that is known. Output that it has no use for is then not kept.
    query: Option<Query>,
    sessions: FastMap<String, KnownSession>,
    /// Each is under the path of its first file.
    threads: FastMap<PathBuf, KnownThread>,
}

/// What is known of a session as a whole.
pub(super) struct KnownSession {
    pub heading: Heading,
    pub ended: Option<Time>,
    /// Whether it has the selected project and branch. The others are read too, since they may hold
    /// the originals of its history.
    pub is_admitted: bool,
    /// How its files were when it was read.
    stamps: Vec<FileStamp>,
}

/// What changes when a file is written, moved or replaced.
#[derive(PartialEq)]
struct FileStamp {
    path: PathBuf,
    bytes: u64,
    modified: Option<Time>,
}

/// One thread's passages, and what it takes to read on.
struct KnownThread {
    passages: ThreadPassages,
    stamps: Vec<FileStamp>,
    /// Only a thread that has been seen to change has it, as it holds the thread's text a second time.
    /// It is boxed because it is large, and nearly every thread has none.
    growing: Option<Box<GrowingThread>>,
}

impl Library {
    /// An empty library that can answer any query.
    pub fn new(selection: Selection) -> Library {
        Library { selection, query: None, sessions: FastMap::default(), threads: FastMap::default() }
    }

    /// An empty library that can answer only `query`, and needs much less memory.
    pub fn for_one_query(selection: Selection, query: Query) -> Library {
        Library { query: Some(query), ..Library::new(selection) }
    }

    /// The sessions of `store` that are new, or have changed since they were read.
    pub fn unread(&self, store: &Store) -> Vec<SessionKey> {
        let is_current =
            |session: &Session| self.session(session).is_some_and(|known| known.stamps == stamps(&session.files));
        store.sessions().iter().filter(|session| !is_current(session)).map(|session| session.key).collect()
    }

    /// Lets go of all that `store` no longer has. It is true if a session is gone.
    pub fn forget_the_deleted(&mut self, store: &Store) -> bool {
        let ids: FastSet<&String> = store.sessions().iter().map(|session| &session.id).collect();
        let files = store.sessions().iter().flat_map(|session| &session.files);
        let paths: FastSet<_> = files.map(|file| file.path().as_os_str()).collect();
        let known = self.sessions.len();
        self.sessions.retain(|id, _| ids.contains(id));
        self.threads.retain(|path, _| paths.contains(path.as_os_str()));
        self.sessions.len() < known
    }

    /// Brings `sessions` up to date, on all cores.
    pub fn read(&mut self, store: &Store, run: &Run, sessions: &[SessionKey]) -> Result<()> {
        use Concern::{Branches, Copies, Edits, Projects, Text, Times, Titles};
        run.rely_on(&[Text, Times, Projects, Branches, Titles, Copies, Edits]);
        let threads = Mutex::new(&mut self.threads);
        store.scan_threads(run, sessions, |key| {
            let path = store[key.first_file].path();
            let known = lock(&threads).remove(path);
            let current = read_thread(store, run, key, known, self.query.as_ref());
            lock(&threads).insert(path.to_owned(), current);
        })?;

        let admitted = store.admitted(run, &self.selection, sessions.iter().copied());
        let describe = |&key: &SessionKey| {
            let session = &store[key];
            let known = KnownSession {
                heading: store.heading_with(run, session, &self.thread(store, store.first_thread(key))?.facts),
                ended: store.end(run, session).time,
                is_admitted: admitted.contains(&key),
                stamps: stamps(&session.files),
            };
            Some((session.id.clone(), known))
        };
        let described: Vec<_> = sessions.par_iter().filter_map(describe).collect();
        self.sessions.extend(described);
        Ok(())
    }

    pub(super) fn session(&self, session: &Session) -> Option<&KnownSession> {
        self.sessions.get(&session.id)
    }

    pub(super) fn thread(&self, store: &Store, key: ThreadKey) -> Option<&ThreadPassages> {
        self.threads.get(store[key.first_file].path()).map(|known| &known.passages)
    }
}

fn read_thread(
    store: &Store,
    run: &Run,
    key: ThreadKey,
    known: Option<KnownThread>,
    query: Option<&Query>,
) -> KnownThread {
    let stamps = stamps(store.files_of(key));
    let passages_of = |thread| ThreadPassages::of(thread, store[key.first_file].subagent.is_some(), query);
    match known {
        None => KnownThread { passages: passages_of(store.thread(run, key, KEEP)), stamps, growing: None },
        Some(known) if known.stamps == stamps => known,
        Some(known) => {
            let mut growing = known.growing.unwrap_or_else(|| Box::new(GrowingThread::new(store, key, KEEP)));
            let passages = match growing.catch_up(store, run, key) {
                Change::Nothing | Change::Gone => known.passages,
                Change::Appended | Change::Replaced => passages_of(growing.thread()),
            };
            KnownThread { passages, stamps, growing: Some(growing) }
        }
    }
}

fn stamps(files: &[LogFile]) -> Vec<FileStamp> {
    let stamp = |file: &LogFile| FileStamp {
        path: file.path().to_owned(),
        bytes: file.disk.bytes,
        modified: file.disk.modified,
    };
    files.iter().map(stamp).collect()
}
