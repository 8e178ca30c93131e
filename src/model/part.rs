//! Who said what in an event. Every query reads a conversation through these parts, so no two
//! can disagree about it.

use std::borrow::Cow;

use super::tool::{Outcome, ToolCall, ToolResult};
use crate::jsonl::Json;

/// One thing that was said or done.
pub enum Part<'e> {
    /// The person's own words.
    Input(InputKind, String),
    /// An attached image or document, by its media type. Its data is never kept.
    Media(String),
    /// The person stopped the assistant.
    Interrupt,
    Task(Task),
    Plan(Plan),
    PeerMessage(PeerMessage),
    /// Text that the client added in the user's name.
    Context(String),
    /// The client's own account of the conversation so far.
    Summary(String),
    Reply(LateText<'e>),
    Thinking(LateText<'e>),
    Call(Box<dyn ToolCall + 'e>),
    Result(Box<dyn ToolResult + 'e>),
    /// The client replaced the conversation so far with a summary.
    Compaction {
        is_automatic: bool,
    },
}

/// How the person's words reached the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Prompt,
    /// They were typed while the assistant was working.
    MidTurn,
    /// They were typed mid-turn too, and only the client's queue has them. Which items left the queue for the
    /// assistant is partly a guess, so these are shown and not counted.
    Queued,
    /// A script gave them to the client.
    Scripted,
    SlashCommand,
    /// A slash command that only sets the client up or asks about it.
    SetupCommand,
    ShellCommand,
}

impl InputKind {
    /// Whether `stats` and `sessions` count it as a prompt.
    pub fn is_prompt(self) -> bool {
        matches!(self, InputKind::Prompt | InputKind::MidTurn)
    }

    pub fn is_command(self) -> bool {
        matches!(self, InputKind::SlashCommand | InputKind::SetupCommand | InputKind::ShellCommand)
    }
}

/// What an agent asked of a subagent.
#[derive(Clone, Debug)]
pub struct Task {
    pub text: String,
    /// Whether the client started the subagent for its own ends, with nothing to do.
    pub is_probe: bool,
}

/// A plan that the person accepted, and that the client handed to a fresh context.
#[derive(Clone, Debug)]
pub struct Plan {
    /// It is empty if the client only says that the assistant's last reply was accepted.
    pub text: String,
    /// The id of the session in which it was drawn up, where the log tells.
    pub drawn_up_in: Option<String>,
}

impl Plan {
    /// The first line of a plan, without its heading marks.
    pub fn title_of(text: &str) -> &str {
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        first_line.trim_start_matches(['#', ' ']).trim_start_matches("Plan: ")
    }
}

/// A message from another session, such as a teammate's task or report.
#[derive(Clone, Debug)]
pub struct PeerMessage {
    /// All that the model was given, with the client's wrapping.
    pub text: String,
    /// What the other session wrote.
    pub body: String,
}

/// Text that is decoded only if it is read.
#[derive(Clone)]
pub enum LateText<'e> {
    Encoded(Json<'e>),
    Decoded(Cow<'e, str>),
}

impl LateText<'_> {
    pub fn get(&self) -> Cow<'_, str> {
        match self {
            LateText::Encoded(json) => json.text().unwrap_or_default(),
            LateText::Decoded(text) => Cow::Borrowed(text),
        }
    }
}

/// Whose text something is, as `search --role` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Human,
    Assistant,
    Thinking,
    Tool,
    Injected,
    /// The part of `Human` that pushes back. Only a thread can tell it, so no part has text in this role.
    Correction,
}

impl Role {
    /// The roles that share all text among them.
    pub const ALL: [Role; 5] = [Role::Human, Role::Assistant, Role::Thinking, Role::Tool, Role::Injected];

    pub fn name(self) -> &'static str {
        match self {
            Role::Human => "human",
            Role::Assistant => "assistant",
            Role::Thinking => "thinking",
            Role::Tool => "tool",
            Role::Injected => "injected",
            Role::Correction => "correction",
        }
    }
}

impl Part<'_> {
    /// What the part says in `role`. White space aside, it is all text from the record, which the
    /// prefilter for words depends on.
    pub fn text(&self, role: Role) -> Option<Cow<'_, str>> {
        match (self, role) {
            (Part::Input(_, text), Role::Human) | (Part::Context(text) | Part::Summary(text), Role::Injected) => {
                Some(text.into())
            }
            (Part::Task(task), Role::Injected) => Some(Cow::from(&task.text)),
            (Part::Plan(plan), Role::Injected) => Some(Cow::from(&plan.text)),
            (Part::PeerMessage(message), Role::Injected) => Some(Cow::from(&message.text)),
            (Part::Reply(text), Role::Assistant) | (Part::Thinking(text), Role::Thinking) => Some(text.get()),
            (Part::Call(call), Role::Tool) => Some(format!("{}\n{}", call.name(), call.input_values()).into()),
            (Part::Result(result), Role::Human) => result.outcome().persons_words().map(Cow::Owned),
            (Part::Result(result), Role::Tool) => match result.outcome() {
                Outcome::Done | Outcome::Failed => Some(result.output()),
                Outcome::Refused { .. } | Outcome::Answered(_) => None,
            },
            _ => None,
        }
    }
}
