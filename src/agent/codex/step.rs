//! The steps of a script. A script is one call that can patch files and run commands, and the client records each of
//! those as a call and its result in one.

use super::call::command_line;
use super::event::CodexEvent;
use super::execution::{changes_of, id_of, outcome_of};
use super::kinds::RecordKind;
use super::patch;
use super::record::Payload;
use super::result::is_cut;
use crate::basics::path;
use crate::model::{CallId, Edit, EditsWanted, Event, FileView, Identity, Outcome, ReadRequest, ToolCall, ToolResult};
use percent_encoding::percent_decode_str;
use std::borrow::Cow;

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
