//! Who wrote a `user` event. Most are tool results, and many of the rest come from the client.

use super::event::ClaudeEvent;
use super::record::MessageContent;
use crate::jsonl::Json;
use crate::model::{Author, Event};

pub const PLAN_PREFIX: &str = "Implement the following plan:";
const CONTEXT_TAGS: [&str; 3] = ["system-reminder", "ide_opened_file", "ide_selection"];
const INTERRUPTS: [&str; 2] = ["[Request interrupted by user]", "[Request interrupted by user for tool use]"];
const COMMANDS: [&str; 3] = ["<command-name>", "<command-message>", "<bash-input>"];
const COMMAND_OUTPUT: [&str; 4] =
    ["<local-command-stdout>", "<local-command-stderr>", "<bash-stdout>", "<bash-stderr>"];
/// The tags around another session's words.
pub const PEER_TAGS: [&str; 2] = ["teammate-message", "cross-session-message"];
pub const PEER_INTRODUCTION: &str = "Another Claude session sent a message:";
const NOTIFICATIONS: [&str; 4] = ["<task-notification>", "<session-start-hook>", "<tick>", "<goal>"];
const CLIENT_NOTICES: [&str; 3] = ["Operation stopped by hook:", "Unknown skill: ", "Unknown slash command: "];
/// The apps in which a person's prompts come through the SDK, as a script's do.
const EDITORS: [&str; 2] = ["claude-vscode", "claude-desktop"];

/// What a `user` event is. It is the model's [`Author`], with the client's own text told apart further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserEvent {
    Prompt,
    ScriptedPrompt,
    Command,
    Interrupt,
    ToolResult,
    SubagentTask,
    AcceptedPlan,
    PeerMessage,
    ClientText,
}

impl UserEvent {
    pub fn author(self) -> Author {
        match self {
            UserEvent::Prompt => Author::Human,
            UserEvent::ScriptedPrompt => Author::Script,
            UserEvent::Command => Author::Command,
            UserEvent::Interrupt => Author::Interrupt,
            UserEvent::ToolResult => Author::Tool,
            UserEvent::SubagentTask => Author::ParentAgent,
            UserEvent::AcceptedPlan | UserEvent::PeerMessage | UserEvent::ClientText => Author::Client,
        }
    }
}

/// Says what `event` is, given its own `text` and whether it was said to a subagent. The first rule that fits decides.
pub fn classify(event: &ClaudeEvent, text: &str, is_to_a_subagent: bool) -> UserEvent {
    let record = &event.record;
    let content = &record.message.content;
    if content.has_block("tool_result") {
        return UserEvent::ToolResult;
    }
    let origin = PromptOrigin::of(record.origin);
    let source = record.prompt_source.text().unwrap_or_default();
    let entrypoint = record.entrypoint.text().unwrap_or_default();
    let is_from_a_peer = is_peer_message(text) || record.origin.get("kind").is("peer");
    let not_the_persons = if is_from_a_peer { UserEvent::PeerMessage } else { UserEvent::ClientText };
    if is_typed_to_a_subagent(event, origin) && !is_interrupt(text) {
        UserEvent::Prompt
    } else if record.plan_content.is_set() && is_plan(text) && !event.is_by_subagent() {
        // Newer clients give a plan the origin of their own text.
        UserEvent::AcceptedPlan
    } else if record.is_compact_summary.is_true() || origin == PromptOrigin::NotHuman || record.is_meta.is_true() {
        not_the_persons
    } else if is_interrupt(text) {
        UserEvent::Interrupt
    } else if is_to_a_subagent {
        UserEvent::SubagentTask
    } else if is_command(text) {
        UserEvent::Command
    } else if starts_with_any(text, &COMMAND_OUTPUT) {
        UserEvent::ClientText
    } else if origin == PromptOrigin::Human || matches!(&*source, "typed" | "queued" | "suggestion_accepted") {
        UserEvent::Prompt
    } else if is_notification(text) || source == "system" {
        not_the_persons
    } else if record.plan_content.is_set() || is_plan(text) {
        UserEvent::AcceptedPlan
    } else if is_client_notice(text) {
        UserEvent::ClientText
    } else if (source == "sdk" && !starts_with_any(&entrypoint, &EDITORS)) || entrypoint == "sdk-cli" {
        UserEvent::ScriptedPrompt
    } else if text.is_empty() && !content.has_block("image") && !content.has_block("document") {
        UserEvent::ClientText
    } else {
        UserEvent::Prompt
    }
}

/// Whether the person wrote straight to a subagent. The parent's prompts that a forked subagent starts with are not that.
pub fn is_typed_to_a_subagent(event: &ClaudeEvent, origin: PromptOrigin) -> bool {
    origin == PromptOrigin::Human && event.is_by_subagent() && !event.record.forked_from.is_object()
}

/// What the `origin` field of newer clients says about who wrote something.
#[derive(Clone, Copy, PartialEq)]
pub enum PromptOrigin {
    Human,
    /// An origin that cclog does not know counts as this too.
    NotHuman,
    NotGiven,
}

impl PromptOrigin {
    pub fn of(origin: Json) -> PromptOrigin {
        match origin.get("kind").text().as_deref() {
            Some("human") => PromptOrigin::Human,
            Some(_) => PromptOrigin::NotHuman,
            None => PromptOrigin::NotGiven,
        }
    }
}

/// A message's own text, apart from the context that the client put in front of it.
#[derive(Clone, Default)]
pub struct MessageText {
    pub text: String,
    pub context: String,
}

impl MessageText {
    pub fn of(content: &MessageContent) -> MessageText {
        let mut message = MessageText::default();
        for block in content.texts() {
            let text = without_context(&block);
            add_line(&mut message.context, &block[..block.len() - text.len()]);
            add_line(&mut message.text, text);
        }
        message
    }
}

fn add_line(lines: &mut String, line: &str) {
    let line = line.trim();
    if !lines.is_empty() && !line.is_empty() {
        lines.push('\n');
    }
    lines.push_str(line);
}

/// `block` without the whole elements of context at its start.
fn without_context(block: &str) -> &str {
    let mut rest = block.trim_start();
    while let Some((tag, _)) = rest.strip_prefix('<').and_then(|inside| inside.split_once('>'))
        && CONTEXT_TAGS.contains(&tag)
        && let Some((_, after)) = rest.split_once(&format!("</{tag}>"))
    {
        rest = after.trim_start();
    }
    rest
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

fn is_plan(text: &str) -> bool {
    text.strip_prefix(PLAN_PREFIX).is_some_and(|rest| rest.starts_with(['\n', '\r']))
}

fn is_notification(text: &str) -> bool {
    is_peer_message(text) || starts_with_any(text, &NOTIFICATIONS)
}

pub fn is_peer_message(text: &str) -> bool {
    text.starts_with(PEER_INTRODUCTION) || text.strip_prefix('<').is_some_and(|tag| starts_with_any(tag, &PEER_TAGS))
}

fn is_client_notice(text: &str) -> bool {
    // A hook's words follow its event's name, as in `Stop hook feedback:`.
    let is_from_a_hook = text.split_once(' ').is_some_and(|(_event, rest)| rest.starts_with("hook feedback:"));
    is_from_a_hook || starts_with_any(text, &CLIENT_NOTICES)
}

pub fn is_interrupt(text: &str) -> bool {
    INTERRUPTS.contains(&text)
}

pub fn is_command(text: &str) -> bool {
    starts_with_any(text, &COMMANDS)
}

/// Whether the client wrote `text`. This is for text that no flag describes, such as queued input.
pub fn is_generated(text: &str) -> bool {
    is_notification(text) || is_client_notice(text) || starts_with_any(text, &COMMAND_OUTPUT) || text == "Tool loaded."
}
