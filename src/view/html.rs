//! A page as one HTML file that needs nothing else. Its policy forbids scripts and every request.

use anyhow::Result;
use askama::Template;
use comrak::Arena;
use rayon::prelude::*;

use super::{Block, Item, Page, Speaker, Tool, commonmark};
use crate::basics::text::{self, counted};

const CONTENTS_COLUMNS: usize = 90;

#[derive(Template)]
#[template(path = "page.html")]
struct Document<'p> {
    page: &'p Page,
    sections: Vec<Section<'p>>,
}

struct Section<'p> {
    first: &'p Item,
    class: &'static str,
    name: Option<&'static str>,
    /// How the list of prompts shows this section, if it is one.
    contents_entry: Option<String>,
    pieces: Vec<Piece<'p>>,
}

enum Piece<'p> {
    /// HTML that [`from_markdown`] made.
    Prose(String),
    Plain(&'p str),
    Thinking(&'p str),
    Tools {
        summary: String,
        calls: Vec<&'p Tool>,
    },
}

pub fn render(page: &Page) -> Result<String> {
    Ok(Document { page, sections: page.sections().into_par_iter().map(section).collect() }.render()?)
}

fn section(items: &[Item]) -> Section<'_> {
    let first = &items[0];
    let speaker = first.block.speaker();
    let class = match speaker {
        Some(Speaker::Person) => "person",
        Some(Speaker::Assistant | Speaker::Thinking) => "assistant",
        Some(Speaker::Other) => "context",
        None => "marker",
    };
    let contents_entry = match &first.block {
        Block::Speech { speaker: Speaker::Person, text, .. } if !text.is_empty() => {
            Some(text::head(&text::one_line(text), CONTENTS_COLUMNS).into_owned())
        }
        _ => None,
    };
    let runs = items.chunk_by(|a, b| matches!((&a.block, &b.block), (Block::Tool(_), Block::Tool(_))));
    Section { first, class, name: speaker.map(Speaker::name), contents_entry, pieces: runs.map(piece).collect() }
}

fn piece(run: &[Item]) -> Piece<'_> {
    match &run[0].block {
        Block::Speech { speaker: Speaker::Assistant, text, .. } => {
            from_markdown(text).map_or(Piece::Plain(text), Piece::Prose)
        }
        Block::Speech { speaker: Speaker::Thinking, text, .. } => Piece::Thinking(text),
        Block::Speech { text, .. } | Block::Marker(text) => Piece::Plain(text),
        Block::Tool(_) => {
            let calls: Vec<&Tool> = run
                .iter()
                .filter_map(|item| if let Block::Tool(tool) = &item.block { Some(tool) } else { None })
                .collect();
            let mut names: Vec<&str> = calls.iter().map(|tool| tool.name.as_str()).collect();
            names.sort_unstable();
            names.dedup();
            Piece::Tools { summary: format!("{}: {}", counted(calls.len(), "tool call"), names.join(", ")), calls }
        }
    }
}

fn from_markdown(markdown: &str) -> Option<String> {
    let arena = Arena::new();
    let mut html = String::new();
    comrak::format_html(commonmark::parse(&arena, markdown).0, &commonmark::options(), &mut html).ok().map(|()| html)
}

fn diff_class(line: &str) -> &'static str {
    match line.as_bytes().first() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        _ => "kept",
    }
}
