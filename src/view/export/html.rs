//! A page as one HTML file that needs nothing else. Its policy forbids scripts and every request.

use askama::Template;

use rayon::prelude::*;

use crate::basics::text::{self, counted};
use crate::basics::time::Clock;
use crate::model::SpeechKind;
use crate::query::Masked;
use crate::query::show::{Content, Header, Message, ShowResponse, Speaker, ToolLine, Words};
use crate::view::commonmark;
use crate::view::show::facts::{self, Fact};
use crate::view::show::{manner_of, name_of};

const CONTENTS_COLUMNS: usize = 90;

/// What `page.html` is filled with.
#[derive(Template)]
#[template(path = "page.html")]
struct HtmlPage<'p> {
    title: String,
    facts: Vec<Fact>,
    sections: Vec<HtmlSection<'p>>,
}

/// The messages under one heading.
struct HtmlSection<'p> {
    when: String,
    manner: Option<String>,
    class: &'static str,
    name: Option<&'static str>,
    /// How the outline shows this section, if the person typed or accepted it.
    contents_entry: Option<String>,
    pieces: Vec<Piece<'p>>,
}

/// One message, or a run of tool calls that fold together.
enum Piece<'p> {
    /// HTML that [`commonmark::to_html`] made. It is all that the template does not escape.
    Prose(String),
    Plain(String),
    Thinking(&'p str),
    Tools {
        summary: String,
        calls: Vec<&'p ToolLine>,
    },
}

pub fn html(response: &Masked<ShowResponse>, clock: &Clock) -> String {
    let header = &response.header;
    let sections = super::sections(&response.messages).into_par_iter().map(|messages| section(header, messages, clock));
    let document =
        HtmlPage { title: facts::title(header), facts: facts::of(header, clock), sections: sections.collect() };
    document.render().expect("the template can be written to memory")
}

fn section<'p>(header: &Header, messages: &'p [Message], clock: &Clock) -> HtmlSection<'p> {
    let first = &messages[0];
    let class = match first.speaker() {
        Some(Speaker::Person) => "person",
        Some(Speaker::Assistant) => "assistant",
        Some(Speaker::Other) => "context",
        None => "marker",
    };
    let contents_entry =
        first.is_by_the_person().then(|| text::head(&text::one_line(&first.text()), CONTENTS_COLUMNS).into_owned());
    HtmlSection {
        when: clock.minute(first.time),
        manner: manner_of(first, header),
        class,
        name: first.speaker().map(|speaker| name_of(speaker, header)),
        contents_entry,
        pieces: messages.chunk_by(|a, b| a.tool().is_some() && b.tool().is_some()).map(piece).collect(),
    }
}

fn piece(run: &[Message]) -> Piece<'_> {
    match &run[0].content {
        Content::Words(Words { kind: SpeechKind::Reply, text, .. }) => Piece::Prose(commonmark::to_html(text)),
        Content::Words(Words { kind: SpeechKind::Thinking, text, .. }) => Piece::Thinking(text),
        Content::Words(_) | Content::Marker(_) => Piece::Plain(run[0].text()),
        Content::Tool(_) => {
            let calls: Vec<&ToolLine> = run.iter().filter_map(Message::tool).collect();
            let mut names: Vec<String> = calls.iter().map(|tool| tool.short_name()).collect();
            names.sort_unstable();
            names.dedup();
            Piece::Tools { summary: format!("{}: {}", counted(calls.len(), "tool call"), names.join(", ")), calls }
        }
    }
}

fn diff_class(line: &str) -> &'static str {
    match line.as_bytes().first() {
        Some(b'+') => "added",
        Some(b'-') => "removed",
        _ => "kept",
    }
}
