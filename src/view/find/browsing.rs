//! The rows of the browser's list, and the preview beside them.

use unicode_width::UnicodeWidthStr;

use super::{INDENT, at_most, lacking, marked, snippet, source};
use crate::basics::path;
use crate::basics::text::{self, counted};
use crate::query::Masked;
use crate::query::find::{FindResponse, FoundSession, Preview, QuotedPassage};
use crate::query::ranking::{Highlighter, PassageKind};
use crate::view::{Line, Screen, Style, Text, pieces};

const PROJECT_COLUMNS: usize = 14;
const LABEL_COLUMNS: usize = 9;
/// A list of files or commits is cut after this many.
const MOST_LISTED: usize = 5;

/// How many lines a session takes in the list.
#[derive(Clone, Copy, PartialEq)]
pub enum RowShape {
    /// The title, the project and the day side by side.
    OneLine,
    /// The title, and the rest below it.
    TwoLines,
}

impl RowShape {
    pub fn height(self) -> usize {
        match self {
            RowShape::OneLine => 1,
            RowShape::TwoLines => 2,
        }
    }
}

/// The row of the session at `index` of the response.
pub fn row(response: &Masked<FindResponse>, index: usize, shape: RowShape, is_chosen: bool, screen: &Screen) -> Text {
    let found = &response.sessions[index];
    let project = text::one_line(found.repository.as_deref().map_or("-", path::last_name));
    let tags = pieces::Tags::for_list(response.sessions.iter().map(|found| found.agent));
    let title = |room: usize| {
        let words = tags.title(found.agent, found.prompts_only, found.title.as_deref(), room).to_string();
        marked(Line::new(if is_chosen { Style::BOLD } else { Style::PLAIN }, words), &response.highlighter)
    };
    let when = screen.clock.minute(found.ended);
    match shape {
        RowShape::OneLine => {
            let day = when.split(' ').next().unwrap_or_default();
            let project = text::head(&project, PROJECT_COLUMNS.min(screen.room(0) / 5));
            let title = title(screen.room(project.width() + day.width() + 4));
            let gap = screen.room(title.width() + project.width() + 2 + day.width());
            let line = title.with(Style::PLAIN, " ".repeat(gap.min(screen.width.unwrap_or(2))));
            line.with(Style::ACCENT, project).with_field(Style::DIM, day).into()
        }
        RowShape::TwoLines => {
            let mut text = Text::from(title(screen.room(0)));
            let facts = Line::new(Style::DIM, when).with_field(Style::ACCENT, text::head(&project, screen.room(0) / 3));
            let lacks =
                if found.missing.is_empty() { String::new() } else { format!("lacks {}", found.missing.join(", ")) };
            let room = screen.room(facts.width() + 2);
            text.push(facts.with_field(Style::DIM, text::head(&lacks, room)));
            text
        }
    }
}

/// Why the chosen session matches, or with no words how it began and ended. In few `rows`, it is tighter.
pub fn preview(response: &Masked<FindResponse>, rows: usize, screen: &Screen) -> Text {
    let Some(preview) = &response.preview else {
        return Text::default();
    };
    let (found, highlighter) = (&preview.session, &response.highlighter);
    let is_roomy = rows >= 16;
    let title = marked(pieces::title(found.title.as_deref(), usize::MAX), highlighter);
    let mut heading = at_most(if is_roomy { 3 } else { 1 }, title, screen.width);
    heading.push(pieces::when_and_where(found.ended, found.project.as_deref(), found.branch.as_deref(), screen));
    heading.append(lacking(found).map(|line| at_most(1, line, screen.width)).unwrap_or_default());

    let outcomes = outcomes(preview, highlighter, screen);
    // What came of the session keeps its place at the bottom, where there is room for it.
    let mut rows_left =
        rows.saturating_sub(heading.lines().len() + if is_roomy { outcomes.lines().len() + 1 } else { 0 });
    let mut parts = vec![heading];
    for quotation in preview.quotations.iter().filter(|quotation| quotation.kind != PassageKind::Title) {
        let text = quoted(quotation, found, highlighter, if is_roomy { 4 } else { 2 }, screen);
        let height = text.lines().len() + usize::from(is_roomy);
        if height > rows_left && parts.len() > 1 {
            break;
        }
        rows_left = rows_left.saturating_sub(height);
        parts.push(text);
    }
    parts.push(outcomes);
    if is_roomy { Text::paragraphs(parts) } else { parts.into_iter().collect() }
}

fn quoted(
    quotation: &QuotedPassage,
    found: &FoundSession,
    highlighter: &Highlighter,
    lines: usize,
    screen: &Screen,
) -> Text {
    let style = match quotation.kind {
        PassageKind::Prompt => Style::PERSON,
        PassageKind::Reply | PassageKind::Plan => Style::ASSISTANT,
        _ => Style::BOLD,
    };
    let when = if quotation.time.is_some() { screen.clock.minute(quotation.time) } else { String::new() };
    let heading = Line::new(style, source(quotation, found)).with_field(Style::DIM, when);
    let mut text = Text::from(heading.with_field(Style::ID, quotation.reference.as_str()));
    text.append(at_most(lines, snippet(quotation, highlighter), Some(screen.room(INDENT))).indented(INDENT));
    text
}

fn outcomes(preview: &Preview, highlighter: &Highlighter, screen: &Screen) -> Text {
    let room = screen.room(LABEL_COLUMNS);
    let files = preview.files.iter().map(|path| text::tail(&text::one_line(path), room).into_owned());
    let commits = preview.commits.iter().map(|subject| text::head(&text::one_line(subject), room).into_owned());
    let mut text = listed("Edited", "more file", files.collect(), highlighter);
    text.append(listed("Commits", "more commit", commits.collect(), highlighter));
    if !preview.pull_requests.is_empty() {
        let requests = text::head(&preview.pull_requests.join(", "), room).into_owned();
        text.append(listed("Linked", "more", vec![requests], highlighter));
    }
    text
}

fn listed(label: &str, further: &str, items: Vec<String>, highlighter: &Highlighter) -> Text {
    let shown = if items.len() > MOST_LISTED { MOST_LISTED - 1 } else { items.len() };
    let mut text = Text::default();
    for item in &items[..shown] {
        text.push(marked(Line::plain(item), highlighter));
    }
    if shown < items.len() {
        text.push(Line::new(Style::DIM, format!("and {}", counted(items.len() - shown, further))));
    }
    text.prefixed(&Line::new(Style::DIM, format!("{label:LABEL_COLUMNS$}")), &Line::plain(" ".repeat(LABEL_COLUMNS)))
}
