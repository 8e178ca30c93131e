//! The sessions that `find` ranked, each with its best passage.

pub mod browsing;

use super::pieces::Tags;
use super::{Line, Screen, Style, Text, pieces};
use crate::basics::text::{self, counted};
use crate::query::Masked;
use crate::query::find::{FindResponse, FoundSession, QuotedPassage};
use crate::query::ranking::{Highlighter, PassageKind};

const INDENT: usize = 2;
const SNIPPET_LINES: usize = 2;
/// An answer opens with this when even its best session is a poor match.
pub const NO_CLOSE_MATCH: &str = "No close match.";
const ADVICE: &str = " These sessions have only some of the words. Try other words, or say when it was: --since 2w, --since \"last month\".";

/// With no session, there is no text.
pub fn text(response: &Masked<FindResponse>, screen: &Screen) -> Text {
    let Some(best) = response.sessions.first() else {
        return Text::default();
    };
    let mut parts = Vec::new();
    if !response.is_close {
        parts.push(Line::new(Style::WARNING, NO_CLOSE_MATCH).with(Style::PLAIN, ADVICE).wrapped(screen.width));
    }
    parts.extend(corrections(response).map(|sentence| pieces::footnote(&sentence, screen)));
    let tags = Tags::for_list(response.sessions.iter().map(|found| found.agent));
    parts.extend(response.sessions.iter().map(|found| session(found, tags, &response.highlighter, screen)));

    let (shown, total) = (response.sessions.len(), counted(response.total, "session"));
    let count = if shown < response.total { format!("The best {shown} of {total}") } else { total };
    parts.push(pieces::footnote(&format!("{count}. To read one: cclog show {}", best.best.reference), screen));
    Text::paragraphs(parts)
}

/// A sentence that says which words were taken for others, if any were.
pub fn corrections(response: &Masked<FindResponse>) -> Option<String> {
    if response.corrections.is_empty() {
        return None;
    }
    let each = response.corrections.iter().map(|word| format!("\"{}\" as \"{}\"", word.typed, word.taken_as));
    Some(format!("Taking {}.", each.collect::<Vec<_>>().join(", ")))
}

fn session(found: &FoundSession, tags: Tags, highlighter: &Highlighter, screen: &Screen) -> Text {
    let mut text = Text::from(marked(
        tags.title(found.agent, found.prompts_only, found.title.as_deref(), screen.room(0)),
        highlighter,
    ));
    text.push(pieces::when_and_where(found.ended, found.repository.as_deref(), found.branch.as_deref(), screen));
    let label = Line::default().with_field(Style::ID, found.best.reference.as_str()).with(Style::PLAIN, "  ");
    let words = Line::new(Style::DIM, format!("{}: ", source(&found.best, found)))
        .followed_by(snippet(&found.best, highlighter));
    let quoted =
        at_most(SNIPPET_LINES, label.followed_by(words), screen.width.map(|width| width.saturating_sub(INDENT)));
    text.append(quoted.prefixed(&Line::default(), &Line::plain(" ".repeat(INDENT))));
    text.append(lacking(found).map(|line| line.wrapped_at(INDENT, screen.width)).unwrap_or_default());
    text
}

/// Who said a passage, or what it is.
fn source(quotation: &QuotedPassage, found: &FoundSession) -> &'static str {
    match quotation.kind {
        PassageKind::Title => "Title",
        PassageKind::Prompt => "You",
        PassageKind::Plan => "Plan",
        PassageKind::Reply => found.assistant,
        PassageKind::Report => "Another agent",
        PassageKind::Path => "Edited",
        PassageKind::Commit => "Commit",
        PassageKind::Branch => "Branch",
        PassageKind::PullRequest => "Linked",
        PassageKind::Project => "Project",
        PassageKind::Command => "Ran",
        PassageKind::Output => "Output",
        PassageKind::Error => "Error",
    }
}

fn snippet(quotation: &QuotedPassage, highlighter: &Highlighter) -> Line {
    marked(Line::plain(quotation.snippet.shown()), highlighter)
}

fn lacking(found: &FoundSession) -> Option<Line> {
    if found.missing.is_empty() {
        return None;
    }
    Some(Line::new(Style::WARNING, "Lacks").with(Style::PLAIN, format!(" {}", found.missing.join(", "))))
}

fn marked(line: Line, highlighter: &Highlighter) -> Line {
    line.restyled(&highlighter.marks(&line.to_string()), Style::MATCH)
}

/// `line` wrapped to `width`, and cut with `…` after `most` lines.
fn at_most(most: usize, line: Line, width: Option<usize>) -> Text {
    let mut lines = line.wrapped(width).into_lines();
    if let Some(width) = width
        && lines.len() > most
    {
        lines.truncate(most);
        let last = lines.pop().unwrap_or_default();
        let kept = text::head(&format!("{last}…"), width).trim_end_matches('…').len();
        lines.extend(last.pieces(std::iter::once(0..kept)).into_iter().map(|start| start.with(Style::PLAIN, "…")));
    }
    lines.into_iter().map(Text::from).collect()
}
