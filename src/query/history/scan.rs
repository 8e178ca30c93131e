//! The scan of the logs for the calls that are about some files.

use std::collections::BTreeSet;

use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::model::{CommitsKept, EditsWanted, Keep};
use crate::store::{Run, SessionKey, Store, ThreadEntry};

/// Which files a scan is for.
pub enum WantedFiles {
    All,
    /// Those with one of these names in lower case, in whatever folder. Only the lines that have a name are parsed.
    Named(BTreeSet<String>),
    /// Those below a folder with this name in lower case.
    InFolder(String),
    /// None, so that only the commands are left that can change a file without naming it.
    None,
}

impl WantedFiles {
    pub fn named_as<'p>(paths: impl IntoIterator<Item = &'p PathKey>) -> WantedFiles {
        WantedFiles::Named(paths.into_iter().map(|path| path.name().to_lowercase()).collect())
    }

    pub(super) fn admits(&self, path: &str) -> bool {
        match self {
            WantedFiles::All => true,
            WantedFiles::Named(names) => names.contains(&PathKey::new(path).name().to_lowercase()),
            WantedFiles::InFolder(name) => {
                PathKey::new(path).as_str().to_lowercase().split('/').any(|part| part == name)
            }
            WantedFiles::None => false,
        }
    }

    /// The calls of `sessions` that edit these files, oldest first and without copies, and those that `commits` asks for.
    pub fn edits(
        &self,
        store: &Store,
        run: &Run,
        sessions: &[SessionKey],
        commits: CommitsKept,
    ) -> Result<Vec<ThreadEntry>> {
        let admits = |path: &str| self.admits(path);
        self.scan(store, run, sessions, Keep { edits: Some(EditsWanted::ToFiles(&admits)), commits, ..Keep::default() })
    }

    /// The same edits, with all else that tells what the files held.
    pub(super) fn history(&self, store: &Store, run: &Run, sessions: &[SessionKey]) -> Result<Vec<ThreadEntry>> {
        let admits = |path: &str| self.admits(path);
        self.scan(store, run, sessions, Keep { edits: Some(EditsWanted::HistoryOf(&admits)), ..Keep::default() })
    }

    fn scan(&self, store: &Store, run: &Run, sessions: &[SessionKey], keep: Keep) -> Result<Vec<ThreadEntry>> {
        match self {
            WantedFiles::Named(names) if keep.commits == CommitsKept::None => {
                store.entries_naming(run, sessions, keep, &Vec::from_iter(names.iter().cloned()))
            }
            WantedFiles::None => store.entries_of_commands(run, sessions, keep),
            _ => store.entries(run, sessions, keep),
        }
    }
}
