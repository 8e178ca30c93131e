//! The turns of an answer: as a short history under the reasons, or as stories that stand alone.

use super::commits;
use super::rows::{self, LABEL_WIDTH, Rows};
use crate::basics::path;
use crate::basics::text::{self, counted};
use crate::query::attribution::{Confidence, DecisionKind, Match, UserDecision};
use crate::query::why::{Subject, WhyResponse};
use crate::view::table::{Column, Table};
use crate::view::{Line, Style, Text, pieces};

/// Unless the user chose a limit, so many turns are told, and the others are counted or listed.
const TURNS_TOLD: usize = 3;
const DECISIONS_TOLD: usize = 3;
const DIFF_LINES: usize = 6;
/// In columns: the room for the words that matter most in a story, and for the others. `show` has the rest.
pub const LONG_QUOTE: usize = 480;
pub const SHORT_QUOTE: usize = 200;

/// What the turn did and what is in doubt, as the clauses of one sentence.
pub fn evidence(found: &Match) -> String {
    found.evidence.iter().map(|evidence| text::one_line(&evidence.detail)).collect::<Vec<_>>().join("; ")
}

/// The turns behind lines or a commit. What the reasons have said is not said again.
pub fn history(response: &WhyResponse, is_limited: bool, rows: Rows) -> Text {
    let told = if is_limited { response.matches.len() } else { TURNS_TOLD };
    let is_a_reason = |words: &str| response.reasons.iter().any(|reason| reason.text == words);
    let mut body = Text::default();
    for (position, found) in response.matches.iter().take(told).enumerate() {
        if position > 0 {
            body.push_blank();
        }
        body.append(heading(found, rows).indented(2));
        let is_in_full = is_limited || position == 0;
        if is_in_full && response.reasons.is_empty() {
            body.append(exchange(found, rows));
        } else if !is_a_reason(&found.request) {
            body.append(request(found, SHORT_QUOTE, rows));
        }
        if is_in_full && !response.reasons.is_empty() {
            let is_new =
                |decision: &UserDecision| decision.kind != DecisionKind::Plan && !is_a_reason(&decision.detail);
            body.append(decisions(found, is_new, rows));
        }
        let has_told_commits = response.subject == Subject::Commit || found.file.is_none();
        if let Some(commit) =
            response.commits.iter().find(|commit| !has_told_commits && found.commits.contains(&commit.hash))
        {
            body.push(commits::one_line(commit, rows::neutral("Commit"), Style::PLAIN, rows));
        }
    }
    if response.matches.len() > told {
        let more =
            format!("  {}. -n {} tells them all.", counted(response.matches.len() - told, "more turn"), response.total);
        body.append(pieces::footnote(&more, rows.screen));
    }
    rows.section("History", body)
}

/// The turns that edited a file: the first in full, and then a line for each of the others.
pub fn stories(matches: &[Match], is_limited: bool, rows: Rows) -> Text {
    let (told, listed) = matches.split_at(if is_limited { matches.len() } else { matches.len().min(TURNS_TOLD) });
    let mut parts = Vec::new();
    for found in told {
        let mut story = heading(found, rows);
        story.append(exchange(found, rows));
        if let Some(file) = &found.file {
            let path = match &found.project {
                Some(project) if !path::is_absolute(file) => text::one_line(&format!("{file} in {project}")),
                _ => text::one_line(file),
            };
            story.push(rows::neutral("Edit").with(Style::DIM, text::head(&path, rows.room(LABEL_WIDTH))));
        }
        story.append(pieces::diff(&start_of_diff(found.diff.as_deref().unwrap_or_default(), rows), LABEL_WIDTH, None));
        parts.push(story);
    }
    if !listed.is_empty() {
        let mut table =
            Table::new([Column::fixed("When"), Column::fixed("Ref").styled(Style::ID), Column::text("Request")]);
        for found in listed {
            let mark = if found.confidence == Confidence::Weak { "(weak) " } else { "" };
            let request = format!("{mark}{}", text::head(&text::one_line(&found.request), SHORT_QUOTE));
            table.row([rows.screen.clock.minute(found.time).as_str(), found.reference.as_str(), &request]);
        }
        let more = format!("{}. -n {} tells them all in full.", counted(listed.len(), "more turn"), matches.len());
        parts.push(Text::from_iter([table.render(rows.screen.width), pieces::footnote(&more, rows.screen)]));
    }
    Text::paragraphs(parts)
}

/// When the turn was, where to read it, and what it did.
fn heading(found: &Match, rows: Rows) -> Text {
    let start =
        Line::new(Style::BOLD, rows.screen.clock.minute(found.time)).with_field(Style::ID, found.reference.as_str());
    let what = evidence(found);
    let what = what.strip_prefix("this turn ").unwrap_or(&what);
    let what = match found.confidence {
        Confidence::Strong => Line::new(Style::DIM, what),
        Confidence::Weak => Line::new(Style::WARNING, format!("weak: {what}")),
    };
    what.hanging_from(start.with(Style::PLAIN, "  "), rows.screen.width.map(|width| width.saturating_sub(2)))
}

/// All that was said, in order.
fn exchange(found: &Match, rows: Rows) -> Text {
    let mut text = request(found, LONG_QUOTE, rows);
    text.append(decisions(found, |_| true, rows));
    text.append(explanation(found, LONG_QUOTE, rows));
    let is_told =
        |approval: &&String| found.decisions.iter().any(|decision| decision.detail.starts_with(approval.as_str()));
    if let Some(approval) = found.approval.as_ref().filter(|approval| !is_told(approval)) {
        text.append(rows.said(rows::person("You"), approval, SHORT_QUOTE));
    }
    text
}

pub fn request(found: &Match, columns: usize, rows: Rows) -> Text {
    let mut text = Text::default();
    if let Some(earlier) = &found.earlier_request {
        text.append(rows.said(rows::person("Earlier"), earlier, SHORT_QUOTE));
    }
    if !found.request.is_empty() {
        text.append(rows.said(rows::person("You"), &found.request, columns));
    }
    text
}

pub fn explanation(found: &Match, columns: usize, rows: Rows) -> Text {
    let is_told = found.decisions.iter().any(|decision| decision.detail.ends_with(&found.explanation));
    if found.explanation.is_empty() || is_told {
        return Text::default();
    }
    rows.said(rows::assistant(found.assistant), &found.explanation, columns)
}

fn decisions(found: &Match, is_told: impl Fn(&UserDecision) -> bool, rows: Rows) -> Text {
    let mut text = Text::default();
    let latest = &found.decisions[found.decisions.len().saturating_sub(DECISIONS_TOLD)..];
    for decision in latest.iter().filter(|decision| is_told(decision)) {
        // With no prompt before it, the plan's title has stood for the request.
        let below_the_title = decision.detail.strip_prefix(&found.request).and_then(|rest| rest.strip_prefix('\n'));
        let words = below_the_title.unwrap_or(&decision.detail);
        match decision.kind {
            DecisionKind::Plan => text.append(rows.said(rows::assistant("Plan"), words, LONG_QUOTE + SHORT_QUOTE)),
            DecisionKind::Answer => text.append(rows.said(rows::person("You chose"), words, LONG_QUOTE)),
            DecisionKind::Refusal => text.append(rows.said(rows::person("You said"), words, SHORT_QUOTE)),
        }
    }
    text
}

/// A few changed lines around the first added one, without the indentation that they share.
fn start_of_diff(unified: &str, rows: Rows) -> String {
    let is_change = |line: &&str| line.starts_with(['+', '-']) && !line[1..].trim().is_empty();
    let changed: Vec<String> = unified.lines().filter(is_change).map(|line| line.replace('\t', "    ")).collect();
    let first_added = changed.iter().position(|line| line.starts_with('+')).unwrap_or(0);
    let start = first_added.saturating_sub(DIFF_LINES / 3);
    let shown = &changed[start..changed.len().min(start + DIFF_LINES)];
    let indentation =
        shown.iter().map(|line| line[1..].len() - line[1..].trim_start_matches(' ').len()).min().unwrap_or(0);
    let mut excerpt = String::new();
    for line in shown {
        excerpt += &format!("{} {}\n", &line[..1], text::head(&line[1 + indentation..], rows.room(LABEL_WIDTH + 2)));
    }
    if changed.len() > shown.len() {
        excerpt += &format!("… {}\n", counted(changed.len() - shown.len(), "more changed line"));
    }
    excerpt
}
