//! What an agent did to the code: the edits that it made, and the shell commands that may have committed them.

use super::commit;
use super::edit::{Edit, EditsWanted};
use super::event::Event;
use super::identity::{CallId, FastMap, Identity};
use super::part::Part;
use super::tool::{OpenCalls, Outcome, ToolCall, ToolResult};
use crate::basics::path;
use crate::basics::time::Time;

/// An edit that was made, or a shell command that was run.
#[derive(Clone)]
pub struct Action {
    /// The line of the call.
    pub line: u64,
    pub time: Option<Time>,
    pub identity: Identity,
    pub is_by_subagent: bool,
    /// The call that started the subagent, if the action is known from a copy in the parent's file.
    pub within_call: Option<CallId>,
    pub cwd: Option<String>,
    pub branch: Option<String>,
    pub kind: ActionKind,
}

/// What an action did.
#[derive(Clone)]
pub enum ActionKind {
    /// Its path is absolute, where the working directory is known.
    Edit(Edit),
    Command(ShellRun),
}

/// A shell command that may have made commits. `commit.rs` works out which.
#[derive(Clone, Default)]
pub struct ShellRun {
    pub command: String,
    pub output: String,
    /// When its result came. A log that a git hook has saved ends before that.
    pub finished: Option<Time>,
    pub failed: bool,
    /// The hash of a commit that the client itself saw it make.
    pub recorded_commit: Option<String>,
}

/// Which shell commands a reader wants.
#[derive(Clone, Copy, PartialEq)]
pub enum CommandsWanted {
    None,
    /// Those that tell git to make a commit.
    Committing,
    /// Those too whose output announces a commit, since any script can make one.
    CommittingOrAnnouncing,
}

/// Gathers the actions of one file. Give it the file's edits and shell calls in order, and every
/// line while [`ActionReader::awaits_a_result`].
#[derive(Clone)]
pub struct ActionReader<'t> {
    edits_wanted: EditsWanted<'t>,
    commands_wanted: CommandsWanted,
    open_calls: OpenCalls<Attempt>,
    actions: Vec<Action>,
    /// The committing commands that have not ended, by process, as places in `actions`. A commit hook can be slow.
    running: FastMap<CallId, usize>,
    /// The calls that wait for one of those, with its place.
    polls: OpenCalls<usize>,
}

/// A call whose result has not come yet.
#[derive(Clone)]
struct Attempt {
    /// An action with the call's place and time, which is the pattern for each that the call turns out to make.
    pattern: Action,
    edits: Vec<Edit>,
    command: Option<String>,
}

/// An event, and the event that holds it. The two are the same unless it is a subagent's, repeated by its parent.
#[derive(Clone, Copy)]
struct Sighting<'e> {
    event: &'e dyn Event,
    holder: &'e dyn Event,
    within_call: Option<CallId>,
}

impl<'t> ActionReader<'t> {
    pub fn new(edits_wanted: EditsWanted<'t>, commands_wanted: CommandsWanted) -> ActionReader<'t> {
        ActionReader {
            edits_wanted,
            commands_wanted,
            open_calls: OpenCalls::default(),
            actions: Vec::new(),
            running: FastMap::default(),
            polls: OpenCalls::default(),
        }
    }

    pub fn see(&mut self, holder: &dyn Event) {
        let holds_another = holder.visit_nested(&mut |event, within_call| {
            self.see_parts(&event.parts(), Sighting { event, holder, within_call });
        });
        if !holds_another {
            self.see_parts(&holder.parts(), Sighting { event: holder, holder, within_call: None });
        }
    }

    /// Whether the next line must not be skipped.
    pub fn awaits_a_result(&self) -> bool {
        !(self.open_calls.is_empty() && self.running.is_empty() && self.polls.is_empty())
    }

    /// The actions, in the order of their calls.
    pub fn finish(mut self) -> Vec<Action> {
        for Attempt { pattern, command, .. } in self.open_calls.into_unanswered() {
            if let Some(command) = command.filter(|command| commit::is_committing(command)) {
                let kind = ActionKind::Command(ShellRun { command, ..ShellRun::default() });
                self.actions.push(Action { kind, ..pattern });
            }
        }
        self.actions.sort_by_key(|action| action.line);
        self.actions
    }

    fn see_parts(&mut self, parts: &[Part], sighting: Sighting) {
        for part in parts {
            match part {
                Part::Call(call) => self.open(&**call, sighting),
                Part::Result(result) => self.close(&**result, sighting),
                _ => {}
            }
        }
    }

    fn open(&mut self, call: &dyn ToolCall, sighting: Sighting) {
        if !self.running.is_empty()
            && let Some(index) = call.awaited_process().and_then(|process| self.running.remove(&process))
        {
            self.polls.open(call, index);
        }
        let edits = call.edits(self.edits_wanted);
        let command = match self.commands_wanted {
            CommandsWanted::None => None,
            CommandsWanted::Committing => call.shell_command().filter(|command| commit::is_committing(command)),
            CommandsWanted::CommittingOrAnnouncing => call.shell_command(),
        };
        if !edits.is_empty() || command.is_some() {
            let pattern = sighting.blank_action(call.identity());
            self.open_calls.open(call, Attempt { pattern, edits, command: command.map(String::from) });
        }
    }

    fn close(&mut self, result: &dyn ToolResult, sighting: Sighting) {
        if let Some(index) = self.polls.close(result) {
            self.add_later_output(index, result, sighting.event.time());
        }
        let Some(Attempt { pattern, edits, command }) = self.open_calls.close(result) else {
            // A result can record edits that its call gave no sign of.
            let edits = result.edits(Vec::new(), self.edits_wanted);
            if !edits.is_empty() {
                self.add_edits(edits, &sighting.blank_action(result.identity()));
            }
            return;
        };
        self.add_edits(result.edits(edits, self.edits_wanted), &pattern);
        if let Some(command) = command
            && !matches!(result.outcome(), Outcome::Refused { .. })
        {
            let run = ShellRun {
                command,
                output: result.output().into_owned(),
                finished: sighting.event.time(),
                failed: result.is_error(),
                recorded_commit: result.recorded_commit(),
            };
            if run.is_committing() || !run.announced_commits().is_empty() {
                self.running.extend(result.running_process().map(|process| (process, self.actions.len())));
                self.actions.push(Action { kind: ActionKind::Command(run), ..pattern });
            }
        }
    }

    /// Adds what a slow command printed after its own result to the action at `index`.
    fn add_later_output(&mut self, index: usize, result: &dyn ToolResult, time: Option<Time>) {
        if let ActionKind::Command(run) = &mut self.actions[index].kind {
            run.output.push('\n');
            run.output.push_str(&result.output());
            run.finished = time;
            run.failed = result.is_error();
            self.running.extend(result.running_process().map(|process| (process, index)));
        }
    }

    fn add_edits(&mut self, edits: Vec<Edit>, pattern: &Action) {
        for mut edit in edits {
            let identity = pattern.identity.part(edit.path.as_str());
            if let Some(cwd) = &pattern.cwd
                && !path::is_absolute(&edit.path)
            {
                edit.path = format!("{cwd}/{}", edit.path);
            }
            self.actions.push(Action { identity, kind: ActionKind::Edit(edit), ..pattern.clone() });
        }
    }
}

impl Sighting<'_> {
    /// An action at this place and time, whose kind is still to be filled in.
    fn blank_action(self, identity: Identity) -> Action {
        Action {
            line: self.event.line(),
            time: self.event.time(),
            identity,
            is_by_subagent: self.within_call.is_some() || self.event.is_by_subagent(),
            within_call: self.within_call,
            cwd: self.holder.cwd().map(String::from),
            branch: self.holder.branch().map(String::from),
            kind: ActionKind::Edit(Edit::default()),
        }
    }
}
