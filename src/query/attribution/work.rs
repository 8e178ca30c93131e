//! The committing commands that the logs record, read in one scan with the edits that may have gone into them.

use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::Time;
use crate::model::{CommitsKept, ShellRun};
use crate::query::history::{LogOrigin, LoggedEdit, WantedFiles};
use crate::store::{Run, SessionKey, Store};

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
    /// The edits in `sessions` of files that have the same name as one of `paths`, with the commands that are wanted.
    pub fn gather(
        store: &Store,
        run: &Run,
        sessions: &[SessionKey],
        paths: &[PathKey],
        commits: CommitsKept,
    ) -> Result<LoggedWork> {
        let mut work = LoggedWork::default();
        for found in WantedFiles::named_as(paths).edits(store, run, sessions, commits)? {
            let shell_run = found.entry.call().and_then(|call| call.shell_run());
            work.commands.extend(shell_run.and_then(|run| LoggedCommand::new(&LogOrigin::of(store, &found), run)));
            work.edits.extend(LoggedEdit::made_by(store, found));
        }
        log::debug!("found {} edits and {} commands to weigh", work.edits.len(), work.commands.len());
        Ok(work)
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
