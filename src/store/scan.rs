//! A fold over each file, on all cores.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{LogFile, Run, Session, SessionKey, Store};
use crate::basics::error::Result;

/// What a fold made of one file.
pub struct Scanned<'s, T> {
    pub file: &'s LogFile,
    pub value: T,
}

impl Store {
    /// Runs `fold` on each file of `sessions`. The results are in order of session id, with main transcripts first.
    pub fn scan<'s, T: Send>(
        &'s self,
        run: &Run,
        sessions: &[SessionKey],
        fold: impl Fn(&'s LogFile) -> T + Sync,
    ) -> Result<Vec<Scanned<'s, T>>> {
        let mut files: Vec<&LogFile> = sessions.iter().flat_map(|&session| &self[session].files).collect();
        run.plan(files.iter().map(|file| file.disk.bytes).sum());
        // The largest go first, so that no core is left alone with a large file at the end.
        files.sort_by_key(|file| Reverse(file.disk.bytes));
        let still_wanted = files.into_iter().take_while(|_| !run.is_cancelled());
        let mut scanned: Vec<Scanned<T>> =
            still_wanted.par_bridge().map(|file| Scanned { file, value: fold(file) }).collect();
        run.stop_if_cancelled()?;
        scanned.sort_unstable_by_key(|scanned| scanned.file.key);
        Ok(scanned)
    }

    /// Those of `sessions` that pass `test`, in the same order. The tests run on all cores.
    pub fn filter(
        &self,
        run: &Run,
        sessions: &[SessionKey],
        test: impl Fn(&Session) -> bool + Sync,
    ) -> Vec<SessionKey> {
        run.plan(sessions.iter().map(|&session| self[session].first_file().disk.bytes).sum());
        sessions.par_iter().with_max_len(1).copied().filter(|&session| test(&self[session])).collect()
    }
}
