//! Who said and did what in each of Claude Code's events.

use super::author::{self, MessageText, Origin, PLAN_PREFIX, UserEvent};
use super::event::ClaudeEvent;
use super::kinds::EventKind;
use super::record::Content;
use super::tool::{CallBlock, ResultBlock};
use crate::model::{Event, InputKind, LateText, Part, PeerMessage, Plan, Task};

/// The type of attachment that holds input typed mid-turn.
pub const QUEUED_COMMAND: &str = "queued_command";
/// The subtype of `system` event that holds a command that the client ran by itself.
const LOCAL_COMMAND: &str = "local_command";
const COMPACT_BOUNDARY: &str = "compact_boundary";

/// An event that is no message has parts only if it holds one of these names.
pub const OTHER_SOURCES: [&str; 3] = [QUEUED_COMMAND, LOCAL_COMMAND, COMPACT_BOUNDARY];

pub fn of<'e>(event: &'e ClaudeEvent) -> Vec<Part<'e>> {
    match event.kind {
        EventKind::User => of_user_event(event),
        EventKind::Assistant => of_reply(event),
        EventKind::Attachment if event.record.attachment.kind.is(QUEUED_COMMAND) => of_queued_command(event),
        EventKind::System => Vec::from_iter(of_system_event(event)),
        _ => Vec::new(),
    }
}

fn of_user_event<'e>(event: &'e ClaudeEvent) -> Vec<Part<'e>> {
    let content = &event.record.message.content;
    let MessageText { text, context } = MessageText::of(content);
    let class = author::classify(event, &text);
    let mut parts = Vec::new();
    for block in content.blocks().iter().filter(|block| block.kind.is("tool_result")) {
        parts.push(Part::Result(Box::new(ResultBlock { event, block })));
    }
    if !context.is_empty() {
        parts.push(Part::Context(context));
    }
    match class {
        UserEvent::ToolResult if text.is_empty() => {}
        UserEvent::ToolResult => parts.push(mid_turn(text, !event.record.is_meta.is_true() && !event.is_by_subagent())),
        UserEvent::Prompt => parts.push(Part::Input(InputKind::Prompt, without_paste_tags(text))),
        UserEvent::ScriptedPrompt => parts.push(Part::Input(InputKind::Scripted, text)),
        UserEvent::Command => parts.push(command(&text)),
        UserEvent::Interrupt => parts.push(Part::Interrupt),
        // The client starts subagents with this one word to warm its cache.
        UserEvent::SubagentTask => parts.push(Part::Task(Task { is_probe: text == "Warmup", text })),
        UserEvent::AcceptedPlan => parts.push(plan(&text)),
        UserEvent::PeerMessage => parts.push(peer_message(text)),
        UserEvent::ClientText => parts.push(Part::Context(text)),
    }
    if !matches!(class, UserEvent::AcceptedPlan | UserEvent::PeerMessage | UserEvent::ClientText) {
        add_media(content, &mut parts);
    }
    parts
}

fn of_reply<'e>(event: &'e ClaudeEvent) -> Vec<Part<'e>> {
    let content = &event.record.message.content;
    if let Content::Text(text) = content {
        return vec![Part::Reply(LateText::Decoded(text.as_ref().into()))];
    }
    let mut parts = Vec::new();
    for block in content.blocks() {
        match block.kind.text().as_deref() {
            Some("text") => parts.push(Part::Reply(LateText::Encoded(block.text))),
            Some("thinking") => parts.push(Part::Thinking(LateText::Encoded(block.thinking))),
            Some("tool_use") => parts.push(Part::Call(Box::new(CallBlock { event, block }))),
            _ => {}
        }
    }
    parts
}

fn of_queued_command<'e>(event: &'e ClaudeEvent) -> Vec<Part<'e>> {
    let attachment = &event.record.attachment;
    let may_be_the_persons = attachment.mode.is("prompt")
        && !attachment.is_meta.is_true()
        && Origin::of(attachment.origin) != Origin::NotHuman
        && !event.is_by_subagent();
    let mut parts = vec![mid_turn(MessageText::of(&attachment.prompt).text, may_be_the_persons)];
    add_media(&attachment.prompt, &mut parts);
    parts
}

fn of_system_event(event: &ClaudeEvent) -> Option<Part<'static>> {
    let record = &event.record;
    match &*record.subtype.text()? {
        COMPACT_BOUNDARY => Some(Part::Compaction { is_automatic: record.compact_metadata.get("trigger").is("auto") }),
        LOCAL_COMMAND => {
            let text = MessageText::of(&record.content).text;
            if author::is_command(&text) { Some(command(&text)) } else { None }
        }
        _ => None,
    }
}

/// Text that arrived while the assistant was working.
fn mid_turn(text: String, may_be_the_persons: bool) -> Part<'static> {
    if author::is_interrupt(&text) {
        Part::Interrupt
    } else if may_be_the_persons && !author::is_generated(&text) {
        Part::Input(InputKind::MidTurn, text)
    } else {
        Part::Context(text)
    }
}

fn add_media(content: &Content, parts: &mut Vec<Part>) {
    for block in content.blocks().iter().filter(|block| block.kind.is("image") || block.kind.is("document")) {
        let name = block.source.get("media_type").words().or(block.kind.text());
        parts.push(Part::Media(name.unwrap_or_default().into_owned()));
    }
}

/// A command as it was typed, without the client's tags.
fn command(text: &str) -> Part<'static> {
    if text.starts_with("<bash-input>") {
        return Part::Input(InputKind::ShellCommand, element(text, "bash-input").unwrap_or_default().to_owned());
    }
    let name = element(text, "command-name").or_else(|| element(text, "command-message")).unwrap_or_default();
    let typed = format!("{name} {}", element(text, "command-args").unwrap_or_default());
    Part::Input(InputKind::SlashCommand, typed.trim_end().to_owned())
}

fn plan(text: &str) -> Part<'static> {
    let text = text.trim_start_matches(PLAN_PREFIX).trim_start();
    Part::Plan(Plan { drawn_up_in: planning_session(text).map(String::from), text: text.to_owned() })
}

/// The client ends a plan with the path of the transcript in which it was drawn up.
fn planning_session(plan: &str) -> Option<&str> {
    let (_, after) = plan.rsplit_once("read the full transcript at: ")?;
    let path = after.lines().next()?.trim();
    path.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")
}

fn peer_message(text: String) -> Part<'static> {
    let body = text.split_once('>').map_or(text.as_str(), |(_tag, body)| body).to_owned();
    Part::PeerMessage(PeerMessage { text, body })
}

/// Newer clients put a tag on a line of its own around what the person pasted.
fn without_paste_tags(text: String) -> String {
    if !text.contains("<pasted_content id=") {
        return text;
    }
    let is_tag =
        |line: &str| line.trim_start_matches(['<', '/']).starts_with("pasted_content id=") && line.ends_with('>');
    text.lines().filter(|line| !is_tag(line)).collect::<Vec<_>>().join("\n")
}

/// The text between `<tag>` and `</tag>`.
fn element<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inner, _)| inner).trim())
}
