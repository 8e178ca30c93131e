//! A tool call, joined to what came of it.

use std::borrow::Cow;

use crate::basics::time::Time;
use crate::model::edit::Edit;
use crate::model::position::Position;
use crate::model::shell::{ShellRun, SideEffect};
use crate::model::sighting::Sighting;
use crate::model::tool::{Outcome, TodoChange};

/// A tool call with its result.
#[derive(Clone, Default)]
pub struct Call {
    pub name: String,
    /// The file, command or query that the call is about. It is kept only where every call is.
    pub subject: String,
    /// Whether its input and output were kept for showing.
    pub is_in_full: bool,
    /// It is kept only for a call in full, and not for an edit, whose diff says the same.
    pub input: Option<String>,
    /// What it ran in a shell. A script has none if the log has each of its commands as a step.
    pub command: Option<String>,
    /// Whether a script made it, and not the model. Only the script counts as a call.
    pub is_step: bool,
    /// The edits that it made or, if it made none, those that it asked for.
    /// Their paths are absolute where the working directory is known.
    pub edits: Vec<Edit>,
    /// What else its command may have done to any file. Like `sighting`, it is kept only for a file's history.
    pub side_effects: Vec<SideEffect>,
    /// What it saw of a file.
    pub sighting: Option<Sighting>,
    /// The plan that it put to the person.
    pub plan: Option<String>,
    /// What it asked of a subagent.
    pub task: Option<String>,
    /// It is kept only for a call that was chosen for its output.
    pub todo: Option<TodoChange>,
    pub subagent: Option<SubagentStart>,
    /// A log that is still being written, or that a git hook has saved, can end before the result.
    pub result: Option<CallResult>,
}

/// What came of a call. The time and the outcome of a slow command are those of its end.
#[derive(Clone, Default)]
pub struct CallResult {
    pub position: Position,
    pub time: Option<Time>,
    pub outcome: Outcome,
    /// Whether the call's edits were made.
    pub has_edited: bool,
    /// It is `None` unless it was asked for, or tells of a commit or a pull request.
    pub output: Option<String>,
    /// What a slow command printed after its own result, for later calls that waited for it.
    pub later_output: String,
    /// The file in which the client saved output that was too large for the log.
    pub saved_output: Option<String>,
    pub media: Vec<String>,
    pub subagent_id: Option<String>,
    /// The hash of a commit that the client itself saw the command make.
    pub recorded_commit: Option<String>,
}

/// Where a subagent's work starts.
#[derive(Clone, Debug, PartialEq)]
pub struct SubagentStart {
    /// The id of the subagent whose file holds the work. It is `None` for work in the thread's own file.
    pub subagent: Option<String>,
    pub position: Position,
}

impl Call {
    /// The name of the stand-in for a call of which the log has only the result.
    pub(super) const LOST: &str = "(call not in the log)";

    pub fn is_lost(&self) -> bool {
        self.name == Call::LOST
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        Some(&self.result.as_ref()?.outcome)
    }

    /// The edits that it really made.
    pub fn made_edits(&self) -> &[Edit] {
        if self.result.as_ref().is_some_and(|result| result.has_edited) { &self.edits } else { &[] }
    }

    pub fn into_made_edits(self) -> Vec<Edit> {
        if self.made_edits().is_empty() { Vec::new() } else { self.edits }
    }

    /// Its command with all that was kept of the output. A command that the person refused never ran.
    pub fn shell_run(&self) -> Option<ShellRun<'_>> {
        let command = self.command.as_deref()?;
        let Some(result) = &self.result else {
            return Some(ShellRun { command, ..ShellRun::default() });
        };
        if matches!(result.outcome, Outcome::Refused { .. }) {
            return None;
        }
        let mut output = Cow::from(result.output.as_deref().unwrap_or_default());
        if !result.later_output.is_empty() {
            output.to_mut().push_str(&result.later_output);
        }
        Some(ShellRun {
            command,
            output,
            finished: result.time,
            failed: result.outcome == Outcome::Failed,
            recorded_commit: result.recorded_commit.as_deref(),
        })
    }
}
