//! The answers of `why`, as short stories.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::terminal;
use crate::basics::text::{self, counted};
use crate::basics::time::{Clock, Time};
use crate::view::style::{self, paint, wrap};
use crate::view::table::{Column, Table};

const LABEL_WIDTH: usize = 12;
/// In columns, for each quotation. `show` has the rest.
const LONGEST_QUOTE: usize = 480;
const DECISIONS_SHOWN: usize = 3;
const LIST_LINES: usize = 7;
const DIFF_LINES: usize = 8;

/// One match, cleaned and masked. It is also the JSON of `why`.
#[derive(Serialize)]
pub struct StoryView {
    pub session: String,
    #[serde(rename = "ref")]
    pub reference: String,
    pub time: Option<Time>,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub earlier_request: Option<String>,
    pub request: String,
    pub approval: Option<String>,
    pub decisions: Vec<Labelled>,
    pub explanation: String,
    pub confidence: &'static str,
    pub evidence: Vec<Labelled>,
    pub file: Option<String>,
    #[serde(skip)]
    pub diff: Option<String>,
}

#[derive(Serialize)]
pub struct Labelled {
    pub kind: &'static str,
    pub detail: String,
}

/// The first `in_full` stories, then a line for each of the others.
pub fn render(views: &[StoryView], in_full: usize, focus: Option<&str>, clock: &Clock, width: Option<usize>) -> String {
    let (told, listed) = views.split_at(in_full.min(views.len()));
    let mut out: String = told.iter().map(|view| story(view, focus, clock, width)).collect();
    if !listed.is_empty() {
        let mut table =
            Table::new([Column::fixed("Ref").styled(style::ID), Column::fixed("When"), Column::text("Request")]);
        for view in listed {
            let mark = if view.confidence == "weak" { "(weak) " } else { "" };
            table.row([
                &view.reference,
                &clock.minute(view.time),
                &format!("{mark}{}", quote(&view.request, LONGEST_QUOTE / 3)),
            ]);
        }
        let more = format!("{}. --limit {} tells them all in full.", counted(listed.len(), "more turn"), views.len());
        out += &format!("\n{}{}", table.render(width), style::footnote(&more, width));
    }
    out
}

fn story(view: &StoryView, focus: Option<&str>, clock: &Clock, width: Option<usize>) -> String {
    let indent = " ".repeat(LABEL_WIDTH);
    let row = |label: &str, style, styled: &str| {
        wrap(styled, width, &paint(style, &format!("  {label:0$}", LABEL_WIDTH - 2)), &indent)
    };
    let when = clock.minute(view.time);
    let branch = view.branch.as_deref().map(|branch| {
        format!("  {}", text::head(&text::one_line(branch), width.map_or(usize::MAX, |width| width / 3)))
    });
    let (branch, project) = (branch.unwrap_or_default(), text::one_line(view.project.as_deref().unwrap_or("-")));
    let project =
        text::tail(&project, width.map_or(usize::MAX, |width| width.saturating_sub(when.len() + 2 + branch.width())));
    let mut out =
        format!("\n{}  {}{}\n", paint(style::BOLD, &when), paint(style::ACCENT, &project), paint(style::DIM, &branch));

    let or_missing = |words: &str| {
        if words.is_empty() { paint(style::DIM, "(nothing in the log)") } else { passage(words) }
    };
    out.extend(
        view.earlier_request.iter().map(|words| row("Earlier", style::PERSON, &quote(words, LONGEST_QUOTE / 2))),
    );
    out += &row("You", style::PERSON, &or_missing(&view.request));
    for decision in &view.decisions[view.decisions.len().saturating_sub(DECISIONS_SHOWN)..] {
        let label = match decision.kind {
            "plan" => "Plan",
            "answer" => "You chose",
            _ => "You said",
        };
        // With no prompt before it, the plan's title has stood for the request.
        let words = decision
            .detail
            .strip_prefix(&view.request)
            .and_then(|rest| rest.strip_prefix('\n'))
            .unwrap_or(&decision.detail);
        out += &row(label, style::PERSON, &passage(words));
    }
    out += &row(
        "Claude",
        style::ASSISTANT,
        &view.explanation.split("\n\n").map(or_missing).collect::<Vec<_>>().join("\n"),
    );
    out.extend(view.approval.iter().map(|words| row("You", style::PERSON, &quote(words, LONGEST_QUOTE))));
    out.extend(view.file.iter().map(|file| row("Edit", style::DIM, &text::one_line(file))));
    out.extend(view.diff.iter().map(|diff| terminal::diff(&excerpt(diff, focus, width), None, &indent)));
    let confidence = paint(if view.confidence == "weak" { style::WARNING } else { style::GOOD }, view.confidence);
    let evidence: Vec<String> = view.evidence.iter().map(|evidence| text::one_line(&evidence.detail)).collect();
    out += &row("Evidence", style::DIM, &format!("{confidence}: {}", evidence.join("; ")));
    out + &row("Read", style::DIM, &format!("cclog show {}", paint(style::ID, &view.reference)))
}

fn quote(words: &str, columns: usize) -> String {
    text::head(&text::one_line(words), columns).replace("**", "")
}

/// As [`quote`], but a list keeps its lines.
fn passage(words: &str) -> String {
    let mut lines: Vec<String> =
        words.lines().map(|line| quote(line, usize::MAX)).filter(|line| !line.is_empty()).collect();
    if lines.len() > LIST_LINES {
        let rest = lines.split_off(LIST_LINES - 1);
        lines.push(quote(&rest.join(" "), LONGEST_QUOTE / 4));
    }
    text::head(&lines.join("\n"), LONGEST_QUOTE).into_owned()
}

/// A few changed lines, around `focus` if they hold it, without the indent that they share.
fn excerpt(diff: &str, focus: Option<&str>, width: Option<usize>) -> String {
    let lines = diff.lines().filter_map(|line| line.split_at_checked(1));
    let changed: Vec<(&str, String)> = lines
        .filter(|(sign, text)| "+-".contains(sign) && !text.trim().is_empty())
        .map(|(sign, text)| (sign, text.replace('\t', "    ")))
        .collect();
    let wanted = |(sign, text): &(&str, String)| {
        *sign == "+" && focus.is_none_or(|focus| text.split_whitespace().eq(focus.split_whitespace()))
    };
    let centre = changed.iter().position(wanted).unwrap_or(0);
    let start = centre.saturating_sub(DIFF_LINES / 2).min(changed.len().saturating_sub(DIFF_LINES));
    let shown = &changed[start..changed.len().min(start + DIFF_LINES)];
    let indent = shown.iter().map(|(_, text)| text.len() - text.trim_start_matches(' ').len()).min().unwrap_or(0);
    let room = width.map_or(200, |width| width.saturating_sub(LABEL_WIDTH + 2));
    let more = (changed.len() > shown.len())
        .then(|| format!("… {}\n", counted(changed.len() - shown.len(), "more changed line")));
    shown.iter().map(|(sign, text)| format!("{sign} {}\n", text::head(&text[indent..], room))).chain(more).collect()
}
