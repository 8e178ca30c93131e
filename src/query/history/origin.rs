//! Where a log records something that was done.

use std::fmt;
use std::sync::Arc;

use crate::basics::path::PathKey;
use crate::basics::time::Time;
use crate::model::Position;
use crate::store::{Place, SessionKey, Store, ThreadEntry, ThreadKey};

/// Where and when a log records an edit or a command.
#[derive(Clone)]
pub struct LogOrigin {
    pub thread: ThreadKey,
    pub position: Position,
    /// The same place as `show` takes it, for `--debug`.
    pub reference: String,
    pub time: Option<Time>,
    pub cwd: Option<PathKey>,
    pub branch: Option<Arc<str>>,
}

impl LogOrigin {
    pub fn of(store: &Store, found: &ThreadEntry) -> LogOrigin {
        let entry = &found.entry;
        LogOrigin {
            thread: found.thread,
            position: entry.position,
            reference: store.reference(found.place()),
            time: entry.time,
            cwd: entry.cwd.as_deref().map(PathKey::new),
            branch: entry.branch.clone(),
        }
    }

    pub fn place(&self) -> Place {
        self.thread.place(self.position)
    }

    pub fn session(&self) -> SessionKey {
        self.thread.session()
    }
}

impl fmt::Display for LogOrigin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reference)
    }
}
