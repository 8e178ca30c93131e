//! The client's own records of patches and commands.
//!
//! For a direct call such a record only adds to the call's output. But a script is one call that can
//! patch files and run commands, and there each record is a step: a call and its result in one.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::call::command_line;
use super::event::CodexEvent;
use super::kinds::RecordKind;
use super::patch;
use super::record::Payload;
use super::result::{is_cut, is_failing_status};
use crate::basics::path;
use crate::jsonl::Json;
use crate::model::{CallId, Edit, EditsWanted, Event, FileView, Identity, Outcome, ReadRequest, ToolCall, ToolResult};

/// The id of the call that a record is about, in either dialect.
pub fn id_of<'p>(payload: &Payload<'p>) -> Cow<'p, str> {
    payload.item.id.text().or(payload.call_id.text()).unwrap_or_default()
}

/// What a script does gets an id of the client's own, which matches no call.
pub fn is_in_a_script(payload: &Payload) -> bool {
    id_of(payload).starts_with("exec-")
}

/// How a patch ended, kept for the output that follows it.
pub struct PatchEnd {
    pub outcome: Outcome,
    /// What it changed, still as JSON.
    changes: String,
}

impl PatchEnd {
    pub fn of(payload: &Payload) -> PatchEnd {
        PatchEnd { outcome: outcome_of(payload), changes: changes_of(payload).source().to_owned() }
    }

    /// The edits that were made.
    pub fn edits(&self, wanted: EditsWanted) -> Vec<Edit> {
        if self.outcome == Outcome::Done { patch::recorded(Json::parsed(&self.changes), wanted) } else { Vec::new() }
    }
}

/// One patch or command of a script.
pub struct ScriptStep<'e>(pub &'e CodexEvent<'e>);

impl ScriptStep<'_> {
    fn payload(&self) -> &Payload<'_> {
        &self.0.record.payload
    }

    fn is_patch(&self) -> bool {
        self.0.kind == RecordKind::PatchEnd
    }
}

impl ToolCall for ScriptStep<'_> {
    fn id(&self) -> CallId {
        CallId::new(&id_of(self.payload()))
    }

    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn name(&self) -> Cow<'_, str> {
        Cow::Borrowed(if self.is_patch() { "apply_patch" } else { "exec_command" })
    }

    fn subject(&self) -> String {
        self.input()
    }

    fn input(&self) -> String {
        self.shell_command().unwrap_or_default().into_owned()
    }

    /// The script has the same words, and is searched already.
    fn input_values(&self) -> String {
        String::new()
    }

    fn shell_command(&self) -> Option<Cow<'_, str>> {
        command_line(self.payload().item.command)
    }

    fn edits(&self, wanted: EditsWanted) -> Vec<Edit> {
        patch::recorded(changes_of(self.payload()), wanted)
    }

    /// The client records it as a `file:` URL.
    fn workdir(&self) -> Option<String> {
        let url = self.payload().item.cwd.words()?;
        let Some(encoded) = url.strip_prefix("file://") else { return Some(url.into_owned()) };
        let folder = percent_decode_str(encoded).decode_utf8_lossy();
        Some(match folder.strip_prefix('/') {
            Some(rest) if path::is_windows(rest) => rest.to_owned(),
            Some(_) => folder.into_owned(),
            None => format!("//{folder}"),
        })
    }

    fn task(&self) -> Option<Cow<'_, str>> {
        None
    }

    fn is_step_of_a_script(&self) -> bool {
        true
    }
}

impl ToolResult for ScriptStep<'_> {
    fn call_id(&self) -> CallId {
        ToolCall::id(self)
    }

    fn identity(&self) -> Identity {
        self.0.identity()
    }

    fn is_error(&self) -> bool {
        self.outcome() != Outcome::Done
    }

    fn outcome(&self) -> Outcome {
        outcome_of(self.payload())
    }

    fn output(&self) -> Cow<'_, str> {
        self.payload().item.output.text().unwrap_or_default()
    }

    fn media(&self) -> Vec<String> {
        Vec::new()
    }

    fn edits(&self, requested: Vec<Edit>, _wanted: EditsWanted) -> Vec<Edit> {
        if self.is_error() { Vec::new() } else { requested }
    }

    fn file_view(&self, request: &ReadRequest) -> Option<FileView> {
        self.payload().item.output.text().filter(|output| !is_cut(output)).map(|output| request.view_of(&output))
    }

    fn has_exit_status(&self) -> bool {
        self.payload().item.exit_code.count().is_some()
    }

    fn subagent_id(&self) -> Option<String> {
        None
    }
}

pub fn changes_of<'p>(payload: &Payload<'p>) -> Json<'p> {
    if payload.item.present { payload.item.changes } else { payload.changes }
}

fn outcome_of(payload: &Payload) -> Outcome {
    let status = if payload.item.present { payload.item.status } else { payload.status };
    if status.is("declined") {
        Outcome::Refused { feedback: None }
    } else if status.is("failed") || payload.success.is_false() || is_failing_status(payload.item.exit_code) {
        Outcome::Failed
    } else {
        Outcome::Done
    }
}
