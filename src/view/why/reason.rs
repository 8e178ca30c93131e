//! The answer for some lines or one commit: the reason first, then the turns, and then what only git knows.

use super::rows::{self, LONG_QUOTE, Rows, SHORT_QUOTE};
use super::{commits, turns};
use crate::basics::markdown;
use crate::basics::text::{self, counted};
use crate::query::attribution::{EvidenceKind, Match, OPENING_QUOTATIONS, Quotation, SourceLines, shortened};
use crate::query::why::{AnswerLength, BRIEF_TURNS, Subject, WhyResponse};
use crate::view::{Line, Style, Text};

/// A brief answer takes the most generous allowance with which it has no more lines than this.
const SCREEN_LINES: usize = 24;
const FULL: Allowance = Allowance {
    code_lines: 3,
    quotations: usize::MAX,
    quotation_columns: usize::MAX,
    keeps_line_breaks: true,
    is_tight: false,
    turns: usize::MAX,
    request_columns: LONG_QUOTE,
    message_columns: LONG_QUOTE,
};
const BRIEF: Allowance =
    Allowance { quotations: OPENING_QUOTATIONS, turns: BRIEF_TURNS, request_columns: SHORT_QUOTE, ..FULL };
const ONE_TURN: Allowance = Allowance { turns: 1, request_columns: 160, message_columns: SHORT_QUOTE, ..BRIEF };
const TIGHT: Allowance = Allowance { code_lines: 1, is_tight: true, request_columns: 80, ..ONE_TURN };
const TIGHTEST: Allowance = Allowance { keeps_line_breaks: false, request_columns: 0, ..TIGHT };
/// The words that were said are the last thing to be cut.
const SHRINKING: [Allowance; 10] = [
    BRIEF,
    Allowance { turns: 2, ..ONE_TURN },
    ONE_TURN,
    TIGHT,
    Allowance { keeps_line_breaks: false, ..TIGHT },
    TIGHTEST,
    Allowance { quotation_columns: 640, ..TIGHTEST },
    Allowance { quotation_columns: 440, ..TIGHTEST },
    Allowance { quotation_columns: 300, ..TIGHTEST },
    Allowance { quotation_columns: 300, quotations: 1, ..TIGHTEST },
];

/// How much room each part of the answer gets.
#[derive(Clone, Copy)]
struct Allowance {
    code_lines: usize,
    quotations: usize,
    quotation_columns: usize,
    keeps_line_breaks: bool,
    /// Whether a quotation ends in its bare reference, with no line for its time, and the footer follows at once.
    is_tight: bool,
    turns: usize,
    request_columns: usize,
    /// The room for a commit's message, where that is shown.
    message_columns: usize,
}

/// One try at laying the answer out.
struct ReasonPage<'r> {
    response: &'r WhyResponse,
    allowance: Allowance,
    rows: Rows<'r>,
}

pub fn page(response: &WhyResponse, rows: Rows) -> Text {
    let text = |allowance: Allowance| ReasonPage { response, allowance, rows }.text();
    match response.length {
        AnswerLength::Full => text(FULL),
        AnswerLength::Limited => text(Allowance { turns: usize::MAX, ..BRIEF }),
        AnswerLength::Brief => {
            let fitting = SHRINKING.into_iter().map(text).find(|text| text.lines().len() <= SCREEN_LINES);
            fitting.unwrap_or_else(|| text(SHRINKING[SHRINKING.len() - 1]))
        }
    }
}

impl ReasonPage<'_> {
    fn text(&self) -> Text {
        let ReasonPage { response, allowance, rows } = *self;
        let is_unwritten = response.subject != Subject::Commit && !response.matches.iter().any(Match::is_edit);
        let body = if is_unwritten { self.without_an_edit() } else { self.with_an_edit() };
        let quoted = response.reasons.iter().chain(&response.mentions).map(|quotation| &quotation.reference);
        let has_more = response.length != AnswerLength::Full
            && (quoted.clone().count() > allowance.quotations || response.matches.len() > allowance.turns);
        let first = quoted.chain(response.matches.iter().map(|found| &found.reference)).next();
        let parts = [Text::paragraphs([self.heading(), body]), rows.footer(response, first, has_more)];
        if allowance.is_tight { Text::from_iter(parts) } else { Text::paragraphs(parts) }
    }

    fn heading(&self) -> Text {
        let ReasonPage { response, allowance, rows } = *self;
        if let Subject::Lines(source) = &response.subject {
            let target = Text::from(rows.fitted(Line::default(), Style::BOLD, &response.target));
            return Text::from_iter([target, code(source, allowance.code_lines, rows)]);
        }
        let mut heading = Text::default();
        if let Some(commit) = response.commits.first() {
            heading.push(commits::one_line(commit, Line::default(), Style::BOLD, rows));
            if !self.quoted().iter().any(|quotation| quotation.is_reason) {
                heading.append(commits::message(commit, allowance.message_columns, rows));
            }
        }
        heading
    }

    fn quoted(&self) -> &[Quotation] {
        &self.response.reasons[..self.response.reasons.len().min(self.allowance.quotations)]
    }

    /// Only a reason stands under "Why".
    fn with_an_edit(&self) -> Text {
        let (reasons, others): (Vec<_>, Vec<_>) = self.quoted().iter().partition(|quotation| quotation.is_reason);
        let said = match (&reasons[..], &others[..]) {
            _ if self.response.matches.is_empty() => Text::default(),
            ([], []) => Text::from(Line::new(Style::BOLD, "No reason found in the logs")),
            ([], _) => self.quotations("No reason found in the logs. The closest to one", &others),
            _ => Text::from_iter([self.quotations("Why", &reasons), self.quotations("Also said", &others)]),
        };
        Text::paragraphs([Text::from_iter([self.caution(), said]), self.history()])
    }

    /// A mention may be about something else, so what the commit's own session said comes before it.
    fn without_an_edit(&self) -> Text {
        let ReasonPage { response, allowance, rows } = *self;
        let mut from_git = Text::default();
        for (rank, commit) in response.commits.iter().take(allowance.turns).enumerate() {
            from_git.push(commits::dated(commit, rows));
            if rank == 0 {
                from_git.append(commits::message(commit, allowance.message_columns, rows));
            }
        }
        let mut from_git = rows.section("No logged edit wrote this. From git", from_git);
        if let Some(gap) = &response.gap {
            from_git.append(Line::new(Style::WARNING, text::one_line(&gap.detail)).wrapped(rows.prose_width()));
        }
        let room = allowance.quotations - usize::from(allowance.quotations > 1 && !response.mentions.is_empty());
        let said = Vec::from_iter(response.reasons.iter().take(room));
        let mentions = Vec::from_iter(response.mentions.iter().take(allowance.quotations - said.len()));
        Text::paragraphs([
            from_git,
            self.quotations("Said in the session behind that commit", &said),
            self.quotations("Mentions of a name in this code, which may be about something else", &mentions),
            self.history(),
        ])
    }

    fn quotations(&self, title: &str, quotations: &[&Quotation]) -> Text {
        let quote = |quotation: &&Quotation| {
            let words = shortened(&quotation.text, self.allowance.quotation_columns);
            let words = if self.allowance.keeps_line_breaks { words } else { text::one_line(&words) };
            self.rows.quote(quotation, &words, self.allowance.is_tight)
        };
        self.rows.section(title, quotations.iter().map(quote).collect())
    }

    /// A doubt about the best match comes before anything that is quoted from it.
    fn caution(&self) -> Text {
        let Some(best) = self.response.matches.first() else { return Text::default() };
        let sentence = if matches!(best.evidence[0].kind, EvidenceKind::Move | EvidenceKind::Rename) {
            format!("No log has this code being written. The turn below {}.", turns::evidence(best))
        } else if best.evidence.iter().any(|evidence| evidence.is_doubt) {
            format!("A weak match: {}.", turns::clauses(best.evidence.iter().filter(|evidence| evidence.is_doubt)))
        } else {
            return Text::default();
        };
        Line::new(Style::WARNING, sentence).wrapped(self.rows.prose_width())
    }

    /// The turns, each with its request and its commit, and then the commits that none of them is behind.
    fn history(&self) -> Text {
        let ReasonPage { response, allowance, rows } = *self;
        let has_an_edit = response.matches.iter().any(Match::is_edit);
        let lists_commits = has_an_edit && response.subject != Subject::Commit;
        let mut body = Text::default();
        for (rank, found) in response.matches.iter().take(allowance.turns).enumerate() {
            // The caution has already given the doubts about the first.
            let evidence = found.evidence.iter().filter(|evidence| !(evidence.is_doubt && rank == 0 && has_an_edit));
            body.append(turns::heading(found, &turns::clauses(evidence), rows).indented(2));
            if response.length == AnswerLength::Full
                || (rank == 0 && response.reasons.is_empty() && allowance.turns > 1)
            {
                body.append(turns::exchange(found, rows));
            } else if allowance.request_columns > 0 && !found.request.is_empty() && !self.has_quoted(&found.request) {
                let request = text::one_line(&markdown::plain(&found.request));
                let request = text::head(&request, allowance.request_columns);
                body.append(rows.row(rows::person("You"), Line::plain(request)));
            }
            if let Some(commit) =
                response.commits.iter().find(|commit| lists_commits && found.commits.contains(&commit.hash))
            {
                body.push(commits::one_line(commit, rows::neutral("Commit"), Style::PLAIN, rows));
            }
        }
        if lists_commits {
            for commit in commits::unexplained(response).into_iter().take(allowance.turns) {
                body.push(commits::one_line(commit, rows::neutral("Unlogged"), Style::PLAIN, rows));
            }
        }
        rows.section("History", body)
    }

    /// Whether a quotation above has the first line of `request`, so that it need not be said again.
    fn has_quoted(&self, request: &str) -> bool {
        const OPENING_CHARACTERS: usize = 40;
        let opening: String = request.lines().next().unwrap_or_default().chars().take(OPENING_CHARACTERS).collect();
        self.quoted().iter().any(|quotation| quotation.text.starts_with(opening.trim()))
    }
}

/// The first `count` lines, without the indentation that they share.
fn code(source: &SourceLines, count: usize, rows: Rows) -> Text {
    let shown: Vec<(usize, &str)> = source.numbered().take(count).collect();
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
