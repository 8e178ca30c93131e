//! The edits and the committing commands that the logs record, in the form in which `why` compares them.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::code::EditLines;
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::Time;
use crate::model::{CommitsKept, DiffLine, Edit, EditsWanted, Keep, Kind, Position, Replacement, ShellRun};
use crate::store::{Run, SessionKey, Store, ThreadEntry, ThreadKey};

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
    /// Whether the change was only noticed after a shell command, which may not have caused it.
    pub is_by_shell: bool,
}

/// A shell command that may have made a commit.
pub struct LoggedCommand {
    pub origin: LogOrigin,
    /// The command, if it tells git to commit. A script can commit without saying so.
    pub commit_command: Option<String>,
    pub output: String,
    /// The hashes, in full or not, that its output announces as just made.
    pub announced: Vec<String>,
    /// When its result came, if it did.
    pub finished: Option<Time>,
    pub failed: bool,
}

/// What a scan of the logs found, oldest first.
#[derive(Default)]
pub struct LoggedWork {
    pub edits: Vec<LoggedEdit>,
    pub commands: Vec<LoggedCommand>,
}

impl LoggedWork {
    /// The edits, in all sessions, of files that have the same name as one of `paths`.
    pub fn edits_of(store: &Store, run: &Run, paths: &[PathKey]) -> Result<Vec<LoggedEdit>> {
        Ok(LoggedWork::gather(store, run, &store.everything(), paths, CommitsKept::None)?.edits)
    }

    /// The same edits in `sessions`, with the commands that are wanted.
    pub fn gather(
        store: &Store,
        run: &Run,
        sessions: &[SessionKey],
        paths: &[PathKey],
        commits: CommitsKept,
    ) -> Result<LoggedWork> {
        let names: HashSet<String> = paths.iter().map(|path| path.name().to_lowercase()).collect();
        let has_a_name = |path: &str| names.contains(&PathKey::new(path).name().to_lowercase());
        let keep = Keep { edits: Some(EditsWanted::ToFiles(&has_a_name)), commits, ..Keep::default() };
        Ok(LoggedWork::of(store, store.entries(run, sessions, keep)?))
    }

    pub fn all_edits_in(store: &Store, run: &Run, session: SessionKey) -> Result<Vec<LoggedEdit>> {
        let keep = Keep { edits: Some(EditsWanted::All), ..Keep::default() };
        Ok(LoggedWork::of(store, store.entries(run, &[session], keep)?).edits)
    }

    fn of(store: &Store, entries: Vec<ThreadEntry>) -> LoggedWork {
        let mut work = LoggedWork::default();
        for found in entries {
            let origin = LogOrigin::of(store, &found);
            let Kind::Call(call) = found.entry.kind else { continue };
            work.commands.extend(call.shell_run().and_then(|run| LoggedCommand::new(&origin, run)));
            work.edits.extend(call.into_made_edits().into_iter().map(|edit| LoggedEdit::new(origin.clone(), edit)));
        }
        log::debug!("found {} edits and {} commands to weigh", work.edits.len(), work.commands.len());
        work
    }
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

    pub fn session(&self) -> SessionKey {
        self.thread.session()
    }
}

impl LoggedEdit {
    /// The size of what it added.
    pub fn added_bytes(&self) -> usize {
        let size = |line: &DiffLine| match line {
            DiffLine::Added(text) => text.len() + 1,
            _ => 0,
        };
        self.diff.iter().map(size).sum()
    }

    pub fn lines(&self) -> EditLines {
        EditLines::of(&self.diff, &self.swaps)
    }

    fn new(origin: LogOrigin, edit: Edit) -> LoggedEdit {
        let diff = edit.diff().into();
        let has_a_patch = !edit.patch.is_empty();
        LoggedEdit {
            origin,
            path: PathKey::new(&edit.path),
            diff,
            is_whole_file: !has_a_patch && edit.replacements.iter().all(|replacement| replacement.old.is_empty()),
            is_by_shell: edit.is_through_shell,
            swaps: if has_a_patch { Arc::default() } else { edit.replacements.into() },
            spelled_path: edit.path,
        }
    }
}

impl LoggedCommand {
    /// It is `None` for a command that shows no sign of a commit.
    fn new(origin: &LogOrigin, run: ShellRun) -> Option<LoggedCommand> {
        let announced: Vec<String> = run.announced_commits().into_iter().filter_map(|commit| commit.hash).collect();
        let commit_command = run.is_committing().then(|| run.command.to_owned());
        if commit_command.is_none() && announced.is_empty() {
            return None;
        }
        let ShellRun { output, finished, failed, .. } = run;
        Some(LoggedCommand {
            origin: origin.clone(),
            commit_command,
            output: output.into(),
            announced,
            finished,
            failed,
        })
    }
}

impl fmt::Display for LogOrigin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reference)
    }
}

impl fmt::Display for LoggedEdit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the edit of {} at {}", self.spelled_path, self.origin)
    }
}
