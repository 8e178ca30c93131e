//! Small pieces of text that several views use, so that they look the same everywhere.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{Line, Screen, Style, Text};
use crate::basics::text;
use crate::basics::time::Time;

/// A title is cut to this many columns even in a pipe, since a first prompt can be very long.
pub const LONGEST_TITLE: usize = 200;
/// A snippet keeps this many columns before its first match, where room is short.
const SNIPPET_LEAD: usize = 16;

/// A sentence of cclog's own, dimmed and wrapped.
pub fn footnote(sentence: &str, screen: &Screen) -> Text {
    Line::new(Style::DIM, sentence).wrapped(screen.width)
}

/// A session's title, in at most `room` columns.
pub fn title(title: Option<&str>, room: usize) -> Line {
    Line::new(Style::BOLD, text::head(&text::one_line(title.unwrap_or("Untitled session")), room.min(LONGEST_TITLE)))
}

/// What a list says of each session in front of its title.
#[derive(Clone, Copy)]
pub struct Tags {
    names_agents: bool,
}

impl Tags {
    /// `agents` has the agent of each session in the list. They are named only if they differ.
    pub fn for_list<'a>(agents: impl IntoIterator<Item = &'a str>) -> Tags {
        Tags { names_agents: BTreeSet::from_iter(agents).len() > 1 }
    }

    /// The tags of one session, with a space after each.
    pub fn of(self, agent: &str, is_prompts_only: bool) -> String {
        let tags = [self.names_agents.then_some(agent), is_prompts_only.then_some("prompts only")];
        tags.into_iter().flatten().map(|tag| format!("[{tag}] ")).collect()
    }

    /// A session's tags and title, in at most `room` columns.
    pub fn title(self, agent: &str, is_prompts_only: bool, words: Option<&str>, room: usize) -> Line {
        let tags = Line::new(Style::DIM, self.of(agent, is_prompts_only));
        let room = room.saturating_sub(tags.width());
        tags.followed_by(title(words, room))
    }
}

/// When something happened, in which project and on which branch, on one line.
pub fn when_and_where(time: Option<Time>, project: Option<&str>, branch: Option<&str>, screen: &Screen) -> Line {
    let when = screen.clock.minute(time);
    let branch = text::one_line(branch.unwrap_or_default());
    let branch = text::head(&branch, screen.room(0) / 4);
    let used = when.width() + 2 + if branch.is_empty() { 0 } else { branch.width() + 2 };
    let project = text::one_line(project.unwrap_or("-"));
    Line::new(Style::DIM, when)
        .with_field(Style::ACCENT, text::tail(&project, screen.room(used)))
        .with_field(Style::DIM, branch)
}

/// At most `room` columns of `snippet`, with its first match among them. `matches` says where the matches in a text are.
pub fn highlighted(snippet: &str, room: usize, matches: impl Fn(&str) -> Vec<Range<usize>>) -> Line {
    let room = room.max(2 * SNIPPET_LEAD);
    let (before, rest) = snippet.split_at(matches(snippet).first().map_or(0, |first| first.start));
    let lead = text::tail(before, room.saturating_sub(rest.width()).max(SNIPPET_LEAD));
    let line = Line::plain(text::head(&format!("{lead}{rest}"), room));
    line.restyled(&matches(&line.to_string()), Style::MATCH)
}

/// A unified diff, with its added and removed lines told apart, indented by `columns`.
pub fn diff(unified: &str, columns: usize, width: Option<usize>) -> Text {
    let indent = Line::plain(" ".repeat(columns));
    let further_indent = Line::plain(" ".repeat(columns + 1));
    let mut text = Text::default();
    for line in unified.lines() {
        let style = match line.chars().next() {
            Some('+') => Style::GOOD,
            Some('-') => Style::BAD,
            _ => Style::DIM,
        };
        let wrapped = Line::new(style, line).wrapped(super::wrap::narrower(width, columns + 1));
        text.append(wrapped.prefixed(&indent, &further_indent));
    }
    text
}
