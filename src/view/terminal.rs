//! A page for the terminal.

use rayon::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::{Block, Item, Page, Speaker, Tool, prose};
use crate::basics::text;
use crate::view::style::{self, paint, wrap};

const INDENT: &str = "  ";
const DETAIL_INDENT: &str = "      ";

pub fn render(page: &Page, width: Option<usize>) -> String {
    let mut out = wrap(&paint(style::BOLD, &page.title), width, "", "");
    for (label, lines) in &page.facts {
        out += &wrap(&lines.join("\n"), width, &paint(style::DIM, &format!("{label:10}")), &" ".repeat(10));
    }
    out.par_extend(page.sections().into_par_iter().map(|items| section(items, width)));
    out
}

fn section(items: &[Item], width: Option<usize>) -> String {
    let first = &items[0];
    let mut out = String::from("\n");
    if let Some(speaker) = first.block.speaker() {
        let name_style = match speaker {
            Speaker::Person => style::PERSON,
            Speaker::Assistant | Speaker::Thinking => style::ASSISTANT,
            Speaker::Other => style::BOLD,
        };
        let manner = first.block.manner().map(|manner| format!(" ({manner})")).unwrap_or_default();
        let reference = if speaker == Speaker::Assistant {
            String::new()
        } else {
            format!("  {}", paint(style::ID, &first.reference))
        };
        out +=
            &format!("{}{manner}  {}{reference}\n", paint(name_style, speaker.name()), paint(style::DIM, &first.when));
    }
    for (index, item) in items.iter().enumerate() {
        let follows_a_tool =
            index > 0 && matches!((&items[index - 1].block, &item.block), (Block::Tool(_), Block::Tool(_)));
        if index > 0 && !follows_a_tool {
            out.push('\n');
        }
        out += &match &item.block {
            Block::Speech { text, .. } if text.is_empty() => String::new(),
            Block::Speech { speaker: Speaker::Assistant, text, .. } => prose::render(text, width, INDENT),
            Block::Speech { speaker: Speaker::Thinking, text, .. } => {
                wrap(&paint(style::DIM.italic(), &format!("Thinking: {text}")), width, INDENT, INDENT)
            }
            Block::Speech { text, .. } => wrap(text, width, INDENT, INDENT),
            Block::Tool(call) => tool(call, width),
            Block::Marker(event) => wrap(&paint(style::WARNING, event), width, &paint(style::DIM, "-- "), "   "),
        };
    }
    out
}

fn tool(tool: &Tool, width: Option<usize>) -> String {
    let trouble = tool.trouble.map(|trouble| format!("  [{trouble}]")).unwrap_or_default();
    let room = width.map_or(usize::MAX, |width| width.saturating_sub(tool.name.width() + trouble.len() + 6));
    let is_path = !tool.subject.contains(' ');
    let subject = if is_path { text::tail(&tool.subject, room) } else { text::head(&tool.subject, room) };
    let mut out = format!(
        "{INDENT}{}  {}{}\n",
        paint(style::ACCENT, &format!("> {}", tool.name)),
        paint(style::DIM, &subject),
        paint(style::BAD, &trouble)
    );
    // Not wrapped: these are for copying.
    out.extend(tool.pointers.iter().map(|pointer| format!("{DETAIL_INDENT}{}\n", paint(style::ID, pointer))));
    out.extend(tool.input.iter().map(|input| wrap(input, width, DETAIL_INDENT, DETAIL_INDENT)));
    out.extend(tool.diff.iter().map(|text| diff(text, width, DETAIL_INDENT)));
    let bar = format!("    {} ", paint(style::DIM, "│"));
    out.extend(tool.output.iter().map(|output| wrap(output, width, &bar, &bar)));
    out
}

pub fn diff(unified: &str, width: Option<usize>, indent: &str) -> String {
    let line = |line: &str| {
        let style = match line.as_bytes().first() {
            Some(b'+') => style::GOOD,
            Some(b'-') => style::BAD,
            _ => style::DIM,
        };
        wrap(&paint(style, line), width, indent, &format!("{indent} "))
    };
    unified.lines().map(line).collect()
}
