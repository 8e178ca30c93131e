//! Signs that the format has changed under cclog, and the answers that each puts in doubt.

use super::edit::{self, EDIT_TOOLS};
use super::event::Event;
use super::json::Json;
use super::kind::{self, Kind};
use super::record::Block;

/// Something that a command's answer can rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Text,
    Times,
    Projects,
    Branches,
    Titles,
    Copies,
    Tools,
    Edits,
    Replies,
    Tokens,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drift {
    /// The field that is missing or of another type.
    pub field: &'static str,
    /// `None` if it could be any.
    pub concern: Option<Concern>,
}

impl Event<'_> {
    /// Calls `found` for each field that cclog relies on and this event lacks.
    pub(super) fn check(&self, mut found: impl FnMut(Drift)) {
        let record = &self.record;
        if !record.kind.is_string() {
            return found(Drift { field: "type", concern: None });
        }
        if self.kind == Kind::Other && !record.message.content.is_missing() && !kind::is_known_type(&self.type_name()) {
            return found(Drift { field: "type (unknown, yet it holds a message)", concern: None });
        }
        let mut need = |present: bool, field: &'static str, concern: Concern| {
            if !present {
                found(Drift { field, concern: Some(concern) });
            }
        };
        match self.kind {
            Kind::User | Kind::Assistant => self.check_message(&mut need),
            Kind::Attachment => {
                let attachment = &record.attachment;
                need(attachment.kind.is_string(), "attachment.type", Concern::Text);
                if attachment.kind.is("queued_command") {
                    need(!attachment.prompt.is_missing(), "attachment.prompt", Concern::Text);
                    need(attachment.mode.is_string(), "attachment.commandMode", Concern::Text);
                }
            }
            Kind::CustomTitle => need(record.custom_title.is_string(), "customTitle", Concern::Titles),
            Kind::AiTitle => need(record.ai_title.is_string(), "aiTitle", Concern::Titles),
            Kind::Summary => {
                need(record.summary.is_string(), "summary", Concern::Titles);
                need(record.leaf_uuid.is_string(), "leafUuid", Concern::Titles);
            }
            Kind::Relocated => need(record.relocated_cwd.is_string(), "relocatedCwd", Concern::Projects),
            Kind::System | Kind::Progress | Kind::QueueOperation | Kind::Other => {}
        }
    }

    fn check_message(&self, need: &mut impl FnMut(bool, &'static str, Concern)) {
        let (record, message) = (&self.record, &self.record.message);
        need(self.time.is_some(), "timestamp", Concern::Times);
        need(record.uuid.is_string(), "uuid", Concern::Copies);
        need(record.cwd.is_string(), "cwd", Concern::Projects);
        need(record.branch.is_string() || !record.branch.is_set(), "gitBranch", Concern::Branches);
        need(is_flag(record.is_sidechain), "isSidechain", Concern::Text);
        need(is_flag(record.is_meta), "isMeta", Concern::Text);
        need(is_flag(record.is_compact_summary), "isCompactSummary", Concern::Text);
        need(record.origin.is_object() || !record.origin.is_set(), "origin", Concern::Text);
        need(!message.content.is_missing(), "message.content", Concern::Text);
        for block in message.content.blocks() {
            check_block(block, need);
        }
        if self.reply().is_none() {
            return;
        }
        let usage = &message.usage;
        need(message.id.is_string(), "message.id", Concern::Replies);
        need(message.model.is_string(), "message.model", Concern::Tokens);
        need(usage.present, "message.usage", Concern::Tokens);
        if usage.present {
            // Gateways leave the cache figures out. Anthropic's API, which sends a request id, does not.
            let optional = |json: Json| !json.is_set() || json.count().is_some();
            let cache = |json: Json| optional(json) && !(json.is_missing() && record.request_id.is_string());
            need(usage.input.count().is_some(), "message.usage.input_tokens", Concern::Tokens);
            need(usage.output.count().is_some(), "message.usage.output_tokens", Concern::Tokens);
            need(cache(usage.cache_read), "message.usage.cache_read_input_tokens", Concern::Tokens);
            need(cache(usage.cache_write), "message.usage.cache_creation_input_tokens", Concern::Tokens);
            need(optional(usage.cache_split.one_hour), "message.usage.cache_creation", Concern::Tokens);
        }
    }
}

fn is_flag(json: Json) -> bool {
    json.is_boolean() || !json.is_set()
}

fn check_block(block: &Block, need: &mut impl FnMut(bool, &'static str, Concern)) {
    let Some(name) = block.kind.text() else {
        return need(false, "type of a content block", Concern::Text);
    };
    match &*name {
        "text" => need(block.text.is_string(), "text of a text block", Concern::Text),
        "thinking" => need(block.thinking.is_string(), "thinking of a thinking block", Concern::Text),
        "tool_result" => {
            need(block.tool_use_id.is_string(), "tool_result.tool_use_id", Concern::Tools);
            need(is_flag(block.is_error), "tool_result.is_error", Concern::Tools);
            need(!block.content.is_object(), "tool_result.content", Concern::Tools);
        }
        "tool_use" => {
            need(block.id.is_string(), "tool_use.id", Concern::Tools);
            need(block.name.is_string(), "tool_use.name", Concern::Tools);
            need(block.input.is_object(), "tool_use.input", Concern::Tools);
            if EDIT_TOOLS.iter().any(|tool| block.name.is(tool)) {
                let input = block.input.entries();
                let has_text =
                    edit::new_text(&input).is_some() || input.get("edits").is_set() || block.name.is("NotebookEdit");
                need(edit::edited_path(&input).is_string(), "file_path of an edit", Concern::Edits);
                need(has_text, "new text of an edit", Concern::Edits);
            }
        }
        _ if !kind::is_known_block(&name) => {
            let holds_content = block.text.is_set() || block.input.is_set() || block.tool_use_id.is_set();
            need(!holds_content, "type of a content block (unknown, yet it holds content)", Concern::Text);
        }
        _ => {}
    }
}
