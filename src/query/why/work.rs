//! The edits and the committing commands that the logs record, in the form in which `why` compares them.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use super::code::EditLines;
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::Time;
use crate::model::{Action, ActionKind, CallId, CommandsWanted, DiffLine, Edit, EditsWanted, Replacement, ShellRun};
use crate::store::{FileKey, LoggedAction, Place, Run, SessionKey, Store};

/// Where and when a log records an edit or a command.
#[derive(Clone)]
pub struct Origin {
    pub file: FileKey,
    pub line: u64,
    /// The same place as `show` takes it, for `--debug`.
    pub reference: String,
    pub time: Option<Time>,
    /// The call that started the subagent, if the act is known from a copy in its parent's file.
    pub within_call: Option<CallId>,
    pub cwd: Option<PathKey>,
    pub branch: Option<String>,
}

/// An edit that succeeded.
#[derive(Clone)]
pub struct LoggedEdit {
    pub origin: Origin,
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
    pub origin: Origin,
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
pub struct Work {
    pub edits: Vec<LoggedEdit>,
    pub commands: Vec<LoggedCommand>,
}

impl Work {
    /// The edits, in all sessions, of files that have the same name as one of `paths`.
    pub fn edits_of(store: &Store, run: &Run, paths: &[PathKey]) -> Result<Vec<LoggedEdit>> {
        Ok(Work::gather(store, run, &store.everything(), paths, CommandsWanted::None)?.edits)
    }

    /// The same edits in `sessions`, with the commands that are wanted.
    pub fn gather(
        store: &Store,
        run: &Run,
        sessions: &[SessionKey],
        paths: &[PathKey],
        commands: CommandsWanted,
    ) -> Result<Work> {
        let names: HashSet<String> = paths.iter().map(|path| path.name().to_lowercase()).collect();
        let has_a_name = |path: &str| names.contains(&PathKey::new(path).name().to_lowercase());
        Ok(Work::of(store, store.actions(run, sessions, EditsWanted::ToFiles(&has_a_name), commands)?))
    }

    pub fn all_edits_in(store: &Store, run: &Run, session: SessionKey) -> Result<Vec<LoggedEdit>> {
        Ok(Work::of(store, store.actions(run, &[session], EditsWanted::All, CommandsWanted::None)?).edits)
    }

    fn of(store: &Store, actions: Vec<LoggedAction>) -> Work {
        let mut work = Work::default();
        for LoggedAction { file, action } in actions {
            let origin = Origin::of(store, file, &action);
            match action.kind {
                ActionKind::Edit(edit) => work.edits.push(LoggedEdit::new(origin, edit)),
                ActionKind::Command(command) => work.commands.push(LoggedCommand::new(origin, command)),
            }
        }
        log::debug!("found {} edits and {} commands to weigh", work.edits.len(), work.commands.len());
        work
    }
}

impl Origin {
    fn of(store: &Store, file: FileKey, action: &Action) -> Origin {
        Origin {
            within_call: action.within_call,
            cwd: action.cwd.as_deref().map(PathKey::new),
            branch: action.branch.clone(),
            ..Origin::at(store, file, action.line, action.time)
        }
    }

    pub fn at(store: &Store, file: FileKey, line: u64, time: Option<Time>) -> Origin {
        let reference = store.reference(Place { file, line: Some(line) });
        Origin { file, line, reference, time, within_call: None, cwd: None, branch: None }
    }

    pub fn session(&self) -> SessionKey {
        self.file.session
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

    fn new(origin: Origin, edit: Edit) -> LoggedEdit {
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
    fn new(origin: Origin, run: ShellRun) -> LoggedCommand {
        let announced = run.announced_commits().into_iter().filter_map(|commit| commit.hash).collect();
        let commit_command = if run.is_committing() { Some(run.command) } else { None };
        LoggedCommand {
            origin,
            commit_command,
            output: run.output,
            announced,
            finished: run.finished,
            failed: run.failed,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reference)
    }
}

impl fmt::Display for LoggedEdit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the edit of {} at {}", self.spelled_path, self.origin)
    }
}
