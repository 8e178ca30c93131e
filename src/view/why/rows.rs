//! The rows that answers of `why` are made of: who speaks, and then their words.

use crate::basics::text::counted;
use crate::basics::{markdown, text};
use crate::query::Reference;
use crate::query::attribution::{Quotation, SaidBy, shortened};
use crate::query::why::WhyResponse;
use crate::view::{Line, Screen, Style, Text, pieces};

/// The columns before the words of a row.
pub const LABEL_WIDTH: usize = 12;
/// In columns: the room for the words that matter most in a turn, and for the others. `show` has the rest.
pub const LONG_QUOTE: usize = 480;
pub const SHORT_QUOTE: usize = 200;
/// One line is cut to this many columns even in a pipe.
const LONGEST_LINE: usize = 200;
/// Lines of prose are no wider than this, however wide the screen.
const WIDEST_PROSE: usize = 110;

/// Lays rows out for one screen.
#[derive(Clone, Copy)]
pub struct Rows<'s> {
    pub screen: &'s Screen,
}

impl Rows<'_> {
    pub fn new(screen: &Screen) -> Rows<'_> {
        Rows { screen }
    }

    /// The columns that are left for one line beside `used` ones.
    pub fn room(self, used: usize) -> usize {
        self.screen.room(used).min(LONGEST_LINE)
    }

    pub fn prose_width(self) -> Option<usize> {
        self.screen.width.map(|width| width.min(WIDEST_PROSE))
    }

    /// `start`, and as much of `words` as fits on the same line.
    pub fn fitted(self, start: Line, style: Style, words: &str) -> Line {
        let room = self.room(start.width());
        start.with(style, text::head(&text::one_line(words), room))
    }

    /// `body` under `title`, or nothing if it is empty.
    pub fn section(self, title: &str, body: Text) -> Text {
        if body.is_empty() {
            return body;
        }
        Text::from_iter([Line::new(Style::BOLD, title).wrapped(self.screen.width), body])
    }

    pub fn row(self, label: Line, words: Line) -> Text {
        words.hanging_from(label, self.prose_width())
    }

    /// A row with the first sentences of `words` that fit in about `columns`.
    pub fn said(self, label: Line, words: &str, columns: usize) -> Text {
        self.row(label, Line::plain(tidied(words, columns)))
    }

    /// `words` of a quotation, and under them when and where they were said. A tight row ends in the bare reference.
    pub fn quote(self, quote: &Quotation, words: &str, is_tight: bool) -> Text {
        let label = match quote.role {
            SaidBy::Human => person("You"),
            SaidBy::Assistant => assistant(quote.assistant),
            SaidBy::Plan => assistant("Plan"),
            SaidBy::Subagent => assistant("Subagent"),
            SaidBy::Reviewer => label("Reviewer", Style::ACCENT),
        };
        if is_tight {
            return self.row(label, Line::plain(words).with_field(Style::ID, quote.reference.as_str()));
        }
        let mut text = self.row(label, Line::plain(words));
        let when = Line::new(Style::DIM, self.screen.clock.minute(quote.time));
        text.push(neutral("").followed_by(when).with_field(Style::ID, quote.reference.as_str()));
        text
    }

    /// What the limit left out, and how to read on from `first`. `has_more` says that `--full` would tell more.
    pub fn footer(self, response: &WhyResponse, first: Option<&Reference>, has_more: bool) -> Text {
        let mut sentences = Vec::new();
        if response.matches.len() < response.total {
            sentences.push(format!("The first {} of {}.", response.matches.len(), counted(response.total, "turn")));
        }
        if has_more {
            sentences.push("--full tells more.".to_owned());
        }
        sentences.extend(first.map(|reference| format!("To read more: cclog show {reference}")));
        if sentences.is_empty() { Text::default() } else { pieces::footnote(&sentences.join(" "), self.screen) }
    }
}

pub fn person(name: &str) -> Line {
    label(name, Style::PERSON)
}

pub fn assistant(name: &str) -> Line {
    label(name, Style::ASSISTANT)
}

pub fn neutral(name: &str) -> Line {
    label(name, Style::DIM)
}

fn label(name: &str, style: Style) -> Line {
    Line::plain("  ").with(style, name).with(Style::PLAIN, " ".repeat(LABEL_WIDTH.saturating_sub(name.len() + 2)))
}

/// The start of `words` without blank lines. A few lines keep their breaks, as they may be a list.
pub fn tidied(words: &str, columns: usize) -> String {
    const MOST_LINES: usize = 6;
    let lines: Vec<String> = words.lines().map(text::one_line).filter(|line| !line.is_empty()).collect();
    let start = shortened(&markdown::plain(&lines.join("\n")), columns);
    if start.lines().count() > MOST_LINES { start.replace('\n', " ") } else { start }
}
