//! The event and block types that cclog knows.

use crate::jsonl::Json;

// The names of the types whose events cclog interprets.
pub const USER: &str = "user";
pub const ASSISTANT: &str = "assistant";
pub const QUEUE_OPERATION: &str = "queue-operation";
pub const CUSTOM_TITLE: &str = "custom-title";
pub const AI_TITLE: &str = "ai-title";
pub const SUMMARY: &str = "summary";
pub const RELOCATED: &str = "relocated";
pub const PR_LINK: &str = "pr-link";
pub const COST_STATE: &str = "cost-state";
pub const WORKTREE_STATE: &str = "worktree-state";

/// The types whose events can have a label.
pub const LABEL_TYPES: [&str; 6] = [CUSTOM_TITLE, AI_TITLE, SUMMARY, RELOCATED, PR_LINK, WORKTREE_STATE];

/// The type of an event, as far as cclog treats types differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    User,
    Assistant,
    Attachment,
    System,
    Progress,
    QueueOperation,
    CustomTitle,
    AiTitle,
    Summary,
    Relocated,
    PullRequestLink,
    WorktreeState,
    CostState,
    /// Bookkeeping, or a type from a newer client. The event still has its name.
    Other,
}

impl EventKind {
    pub fn named(name: &str) -> EventKind {
        match name {
            USER => EventKind::User,
            ASSISTANT => EventKind::Assistant,
            "attachment" => EventKind::Attachment,
            "system" => EventKind::System,
            "progress" => EventKind::Progress,
            QUEUE_OPERATION => EventKind::QueueOperation,
            CUSTOM_TITLE => EventKind::CustomTitle,
            AI_TITLE => EventKind::AiTitle,
            SUMMARY => EventKind::Summary,
            RELOCATED => EventKind::Relocated,
            PR_LINK => EventKind::PullRequestLink,
            WORKTREE_STATE => EventKind::WorktreeState,
            COST_STATE => EventKind::CostState,
            _ => EventKind::Other,
        }
    }
}

/// A few words on an event type, if it is known.
pub fn describe_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "user" => "prompts, tool results and more",
        "assistant" => "one block of a reply",
        "attachment" => "context added by the client",
        "system" => "notices, timings, compactions",
        "progress" => "live output of tools and hooks",
        "queue-operation" => "input typed while busy",
        "custom-title" => "title that you set",
        "ai-title" => "generated title",
        "summary" => "title from an older client",
        "relocated" => "session moved to a new folder",
        "file-history-snapshot" => "file backups for rewinding",
        "file-history-delta" => "one more file backup",
        "last-prompt" => "start of the latest prompt",
        "permission-mode" => "permission mode in force",
        "mode" => "input mode in force",
        "bridge-session" => "remote control link",
        "agent-name" => "name of the agent",
        "agent-setting" => "agent definition in use",
        "pr-link" => "link to a pull request",
        "worktree-state" => "worktree that the session is in",
        "frame-link" => "link to a published page",
        "fork-context-ref" => "history shared with a fork",
        "cost-state" => "the client's running cost",
        "tag" => "tag on the session",
        "content-replacement" => "output dropped from context",
        "continued-in" => "pointer to a later session",
        "api-request" | "api-request-shape" | "api-request-blob" | "api-request-route" => "record of an API request",
        "declined-call" => "copy of a refused call",
        "call-started" => "start of a tool call",
        "tools-used" => "tools that the session has used",
        "agent-color" => "colour of the agent",
        "attribution-snapshot" => "who wrote which lines",
        "atis-latch"
        | "isolation-latch"
        | "ended-by-model"
        | "observer-ref"
        | "history-suppression"
        | "dev-mods"
        | "memory-mode"
        | "session-owner" => "client state",
        _ if name.starts_with("artifact-") => "state of an artifact",
        _ => return None,
    })
}

pub fn is_known_type(name: &str) -> bool {
    describe_type(name).is_some()
}

pub fn is_known_block(name: &str) -> bool {
    const READ: [&str; 6] = ["text", "thinking", "tool_use", "tool_result", "image", "document"];
    // These are the API's own business, and hold nothing that anybody said.
    const PASSED_OVER: [&str; 7] = [
        "redacted_thinking",
        "server_tool_use",
        "mcp_tool_use",
        "tool_reference",
        "fallback",
        "compaction",
        "container_upload",
    ];
    READ.contains(&name) || PASSED_OVER.contains(&name) || name.ends_with("_tool_result")
}

/// Whether an object on a damaged line is a record. `before` is the stub that it seems to be a value of.
///
/// Blocks and messages have a `type` too. A record also names its session, or is of a type that never does.
pub fn is_record(object: &str, before: &str) -> bool {
    // `progress` events really do nest records, under `data`.
    if before.contains("\"data\"") && (before.contains("progress\"") || before.contains("\"message\"")) {
        return false;
    }
    let fields = Json::parsed(object).members();
    let Some(name) = fields.get("type").text() else {
        return false;
    };
    let always_names_its_session = matches!(&*name, USER | ASSISTANT | "attachment" | "progress");
    fields.get("sessionId").is_string() || (is_known_type(&name) && !always_names_its_session)
}
