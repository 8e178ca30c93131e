//! History that is about to be deleted, or is kept where no command reads it.

use std::path::Path;

use super::{ExpiringSession, OtherVersion};
use crate::agent::holds_messages;
use crate::basics::file;
use crate::basics::time::{DAY, Time};
use crate::store::{DiskFile, LogFile, Run, Session, Store};

/// A session is reported this many days before the cleanup can take it.
pub const WARNING_DAYS: i64 = 7;

/// The archived copies that differ from the live one, and so are not read until `archive` has given them a number.
pub fn other_versions(store: &Store) -> Vec<OtherVersion> {
    let mut versions = Vec::new();
    for session in store.sessions() {
        for read in &session.files {
            for copy in read.twins.iter().filter(|copy| store.root_of(copy).is_some_and(|root| root.is_archive)) {
                if !file::is_start_of(&copy.path, read.path()).unwrap_or(true)
                    && holds_messages(session.agent, &copy.path)
                {
                    let path = copy.path.to_string_lossy().into_owned();
                    versions.push(OtherVersion {
                        session: session.id.clone(),
                        path,
                        short_id: session.short_id.clone(),
                    });
                }
            }
        }
    }
    versions
}

/// The sessions of which the cleanup will soon take something that no other root holds.
pub fn expiring(store: &Store, run: &Run, now: Time) -> Vec<ExpiringSession> {
    let outlook = Outlook { store, run, horizon: now.plus(WARNING_DAYS * DAY) };
    let mut expiring = Vec::new();
    for session in store.sessions() {
        if let Some(cleanup) = session.agent.cleanup()
            && let Some(due) = session.files.iter().filter_map(|file| outlook.lost_at(session, file)).min()
        {
            expiring.push(ExpiringSession {
                id: session.id.clone(),
                short_id: session.short_id.clone(),
                due: Some(due),
                product: session.agent.names().product,
                advice: cleanup.advice(),
            });
        }
    }
    expiring.sort_by_key(|session| session.due);
    expiring
}

/// What the cleanups will do up to some time.
struct Outlook<'a> {
    store: &'a Store,
    run: &'a Run,
    horizon: Time,
}

impl Outlook<'_> {
    /// When the last whole copy of `file` goes, if that is before the horizon.
    fn lost_at(&self, session: &Session, file: &LogFile) -> Option<Time> {
        let due = self.due(&file.disk)?;
        let keeps_it = |twin: &DiskFile| self.due(twin).is_none() && holds_all_of(session, &twin.path, file.path());
        if file.disk.bytes == 0 || file.twins.iter().any(keeps_it) { None } else { Some(due) }
    }

    /// When the cleanup takes `copy`, if that is before the horizon. An archive never expires.
    fn due(&self, copy: &DiskFile) -> Option<Time> {
        let root = self.store.root_of(copy).filter(|root| !root.is_archive)?;
        root.agent.cleanup()?.deadline(&root.path, &copy.path, &self.run.problems).filter(|&due| due <= self.horizon)
    }
}

/// Whether `copy` has all of `transcript`, and all the files that are deleted with it.
fn holds_all_of(session: &Session, copy: &Path, transcript: &Path) -> bool {
    let holds = |original: &Path, copy: &Path| file::is_start_of(original, copy).unwrap_or(false);
    let companions = session.agent.cleanup().map(|cleanup| cleanup.companions(transcript)).unwrap_or_default();
    holds(transcript, copy)
        && companions.iter().all(|name| holds(&transcript.with_file_name(name), &copy.with_file_name(name)))
}
