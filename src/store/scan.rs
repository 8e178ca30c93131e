//! A fold per file, on all cores.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::Store;
use super::session::{LogFile, Session};

pub struct Scanned<'s, T> {
    /// An index into the store's sessions.
    pub session: usize,
    pub file: &'s LogFile,
    pub value: T,
}

impl Store {
    /// Runs `fold` on each file of `sessions`. The results come in that order, main transcripts first.
    pub fn scan<'s, T: Send>(
        &'s self,
        sessions: &[usize],
        fold: impl Fn(usize, &'s LogFile) -> T + Sync,
    ) -> Vec<Scanned<'s, T>> {
        let files =
            sessions.iter().flat_map(|&session| self.sessions[session].files.iter().map(move |file| (session, file)));
        let mut jobs: Vec<(usize, (usize, &LogFile))> = files.enumerate().collect();
        self.monitor.plan(jobs.iter().map(|(_, (_, file))| file.bytes).sum());
        // Largest first, so that no core is left alone with a large file at the end.
        jobs.sort_by_key(|(_, (_, file))| Reverse(file.bytes));
        let run = |(order, (session, file))| (order, Scanned { session, file, value: fold(session, file) });
        let mut done: Vec<(usize, Scanned<T>)> = jobs.into_iter().par_bridge().map(run).collect();
        done.sort_unstable_by_key(|(order, _)| *order);
        done.into_iter().map(|(_, scanned)| scanned).collect()
    }

    /// Those of `sessions` that pass `test`, in order.
    pub fn filter(&self, sessions: &[usize], test: impl Fn(&Session) -> bool + Sync) -> Vec<usize> {
        self.monitor.plan(sessions.iter().map(|&session| self.sessions[session].files[0].bytes).sum());
        sessions.par_iter().with_max_len(1).copied().filter(|&session| test(&self.sessions[session])).collect()
    }
}
