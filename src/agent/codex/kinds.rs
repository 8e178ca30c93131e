//! The types of record that cclog knows.

use super::record::Record;
use crate::jsonl::Json;

// The names of the types, payloads and items that cclog interprets.
pub const SESSION_META: &str = "session_meta";
pub const TURN_CONTEXT: &str = "turn_context";
pub const RESPONSE_ITEM: &str = "response_item";
pub const COMPACTED: &str = "compacted";
pub const TASK_STARTED: &str = "task_started";
pub const SETTINGS_APPLIED: &str = "thread_settings_applied";
pub const NAME_UPDATED: &str = "thread_name_updated";
pub const TOKEN_COUNT: &str = "token_count";
pub const USAGE_RECORD: &str = "token_usage_record";
pub const WEB_SEARCH: &str = "web_search_call";
pub const GOAL_UPDATED: &str = "thread_goal_updated";
pub const TURN_ABORTED: &str = "turn_aborted";
pub const ROLLED_BACK: &str = "thread_rolled_back";
/// Each of these pairs has the legacy dialect's name first, and the paginated one's second.
pub const PROMPTS: [&str; 2] = ["user_message", "UserMessage"];
pub const PATCH_ENDS: [&str; 2] = ["patch_apply_end", "FileChange"];
pub const REVIEW_STARTS: [&str; 2] = ["entered_review_mode", "EnteredReviewMode"];
pub const REVIEW_ENDS: [&str; 2] = ["exited_review_mode", "ExitedReviewMode"];
pub const COMMAND_ITEM: &str = "CommandExecution";
pub const SUBAGENT_ITEM: &str = "SubAgentActivity";

/// What a record is, as far as cclog treats records differently.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordKind {
    SessionMeta,
    TurnContext,
    TaskStarted,
    SettingsApplied,
    NameUpdated,
    TokenCount,
    UsageRecord,
    /// What was typed, as the screen shows it.
    Prompt,
    /// What the thread is to work towards, and how far it has come.
    Goal,
    /// Input from an app or the client, written as the output of a call that was never made.
    Delivery,
    ReviewStarted,
    ReviewEnded,
    /// A message as the model sees it, in any role.
    Message,
    /// A message from one agent to another.
    AgentMessage,
    Reasoning,
    Call,
    CallOutput,
    /// The client's own record of what a patch changed.
    PatchEnd,
    /// The client's own record of a shell command that has ended.
    CommandEnd,
    SubagentActivity,
    TurnAborted,
    RolledBack,
    Compacted,
    /// Bookkeeping, a copy of something that is read elsewhere, or a type from a newer client.
    Other,
}

impl RecordKind {
    pub fn of(record: &Record) -> RecordKind {
        let payload = &record.payload;
        let inner = payload.kind.text().unwrap_or_default();
        match &*record.kind.text().unwrap_or_default() {
            SESSION_META => RecordKind::SessionMeta,
            TURN_CONTEXT => RecordKind::TurnContext,
            COMPACTED => RecordKind::Compacted,
            USAGE_RECORD => RecordKind::UsageRecord,
            RESPONSE_ITEM if inner.ends_with("_output") && payload.name.is_string() && !payload.call_id.is_string() => {
                RecordKind::Delivery
            }
            RESPONSE_ITEM => RecordKind::of_response_item(&inner),
            "event_msg" if inner == "item_completed" => {
                RecordKind::of_screen_event(&payload.item.kind.text().unwrap_or_default())
            }
            "event_msg" => RecordKind::of_screen_event(&inner),
            _ => RecordKind::Other,
        }
    }

    /// Whether it is something that the client writes before it calls the model. Every prefilter passes these.
    pub fn leads_up_to_a_call(self) -> bool {
        use RecordKind::{Goal, Prompt, SessionMeta, SettingsApplied, TaskStarted, TurnContext};
        matches!(self, SessionMeta | SettingsApplied | TaskStarted | TurnContext | Prompt | Goal)
    }

    fn of_response_item(name: &str) -> RecordKind {
        match name {
            "message" => RecordKind::Message,
            "agent_message" => RecordKind::AgentMessage,
            "reasoning" => RecordKind::Reasoning,
            _ if name.ends_with("_call") => RecordKind::Call,
            _ if name.ends_with("_output") => RecordKind::CallOutput,
            _ => RecordKind::Other,
        }
    }

    fn of_screen_event(name: &str) -> RecordKind {
        match name {
            TASK_STARTED => RecordKind::TaskStarted,
            SETTINGS_APPLIED => RecordKind::SettingsApplied,
            NAME_UPDATED => RecordKind::NameUpdated,
            TOKEN_COUNT => RecordKind::TokenCount,
            TURN_ABORTED => RecordKind::TurnAborted,
            ROLLED_BACK => RecordKind::RolledBack,
            COMMAND_ITEM => RecordKind::CommandEnd,
            SUBAGENT_ITEM => RecordKind::SubagentActivity,
            GOAL_UPDATED => RecordKind::Goal,
            _ if REVIEW_STARTS.contains(&name) => RecordKind::ReviewStarted,
            _ if REVIEW_ENDS.contains(&name) => RecordKind::ReviewEnded,
            _ if PROMPTS.contains(&name) => RecordKind::Prompt,
            _ if PATCH_ENDS.contains(&name) => RecordKind::PatchEnd,
            _ => RecordKind::Other,
        }
    }
}

/// A few words on a type, which is named as `type/payload.type`. It is `None` for one that cclog does not know.
pub fn describe_type(name: &str) -> Option<&'static str> {
    match name.split_once('/').unwrap_or((name, "")) {
        (RESPONSE_ITEM, inner) => describe_response_item(inner),
        ("event_msg", inner) => describe_screen_event(inner),
        (SESSION_META, _) => Some("the thread's id and folder"),
        (TURN_CONTEXT, _) => Some("the model of a turn"),
        (COMPACTED, _) => Some("history, summarised"),
        (USAGE_RECORD, _) => Some("tokens of one API call"),
        ("world_state", _) => Some("context added by the client"),
        ("inter_agent_communication" | "inter_agent_communication_metadata", _) => Some("traffic between agents"),
        ("retained_context", _) => Some("copy of the person's words"),
        ("security_risk_score" | "realtime_item", _) => Some("client state"),
        _ => None,
    }
}

fn describe_response_item(name: &str) -> Option<&'static str> {
    match RecordKind::of_response_item(name) {
        RecordKind::Message => Some("replies, prompts, context"),
        RecordKind::AgentMessage => Some("message between agents"),
        RecordKind::Reasoning => Some("the model's reasoning"),
        RecordKind::Call => Some("a tool call"),
        RecordKind::CallOutput => Some("output of a tool"),
        _ if name == "additional_tools" => Some("context added by the client"),
        _ if matches!(name, "ghost_snapshot" | "compaction" | "context_compaction") => Some("client state"),
        _ => None,
    }
}

fn describe_screen_event(name: &str) -> Option<&'static str> {
    Some(match name {
        "user_message" => "what was typed",
        "item_completed" | "item_started" => "what the screen showed",
        "agent_message" | "agent_reasoning" | "agent_reasoning_raw_content" => "copy for the screen",
        "patch_apply_end" => "what a patch changed",
        TOKEN_COUNT => "tokens so far",
        TASK_STARTED | "task_complete" => "start or end of a turn",
        TURN_ABORTED => "you stopped the assistant",
        ROLLED_BACK => "turns taken back",
        NAME_UPDATED => "the thread's title",
        GOAL_UPDATED => "the thread's goal",
        SETTINGS_APPLIED | "context_compacted" => "client state",
        "entered_review_mode" | "exited_review_mode" => "start or end of a review",
        "error" | "warning" | "stream_error" => "notice from the client",
        "sub_agent_activity" => "traffic between agents",
        _ if name.ends_with("_end") || name.starts_with("dynamic_tool_call_") => "copy of a tool's result",
        _ => return None,
    })
}

/// Whether `object` has the envelope of a record. Nothing that is nested in one has.
pub fn is_record(object: &str) -> bool {
    let fields = Json::parsed(object).members();
    fields.get("type").is_string() && fields.get("payload").is_object() && fields.get("timestamp").is_set()
}

/// Whether `first_record` opens a file from before September 2025, whose records have no envelope.
pub fn is_of_the_bare_dialect(first_record: &str) -> bool {
    let fields = Json::parsed(first_record).members();
    fields.get("id").is_string() && fields.get("timestamp").is_string() && fields.get("type").is_missing()
}
