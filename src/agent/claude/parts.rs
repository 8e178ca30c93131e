//! Who said and did what in each of Claude Code's events.

use super::author::{self, MessageText, PromptOrigin, UserEvent};
use super::event::ClaudeEvent;
use super::kinds::EventKind;
use super::record::MessageContent;
use super::tool::{CallBlock, ResultBlock};
use super::wrapping;
use crate::model::{Event, InputKind, LateText, Part, Task};

/// The type of attachment that holds input typed mid-turn.
pub const QUEUED_COMMAND: &str = "queued_command";
/// The subtype of `system` event that holds a command that the client ran by itself.
const LOCAL_COMMAND: &str = "local_command";
const COMPACT_BOUNDARY: &str = "compact_boundary";
const AWAY_SUMMARY: &str = "away_summary";

/// An event that is no message has parts only if it holds one of these names.
pub const OTHER_SOURCES: [&str; 4] = [AWAY_SUMMARY, QUEUED_COMMAND, LOCAL_COMMAND, COMPACT_BOUNDARY];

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
    let MessageText { text, context } = event.message_text().clone();
    let class = author::classify(event, &text, is_to_a_subagent(event));
    let mut parts = Vec::new();
    for block in content.blocks().iter().filter(|block| block.kind.is("tool_result")) {
        parts.push(Part::Result(Box::new(ResultBlock { event, block })));
    }
    if !context.is_empty() {
        parts.push(Part::Context(context));
    }
    match class {
        UserEvent::ToolResult if text.is_empty() => {}
        UserEvent::ToolResult => {
            parts.push(mid_turn(text, !event.record.is_meta.is_true() && !is_to_a_subagent(event)))
        }
        UserEvent::Prompt if event.record.is_meta.is_true() => {
            parts.push(Part::Input(InputKind::MidTurn, wrapping::without_introduction(&text)))
        }
        UserEvent::Prompt => parts.push(Part::Input(InputKind::Prompt, wrapping::without_paste_tags(text))),
        UserEvent::ScriptedPrompt => parts.push(Part::Input(InputKind::Scripted, text)),
        UserEvent::Command => parts.push(wrapping::command(&text)),
        UserEvent::Interrupt => parts.push(Part::Interrupt),
        // The client starts subagents with this one word to warm its cache.
        UserEvent::SubagentTask => parts.push(Part::Task(Task { is_probe: text == "Warmup", text })),
        UserEvent::AcceptedPlan => parts.extend(wrapping::plan(&text, event.record.plan_feedback.words().as_deref())),
        UserEvent::PeerMessage => parts.push(wrapping::peer_message(text)),
        UserEvent::ClientText if event.record.is_compact_summary.is_true() => parts.extend(wrapping::summary(&text)),
        UserEvent::ClientText => parts.push(Part::Context(text)),
    }
    if !matches!(class, UserEvent::AcceptedPlan | UserEvent::PeerMessage | UserEvent::ClientText) {
        add_media(content, &mut parts);
    }
    parts
}

/// The history that a forked subagent starts with is read as the original is, so that the two count as one.
fn is_to_a_subagent(event: &ClaudeEvent) -> bool {
    event.is_by_subagent() && !event.is_from_before_the_subagent()
}

fn of_reply<'e>(event: &'e ClaudeEvent) -> Vec<Part<'e>> {
    let content = &event.record.message.content;
    if let MessageContent::Text(text) = content {
        return vec![Part::Reply(LateText::Decoded(text.as_ref().into()))];
    }
    let mut parts = Vec::new();
    for block in content.blocks() {
        match block.kind.text().as_deref() {
            Some("text") => parts.push(Part::Reply(LateText::Encoded(block.text))),
            // Newer models speak between their calls in these blocks, and the client shows that as a reply.
            Some("thinking") if event.record.thinking_display.is("updates") => {
                parts.push(Part::Reply(LateText::Encoded(block.thinking)))
            }
            Some("thinking") => parts.push(Part::Thinking(LateText::Encoded(block.thinking))),
            Some("tool_use") => parts.push(Part::Call(Box::new(CallBlock { event, block }))),
            _ => {}
        }
    }
    parts
}

fn of_queued_command<'e>(event: &'e ClaudeEvent) -> Vec<Part<'e>> {
    let attachment = &event.record.attachment;
    let origin = PromptOrigin::of(attachment.origin);
    let is_marked_as_a_prompt =
        attachment.mode.is("prompt") || (origin == PromptOrigin::Human && !attachment.mode.is_set());
    let is_typed_here = is_marked_as_a_prompt
        && !attachment.is_meta.is_true()
        && origin != PromptOrigin::NotHuman
        && !is_to_a_subagent(event);
    let MessageText { text, context } = MessageText::of(&attachment.prompt);
    if text.is_empty() && !context.is_empty() {
        return vec![Part::Context(context)];
    }
    let mut parts = vec![mid_turn(text, is_typed_here || author::is_typed_to_a_subagent(event, origin))];
    add_media(&attachment.prompt, &mut parts);
    parts
}

fn of_system_event(event: &ClaudeEvent) -> Option<Part<'static>> {
    let record = &event.record;
    match &*record.subtype.text()? {
        COMPACT_BOUNDARY => Some(Part::Compaction { is_automatic: record.compact_metadata.get("trigger").is("auto") }),
        AWAY_SUMMARY => Some(Part::Summary(
            record.content.texts().next()?.trim_end_matches(" (disable recaps in /config)").to_owned(),
        )),
        LOCAL_COMMAND => {
            let text = MessageText::of(&record.content).text;
            if author::is_command(&text) { Some(wrapping::command(&text)) } else { None }
        }
        _ => None,
    }
}

/// Text that arrived while the assistant was working.
fn mid_turn(text: String, may_be_the_persons: bool) -> Part<'static> {
    if author::is_interrupt(&text) {
        Part::Interrupt
    } else if author::is_peer_message(&text) {
        wrapping::peer_message(text)
    } else if !may_be_the_persons || author::is_generated(&text) {
        Part::Context(text)
    } else if author::is_command(&text) {
        wrapping::command(&text)
    } else {
        Part::Input(InputKind::MidTurn, wrapping::without_paste_tags(text))
    }
}

fn add_media(content: &MessageContent, parts: &mut Vec<Part>) {
    for block in content.blocks().iter().filter(|block| block.kind.is("image") || block.kind.is("document")) {
        let name = block.source.get("media_type").words().or(block.kind.text());
        parts.push(Part::Media(name.unwrap_or_default().into_owned()));
    }
}
