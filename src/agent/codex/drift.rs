//! The fields that cclog relies on, checked on every event that is parsed.

use super::event::CodexEvent;
use super::execution;
use super::kinds::{self, PATCH_ENDS, PROMPTS, RecordKind};
use super::record::{Payload, Usage};
use super::state::RolloutState;
use super::wrapping::text_of;
use crate::jsonl::Json;
use crate::model::{Concern, Drift, Event};

/// Notices a dialect that records prompts in a way that cclog does not know. Its sign is a thread in
/// which the model answers a user's message, though no prompt has been found.
#[derive(Default)]
pub struct PromptWatch {
    has_unexplained_message: bool,
}

impl PromptWatch {
    /// Takes in the next record, and says whether that is such an answer.
    pub fn see(&mut self, payload: &Payload, kind: RecordKind, thread: &RolloutState) -> bool {
        if thread.has_had_a_prompt || thread.id.is_none() || thread.is_in_parents_history() {
            return false;
        }
        if kind == RecordKind::Message && payload.role.is("user") {
            // Whatever the client adds starts with a tag or a heading.
            self.has_unexplained_message |= !text_of(payload.content).starts_with(['<', '#']);
            return false;
        }
        let is_answer = kind == RecordKind::Call || (kind == RecordKind::Message && payload.role.is("assistant"));
        is_answer && std::mem::take(&mut self.has_unexplained_message)
    }
}

/// Calls `found` for each field that cclog relies on and `event` lacks.
pub fn check(event: &CodexEvent, found: &mut dyn FnMut(Drift)) {
    let payload = &event.record.payload;
    if !event.record.kind.is_string() || (!payload.present && has_a_message_of_its_own(event)) {
        return found(Drift { field: "type or payload (as in the bare dialect of 2025)", concern: None });
    }
    if event.kind == RecordKind::Other && is_new_kind_of_message(event) {
        return found(Drift { field: "type (unknown, yet it holds a message)", concern: None });
    }
    let mut need = |is_there: bool, field: &'static str, concern: Concern| {
        if !is_there {
            found(Drift { field, concern: Some(concern) });
        }
    };
    let is_text = |json: Json| json.is_string() || json.is_array();
    need(!event.lacks_its_prompt, "user_message", Concern::Text);
    need(event.time.is_some() || !(event.is_message() || event.reply().is_some()), "timestamp", Concern::Times);
    match event.kind {
        RecordKind::SessionMeta => {
            need(payload.id.is_string(), "payload.id", Concern::Copies);
            need(payload.cwd.is_string(), "payload.cwd", Concern::Projects);
            let branch = payload.git.get("branch");
            need(
                (payload.git.is_object() || !payload.git.is_set()) && (branch.is_string() || !branch.is_set()),
                "git.branch",
                Concern::Branches,
            );
        }
        RecordKind::TurnContext => need(payload.model.is_string(), "payload.model", Concern::Tokens),
        RecordKind::NameUpdated => need(!payload.thread_name.is_missing(), "payload.thread_name", Concern::Titles),
        RecordKind::TokenCount => check_tokens(event, &mut need),
        RecordKind::UsageRecord => need(has_figures(&payload.usage), "payload.usage", Concern::Tokens),
        RecordKind::Goal if payload.goal.is_set() => {
            need(payload.goal.get("objective").is_string(), "goal.objective", Concern::Text)
        }
        RecordKind::Delivery => need(is_text(payload.output), "payload.output", Concern::Text),
        RecordKind::Prompt => {
            need(is_text(payload.message) || is_text(payload.item.content), "text of a prompt", Concern::Text)
        }
        RecordKind::Message => {
            need(payload.role.is_string() && is_text(payload.content), "role or content of a message", Concern::Text)
        }
        RecordKind::Call if payload.name.is_string() => {
            need(payload.call_id.is_string(), "payload.call_id", Concern::Tools);
            need(payload.arguments.is_set() || payload.input.is_set(), "input of a call", Concern::Tools);
        }
        RecordKind::CallOutput if payload.kind.text().is_some_and(|kind| kind.ends_with("_call_output")) => {
            need(payload.call_id.is_string(), "payload.call_id", Concern::Tools);
            need(is_text(payload.output), "payload.output", Concern::Tools);
        }
        RecordKind::PatchEnd => need(execution::changes_of(payload).is_object(), "changes of a patch", Concern::Edits),
        _ => {}
    }
}

fn check_tokens(event: &CodexEvent, need: &mut impl FnMut(bool, &'static str, Concern)) {
    let info = &event.record.payload.info;
    // `info` is null in a record that only reports rate limits.
    if !info.present {
        let given = Json::parsed(event.source()).get("payload").get("info");
        return need(!given.is_missing() && !given.is_set(), "payload.info", Concern::Tokens);
    }
    need(info.total.input.count().is_some(), "info.total_token_usage", Concern::Replies);
    need(has_figures(&info.last), "info.last_token_usage", Concern::Tokens);
}

fn has_figures(usage: &Usage) -> bool {
    [usage.input, usage.cache_read, usage.output].iter().all(|figure| figure.count().is_some())
}

/// Whether a record with no payload should have had one.
fn has_a_message_of_its_own(event: &CodexEvent) -> bool {
    let fields = Json::parsed(event.source()).members();
    fields.get("type").is("event_msg")
        || fields.get("type").is(kinds::RESPONSE_ITEM)
        || fields.get("role").is_set()
        || fields.get("call_id").is_set()
}

/// A new type of bookkeeping is no drift. One that holds a prompt, a patch, or something that the model sees, is.
fn is_new_kind_of_message(event: &CodexEvent) -> bool {
    let payload = &event.record.payload;
    let holds_a_known_item = payload.item.kind.is(PROMPTS[1]) || payload.item.kind.is(PATCH_ENDS[1]);
    let is_seen_by_the_model =
        payload.role.is_set() || (event.record.kind.is(kinds::RESPONSE_ITEM) && payload.content.is_set());
    (holds_a_known_item || is_seen_by_the_model) && kinds::describe_type(&event.type_name()).is_none()
}
