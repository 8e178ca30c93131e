//! Markdown made readable in a terminal.

use anstyle::Style;
use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node};

use super::commonmark;
use crate::view::style::{self, paint, wrap};
use crate::view::table::{Column, Table};

/// Deeper nesting than any reply has is printed flat, which spares the stack.
const DEEPEST: usize = 24;

/// Lines that end in a newline, each after `indent`.
pub fn render(markdown: &str, width: Option<usize>, indent: &str) -> String {
    let arena = Arena::new();
    let (root, _) = commonmark::parse(&arena, markdown);
    let inner = width.map(|width| width.saturating_sub(textwrap::core::display_width(indent)));
    wrap(blocks(root, inner, 0, "\n").trim_end(), None, indent, indent)
}

fn blocks(parent: Node, width: Option<usize>, depth: usize, gap: &str) -> String {
    parent.children().map(|node| block(node, width, depth + 1)).collect::<Vec<_>>().join(gap)
}

fn block(node: Node, width: Option<usize>, depth: usize) -> String {
    let nested = |node: Node, first: &str, rest: &str, gap: &str| {
        let inner = width.map(|width| width.saturating_sub(textwrap::core::display_width(first)));
        wrap(blocks(node, inner, depth, gap).trim_end(), None, first, rest)
    };
    match &node.data().value {
        _ if depth > DEEPEST => wrap(&flat(node), width, "", ""),
        NodeValue::Heading(_) => wrap(&inlines(node, style::BOLD.underline(), depth), width, "", ""),
        NodeValue::CodeBlock(code) => wrap(&paint(style::ACCENT, code.literal.trim_end()), width, "  ", "  "),
        NodeValue::ThematicBreak(_) => paint(style::DIM, "---") + "\n",
        NodeValue::BlockQuote => nested(node, &paint(style::DIM, "│ "), &paint(style::DIM, "│ "), "\n"),
        NodeValue::List(list) => {
            let item = |(index, item): (usize, Node)| {
                let marker =
                    if list.list_type == ListType::Ordered { format!("{}. ", list.start + index) } else { "- ".into() };
                nested(item, &marker, &" ".repeat(marker.len()), "")
            };
            node.children().enumerate().map(item).collect()
        }
        NodeValue::Table(_) => table(node, width),
        _ => wrap(&inlines(node, style::PLAIN, depth), width, "", ""),
    }
}

/// A table that does not fit becomes a list, since cutting its cells would lose words.
fn table(node: Node, width: Option<usize>) -> String {
    let rows: Vec<Vec<String>> = node.children().map(|row| row.children().map(flat).collect()).collect();
    let Some((header, rows)) = rows.split_first() else {
        return String::new();
    };
    let mut table = Table::new(header.iter().map(|name| Column::fixed(name)));
    rows.iter().for_each(|row| table.row(row));
    let grid = table.render(None);
    if grid.lines().all(|line| width.is_none_or(|width| textwrap::core::display_width(line) <= width)) {
        return grid;
    }
    let cell = |(name, cell): (&String, &String)| {
        format!("{} {}", paint(style::DIM, &format!("{name}:")), paint(style::PLAIN, cell))
    };
    rows.iter()
        .map(|row| wrap(&header.iter().zip(row).map(cell).collect::<Vec<_>>().join("\n"), width, "- ", "  "))
        .collect()
}

fn inlines(parent: Node, style: Style, depth: usize) -> String {
    let inline = |node: Node| match &node.data().value {
        _ if depth > DEEPEST => paint(style, &flat(node)),
        NodeValue::Text(text) => paint(style, text),
        // The backticks stay, to mark the code where there is no colour.
        NodeValue::Code(code) => paint(style::ACCENT, &format!("`{}`", code.literal)),
        NodeValue::SoftBreak | NodeValue::LineBreak => "\n".into(),
        NodeValue::Strong(_) => inlines(node, style.bold(), depth + 1),
        NodeValue::Emph(_) => inlines(node, style.italic(), depth + 1),
        NodeValue::Strikethrough(_) => format!("~{}~", inlines(node, style.strikethrough(), depth + 1)),
        NodeValue::Link(link) if flat(node) != link.url => {
            inlines(node, style.underline(), depth + 1) + &paint(style::DIM, &format!(" ({})", link.url))
        }
        _ => inlines(node, style, depth + 1),
    };
    parent.children().map(inline).collect()
}

fn flat(node: Node) -> String {
    let text = |node: Node| match &node.data().value {
        NodeValue::Text(text) => paint(style::PLAIN, text),
        NodeValue::Code(code) => paint(style::PLAIN, &code.literal),
        NodeValue::CodeBlock(code) => paint(style::PLAIN, &code.literal),
        NodeValue::SoftBreak | NodeValue::LineBreak => " ".into(),
        _ => String::new(),
    };
    node.descendants().map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_becomes_layout() {
        let markdown = "## Cause\nThe **cookie** is set by `login()` before the redirect.\n\n1. one\n   - deep\n\n> said\n\n\
                        | a | b |\n|-|-|\n| 梅 | Vec<T> |\n\n```rs\nlet x;\n```\n[docs](https://example.com) &#27;[2J";
        insta::assert_snapshot!(style::strip(&render(markdown, Some(36), "")), @r"
        Cause

        The cookie is set by `login()`
        before the redirect.

        1. one
           - deep

        │ said

        a   b
        梅  Vec<T>

          let x;

        docs (https://example.com)
        ");
    }

    #[test]
    fn endless_nesting_is_printed_flat() {
        assert!(render(&format!("{} deep", ">".repeat(50_000)), Some(80), "").contains("deep"));
    }
}
