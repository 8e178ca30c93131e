//! A page as Markdown, in which log text stays text.

use comrak::Arena;
use rayon::prelude::*;

use super::{Block, Item, Page, Speaker, Tool, commonmark};
use crate::view::style::wrap;

pub fn render(page: &Page) -> String {
    let mut out = format!("# {}\n\n", escaped(&page.title));
    for (label, lines) in &page.facts {
        out += &match lines.as_slice() {
            [line] => format!("- **{label}:** {}\n", code(line)),
            _ => {
                format!("- **{label}:**\n")
                    + &lines.iter().map(|line| format!("  - {}\n", code(line))).collect::<String>()
            }
        };
    }
    out.par_extend(page.sections().into_par_iter().map(section));
    out
}

fn section(items: &[Item]) -> String {
    let first = &items[0];
    let manner = first.block.manner().map(|manner| format!(" ({manner})")).unwrap_or_default();
    let mut out = first
        .block
        .speaker()
        .map(|speaker| format!("\n## {}{manner}, {}\n", speaker.name(), first.when))
        .unwrap_or_default();
    let mut in_list = false;
    for item in items {
        let is_tool = matches!(item.block, Block::Tool(_));
        if !(std::mem::replace(&mut in_list, is_tool) && is_tool) {
            out.push('\n');
        }
        out += &match &item.block {
            Block::Speech { speaker: Speaker::Assistant, text, .. } => contained(text),
            Block::Speech { speaker: Speaker::Thinking, text, .. } => {
                quoted(&format!("*Thinking*\n\n{}", contained(text)))
            }
            Block::Speech { text, .. } => quoted(&contained(text)),
            Block::Tool(call) => tool(call),
            Block::Marker(event) => format!("*{}*\n", escaped(event)),
        };
    }
    out
}

fn tool(tool: &Tool) -> String {
    let notes = tool
        .trouble
        .into_iter()
        .map(|trouble| format!(" ({trouble})"))
        .chain(tool.pointers.iter().map(|pointer| format!(", {}", code(pointer))));
    let mut out = format!("- **{}** {}{}\n", escaped(&tool.name), code(&tool.subject), notes.collect::<String>());
    for (language, text) in [("text", &tool.input), ("diff", &tool.diff), ("text", &tool.output)] {
        if let Some(text) = text {
            let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
            out += &wrap(&format!("\n{fence}{language}\n{text}\n{fence}"), None, "  ", "  ");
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
    wrap(markdown.trim_end(), None, "> ", "> ")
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
