//! Who said and did what in each of Codex's events.

use super::call::CallRecord;
use super::event::CodexEvent;
use super::execution;
use super::kinds::RecordKind;
use super::record::Payload;
use super::result::OutputRecord;
use super::state::Driver;
use super::step::ScriptStep;
use super::wrapping::{PLAN_FILE, Unwrapped, prompt_text, text_of, without_hidden_markup};
use crate::basics::file;
use crate::jsonl::Json;
use crate::model::{Author, InputKind, LateText, Part, PeerMessage, Plan, Task};

/// The namespace of the tools through which the desktop app passes on what another thread sent.
const APP_TOOLS: &str = "codex_app";
const SHELL_COMMAND: &str = "<user_shell_command>";
/// How the messages start that the client adds in the user's name. Any other is a copy of a prompt.
const CONTEXT_PREFIXES: [&str; 9] = [
    "<environment_context>",
    "<user_instructions>",
    "# AGENTS.md instructions",
    "<subagent_notification>",
    "<turn_aborted>",
    "<recommended_plugins>",
    "<skill>",
    "<codex_internal_context",
    "<external_",
];

pub fn of<'e>(event: &'e CodexEvent) -> Vec<Part<'e>> {
    let payload = &event.record.payload;
    match event.own_kind() {
        RecordKind::Prompt | RecordKind::Goal => of_prompt(event),
        RecordKind::Delivery => vec![of_delivery(payload)],
        RecordKind::Message => Vec::from_iter(of_message(payload)),
        RecordKind::AgentMessage => vec![of_agent_message(payload)],
        RecordKind::Reasoning => {
            let text = [text_of(payload.summary), text_of(payload.content)].join("\n");
            if text.trim().is_empty() { Vec::new() } else { vec![Part::Thinking(LateText::Decoded(text.into()))] }
        }
        // A search that runs on the API's side has no id, and no output follows it.
        RecordKind::Call if !payload.call_id.is_string() => {
            vec![Part::Call(Box::new(CallRecord::new(event))), Part::Result(Box::new(OutputRecord::new(event)))]
        }
        RecordKind::Call => vec![Part::Call(Box::new(CallRecord::new(event)))],
        RecordKind::CallOutput => vec![Part::Result(Box::new(OutputRecord::new(event)))],
        RecordKind::PatchEnd | RecordKind::CommandEnd if execution::is_in_a_script(payload) => {
            vec![Part::Call(Box::new(ScriptStep(event))), Part::Result(Box::new(ScriptStep(event)))]
        }
        RecordKind::TurnAborted if payload.reason.is("interrupted") => vec![Part::Interrupt],
        RecordKind::Compacted => {
            summary_in(payload).into_iter().chain([Part::Compaction { is_automatic: false }]).collect()
        }
        _ => Vec::new(),
    }
}

pub fn author(event: &CodexEvent) -> Option<Author> {
    let payload = &event.record.payload;
    match event.own_kind() {
        RecordKind::Prompt | RecordKind::Goal => {
            Some(match (event.thread.driver, Unwrapped::of(&prompt_text(payload))) {
                (Driver::ParentAgent, _) => Author::ParentAgent,
                (Driver::Script, _) => Author::Script,
                (_, Unwrapped::Request { .. }) => Author::Human,
                _ => Author::Client,
            })
        }
        RecordKind::Message if payload.role.is("user") && text_of(payload.content).starts_with(SHELL_COMMAND) => {
            Some(Author::Command)
        }
        _ => None,
    }
}

fn of_prompt(event: &CodexEvent) -> Vec<Part<'static>> {
    let payload = &event.record.payload;
    let text = prompt_text(payload);
    let kind = match event.thread.driver {
        // The prompts that a subagent inherits were given to its parent.
        Driver::ParentAgent if !event.thread.is_in_parents_history() => {
            return vec![Part::Task(Task { text, is_probe: false })];
        }
        Driver::Script => InputKind::Scripted,
        _ if event.kind == RecordKind::Prompt && event.thread.prompts_in_turn > Some(1) => InputKind::MidTurn,
        _ => InputKind::Prompt,
    };
    match Unwrapped::of(&text) {
        Unwrapped::Request { words, context } => {
            let mut parts = if context.is_empty() { Vec::new() } else { vec![Part::Context(context)] };
            parts.push(Part::Input(kind, words));
            parts.extend((0..attached_images(payload)).map(|_| Part::Media("image".into())));
            parts
        }
        Unwrapped::Plan(plan) => vec![Part::Plan(Plan { text: plan, drawn_up_in: None })],
        Unwrapped::AttachedPlan(id) => {
            let attached = event.attachments.and_then(|folder| file::read_text(&folder.join(id).join(PLAN_FILE)).ok());
            vec![Part::Plan(Plan { text: attached.unwrap_or(text).trim().to_owned(), drawn_up_in: None })]
        }
        Unwrapped::Delegation(body) => vec![Part::PeerMessage(PeerMessage { text, body })],
        Unwrapped::Generated => vec![Part::Context(text)],
    }
}

/// Nobody typed it here. It is another thread's message, or context such as the thread's goal.
fn of_delivery(payload: &Payload) -> Part<'static> {
    let text = prompt_text(payload);
    match Unwrapped::of(&text) {
        Unwrapped::Delegation(body) => Part::PeerMessage(PeerMessage { text, body }),
        Unwrapped::Request { words, .. } if payload.namespace.is(APP_TOOLS) => {
            Part::PeerMessage(PeerMessage { text, body: words })
        }
        _ => Part::Context(text),
    }
}

/// The summary follows one line that introduces it. A compaction on the API's side leaves none that can be read.
fn summary_in(compaction: &Payload) -> Option<Part<'static>> {
    let message = compaction.message.words()?;
    let introduced = message.split_once('\n').filter(|(first, _)| first.starts_with("Another language model"));
    Some(Part::Summary(introduced.map_or(&*message, |(_, summary)| summary).to_owned()))
}

fn attached_images(payload: &Payload) -> usize {
    let is_image = |block: &&Json| block.get("type").text().is_some_and(|kind| kind.ends_with("image"));
    payload.images.items().len()
        + payload.local_images.items().len()
        + payload.item.content.items().iter().filter(is_image).count()
}

fn of_message(payload: &Payload) -> Option<Part<'static>> {
    if payload.role.is("assistant") {
        return Some(Part::Reply(LateText::Decoded(without_hidden_markup(text_of(payload.content)).into())));
    }
    if !payload.role.is("user") {
        return None;
    }
    let text = text_of(payload.content);
    if let Some(report) = text.strip_prefix(SHELL_COMMAND) {
        let command = report.split_once("<command>").map_or(report, |(_, rest)| rest).split("</command>").next()?;
        Some(Part::Input(InputKind::ShellCommand, command.trim().to_owned()))
    } else if CONTEXT_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
        Some(Part::Context(text))
    } else {
        None
    }
}

/// Such a message has a few lines of header. Its body is often encrypted, and then only the header can be read.
fn of_agent_message(payload: &Payload) -> Part<'static> {
    let text = text_of(payload.content);
    let (header, body) =
        text.split_once("\nPayload:").map_or(("", text.trim()), |(header, body)| (header, body.trim()));
    if header.starts_with("Message Type: NEW_TASK") {
        Part::Task(Task { text: if body.is_empty() { header } else { body }.to_owned(), is_probe: false })
    } else if body.is_empty() {
        Part::Context(text)
    } else {
        Part::PeerMessage(PeerMessage { body: body.to_owned(), text })
    }
}
