//! A page as Markdown, in which log text stays text.

use rayon::prelude::*;

use crate::basics::time::Clock;
use crate::model::SpeechKind;
use crate::query::Masked;
use crate::query::show::{Content, Header, Message, ShowResponse, ToolLine, Words};
use crate::view::commonmark::{MarkdownPlacement, embedded, escaped, fenced, indented, inline_code};
use crate::view::show::{facts, manner_of, name_of};

pub fn markdown(response: &Masked<ShowResponse>, clock: &Clock) -> String {
    let header = &response.header;
    let mut out = format!("# {}\n\n", escaped(&facts::title(header)));
    for facts::Fact { label, lines } in facts::of(header, clock) {
        if let [line] = lines.as_slice() {
            out += &format!("- **{label}:** {}\n", inline_code(line));
        } else {
            out += &format!("- **{label}:**\n");
            out.extend(lines.iter().map(|line| format!("  - {}\n", inline_code(line))));
        }
    }
    out.par_extend(
        super::sections(&response.messages).into_par_iter().map(|messages| section(header, messages, clock)),
    );
    out
}

fn section(header: &Header, messages: &[Message], clock: &Clock) -> String {
    let first = &messages[0];
    let mut out = String::new();
    if let Some(speaker) = first.speaker() {
        let manner = manner_of(first, header).map(|manner| format!(" ({manner})")).unwrap_or_default();
        out += &format!("\n## {}{manner}, {}\n", name_of(speaker, header), clock.minute(first.time));
    }
    let mut follows_a_call = false;
    for message in messages {
        if !(follows_a_call && message.tool().is_some()) {
            out.push('\n');
        }
        follows_a_call = message.tool().is_some();
        out += &match &message.content {
            Content::Words(Words { kind: SpeechKind::Reply, text, .. }) => embedded(text, MarkdownPlacement::Body),
            Content::Words(Words { kind: SpeechKind::Thinking, text, .. }) => {
                embedded(&format!("*Thinking*\n\n{text}"), MarkdownPlacement::Quote)
            }
            Content::Words(Words { text, .. }) => embedded(text, MarkdownPlacement::Quote),
            Content::Tool(call) => tool(call),
            Content::Marker(marker) => format!("*{}*\n", escaped(&marker.text())),
        };
    }
    out
}

fn tool(call: &ToolLine) -> String {
    let mut out = format!("- **{}** {}", escaped(&call.short_name()), inline_code(&call.short_subject()));
    if let Some(trouble) = call.trouble {
        out += &format!(" ({})", trouble.name());
    }
    for pointer in call.pointers() {
        out += &format!(", {}", inline_code(&pointer));
    }
    out.push('\n');
    for (language, text) in [("text", &call.input), ("diff", &call.diff), ("text", &call.output)] {
        if let Some(text) = text {
            out.push('\n');
            out += &indented(&fenced(text, language), "  ");
        }
    }
    out
}
