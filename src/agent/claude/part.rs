//! Who said what in an event. Every command reads a conversation through these parts, so no two
//! can disagree about it.

use std::borrow::Cow;

use super::author::{self, Injection, PLAN_PREFIX, Split, UserClass};
use super::event::Event;
use super::json::Json;
use super::kind::Kind;
use super::record::{Block, Content};
use super::tool::{Outcome, ToolCall, ToolResult};

/// How the person's words reached the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typed {
    Prompt,
    /// Typed while the assistant was working.
    MidTurn,
    /// Given with `-p` or through the SDK.
    Scripted,
    SlashCommand,
    ShellCommand,
}

impl Typed {
    /// Whether `stats` and `sessions` count it as a prompt.
    pub fn is_prompt(self) -> bool {
        matches!(self, Typed::Prompt | Typed::MidTurn)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Human,
    Assistant,
    Thinking,
    Tool,
    Injected,
}

impl Role {
    pub const ALL: [Role; 5] = [Role::Human, Role::Assistant, Role::Thinking, Role::Tool, Role::Injected];

    pub fn name(self) -> &'static str {
        ["human", "assistant", "thinking", "tool", "injected"][self as usize]
    }
}

/// Text that is decoded only if it is read.
#[derive(Clone, Copy)]
pub enum Lazy<'e> {
    Encoded(Json<'e>),
    Plain(&'e str),
}

impl<'e> Lazy<'e> {
    pub fn get(self) -> Cow<'e, str> {
        match self {
            Lazy::Encoded(json) => json.text().unwrap_or_default(),
            Lazy::Plain(text) => Cow::Borrowed(text),
        }
    }
}

/// An image or a document. Its data is never read.
pub struct Media<'e>(&'e Block<'e>);

impl Media<'_> {
    /// `image/png`, or just `image`.
    pub fn name(&self) -> String {
        self.0.source.get("media_type").words().or(self.0.kind.text()).unwrap_or_default().into_owned()
    }
}

pub enum Part<'e> {
    Typed(Typed, String),
    Media(Media<'e>),
    Interrupt,
    /// A prompt to a subagent.
    Brief(String),
    Injected(Injection, String),
    Reply(Lazy<'e>),
    Thinking(Lazy<'e>),
    Call(ToolCall<'e>),
    Result(ToolResult<'e>),
    Compaction {
        automatic: bool,
    },
}

impl Part<'_> {
    /// What the part says in `role`. White space aside, it is all text from the record, which the
    /// search's sieve depends on.
    pub fn text(&self, role: Role) -> Option<Cow<'_, str>> {
        match (self, role) {
            (Part::Typed(_, text), Role::Human) => Some(text.into()),
            (Part::Brief(text) | Part::Injected(_, text), Role::Injected) => Some(text.into()),
            (Part::Reply(text), Role::Assistant) | (Part::Thinking(text), Role::Thinking) => Some(text.get()),
            (Part::Call(call), Role::Tool) => Some(format!("{}\n{}", call.name(), call.input_values()).into()),
            (Part::Result(result), Role::Human) => match result.outcome() {
                Outcome::Refused { feedback } => feedback.map(Cow::Owned),
                Outcome::Answered(answers) => {
                    Some(answers.into_iter().map(|answer| answer.answer).collect::<Vec<_>>().join("\n").into())
                }
                Outcome::Done | Outcome::Failed => None,
            },
            (Part::Result(result), Role::Tool) => {
                matches!(result.outcome(), Outcome::Done | Outcome::Failed).then(|| result.output())
            }
            _ => None,
        }
    }

    /// As [`Part::text`] for tools, but with the name of each input, by which a password is known.
    pub fn tool_text_with_keys(&self) -> Option<String> {
        match self {
            Part::Call(call) => Some(format!("{}\n{}\n", call.name(), call.input())),
            _ => self.text(Role::Tool).map(|text| format!("{text}\n")),
        }
    }
}

impl Event<'_> {
    pub fn parts(&self) -> Vec<Part<'_>> {
        match self.kind {
            Kind::User => self.user_parts(),
            Kind::Assistant => self.assistant_parts(),
            Kind::Attachment if self.record.attachment.kind.is("queued_command") => self.queued_parts(),
            Kind::System => self.system_part().into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn user_parts(&self) -> Vec<Part<'_>> {
        let content = &self.record.message.content;
        let Split { text, context } = Split::of(content);
        let class = self.classify(&text);
        let results = content.blocks().iter().filter(|block| block.kind.is("tool_result"));
        let mut parts: Vec<Part> = results.map(|block| Part::Result(ToolResult { event: self, block })).collect();
        if !context.is_empty() {
            parts.push(Part::Injected(Injection::Other, context));
        }
        parts.extend(match class {
            UserClass::ToolResult if text.is_empty() => None,
            UserClass::ToolResult => Some(self.mid_turn(text, !self.record.is_meta.is_true())),
            UserClass::Human => Some(Part::Typed(Typed::Prompt, author::without_paste_tags(text))),
            UserClass::Scripted => Some(Part::Typed(Typed::Scripted, text)),
            UserClass::Command => Some(command(&text)),
            UserClass::Interrupt => Some(Part::Interrupt),
            UserClass::Subagent => Some(Part::Brief(text)),
            UserClass::Injected(Injection::Plan) => {
                Some(Part::Injected(Injection::Plan, text.trim_start_matches(PLAN_PREFIX).trim_start().to_owned()))
            }
            UserClass::Injected(kind) => Some(Part::Injected(kind, text)),
        });
        if !matches!(class, UserClass::Injected(_)) {
            parts.extend(media(content));
        }
        parts
    }

    fn assistant_parts(&self) -> Vec<Part<'_>> {
        let blocks = match &self.record.message.content {
            Content::Text(text) => return vec![Part::Reply(Lazy::Plain(text))],
            content => content.blocks().iter(),
        };
        blocks
            .filter_map(|block| match &*block.kind.text()? {
                "text" => Some(Part::Reply(Lazy::Encoded(block.text))),
                "thinking" => Some(Part::Thinking(Lazy::Encoded(block.thinking))),
                "tool_use" => Some(Part::Call(ToolCall { event: self, block })),
                _ => None,
            })
            .collect()
    }

    fn queued_parts(&self) -> Vec<Part<'_>> {
        let attachment = &self.record.attachment;
        let by_person = attachment.mode.is("prompt")
            && !attachment.is_meta.is_true()
            && author::is_human_origin(attachment.origin) != Some(false);
        let words = self.mid_turn(Split::of(&attachment.prompt).text, by_person);
        std::iter::once(words).chain(media(&attachment.prompt)).collect()
    }

    fn mid_turn(&self, text: String, by_person: bool) -> Part<'_> {
        if author::is_interrupt(&text) {
            Part::Interrupt
        } else if by_person && !self.is_subagent() && !author::is_generated(&text) {
            Part::Typed(Typed::MidTurn, text)
        } else {
            Part::Injected(Injection::Other, text)
        }
    }

    fn system_part(&self) -> Option<Part<'_>> {
        match &*self.record.subtype.text()? {
            "compact_boundary" => {
                Some(Part::Compaction { automatic: self.record.compact_metadata.get("trigger").is("auto") })
            }
            "local_command" => {
                let text = Split::of(&self.record.content).text;
                author::is_command(&text).then(|| command(&text))
            }
            _ => None,
        }
    }
}

fn media<'e>(content: &'e Content) -> impl Iterator<Item = Part<'e>> {
    let blocks = content.blocks().iter().filter(|block| block.kind.is("image") || block.kind.is("document"));
    blocks.map(|block| Part::Media(Media(block)))
}

/// A command as it was typed, without the client's tags.
fn command(text: &str) -> Part<'static> {
    let element = |tag: &str| author::element(text, tag);
    if text.starts_with("<bash-input>") {
        return Part::Typed(Typed::ShellCommand, element("bash-input").unwrap_or_default().to_owned());
    }
    let name = element("command-name").or_else(|| element("command-message")).unwrap_or_default();
    let typed = format!("{name} {}", element("command-args").unwrap_or_default());
    Part::Typed(Typed::SlashCommand, typed.trim_end().to_owned())
}
