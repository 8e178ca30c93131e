//! History that is about to be deleted, or is kept where no command reads it.

use std::path::Path;

use super::{ExpiringSession, OtherVersion};
use crate::basics::time::{DAY, Time};
use crate::basics::{file, path};
use crate::store::{DiskFile, LogFile, Run, Session, Store};

/// A session is reported this many days before the cleanup can take it.
pub const WARNING_DAYS: i64 = 7;

/// Archived transcripts that differ from the copy that is read, and those kept under a number.
pub fn other_versions(store: &Store) -> Vec<OtherVersion> {
    let mut versions = Vec::new();
    for session in store.sessions() {
        for read in &session.files {
            for copy in read.copies().filter(|copy| store.root_of(copy).is_some_and(|root| root.is_archive)) {
                let is_read = copy.path == read.path() || file::is_start_of(&copy.path, read.path()).unwrap_or(true);
                let names = (u32::from(is_read)..).map(|number| path::numbered(&copy.path, number));
                for path in names.take_while(|path| path.is_file()) {
                    let path = path.to_string_lossy().into_owned();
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
        let days = root.agent.cleanup()?.days_kept(&root.path, &copy.path, &self.run.problems)?;
        Some(copy.modified?.plus(days.saturating_mul(DAY))).filter(|&due| due <= self.horizon)
    }
}

/// Whether `copy` has all of `transcript`, and the saved tool outputs that go with it.
fn holds_all_of(session: &Session, copy: &Path, transcript: &Path) -> bool {
    let holds = |original: &Path, copy: &Path| file::is_start_of(original, copy).unwrap_or(false);
    let copied_outputs = session.agent.saved_outputs(copy);
    let is_copied = |output: &Path| {
        copied_outputs.iter().any(|copied| copied.file_name() == output.file_name() && holds(output, copied))
    };
    holds(transcript, copy) && session.agent.saved_outputs(transcript).iter().all(|output| is_copied(output))
}
