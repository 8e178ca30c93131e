//! Which logs the clients' cleanups will delete for good. `doctor` warns of that, and `resume` must not cause it.

use std::path::Path;

use crate::agent::{Retention, holds_messages};
use crate::basics::file;
use crate::basics::time::{DAY, Time};
use crate::store::{DiskFile, LogFile, Root, Session, Store};

/// What the cleanups of a store's roots will do up to some time.
pub struct CleanupForecast<'s> {
    store: &'s Store,
    horizon: Time,
    /// For each root, the periods by which its client may clean it up.
    retentions: Vec<(&'s Path, Vec<Retention>)>,
}

impl<'s> CleanupForecast<'s> {
    /// `retentions_of` gives the periods that can apply to a root. It is not asked about an archive, which never expires.
    pub fn new(
        store: &'s Store,
        horizon: Time,
        retentions_of: impl Fn(&Root) -> Vec<Retention>,
    ) -> CleanupForecast<'s> {
        let live = store.roots().iter().filter(|root| !root.is_archive);
        CleanupForecast { store, horizon, retentions: live.map(|root| (&*root.path, retentions_of(root))).collect() }
    }

    /// When the last whole copy of some file of `session` goes, if that is before the horizon, and by which period.
    pub fn loss_of(&self, session: &Session) -> Option<(Time, &Retention)> {
        if !session.files.iter().flat_map(LogFile::copies).any(|copy| self.is_old_enough(copy)) {
            return None;
        }
        let copies = session.files.iter().flat_map(|file| file.copies().map(move |copy| (file, copy)));
        copies.filter_map(|(file, copy)| self.loss_of_copy(session, file, copy)).min_by_key(|(due, _)| *due)
    }

    /// Whether the shortest period could reach `copy`. This spares most sessions a look into their files.
    fn is_old_enough(&self, copy: &DiskFile) -> bool {
        let retentions = self.retentions.iter().flat_map(|(_, retentions)| retentions);
        let mut periods = retentions.flat_map(|retention| [retention.days, retention.desktop_days]).flatten();
        periods
            .any(|days| copy.modified.is_none_or(|modified| modified.plus((days * DAY as f64) as i64) <= self.horizon))
    }

    fn loss_of_copy(&self, session: &Session, file: &LogFile, copy: &DiskFile) -> Option<(Time, &Retention)> {
        let deletion = self.deletion_of(copy)?;
        let keeps_it =
            |other: &DiskFile| self.deletion_of(other).is_none() && holds_all_of(session, &other.path, &copy.path);
        // A session that moves can leave a stub of bookkeeping behind, which is no loss.
        let is_a_stub = || copy.path != file.path() && !holds_messages(session.agent, &copy.path);
        if copy.bytes == 0 || file.copies().any(keeps_it) || is_a_stub() { None } else { Some(deletion) }
    }

    fn deletion_of(&self, copy: &DiskFile) -> Option<(Time, &Retention)> {
        let root = self.store.root_of(copy)?;
        let (_, retentions) = self.retentions.iter().find(|(path, _)| *path == root.path)?;
        let cleanup = root.agent.cleanup()?;
        let deletions =
            retentions.iter().filter_map(|retention| Some((cleanup.deadline(retention, &copy.path)?, retention)));
        deletions.filter(|(due, _)| *due <= self.horizon).min_by_key(|(due, _)| *due)
    }
}

/// Whether `copy` has all of `transcript`, and all the files that are deleted with it.
fn holds_all_of(session: &Session, copy: &Path, transcript: &Path) -> bool {
    let holds = |original: &Path, copy: &Path| file::is_start_of(original, copy).unwrap_or(false);
    let companions = session.agent.cleanup().map(|cleanup| cleanup.companions(transcript)).unwrap_or_default();
    holds(transcript, copy)
        && companions.iter().all(|name| holds(&transcript.with_file_name(name), &copy.with_file_name(name)))
}
