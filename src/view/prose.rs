//! Markdown made readable in a terminal.

use comrak::nodes::{ListType, NodeList, NodeValue};
use comrak::{Arena, Node};

use super::table::{Column, Table};
use super::wrap::narrower;
use super::{Line, Style, Text, commonmark};
use crate::basics::text;

/// Deeper nesting than any reply has is printed flat, which spares the stack.
const DEEPEST: usize = 24;
/// In a pipe, a table that is wider than this becomes a list. Padding each row to one huge cell would fill the screen.
const WIDEST_TABLE: usize = 400;
/// A column's name is repeated for each row of such a list, so it is cut to this many columns.
const LONGEST_NAME: usize = 40;

/// `markdown` laid out in `width` columns.
pub fn render(markdown: &str, width: Option<usize>) -> Text {
    let arena = Arena::new();
    let root = commonmark::inert_tree(&arena, markdown);
    Text::paragraphs(blocks(root, width, 0))
}

fn blocks(parent: Node, width: Option<usize>, depth: usize) -> Vec<Text> {
    parent.children().map(|node| block(node, width, depth + 1)).collect()
}

fn block(node: Node, width: Option<usize>, depth: usize) -> Text {
    if depth > DEEPEST {
        return Line::plain(flat(node)).wrapped(width);
    }
    match &node.data().value {
        NodeValue::Heading(_) => inlines(node, Style::BOLD.underlined(), depth).wrapped(width),
        NodeValue::CodeBlock(code) => Line::new(Style::ACCENT, code.literal.trim_end()).wrapped_at(2, width),
        NodeValue::ThematicBreak(_) => Line::new(Style::DIM, "---").into(),
        NodeValue::BlockQuote => {
            let bar = Line::new(Style::DIM, "│ ");
            Text::paragraphs(blocks(node, narrower(width, bar.width()), depth)).prefixed(&bar, &bar)
        }
        NodeValue::List(kind) => list(node, kind, width, depth),
        NodeValue::Table(_) => table(node, width),
        _ => inlines(node, Style::PLAIN, depth).wrapped(width),
    }
}

fn list(node: Node, kind: &NodeList, width: Option<usize>, depth: usize) -> Text {
    let mut text = Text::default();
    for (index, item) in node.children().enumerate() {
        let marker =
            if kind.list_type == ListType::Ordered { format!("{}. ", kind.start + index) } else { "- ".into() };
        let mut content = Text::from_iter(blocks(item, narrower(width, marker.len()), depth));
        if content.is_empty() {
            content.push_blank();
        }
        text.append(content.prefixed(&Line::plain(&marker), &Line::plain(" ".repeat(marker.len()))));
    }
    text
}

/// A table that does not fit becomes a list, since cutting its cells would lose words.
fn table(node: Node, width: Option<usize>) -> Text {
    let rows: Vec<Vec<String>> = node.children().map(|row| row.children().map(flat).collect()).collect();
    let Some((header, rows)) = rows.split_first() else {
        return Text::default();
    };
    let mut table = Table::new(header.iter().map(|name| Column::fixed(&text::one_line(name))));
    rows.iter().for_each(|row| table.row(row));
    if table.natural_width() <= width.unwrap_or(WIDEST_TABLE).min(WIDEST_TABLE) {
        return table.render(None);
    }
    let short_names: Vec<String> = header.iter().map(|name| text::head(name, LONGEST_NAME).into_owned()).collect();
    let mut text = Text::default();
    if rows.is_empty() {
        text.append(Line::plain(header.join("\n")).wrapped(width));
    }
    for (index, row) in rows.iter().enumerate() {
        let names = if index == 0 { header } else { &short_names };
        let mut cells = Text::default();
        for (name, cell) in names.iter().zip(row) {
            cells.append(
                Line::new(Style::DIM, format!("{name}: ")).with(Style::PLAIN, cell).wrapped(narrower(width, 2)),
            );
        }
        text.append(cells.prefixed(&Line::plain("- "), &Line::plain("  ")));
    }
    text
}

fn inlines(parent: Node, style: Style, depth: usize) -> Line {
    parent.children().fold(Line::default(), |line, node| line.followed_by(inline(node, style, depth + 1)))
}

fn inline(node: Node, style: Style, depth: usize) -> Line {
    if depth > DEEPEST {
        return Line::new(style, flat(node));
    }
    match &node.data().value {
        NodeValue::Text(text) => Line::new(style, text),
        // The backticks and tildes stay, to mark the text where there is no colour.
        NodeValue::Code(code) => Line::new(Style::ACCENT, format!("`{}`", code.literal)),
        NodeValue::Strikethrough(_) => {
            Line::plain("~").followed_by(inlines(node, style.struck_out(), depth)).with(Style::PLAIN, "~")
        }
        NodeValue::SoftBreak | NodeValue::LineBreak => Line::plain("\n"),
        NodeValue::Strong(_) => inlines(node, style.bold(), depth),
        NodeValue::Emph(_) => inlines(node, style.italic(), depth),
        NodeValue::Link(link) if flat(node) != link.url => {
            inlines(node, style.underlined(), depth).with(Style::DIM, format!(" ({})", link.url))
        }
        _ => inlines(node, style, depth),
    }
}

/// The words in `node`, without their markup.
fn flat(node: Node) -> String {
    let mut words = String::new();
    for descendant in node.descendants() {
        match &descendant.data().value {
            NodeValue::Text(text) => words.push_str(text),
            NodeValue::Code(code) => words.push_str(&code.literal),
            NodeValue::CodeBlock(code) => words.push_str(&code.literal),
            NodeValue::SoftBreak | NodeValue::LineBreak => words.push(' '),
            _ => {}
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_becomes_layout() {
        let markdown = "## Cause\nThe **cookie** is set by `login()` before the redirect.\n\n1. one\n   - deep\n\n> said\n\n\
                        | a | b |\n|-|-|\n| 梅 | Vec<T> |\n\n```rs\nlet x;\n```\n[docs](https://example.com) &#27;[2J";
        insta::assert_snapshot!(render(markdown, Some(36)), @r"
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
        assert!(render(&format!("{} deep", ">".repeat(50_000)), Some(80)).to_string().contains("deep"));
    }
}
