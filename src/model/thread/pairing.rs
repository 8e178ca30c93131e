//! Joining each tool call to its result, and deciding whether the thread keeps the two.

use std::collections::VecDeque;

use super::call::{Call, CallResult};
use super::entry::{Entry, Kind};
use super::file_effects::{edits_of_command, joined_with_notices, made_absolute};
use super::keep::{CallsKept, CommitsKept, Keep};
use crate::basics::path;
use crate::basics::time::Time;
use crate::model::edit::{EditBasis, EditsWanted};
use crate::model::identity::{CallId, FastMap};
use crate::model::position::Position;
use crate::model::shell::{self, SideEffectKind};
use crate::model::sighting::{ReadRequest, Sighting};
use crate::model::tool::{Outcome, ToolCall, ToolResult};

/// A step is looked for among this many of the latest scripts.
const SCRIPTS_REMEMBERED: usize = 32;

/// An entry that is not in its thread yet.
#[derive(Clone)]
pub struct Draft {
    /// Which of the builder's threads it is in.
    pub thread: usize,
    /// It puts the entries of one position in order.
    pub serial: u64,
    pub entry: Entry,
}

/// The calls of a thread whose end has not come yet.
#[derive(Clone, Default)]
pub struct Pairing {
    open: FastMap<CallId, OpenCall>,
    /// The commands that have given a result and not ended, by process.
    running: FastMap<CallId, OpenCall>,
    /// The process that each of the calls that wait for one of those asks about.
    polls: FastMap<CallId, CallId>,
    scripts: VecDeque<StartedScript>,
    tasks: FastMap<CallId, Position>,
}

/// A call, and what is to be kept of its result.
#[derive(Clone)]
struct OpenCall {
    draft: Draft,
    call: Call,
    /// The folder in which it ran. It is empty if the log does not tell.
    folder: String,
    /// Whether the call's edits were read from its command.
    has_spelled_edits: bool,
    read_request: Option<ReadRequest>,
    keeps_output: bool,
    /// If this is false, it is kept only if its output announces a commit.
    is_wanted: bool,
}

/// A script whose commands the log will record one by one, each when it ends.
#[derive(Clone)]
struct StartedScript {
    commands: String,
    position: Position,
    time: Option<Time>,
}

impl Pairing {
    /// Whether a result is awaited, so that no line may be skipped.
    pub fn is_waiting(&self) -> bool {
        !(self.open.is_empty() && self.running.is_empty())
    }

    /// Where the call `id` was made, if it gave a subagent a task.
    pub fn position_of_task(&self, id: CallId) -> Option<Position> {
        self.tasks.get(&id).copied()
    }

    /// Takes in a call. `draft` makes an entry at its place, and is used only if the call may be kept.
    pub fn open(
        &mut self,
        source: &dyn ToolCall,
        keep: &Keep,
        cwd: Option<&str>,
        draft: impl FnOnce() -> Draft,
        at: (Position, Option<Time>),
    ) {
        if !self.running.is_empty()
            && let Some(process) = source.awaited_process().filter(|process| self.running.contains_key(process))
        {
            self.polls.insert(source.id(), process);
        }
        let is_in_full = keep.calls == CallsKept::AllInFull || keep.revealed == Some(at.0);
        let is_listed = is_in_full || keep.calls == CallsKept::All;
        let is_chosen = keep.outputs.is_some_and(|test| test(source));
        let needs_commands = is_listed || is_chosen || keep.commits != CommitsKept::None || keep.edits.is_some();
        let mut command = if needs_commands { source.shell_command() } else { None };
        if source.has_steps()
            && let Some(commands) = command.take()
        {
            self.remember(StartedScript { commands: commands.into_owned(), position: at.0, time: at.1 });
        }

        let cwd = cwd.unwrap_or_default();
        let workdir = command.as_ref().and_then(|_| source.workdir());
        let folder = workdir.map_or_else(|| cwd.to_owned(), |workdir| path::joined(cwd, &workdir));
        let wanted = edits_wanted(keep, is_in_full);
        let mut edits = wanted.map(|wanted| source.edits(wanted)).unwrap_or_default();
        let (mut has_spelled_edits, mut side_effects, mut read_request) = (false, Vec::new(), None);
        if let Some(wanted) = wanted {
            if let Some(command) = command.as_deref().filter(|_| edits.is_empty()) {
                edits = edits_of_command(command, &folder, wanted, false);
                has_spelled_edits = !edits.is_empty();
            }
            if wanted.needs_copies() {
                side_effects.extend(command.iter().flat_map(|command| shell::side_effects_of(command, &folder)));
                let by_command = || shell::read_request_of(command.as_deref()?, &folder);
                read_request = source.read_request().or_else(by_command).filter(|read| wanted.admits(&read.path));
            }
        }
        let tells_of_files = !edits.is_empty() || !side_effects.is_empty() || read_request.is_some();
        let (plan, task) = if keep.speech { (source.plan(), source.task()) } else { (None, None) };
        let publishes = keep.commits != CommitsKept::None && command.as_deref().is_some_and(shell::may_publish);
        let may_announce = keep.commits == CommitsKept::ToldOrAnnounced && command.is_some();
        let is_wanted = is_listed || is_chosen || publishes || tells_of_files || plan.is_some() || task.is_some();
        if !is_wanted && !may_announce {
            return;
        }

        let mut draft = draft();
        draft.entry.identity = source.identity();
        let mut call = Call {
            name: source.name().into_owned(),
            is_in_full,
            input: if is_in_full && (edits.is_empty() || has_spelled_edits) { Some(source.input()) } else { None },
            command: command.map(String::from),
            is_step: source.is_step_of_a_script(),
            edits: made_absolute(edits, &folder),
            side_effects,
            plan: plan.map(String::from),
            todo: if is_chosen { source.todo_change() } else { None },
            task: task.map(|task| task.trim().to_owned()),
            ..Call::default()
        };
        if is_listed {
            let edited = call.edits.first().filter(|_| !has_spelled_edits);
            call.subject = edited.map_or_else(|| source.subject(), |edit| edit.path.clone());
        }
        if call.task.is_some() {
            self.tasks.insert(source.id(), at.0);
        }
        self.move_to_its_script(&call, &mut draft.entry);
        let may_run_hooks = call.side_effects.iter().any(|effect| effect.kind == SideEffectKind::Commits);
        let keeps_output = is_in_full || is_chosen || publishes || may_announce || may_run_hooks;
        let open = OpenCall { draft, call, folder, has_spelled_edits, read_request, keeps_output, is_wanted };
        self.open.insert(source.id(), open);
    }

    /// Takes in a result, and gives the calls that end with it. `draft` makes an entry at the result's place.
    pub fn close(
        &mut self,
        result: &dyn ToolResult,
        keep: &Keep,
        draft: impl FnOnce() -> Draft,
        at: (Position, Option<Time>),
    ) -> Vec<Draft> {
        let mut answered = Vec::new();
        if let Some(mut slow) = self.polls.remove(&result.call_id()).and_then(|process| self.running.remove(&process)) {
            slow.add_later_output(result, at.1);
            answered.push(slow);
        }
        if let Some(mut open) = self.open.remove(&result.call_id()).or_else(|| lost_call(result, keep, draft, at.0)) {
            open.complete(result, keep, at);
            answered.push(open);
        }
        // Where a call waited for a slow command, it is the command that may still be running.
        if let Some(process) = result.running_process()
            && answered.first().is_some_and(|first| first.call.command.is_some())
        {
            let displaced = self.running.insert(process, answered.remove(0));
            answered.extend(displaced);
        }
        answered.into_iter().filter_map(OpenCall::finish).collect()
    }

    /// The calls that the log ends without ending, in no order.
    pub fn into_unfinished(self) -> impl Iterator<Item = Draft> {
        self.open.into_values().chain(self.running.into_values()).filter_map(OpenCall::finish)
    }

    fn remember(&mut self, script: StartedScript) {
        if self.scripts.len() == SCRIPTS_REMEMBERED {
            self.scripts.pop_front();
        }
        self.scripts.push_back(script);
    }

    /// A script's command is logged when it ends, which can be turns later. It belongs where it was started.
    fn move_to_its_script(&self, call: &Call, entry: &mut Entry) {
        if call.is_step
            && let Some(command) = &call.command
            && let Some(script) = self.scripts.iter().rfind(|script| script.commands.contains(command))
        {
            (entry.position, entry.time) = (script.position, script.time);
        }
    }
}

/// A stand-in for the call of `result`, which was skipped or which the log has lost. A result can record
/// edits that its call gave no sign of.
fn lost_call(
    result: &dyn ToolResult,
    keep: &Keep,
    draft: impl FnOnce() -> Draft,
    position: Position,
) -> Option<OpenCall> {
    let is_listed = keep.calls != CallsKept::None || keep.revealed == Some(position);
    if !is_listed && keep.edits.is_none_or(|wanted| result.edits(Vec::new(), wanted).is_empty()) {
        return None;
    }
    let mut draft = draft();
    draft.entry.identity = result.identity();
    let is_in_full = keep.calls == CallsKept::AllInFull;
    let call = Call { name: Call::LOST.into(), is_in_full, ..Call::default() };
    let folder = draft.entry.cwd.as_deref().unwrap_or_default().to_owned();
    Some(OpenCall {
        draft,
        call,
        folder,
        has_spelled_edits: false,
        read_request: None,
        keeps_output: is_in_full,
        is_wanted: true,
    })
}

impl OpenCall {
    fn complete(&mut self, result: &dyn ToolResult, keep: &Keep, (position, time): (Position, Option<Time>)) {
        let has_edited =
            edits_wanted(keep, self.call.is_in_full).is_some_and(|wanted| self.settle_edits(result, wanted));
        let call = &mut self.call;
        if let Some(request) = self.read_request.take().filter(|_| !result.is_error()) {
            let path = path::joined(&self.folder, &request.path);
            call.sighting = result.file_view(&request).map(|view| Sighting { path, view });
        }
        if call.plan.is_some()
            && let Some(plan) = result.accepted_plan()
        {
            call.plan = Some(plan.into_owned());
        }
        // What a successful editing tool prints only repeats its diff.
        let output_says_more = !has_edited || call.command.is_some();
        let keeps_output = keep.revealed == Some(position) || (self.keeps_output && output_says_more);
        let is_listed = keep.calls != CallsKept::None;
        call.result = Some(CallResult {
            position,
            time,
            outcome: result.outcome(),
            has_edited,
            output: if keeps_output { Some(result.output().into_owned()) } else { None },
            later_output: String::new(),
            saved_output: if is_listed { result.saved_output() } else { None },
            media: if is_listed { result.media() } else { Vec::new() },
            subagent_id: result.subagent_id(),
            recorded_commit: result.recorded_commit(),
        });
    }

    /// Puts the edits that were made in the place of those that were asked for. It is false if none was made.
    fn settle_edits(&mut self, result: &dyn ToolResult, wanted: EditsWanted) -> bool {
        let asked = self.call.edits.clone();
        let (by_tool, spelled) = match &self.call.command {
            _ if !self.has_spelled_edits => (asked, Vec::new()),
            _ if !result.is_error() => (Vec::new(), asked),
            // A file is often written and then tested in one command, and it is the test that fails.
            Some(command) if result.has_exit_status() => {
                (Vec::new(), edits_of_command(command, &self.folder, wanted, true))
            }
            _ => (Vec::new(), Vec::new()),
        };
        let made = joined_with_notices(spelled, made_absolute(result.edits(by_tool, wanted), &self.folder));
        let has_edited = !made.is_empty();
        if has_edited {
            self.call.edits = made;
        }
        has_edited
    }

    fn add_later_output(&mut self, later: &dyn ToolResult, time: Option<Time>) {
        let Some(result) = &mut self.call.result else { return };
        if self.keeps_output {
            result.later_output.extend(["\n", &later.output()]);
        }
        result.time = time;
        if later.is_error() && self.has_spelled_edits {
            self.call.edits.retain(|edit| edit.basis == EditBasis::Certain);
        }
        result.outcome = if later.is_error() { Outcome::Failed } else { Outcome::Done };
    }

    /// The call as an entry, if it is kept.
    fn finish(mut self) -> Option<Draft> {
        let announces = || self.call.shell_run().is_some_and(|run| !run.announced_commits().is_empty());
        if !self.is_wanted && self.call.made_edits().is_empty() && !announces() {
            return None;
        }
        self.draft.entry.kind = Kind::Call(Box::new(self.call));
        Some(self.draft)
    }
}

fn edits_wanted<'t>(keep: &Keep<'t>, is_in_full: bool) -> Option<EditsWanted<'t>> {
    if is_in_full { Some(EditsWanted::All) } else { keep.edits }
}
