//! A conversation as styled text.

pub mod facts;
pub mod outline;

use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::wrap::narrower;
use super::{Line, Screen, Style, Text, pieces, prose};
use crate::basics::text;
use crate::model::{InputKind, SpeechKind};
use crate::query::Masked;
use crate::query::show::{Content, Header, Message, ShowResponse, Speaker, ToolLine, Trouble, Words};

const INDENT: usize = 2;
const DETAIL_INDENT: usize = 6;
const FACT_LABEL_WIDTH: usize = 10;

/// Whether a call is shown with the input, diff and output that the response holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Open,
    Closed,
}

/// A conversation as text, and where in that text to look first.
pub struct Page {
    pub text: Text,
    /// The index of the line that marks the message that a reference names, or else 0.
    pub marked_line: usize,
}

/// All of the response: its header, its messages, and how to resume the session.
pub fn page(response: &Masked<ShowResponse>, screen: &Screen) -> Page {
    let lay_out = |index| message(response, index, Fold::Open, screen);
    let messages: Vec<Text> = (0..response.messages.len()).into_par_iter().map(lay_out).collect();
    let mut page = Page { text: header(response, screen), marked_line: 0 };
    for (index, message) in messages.into_iter().enumerate() {
        let mut lines = message.into_lines().into_iter().peekable();
        if response.target == Some(index) {
            lines.next_if(Line::is_empty).into_iter().for_each(|blank| page.text.push(blank));
            page.marked_line = page.text.lines().len();
            page.text.push(Line::new(Style::MATCH, format!("▼ {}", response.messages[index].reference)));
        }
        lines.for_each(|line| page.text.push(line));
    }
    if let Some(resumption) = &response.resumption {
        page.text.push_blank();
        page.text.append(super::resume::advice(resumption));
    }
    page
}

/// The messages, and nothing around them.
pub fn messages_alone(response: &Masked<ShowResponse>, screen: &Screen) -> Text {
    let text: Text = (0..response.messages.len()).map(|index| message(response, index, Fold::Open, screen)).collect();
    text.into_lines().into_iter().skip_while(Line::is_empty).map(Text::from).collect()
}

/// The title and the facts.
pub fn header(response: &Masked<ShowResponse>, screen: &Screen) -> Text {
    let mut text = Line::new(Style::BOLD, facts::title(&response.header)).wrapped(screen.width);
    for fact in facts::of(&response.header, &screen.clock) {
        let label = Line::new(Style::DIM, format!("{:FACT_LABEL_WIDTH$}", fact.label));
        text.append(Line::plain(fact.lines.join("\n")).hanging_from(label, screen.width));
    }
    text
}

/// The message at `index`, with the blank line and the heading that go before it, if any.
pub fn message(response: &Masked<ShowResponse>, index: usize, fold: Fold, screen: &Screen) -> Text {
    laid_out(response, index, &response.messages[index], fold, screen)
}

/// The same as [`message`], for a log that is being written. There a call that has no result yet is in no trouble.
pub fn live_message(response: &Masked<ShowResponse>, index: usize, fold: Fold, screen: &Screen) -> Text {
    let mut message = response.messages[index].clone();
    if let Content::Tool(tool) = &mut message.content {
        tool.trouble.take_if(|trouble| *trouble == Trouble::NoResult);
    }
    laid_out(response, index, &message, fold, screen)
}

fn laid_out(response: &ShowResponse, index: usize, message: &Message, fold: Fold, screen: &Screen) -> Text {
    let previous = index.checked_sub(1).map(|before| &response.messages[before]);
    let mut text = Text::default();
    let is_in_a_run_of_calls = message.tool().is_some() && previous.is_some_and(|previous| previous.tool().is_some());
    if !is_in_a_run_of_calls {
        text.push_blank();
    }
    if let Some(speaker) = message.speaker()
        && !previous.is_some_and(|previous| share_a_heading(previous, message))
    {
        text.push(heading(&response.header, message, speaker, screen));
    }
    text.append(body(&message.content, fold, screen.width));
    text
}

/// All that the assistant does in a row goes under one heading. Every other message has its own.
pub fn share_a_heading(one: &Message, next: &Message) -> bool {
    one.speaker() == Some(Speaker::Assistant) && next.speaker() == Some(Speaker::Assistant)
}

/// The name over what `speaker` said.
pub fn name_of(speaker: Speaker, header: &Header) -> &'static str {
    match speaker {
        Speaker::Person => "You",
        Speaker::Assistant => header.agent.assistant,
        Speaker::Other => "Context",
    }
}

/// How `message` was said, if that is not the ordinary way.
pub fn manner_of(message: &Message, header: &Header) -> Option<String> {
    let Content::Words(words) = &message.content else {
        return None;
    };
    Some(match words.kind {
        SpeechKind::Input(InputKind::MidTurn | InputKind::Queued) => format!("while {} worked", header.agent.assistant),
        SpeechKind::Input(InputKind::Scripted) => "from a script".into(),
        SpeechKind::Input(InputKind::ShellCommand) => "ran in the shell".into(),
        SpeechKind::Input(_) | SpeechKind::Reply | SpeechKind::Thinking => return None,
        SpeechKind::Feedback => "refused the call".into(),
        SpeechKind::Answer => "answered".into(),
        SpeechKind::Task => "task for the subagent".into(),
        SpeechKind::AcceptedPlan | SpeechKind::HandedPlan => "the plan that you accepted".into(),
        SpeechKind::PeerMessage => "message from another agent".into(),
        SpeechKind::Summary => "the client's summary".into(),
        SpeechKind::Context => "added by the client".into(),
    })
}

fn heading(header: &Header, message: &Message, speaker: Speaker, screen: &Screen) -> Line {
    let style = match speaker {
        Speaker::Person => Style::PERSON,
        Speaker::Assistant => Style::ASSISTANT,
        Speaker::Other => Style::BOLD,
    };
    let mut line = Line::new(style, name_of(speaker, header));
    if let Some(manner) = manner_of(message, header) {
        line.push(Style::PLAIN, format!(" ({manner})"));
    }
    let line = line.with_field(Style::DIM, screen.clock.minute(message.time));
    if speaker == Speaker::Assistant { line } else { line.with_field(Style::ID, message.reference.as_str()) }
}

fn body(content: &Content, fold: Fold, width: Option<usize>) -> Text {
    match content {
        Content::Words(Words { text, .. }) if text.is_empty() => Text::default(),
        Content::Words(
            Words { kind: SpeechKind::Reply, text, .. }
            | Words { kind: SpeechKind::AcceptedPlan | SpeechKind::HandedPlan | SpeechKind::PeerMessage, text, .. },
        ) => prose::render(text, narrower(width, INDENT)).indented(INDENT),
        Content::Words(Words { kind: SpeechKind::Thinking, text, .. }) => {
            Line::new(Style::DIM.italic(), format!("Thinking: {text}")).wrapped_at(INDENT, width)
        }
        Content::Words(Words { text, .. }) => Line::plain(text).wrapped_at(INDENT, width),
        Content::Tool(tool) => tool_call(tool, fold, width),
        Content::Marker(marker) => {
            Line::new(Style::WARNING, marker.text()).hanging_from(Line::new(Style::DIM, "-- "), width)
        }
    }
}

fn tool_call(tool: &ToolLine, fold: Fold, width: Option<usize>) -> Text {
    let name = format!("> {}", tool.short_name());
    let trouble = tool.trouble.map(|trouble| format!("  [{}]", trouble.name())).unwrap_or_default();
    let room = narrower(width, INDENT + name.width() + 2 + trouble.len()).unwrap_or(usize::MAX);
    let subject = tool.short_subject();
    let is_path = !subject.contains(' ');
    let subject = if is_path { text::tail(&subject, room) } else { text::head(&subject, room) };
    let line = Line::new(Style::ACCENT, name).with_field(Style::DIM, subject).with(Style::BAD, trouble);
    let mut text = Text::from(line).indented(INDENT);
    // These are for copying, so they are not wrapped.
    for pointer in tool.pointers() {
        text.append(Line::new(Style::ID, pointer).wrapped_at(DETAIL_INDENT, None));
    }
    if fold == Fold::Open {
        text.append(tool_details(tool, width));
    }
    text
}

fn tool_details(tool: &ToolLine, width: Option<usize>) -> Text {
    let mut text = Text::default();
    if let Some(input) = &tool.input {
        text.append(Line::plain(input).wrapped_at(DETAIL_INDENT, width));
    }
    if let Some(diff) = &tool.diff {
        text.append(pieces::diff(diff, DETAIL_INDENT, width));
    }
    if let Some(output) = &tool.output {
        let bar = Line::plain("    ").with(Style::DIM, "│ ");
        text.append(Line::plain(output).wrapped(narrower(width, bar.width())).prefixed(&bar, &bar));
    }
    text
}
