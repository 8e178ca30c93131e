//! The answers of `why`. The reason comes first, then the turns behind the target, and then what only git knows.

mod commits;
mod rows;
mod turns;

use super::{Line, Screen, Style, Text, pieces};
use crate::basics::text::{self, counted};
use crate::query::Masked;
use crate::query::attribution::{Confidence, EvidenceKind, Quotation, SourceLines};
use crate::query::why::{Subject, WhyResponse};
use rows::Rows;

/// Of a range or a function, only the first lines are shown.
const CODE_LINES: usize = 3;

/// `is_limited` says that the user chose how many turns to see, so that each is told in full.
pub fn text(response: &Masked<WhyResponse>, is_limited: bool, screen: &Screen) -> Text {
    let rows = Rows::new(screen);
    if response.matches.is_empty() && response.commits.is_empty() && response.mentions.is_empty() {
        return Text::default();
    }
    let heading = Text::from(rows.fitted(Line::default(), Style::BOLD, &response.target));
    let parts = match &response.subject {
        Subject::Lines(source) => {
            [vec![Text::from_iter([heading, code(source, rows)])], about_lines(response, is_limited, rows)].concat()
        }
        Subject::Commit => about_a_commit(response, is_limited, rows),
        Subject::File | Subject::MissingFile => vec![
            heading,
            turns::stories(&response.matches, is_limited, rows),
            commits::unexplained(response, "Its latest commits", rows),
        ],
        Subject::Commits | Subject::PullRequest => {
            vec![heading, commits::by_session(response, rows), commits::listed(response, rows)]
        }
    };
    Text::paragraphs(parts.into_iter().chain([footer(response, screen)]))
}

fn about_lines(response: &WhyResponse, is_limited: bool, rows: Rows) -> Vec<Text> {
    let history = turns::history(response, is_limited, rows);
    if response.matches.iter().any(|found| found.file.is_some()) {
        let unexplained = commits::unexplained(response, "Other commits to these lines, which no log explains", rows);
        let reasons = quotes("Why", &response.reasons, rows);
        return vec![caution(response, rows), reasons, history, unexplained];
    }
    let mentions =
        quotes("Mentions of a name in this code, which may be about something else", &response.mentions, rows);
    let from_git =
        commits::with_messages("No logged edit wrote this. From git", &Vec::from_iter(&response.commits), rows);
    vec![from_git, mentions, history]
}

fn about_a_commit(response: &WhyResponse, is_limited: bool, rows: Rows) -> Vec<Text> {
    let Some(commit) = response.commits.first() else { return Vec::new() };
    let mut heading = Text::from(commits::one_line(commit, Line::default(), Style::BOLD, rows));
    if response.reasons.is_empty() {
        heading.append(commits::message(commit, rows));
    }
    vec![
        heading,
        caution(response, rows),
        quotes("Why", &response.reasons, rows),
        turns::history(response, is_limited, rows),
    ]
}

fn code(source: &SourceLines, rows: Rows) -> Text {
    let shown: Vec<(usize, &str)> = source.numbered().take(CODE_LINES).collect();
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = shown.iter().filter(|(_, line)| !line.trim().is_empty()).map(|(_, line)| indentation(line)).min();
    let mut text = Text::default();
    for (_, line) in &shown {
        let line = text::clean(line.get(shared.unwrap_or(0)..).unwrap_or_default()).replace('\t', "    ");
        text.push(Line::plain("  ").with(Style::ACCENT, text::head(&line, rows.room(2))));
    }
    let more = source.numbered().count() - shown.len();
    if more > 0 {
        text.push(Line::new(Style::DIM, format!("  … {}", counted(more, "more line"))));
    }
    text
}

/// A doubt about the best match comes before anything that is quoted from it.
fn caution(response: &WhyResponse, rows: Rows) -> Text {
    let Some(best) = response.matches.first().filter(|_| !response.reasons.is_empty()) else {
        return Text::default();
    };
    let sentence = if matches!(best.evidence[0].kind, EvidenceKind::Move | EvidenceKind::Rename) {
        format!("No log has this code being written: {}.", turns::evidence(best))
    } else if best.confidence == Confidence::Weak {
        format!("A weak match: {}.", turns::evidence(best))
    } else {
        return Text::default();
    };
    Line::new(Style::WARNING, sentence.replace("this turn", "the turn below")).wrapped(rows.prose_width())
}

fn quotes(title: &str, quotes: &[Quotation], rows: Rows) -> Text {
    rows.section(title, Text::paragraphs(quotes.iter().map(|quote| rows.quote(quote))))
}

fn footer(response: &WhyResponse, screen: &Screen) -> Text {
    let mut sentences = Vec::new();
    if response.matches.len() < response.total {
        sentences.push(format!("The first {} of {}.", response.matches.len(), counted(response.total, "turn")));
    }
    let best_quote = response.reasons.iter().chain(&response.mentions).map(|quote| &quote.reference);
    if let Some(reference) = best_quote.chain(response.matches.iter().map(|found| &found.reference)).next() {
        sentences.push(format!("To read more: cclog show {reference}"));
    }
    if sentences.is_empty() { Text::default() } else { pieces::footnote(&sentences.join(" "), screen) }
}
