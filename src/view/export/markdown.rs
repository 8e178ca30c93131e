//! A page as Markdown, in which log text stays text.

use comrak::Arena;
use rayon::prelude::*;

use crate::basics::time::Clock;
use crate::query::Masked;
use crate::query::show::{Content, Header, Message, ShowResponse, Speaker, Speech, ToolLine};
use crate::view::show::{facts, manner_of, name_of};
use crate::view::{Line, Text, commonmark};

pub fn markdown(response: &Masked<ShowResponse>, clock: &Clock) -> String {
    let header = &response.header;
    let mut out = format!("# {}\n\n", escaped(&facts::title(header)));
    for facts::Fact { label, lines } in facts::of(header, clock) {
        if let [line] = lines.as_slice() {
            out += &format!("- **{label}:** {}\n", code(line));
        } else {
            out += &format!("- **{label}:**\n");
            out.extend(lines.iter().map(|line| format!("  - {}\n", code(line))));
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
            Content::Speech(Speech { speaker: Speaker::Assistant, text, .. }) => contained(text),
            Content::Speech(Speech { speaker: Speaker::Thinking, text, .. }) => {
                quoted(&format!("*Thinking*\n\n{}", contained(text)))
            }
            Content::Speech(Speech { text, .. }) => quoted(&contained(text)),
            Content::Tool(call) => tool(call),
            Content::Marker(marker) => format!("*{}*\n", escaped(&marker.text())),
        };
    }
    out
}

fn tool(tool: &ToolLine) -> String {
    let notes = tool
        .trouble
        .into_iter()
        .map(|trouble| format!(" ({})", trouble.name()))
        .chain(tool.pointers().into_iter().map(|pointer| format!(", {}", code(&pointer))));
    let mut out =
        format!("- **{}** {}{}\n", escaped(&tool.short_name()), code(&tool.short_subject()), notes.collect::<String>());
    for (language, text) in [("text", &tool.input), ("diff", &tool.diff), ("text", &tool.output)] {
        if let Some(text) = text {
            let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
            out += &Line::plain(format!("\n{fence}{language}\n{text}\n{fence}")).wrapped_at(2, None).to_string();
        }
    }
    out
}

/// The Markdown as it was written, unless it holds something that could act outside itself.
fn contained(markdown: &str) -> String {
    let arena = Arena::new();
    let (root, is_unsafe) = commonmark::parse(&arena, markdown);
    if !is_unsafe {
        return format!("{markdown}\n");
    }
    let mut out = String::new();
    comrak::format_commonmark(root, &commonmark::options(), &mut out).map_or_else(|_| escaped(markdown), |()| out)
}

fn quoted(markdown: &str) -> String {
    let mark = Line::plain("> ");
    Text::from(Line::plain(markdown.trim_end())).prefixed(&mark, &mark).to_string()
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| "\\`*_[]<>&~|#!".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn code(line: &str) -> String {
    match longest_backtick_run(line) {
        _ if line.is_empty() => String::new(),
        0 => format!("`{line}`"),
        run => format!("{0} {line} {0}", "`".repeat(run + 1)),
    }
}

fn longest_backtick_run(text: &str) -> usize {
    text.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0)
}
