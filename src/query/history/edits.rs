//! An edit as the lines that it changed, for the questions that need no whole text.

use std::fmt;
use std::sync::Arc;

use super::origin::LogOrigin;
use super::scan::WantedFiles;
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::model::{CommitsKept, DiffLine, Edit, EditBasis, Kind, Replacement};
use crate::store::{Run, SessionKey, Store, ThreadEntry};

/// An edit that succeeded.
#[derive(Clone)]
pub struct LoggedEdit {
    pub origin: LogOrigin,
    pub path: PathKey,
    /// The path as the log spells it.
    pub spelled_path: String,
    pub diff: Arc<[DiffLine]>,
    /// What the call asked for, kept only if the log has no patch, as these may start and end inside a line.
    pub swaps: Arc<[Replacement]>,
    /// Whether it wrote the file from scratch, so that its diff may repeat lines that were there.
    pub is_whole_file: bool,
    /// Whether only a script, or only the client's notice after a command, tells of it.
    pub is_by_shell: bool,
    /// Whether its diff is only the texts that a script holds. They may match lines, but are not to be shown.
    pub is_diff_a_guess: bool,
}

impl LoggedEdit {
    /// The edits of the `wanted` files in `sessions`, oldest first.
    pub fn scan(store: &Store, run: &Run, sessions: &[SessionKey], wanted: &WantedFiles) -> Result<Vec<LoggedEdit>> {
        let calls = wanted.edits(store, run, sessions, CommitsKept::None)?;
        Ok(calls.into_iter().flat_map(|call| LoggedEdit::made_by(store, call)).collect())
    }

    /// The edits, in all sessions, of files that have the same name as one of `paths`.
    pub fn of_namesakes(store: &Store, run: &Run, paths: &[PathKey]) -> Result<Vec<LoggedEdit>> {
        LoggedEdit::scan(store, run, &store.everything(), &WantedFiles::named_as(paths))
    }

    pub fn made_by(store: &Store, found: ThreadEntry) -> Vec<LoggedEdit> {
        let origin = LogOrigin::of(store, &found);
        let Kind::Call(call) = found.entry.kind else { return Vec::new() };
        call.into_made_edits().into_iter().map(|edit| LoggedEdit::new(origin.clone(), edit)).collect()
    }

    /// The size of what it added.
    pub fn added_bytes(&self) -> usize {
        let size = |line: &DiffLine| match line {
            DiffLine::Added(text) => text.len() + 1,
            _ => 0,
        };
        self.diff.iter().map(size).sum()
    }

    pub(super) fn new(origin: LogOrigin, edit: Edit) -> LoggedEdit {
        let diff = edit.diff().into();
        let has_a_patch = !edit.patch.is_empty();
        LoggedEdit {
            origin,
            path: PathKey::new(&edit.path),
            diff,
            is_whole_file: !has_a_patch && edit.replacements.iter().all(|replacement| replacement.old.is_empty()),
            is_by_shell: edit.basis != EditBasis::Certain,
            is_diff_a_guess: edit.basis == EditBasis::Script,
            swaps: if has_a_patch { Arc::default() } else { edit.replacements.into() },
            spelled_path: edit.path,
        }
    }
}

impl fmt::Display for LoggedEdit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the edit of {} at {}", self.spelled_path, self.origin)
    }
}
