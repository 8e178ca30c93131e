//! The commits of an answer, and the sessions behind many of them.

use std::collections::HashMap;

use super::rows::{self, LONG_QUOTE, Rows, SHORT_QUOTE};
use super::turns;
use crate::basics::git::{SHORT_HASH, without_trailers};
use crate::basics::text::{self, counted};
use crate::query::attribution::{CommitNote, Confidence, Match, shortened};
use crate::query::why::WhyResponse;
use crate::store::SessionKey;
use crate::view::{Line, Style, Text, pieces};

/// Beside the logs' own account, only so many commits are listed.
const COMMITS_TOLD: usize = 4;

/// `start`, and then the commit's hash and as much of its subject as fits.
pub fn one_line(commit: &CommitNote, start: Line, style: Style, rows: Rows) -> Line {
    rows.fitted(start.with(Style::ID, &commit.hash[..SHORT_HASH]).with(Style::PLAIN, "  "), style, &commit.subject)
}

/// The start of the commit's message, below its subject.
pub fn message(commit: &CommitNote, columns: usize, rows: Rows) -> Text {
    // Messages are wrapped by hand, so their lines are joined, but for the items of a list.
    let mut prose = String::new();
    for line in without_trailers(&commit.body).lines().map(text::one_line).filter(|line| !line.is_empty()) {
        if !prose.is_empty() {
            prose.push(if line.starts_with(['-', '*']) { '\n' } else { ' ' });
        }
        prose += &line;
    }
    if prose.is_empty() {
        Text::default()
    } else {
        Line::plain(shortened(&prose, columns)).wrapped_at(4, rows.prose_width())
    }
}

/// The first few of `commits`, the very first with its message.
pub fn with_messages(title: &str, commits: &[&CommitNote], rows: Rows) -> Text {
    let mut body = Text::default();
    for (position, commit) in commits.iter().take(COMMITS_TOLD).enumerate() {
        body.push(dated(commit, rows));
        if position == 0 {
            body.append(message(commit, LONG_QUOTE, rows));
        }
    }
    if commits.len() > COMMITS_TOLD {
        body.push(Line::new(Style::DIM, format!("  … {}", counted(commits.len() - COMMITS_TOLD, "more commit"))));
    }
    rows.section(title, body)
}

/// The commits that no match is behind.
pub fn unexplained(response: &WhyResponse) -> Vec<&CommitNote> {
    response.commits.iter().filter(|commit| commit.sessions.is_empty()).collect()
}

/// All the commits of a range that no match is behind, and a count of the whole.
pub fn listed(response: &WhyResponse, rows: Rows) -> Text {
    let mut body = Text::default();
    for commit in unexplained(response) {
        body.push(dated(commit, rows));
    }
    if response.commits.is_empty() {
        return Text::default();
    }
    let explained = response.commits.len() - body.lines().len();
    let count = if response.commits.len() < response.total_commits {
        format!(
            "Only the latest {} of {} are listed.",
            response.commits.len(),
            counted(response.total_commits, "commit")
        )
    } else {
        format!("The logs explain {explained} of {}.", counted(response.total_commits, "commit"))
    };
    Text::paragraphs([rows.section("Commits that no log explains", body), pieces::footnote(&count, rows.screen)])
}

/// A commit on one line, with its time.
pub fn dated(commit: &CommitNote, rows: Rows) -> Line {
    let start =
        Line::plain("  ").with(Style::DIM, rows.screen.clock.minute(Some(commit.time))).with(Style::PLAIN, "  ");
    one_line(commit, start, Style::PLAIN, rows)
}

/// Each session with its commits, and for each commit the turn that did most.
pub fn by_session(response: &WhyResponse, rows: Rows) -> Text {
    let commits: HashMap<&str, &CommitNote> =
        response.commits.iter().map(|commit| (commit.hash.as_str(), commit)).collect();
    let mut positions: HashMap<SessionKey, usize> = HashMap::new();
    let mut sessions: Vec<Vec<&Match>> = Vec::new();
    for found in response.matches.iter().filter(|found| found.commits.is_empty() || !found.main_commits.is_empty()) {
        let position = *positions.entry(found.session.key).or_insert(sessions.len());
        if position == sessions.len() {
            sessions.push(Vec::new());
        }
        sessions[position].push(found);
    }
    Text::paragraphs(sessions.into_iter().map(|turns| session(turns, &commits, rows)))
}

fn session(mut turns: Vec<&Match>, commits: &HashMap<&str, &CommitNote>, rows: Rows) -> Text {
    turns.sort_by_key(|found| found.time);
    let first = turns[0];
    let mut heading = Text::from(pieces::title(first.title.as_deref(), rows.screen.room(0)));
    heading.push(pieces::when_and_where(first.time, first.project.as_deref(), first.branch.as_deref(), rows.screen));
    let mut told = Vec::new();
    for found in turns {
        let mut text = Text::default();
        for commit in found.main_commits.iter().rev().filter_map(|hash| commits.get(hash.as_str())) {
            text.push(one_line(commit, rows::neutral("Commit"), Style::BOLD, rows));
        }
        if found.confidence == Confidence::Weak {
            text.append(rows.row(rows::neutral("Weak"), Line::new(Style::WARNING, turns::evidence(found))));
        }
        text.append(turns::request(found, SHORT_QUOTE, rows));
        text.append(turns::explanation(found, LONG_QUOTE, rows));
        let when = Line::new(Style::DIM, rows.screen.clock.minute(found.time));
        text.push(rows::neutral("").followed_by(when).with_field(Style::ID, found.reference.as_str()));
        told.push(text);
    }
    Text::from_iter([heading, Text::paragraphs(told)])
}
