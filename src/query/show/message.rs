//! The messages of a conversation, as every format shows them.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::basics::text;
use crate::basics::time::Time;
use crate::model::SpeechKind;
use crate::query::{Field, Maskable, Reference, maskable};

/// A call's subject or a marker's detail is shown in at most this many columns.
const LONGEST_LABEL: usize = 200;

/// One thing that was said or done.
#[derive(Clone, PartialEq)]
pub struct Message {
    pub reference: Reference,
    pub time: Option<Time>,
    pub content: Content,
}

maskable!(Message { reference, content } except { time });

/// What a message holds.
#[derive(Clone, PartialEq)]
pub enum Content {
    Words(Words),
    Tool(Box<ToolLine>),
    Marker(MarkerLine),
}

/// Something that somebody said, as it is printed.
#[derive(Clone, PartialEq)]
pub struct Words {
    pub kind: SpeechKind,
    pub text: String,
}

maskable!(Words { text } except { kind });

/// Whose heading a message goes under.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Person,
    Assistant,
    /// The client, or another agent.
    Other,
}

/// A tool call and its result.
#[derive(Clone, Default, PartialEq)]
pub struct ToolLine {
    pub name: String,
    /// It is whole here, so that it can be masked. [`ToolLine::short_subject`] is what is shown.
    pub subject: String,
    pub trouble: Option<Trouble>,
    /// Where the work of the subagent that it started begins.
    pub subagent: Option<Reference>,
    pub saved_output: Option<String>,
    /// The media types of the images that it returned.
    pub media: Vec<String>,
    pub input: Option<String>,
    /// Each line starts with `+`, `-`, a space or `@`.
    pub diff: Option<String>,
    pub output: Option<String>,
}

maskable!(ToolLine { name, subject, subagent, saved_output, media, input, diff, output } except { trouble });

/// Why a call did not go through.
#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    Failed,
    Refused,
    NoResult,
}

/// Something that happened, rather than was said.
#[derive(Clone, PartialEq)]
pub struct MarkerLine {
    /// cclog's own words for it.
    pub event: String,
    /// What the log adds to them.
    pub detail: Option<String>,
}

maskable!(MarkerLine { detail } except { event });

impl Message {
    /// Whose heading the message goes under. A marker has none.
    pub fn speaker(&self) -> Option<Speaker> {
        match &self.content {
            Content::Words(Words { kind: SpeechKind::Reply | SpeechKind::Thinking, .. }) | Content::Tool(_) => {
                Some(Speaker::Assistant)
            }
            Content::Words(words) if words.kind.is_typed() => Some(Speaker::Person),
            Content::Words(_) => Some(Speaker::Other),
            Content::Marker(_) => None,
        }
    }

    /// Whether the person typed it, or accepted it as a plan.
    pub fn is_by_the_person(&self) -> bool {
        matches!(&self.content, Content::Words(words) if words.kind.is_typed() || words.kind.is_plan())
    }

    pub fn tool(&self) -> Option<&ToolLine> {
        match &self.content {
            Content::Tool(tool) => Some(tool),
            _ => None,
        }
    }

    /// The role in JSON, which is one of those of `search`, or `marker`.
    pub fn role(&self) -> &'static str {
        match &self.content {
            Content::Words(words) => match words.kind {
                kind if kind.is_typed() => "human",
                SpeechKind::Reply => "assistant",
                SpeechKind::Thinking => "thinking",
                _ => "injected",
            },
            Content::Tool(_) => "tool",
            Content::Marker(_) => "marker",
        }
    }

    /// All of the message as plain text.
    pub fn text(&self) -> String {
        match &self.content {
            Content::Words(words) => words.text.clone(),
            Content::Tool(tool) => tool.text(),
            Content::Marker(marker) => marker.text(),
        }
    }
}

impl ToolLine {
    pub fn short_name(&self) -> String {
        label(&self.name)
    }

    /// The start of the subject, on one line. The rest is in the input.
    pub fn short_subject(&self) -> String {
        label(&self.subject)
    }

    /// One line for each thing outside the log that the call points to.
    pub fn pointers(&self) -> Vec<String> {
        let mut lines = Vec::new();
        lines.extend(self.subagent.iter().map(|start| format!("subagent: cclog show {start}")));
        lines.extend(self.saved_output.iter().map(|path| format!("full output: {}", text::one_line(path))));
        lines.extend(self.media.iter().map(|name| format!("returned {}", label(name))));
        lines
    }

    fn text(&self) -> String {
        let mut lines = vec![format!("{} {}", self.short_name(), self.short_subject())];
        if let Some(trouble) = self.trouble {
            lines[0] += &format!(" [{}]", trouble.name());
        }
        lines.extend(self.pointers());
        lines.extend([&self.input, &self.diff, &self.output].into_iter().flatten().cloned());
        lines.join("\n")
    }
}

impl Trouble {
    pub fn name(self) -> &'static str {
        match self {
            Trouble::Failed => "failed",
            Trouble::Refused => "refused",
            Trouble::NoResult => "no result",
        }
    }
}

impl MarkerLine {
    pub fn text(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{}: {}", self.event, label(detail)),
            None => self.event.clone(),
        }
    }
}

fn label(text: &str) -> String {
    text::head(&text::one_line(text), LONGEST_LABEL).into_owned()
}

impl Maskable for Content {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        match self {
            Content::Words(words) => words.each_field(visit),
            Content::Tool(tool) => tool.each_field(visit),
            Content::Marker(marker) => marker.each_field(visit),
        }
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("ref", &self.reference)?;
        object.serialize_entry("time", &self.time)?;
        object.serialize_entry("role", self.role())?;
        object.serialize_entry("text", &self.text())?;
        object.end()
    }
}
