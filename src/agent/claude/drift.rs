//! The fields that cclog relies on, checked on every event that is parsed.

use super::edit::{self, EDIT_TOOLS};
use super::event::ClaudeEvent;
use super::kinds::{self, EventKind};
use super::parts::QUEUED_COMMAND;
use super::record::Block;
use crate::jsonl::Json;
use crate::model::{Concern, Drift, Event};

/// Calls `found` for each field that cclog relies on and `event` lacks.
pub fn check(event: &ClaudeEvent, found: &mut dyn FnMut(Drift)) {
    let record = &event.record;
    if !record.kind.is_string() {
        return found(Drift { field: "type", concern: None });
    }
    if event.kind == EventKind::Other && is_new_kind_of_message(event) {
        return found(Drift { field: "type (unknown, yet it holds a message)", concern: None });
    }
    let mut need = |is_there: bool, field: &'static str, concern: Concern| {
        if !is_there {
            found(Drift { field, concern: Some(concern) });
        }
    };
    match event.kind {
        EventKind::User | EventKind::Assistant => check_message(event, &mut need),
        EventKind::Attachment => {
            let attachment = &record.attachment;
            need(attachment.kind.is_string(), "attachment.type", Concern::Text);
            if attachment.kind.is(QUEUED_COMMAND) {
                need(!attachment.prompt.is_missing(), "attachment.prompt", Concern::Text);
                need(
                    attachment.mode.is_string() || attachment.origin.is_object(),
                    "attachment.commandMode",
                    Concern::Text,
                );
            }
        }
        EventKind::CustomTitle => need(record.custom_title.is_string(), "customTitle", Concern::Titles),
        EventKind::AiTitle => need(record.ai_title.is_string(), "aiTitle", Concern::Titles),
        EventKind::Summary => {
            need(record.summary.is_string(), "summary", Concern::Titles);
            need(record.leaf_uuid.is_string(), "leafUuid", Concern::Titles);
        }
        EventKind::CostState if Json::parsed(event.source()).get("totalCostUSD").is_set() => {
            need(event.running_total().is_some(), "startTime or modelUsage", Concern::Tokens)
        }
        EventKind::Relocated => need(record.relocated_cwd.is_string(), "relocatedCwd", Concern::Projects),
        _ => {}
    }
}

/// An unknown type with no `uuid` is bookkeeping, whatever it holds. One with a `uuid` is part of
/// the conversation, which matters if it holds words.
fn is_new_kind_of_message(event: &ClaudeEvent) -> bool {
    if !event.record.uuid.is_set() || kinds::is_known_type(&event.type_name()) {
        return false;
    }
    let fields = Json::parsed(event.source()).members();
    ["message", "content", "text", "prompt"].iter().any(|key| fields.get(key).is_set())
}

fn check_message(event: &ClaudeEvent, need: &mut impl FnMut(bool, &'static str, Concern)) {
    let record = &event.record;
    need(event.time().is_some(), "timestamp", Concern::Times);
    need(record.uuid.is_string(), "uuid", Concern::Copies);
    need(record.cwd.is_string(), "cwd", Concern::Projects);
    need(record.branch.is_string() || !record.branch.is_set(), "gitBranch", Concern::Branches);
    need(record.is_sidechain.is_flag(), "isSidechain", Concern::Text);
    need(record.is_meta.is_flag(), "isMeta", Concern::Text);
    need(record.is_compact_summary.is_flag(), "isCompactSummary", Concern::Text);
    need(record.origin.is_object() || !record.origin.is_set(), "origin", Concern::Text);
    need(!record.message.content.is_missing(), "message.content", Concern::Text);
    for block in record.message.content.blocks() {
        check_block(block, need);
    }
    if event.is_reply() {
        check_reply(event, need);
    }
}

fn check_reply(event: &ClaudeEvent, need: &mut impl FnMut(bool, &'static str, Concern)) {
    let message = &event.record.message;
    let usage = &message.usage;
    need(message.id.is_string(), "message.id", Concern::Replies);
    need(message.model.is_string(), "message.model", Concern::Tokens);
    need(usage.present, "message.usage", Concern::Tokens);
    if !usage.present {
        return;
    }
    let is_optional_count = |json: Json| !json.is_set() || json.count().is_some();
    // Gateways leave the cache figures out. Anthropic's API, which sends a request id, does not.
    let is_cache_figure =
        |json: Json| is_optional_count(json) && !(json.is_missing() && event.record.request_id.is_string());
    need(usage.input.count().is_some(), "message.usage.input_tokens", Concern::Tokens);
    need(usage.output.count().is_some(), "message.usage.output_tokens", Concern::Tokens);
    need(is_cache_figure(usage.cache_read), "message.usage.cache_read_input_tokens", Concern::Tokens);
    need(is_cache_figure(usage.cache_write), "message.usage.cache_creation_input_tokens", Concern::Tokens);
    need(is_optional_count(usage.cache_split.one_hour), "message.usage.cache_creation", Concern::Tokens);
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
            need(block.is_error.is_flag(), "tool_result.is_error", Concern::Tools);
            need(!block.content.is_object(), "tool_result.content", Concern::Tools);
        }
        "tool_use" => {
            need(block.id.is_string(), "tool_use.id", Concern::Tools);
            need(block.name.is_string(), "tool_use.name", Concern::Tools);
            need(block.input.is_object(), "tool_use.input", Concern::Tools);
            if EDIT_TOOLS.iter().any(|tool| block.name.is(tool)) {
                let input = block.input.members();
                let has_text =
                    edit::new_text(&input).is_some() || input.get("edits").is_set() || block.name.is("NotebookEdit");
                need(edit::edited_path(&input).is_string(), "file_path of an edit", Concern::Edits);
                need(has_text, "new text of an edit", Concern::Edits);
            }
        }
        _ if !kinds::is_known_block(&name) => {
            let holds_content = block.text.is_set() || block.input.is_set() || block.tool_use_id.is_set();
            need(!holds_content, "type of a content block (unknown, yet it holds content)", Concern::Text);
        }
        _ => {}
    }
}
