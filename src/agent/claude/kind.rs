//! The event and block types that cclog knows.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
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
    /// Bookkeeping, or a type from a newer client. The event still has its name.
    Other,
}

impl Kind {
    pub(super) fn named(name: &str) -> Kind {
        match name {
            "user" => Kind::User,
            "assistant" => Kind::Assistant,
            "attachment" => Kind::Attachment,
            "system" => Kind::System,
            "progress" => Kind::Progress,
            "queue-operation" => Kind::QueueOperation,
            "custom-title" => Kind::CustomTitle,
            "ai-title" => Kind::AiTitle,
            "summary" => Kind::Summary,
            "relocated" => Kind::Relocated,
            _ => Kind::Other,
        }
    }
}

/// Stands for the type of a record that has none.
pub(super) const UNTYPED: &str = "(no type)";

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
        "frame-link" => "link to a published page",
        "fork-context-ref" => "history shared with a fork",
        "cost-state" => "the client's running cost",
        "tag" => "tag on the session",
        "content-replacement" => "output dropped from context",
        "continued-in" => "pointer to a later session",
        "atis-latch" => "client state",
        _ if name.starts_with("artifact-") => "state of an artifact",
        _ => return None,
    })
}

pub fn is_known_type(name: &str) -> bool {
    describe_type(name).is_some()
}

pub(super) fn is_known_block(name: &str) -> bool {
    matches!(
        name,
        "text"
            | "thinking"
            | "redacted_thinking"
            | "tool_use"
            | "tool_result"
            | "image"
            | "document"
            | "server_tool_use"
    ) || name.ends_with("_tool_result")
}
