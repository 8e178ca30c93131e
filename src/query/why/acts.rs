//! The edits and commits that the logs record as made.

use std::collections::BTreeSet;

use super::Logs;
use crate::basics::path::PathKey;
use crate::basics::time::Time;
use crate::model::{ActionKind, CallId, CommandsWanted, Edit, EditsWanted, ShellRun};
use crate::store::{FileKey, LoggedAction, Occurrence};

/// Enough of a hash to find it as git abbreviates it.
pub const SHORT_HASH: usize = 7;

pub struct Act {
    pub file: FileKey,
    pub line: u64,
    /// For an act that a `progress` event records, the call that started its subagent.
    pub within_call: Option<CallId>,
    pub is_by_subagent: bool,
    pub cwd: Option<PathKey>,
    pub branch: Option<String>,
    pub deed: Deed,
}

pub enum Deed {
    Edit { path: PathKey, edit: Edit },
    Shell(Shell),
}

#[derive(Default)]
pub struct Shell {
    /// If the command has git make a commit.
    pub command: Option<String>,
    /// When the result came, if it did.
    pub finished: Option<Time>,
    pub failed: bool,
    /// Whether the output announces the wanted commit as just made, or only mentions it.
    pub announced: bool,
    pub mentioned: bool,
    pub announced_another: bool,
}

impl Act {
    pub fn edit(&self) -> Option<(&PathKey, &Edit)> {
        if let Deed::Edit { path, edit } = &self.deed { Some((path, edit)) } else { None }
    }
}

/// The successful edits of files with one of the names in `paths`, and with a `hash`, the shell
/// commands that may have made that commit. Oldest first.
pub fn gather<'p>(
    store: &Logs,
    paths: impl IntoIterator<Item = &'p PathKey>,
    hash: Option<&str>,
) -> Vec<Occurrence<Act>> {
    let names: BTreeSet<String> = paths.into_iter().map(|path| path.name().to_lowercase()).collect();
    let has_a_wanted_name = |path: &str| names.contains(&PathKey::new(path).name().to_lowercase());
    let commands = if hash.is_some() { CommandsWanted::CommittingOrAnnouncing } else { CommandsWanted::None };
    let actions = store.actions(store.run, &store.everything(), EditsWanted::ToFiles(&has_a_wanted_name), commands);
    actions.unwrap_or_default().into_iter().map(|logged| act(logged, hash.unwrap_or_default())).collect()
}

fn act(LoggedAction { file, action }: LoggedAction, hash: &str) -> Occurrence<Act> {
    let deed = match action.kind {
        ActionKind::Edit(edit) => Deed::Edit { path: PathKey::new(&edit.path), edit },
        ActionKind::Command(run) => Deed::Shell(shell(run, hash)),
    };
    let item = Act {
        file,
        line: action.line,
        within_call: action.within_call,
        is_by_subagent: action.is_by_subagent,
        cwd: action.cwd.as_deref().map(PathKey::new),
        branch: action.branch,
        deed,
    };
    Occurrence { session: file.session, identity: action.identity, time: action.time, item }
}

fn shell(run: ShellRun, hash: &str) -> Shell {
    let made: Vec<String> = run.announced_commits().into_iter().filter_map(|commit| commit.hash).collect();
    let announced = made.iter().any(|made| hash.starts_with(made));
    Shell {
        finished: run.finished,
        failed: run.failed,
        announced,
        mentioned: announced || run.output.contains(&hash[..SHORT_HASH]),
        announced_another: !announced && !made.is_empty(),
        command: run.is_committing().then_some(run.command),
    }
}
