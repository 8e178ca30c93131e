//! A file, with each run of lines under the request behind it.

use super::{Line, Screen, Style, Text, pieces};
use crate::basics::git::SHORT_HASH;
use crate::basics::text::{self, counted};
use crate::basics::time::Period;
use crate::query::Masked;
use crate::query::attribution::{Confidence, Match};
use crate::query::blame::{AttributedLine, BlameResponse};

/// A request is cut to this many columns even in a pipe.
const LONGEST_REQUEST: usize = 160;
/// It sets a heading apart from code, also where there is no colour.
const RULE: &str = "── ";

/// What a run of lines has in common.
#[derive(Clone, Copy, PartialEq)]
enum RunHeading<'r> {
    /// An edit in the turn with this reference.
    Turn(&'r str),
    /// The commit with this hash, and no logged edit.
    Commit(&'r str),
    /// Neither a logged edit nor a known commit.
    Unexplained,
}

pub fn text(response: &Masked<BlameResponse>, screen: &Screen) -> Text {
    let number_width = response.lines.last().map_or(0, |last| last.line.to_string().len());
    let mut text = Text::default();
    let mut current = None;
    let (mut with_words, mut with_an_edit) = (0, 0);
    for (blamed, (_, code)) in response.lines.iter().zip(response.source.numbered()) {
        let turn = blamed.reference.as_ref().map(|reference| &response.turns[reference.as_str()]);
        let source = heading_of(blamed, turn);
        // Braces and blank lines stay with the lines above them.
        let has_words = code.contains(char::is_alphanumeric);
        if current != Some(source) && (has_words || current.is_none()) {
            text.push(heading(response, blamed, turn, screen));
            current = Some(source);
        }
        with_words += usize::from(has_words);
        with_an_edit += usize::from(has_words && matches!(source, RunHeading::Turn(_)));
        let number = Line::new(Style::DIM, format!("{:>number_width$}  ", blamed.line));
        let code = if screen.width.is_some() { text::clean(code).replace('\t', "    ") } else { code.to_owned() };
        let room = screen.room(number.width());
        text.push(number.with(Style::PLAIN, text::head(&code, room)).trimmed());
    }
    if text.is_empty() {
        return text;
    }
    let count = format!(
        "Logged edits wrote {with_an_edit} of {}, not counting braces and blanks.",
        counted(with_words, "line")
    );
    Text::paragraphs([
        text,
        pieces::footnote(&format!("{count} `cclog why PATH:LINE` tells the reason for one."), screen),
    ])
}

fn heading_of<'r>(blamed: &'r AttributedLine, turn: Option<&'r Match>) -> RunHeading<'r> {
    match (turn, &blamed.commit) {
        (Some(turn), _) if turn.is_edit() => RunHeading::Turn(turn.turn.as_str()),
        (_, Some(hash)) => RunHeading::Commit(hash),
        (_, None) => RunHeading::Unexplained,
    }
}

fn heading(response: &BlameResponse, blamed: &AttributedLine, turn: Option<&Match>, screen: &Screen) -> Line {
    let rule = Line::new(Style::DIM, RULE);
    let fitted = |start: Line, style: Style, words: &str| {
        let room = screen.room(start.width() + 2).min(LONGEST_REQUEST);
        start.with_field(style, text::head(&text::one_line(words), room))
    };
    if let Some(turn) = turn.filter(|turn| turn.is_edit()) {
        let day = turn.time.map_or("-".to_owned(), |time| Period::Day.key(screen.clock.day(time)));
        let mark = if blamed.confidence == Some(Confidence::Weak) { "(weak)" } else { "" };
        let start =
            rule.with(Style::DIM, day).with_field(Style::ID, turn.reference.as_str()).with_field(Style::WARNING, mark);
        return fitted(start, Style::PERSON, &turn.request);
    }
    let Some(commit) = blamed.commit.as_ref().map(|hash| &response.commits[hash]) else {
        let of_git = if response.is_history_known { "no commit" } else { "git cannot tell when it was written" };
        return rule.with(Style::DIM, format!("no logged edit, and {of_git}"));
    };
    let mut start = rule.with(Style::DIM, Period::Day.key(screen.clock.day(commit.time)));
    if let Some(turn) = turn {
        start = start.with_field(Style::ID, turn.reference.as_str());
    }
    let prefix = if turn.is_some() { "only committed" } else { "no logged edit" };
    fitted(start, Style::DIM, &format!("{prefix}: {} {}", &commit.hash[..SHORT_HASH], commit.subject))
}
