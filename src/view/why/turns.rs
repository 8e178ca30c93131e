//! One turn of an answer, and the turns that edited a file.

use super::rows::{self, LABEL_WIDTH, LONG_QUOTE, Rows, SHORT_QUOTE};
use crate::basics::path;
use crate::basics::text::{self, counted};
use crate::query::attribution::{Confidence, DecisionKind, Evidence, ExplanationSource, Match};
use crate::query::why::{AnswerLength, BRIEF_TURNS, WhyResponse};
use crate::view::table::{Column, Table};
use crate::view::{Line, Style, Text, pieces};

const DECISIONS_TOLD: usize = 3;
const DIFF_LINES: usize = 6;
/// What the turn did and what is in doubt, as the clauses of one sentence.
pub fn evidence(found: &Match) -> String {
    clauses(found.evidence.iter())
}

pub fn clauses<'e>(evidence: impl Iterator<Item = &'e Evidence>) -> String {
    evidence.map(|evidence| text::one_line(&evidence.detail)).collect::<Vec<_>>().join("; ")
}

/// The first turns in full, and then a line for each of the others.
pub fn of_a_file(response: &WhyResponse, rows: Rows) -> Text {
    let matches = &response.matches;
    let most_told = if response.length == AnswerLength::Brief { BRIEF_TURNS } else { usize::MAX };
    let (told, listed) = matches.split_at(matches.len().min(most_told));
    let mut parts = Vec::new();
    for found in told {
        let mut turn = heading(found, &evidence(found), rows);
        turn.append(exchange(found, rows));
        if let Some(file) = &found.file {
            let path = match &found.project {
                Some(project) if !path::is_absolute(file) => text::one_line(&format!("{file} in {project}")),
                _ => text::one_line(file),
            };
            turn.push(rows::neutral("Edit").with(Style::DIM, text::head(&path, rows.room(LABEL_WIDTH))));
        }
        turn.append(pieces::diff(&start_of_diff(found.diff.as_deref().unwrap_or_default(), rows), LABEL_WIDTH, None));
        parts.push(turn);
    }
    if !listed.is_empty() {
        let mut table =
            Table::new([Column::fixed("When"), Column::fixed("Ref").styled(Style::ID), Column::text("Request")]);
        for found in listed {
            let mark = if found.confidence == Confidence::Weak { "(weak) " } else { "" };
            let request = format!("{mark}{}", text::head(&text::one_line(&found.request), SHORT_QUOTE));
            table.row([rows.screen.clock.minute(found.time).as_str(), found.reference.as_str(), &request]);
        }
        let more = format!("{}. --full tells them all.", counted(listed.len(), "more turn"));
        parts.push(Text::from_iter([table.render(rows.screen.width), pieces::footnote(&more, rows.screen)]));
    }
    Text::paragraphs(parts)
}

/// When the turn was, where to read it, and what it did.
pub fn heading(found: &Match, what: &str, rows: Rows) -> Text {
    let start =
        Line::new(Style::BOLD, rows.screen.clock.minute(found.time)).with_field(Style::ID, found.reference.as_str());
    let what = match found.confidence {
        Confidence::Strong => Line::new(Style::DIM, what),
        Confidence::Weak => Line::new(Style::WARNING, format!("weak: {what}")),
    };
    what.hanging_from(start.with(Style::PLAIN, "  "), rows.screen.width.map(|width| width.saturating_sub(2)))
}

/// All that was said, in order.
pub fn exchange(found: &Match, rows: Rows) -> Text {
    let mut text = request(found, LONG_QUOTE, rows);
    text.append(decisions(found, rows));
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
    if found.explanation_source == ExplanationSource::EarlierReply {
        text.append(explanation_with_reference(found, found.assistant, columns, rows));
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
    match found.explanation_source {
        ExplanationSource::LaterReply => rows.said(rows::assistant(found.assistant), &found.explanation, columns),
        // It is told before the request.
        ExplanationSource::EarlierReply => Text::default(),
        ExplanationSource::Plan => explanation_with_reference(found, "Plan", columns, rows),
    }
}

/// An explanation from outside the turn, which the turn's own reference would not lead to.
fn explanation_with_reference(found: &Match, label: &str, columns: usize, rows: Rows) -> Text {
    let Some(reference) = &found.explanation_ref else { return Text::default() };
    let words = Line::plain(rows::tidied(&found.explanation, columns));
    rows.row(rows::assistant(label), words.with_field(Style::ID, reference.as_str()))
}

fn decisions(found: &Match, rows: Rows) -> Text {
    let mut text = Text::default();
    let latest = &found.decisions[found.decisions.len().saturating_sub(DECISIONS_TOLD)..];
    for decision in latest {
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
