//! What was said in every session, held in memory and kept in step with the logs.

use std::path::PathBuf;
use std::sync::Mutex;

use rayon::prelude::*;

use super::reading::FileReading;
use crate::basics::error::Result;
use crate::basics::problems::lock;
use crate::basics::time::Time;
use crate::model::{Concern, FastMap, FastSet, Heading};
use crate::store::{Change, FileWatch, LogFile, Run, Selection, Session, SessionKey, Store};

/// The readings of many sessions. It knows them by id and path, so it outlives the stores that it is given.
pub struct Library {
    pub(super) selection: Selection,
    /// Whether files will be read again as they grow. Preparing for that opens each file once more.
    is_following: bool,
    sessions: FastMap<String, ShelvedSession>,
    files: FastMap<PathBuf, ShelvedFile>,
}

/// What is known of a session as a whole.
pub(super) struct ShelvedSession {
    pub heading: Heading,
    pub ended: Option<Time>,
    /// Whether it has the selected project and branch. The others are read too, since they may hold
    /// the originals of its history.
    pub is_admitted: bool,
    /// How its files were when it was read.
    stamps: Vec<Stamp>,
}

/// What changes when a file is written, moved or replaced.
#[derive(PartialEq)]
struct Stamp {
    path: PathBuf,
    bytes: u64,
    modified: Option<Time>,
}

/// One file's reading, and what tells whether it can go on.
struct ShelvedFile {
    reading: FileReading,
    watch: FileWatch,
}

impl Library {
    /// An empty library for one question.
    pub fn new(selection: Selection) -> Library {
        Library { selection, is_following: false, sessions: FastMap::default(), files: FastMap::default() }
    }

    /// An empty library that reads only what was added when it reads a session again.
    pub fn following(selection: Selection) -> Library {
        Library { is_following: true, ..Library::new(selection) }
    }

    /// The sessions of `store` that are new, or have changed since they were read.
    pub fn unread(&self, store: &Store) -> Vec<SessionKey> {
        let is_current = |session: &Session| self.session(session).is_some_and(|known| known.stamps == stamps(session));
        store.sessions().iter().filter(|session| !is_current(session)).map(|session| session.key).collect()
    }

    /// Lets go of all that `store` no longer has. It is true if a session is gone.
    pub fn forget_the_deleted(&mut self, store: &Store) -> bool {
        let ids: FastSet<&String> = store.sessions().iter().map(|session| &session.id).collect();
        let files = store.sessions().iter().flat_map(|session| &session.files);
        let paths: FastSet<_> = files.map(|file| file.path().as_os_str()).collect();
        let known = self.sessions.len();
        self.sessions.retain(|id, _| ids.contains(id));
        self.files.retain(|path, _| paths.contains(path.as_os_str()));
        self.sessions.len() < known
    }

    /// Brings `sessions` up to date, on all cores.
    pub fn read(&mut self, store: &Store, run: &Run, sessions: &[SessionKey]) -> Result<()> {
        use Concern::{Branches, Copies, Edits, Projects, Text, Times, Titles};
        run.rely_on(&[Text, Times, Projects, Branches, Titles, Copies, Edits]);
        let (shelf, is_following) = (Mutex::new(&mut self.files), self.is_following);
        store.scan(run, sessions, |file| {
            let known = lock(&shelf).remove(file.path());
            let current = read_file(store, run, file, known, is_following);
            lock(&shelf).insert(file.path().to_owned(), current);
        })?;

        let admitted = store.admitted(run, &self.selection, sessions.iter().copied());
        // The store remembers each end, so they are all read here at once.
        sessions.par_iter().for_each(|&key| _ = store.end(run, &store[key]));
        let unsure = sessions.iter().copied().filter(|&key| self.own_heading(&store[key]).is_none());
        store.load_headings(run, unsure);
        for &key in sessions {
            let session = &store[key];
            let shelved = ShelvedSession {
                heading: self.own_heading(session).unwrap_or_else(|| store.heading(run, session).clone()),
                ended: store.end(run, session).time,
                is_admitted: admitted.contains(&key),
                stamps: stamps(session),
            };
            self.sessions.insert(session.id.clone(), shelved);
        }
        Ok(())
    }

    pub(super) fn session(&self, session: &Session) -> Option<&ShelvedSession> {
        self.sessions.get(&session.id)
    }

    pub(super) fn reading(&self, file: &LogFile) -> Option<&FileReading> {
        self.files.get(file.path()).map(|shelved| &shelved.reading)
    }

    /// It is `None` if a line that the reading skipped might be the one that makes a summary the title.
    fn own_heading(&self, session: &Session) -> Option<Heading> {
        let facts = &self.reading(session.first_file())?.gathered().facts;
        if facts.title_rests_on_a_summary() { None } else { Some(facts.heading()) }
    }
}

fn read_file(store: &Store, run: &Run, file: &LogFile, known: Option<ShelvedFile>, is_following: bool) -> ShelvedFile {
    let blank = || ShelvedFile { reading: FileReading::new(store, file), watch: FileWatch::default() };
    let mut shelved = known.unwrap_or_else(blank);
    let change = if is_following { shelved.watch.look(file.path()) } else { Change::Replaced };
    match change {
        Change::Nothing => return shelved,
        Change::Appended => {}
        Change::Replaced | Change::Gone => shelved.reading = FileReading::new(store, file),
    }
    shelved.reading.read_on(store, run, file);
    shelved
}

fn stamps(session: &Session) -> Vec<Stamp> {
    let stamp =
        |file: &LogFile| Stamp { path: file.path().to_owned(), bytes: file.disk.bytes, modified: file.disk.modified };
    session.files.iter().map(stamp).collect()
}
