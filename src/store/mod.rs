//! Where the logs are, and which of them are meant.

mod copies;
mod facts;
mod inventory;
pub mod layout;
mod monitor;
mod reference;
mod roots;
mod scan;
mod select;
mod session;
mod span;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

pub use copies::Held;
pub use facts::Facts;
pub use monitor::{Findings, Monitor};
pub use reference::Place;
pub use roots::{ARCHIVE_LOCK, ARCHIVE_MARKER, Root, RootRequest, Source, is_archive};
pub use select::Selection;
pub use session::{LogFile, Session};

pub struct Store {
    pub roots: Vec<Root>,
    /// In order of id.
    pub sessions: Vec<Session>,
    pub monitor: Arc<Monitor>,
}

impl Store {
    pub fn open(request: &RootRequest, monitor: Arc<Monitor>) -> Result<Store> {
        let roots = request.discover(&monitor)?;
        let sessions = inventory::sessions(&roots, &monitor);
        Ok(Store { roots, sessions, monitor })
    }

    /// A store that holds the transcript at `path`: the usual one if that does, or else one of that
    /// file alone.
    pub fn around(path: &Path, request: &RootRequest, monitor: Arc<Monitor>) -> Result<(Store, Place)> {
        // What is wrong with other logs is no concern of someone who named a file.
        let usual = Store::open(request, Arc::default()).ok();
        if let Some((place, store)) = usual.and_then(|store| Some((store.place_of(path)?, store))) {
            return Ok((Store { monitor, ..store }, place));
        }
        let session = inventory::lone_session(path, &monitor)?;
        let roots = Root::holding(&session.files[0].path).into_iter().collect();
        Ok((Store { roots, sessions: vec![session], monitor }, Place { session: 0, file: 0, line: None }))
    }

    /// `None` for a named file that lies in no root.
    pub fn root_of(&self, file: &LogFile) -> Option<&Root> {
        self.roots.get(file.root)
    }

    pub fn everything(&self) -> Vec<usize> {
        (0..self.sessions.len()).collect()
    }
}
