//! The answers of `why`, as short stories.

use super::table::{Column, Table};
use super::{Line, Screen, Style, Text, pieces};
use crate::basics::text::{self, counted};
use crate::query::Masked;
use crate::query::why::{WhyMatch, WhyResponse};

const LABEL_WIDTH: usize = 12;
/// In columns, for each quotation. `show` has the rest.
const LONGEST_QUOTE: usize = 480;
const DECISIONS_SHOWN: usize = 3;
const LIST_LINES: usize = 7;
const DIFF_LINES: usize = 8;

/// The first `in_full` stories under `heading`, then a line for each of the others.
pub fn text(response: &Masked<WhyResponse>, heading: &str, in_full: usize, screen: &Screen) -> Text {
    if response.matches.is_empty() {
        return Text::default();
    }
    let (told, listed) = response.matches.split_at(in_full.min(response.matches.len()));
    let mut parts = vec![Text::from(Line::new(Style::BOLD, text::head(&text::one_line(heading), screen.room(0))))];
    parts.extend(told.iter().map(|found| story(found, response.line.as_deref(), screen)));
    if !listed.is_empty() {
        let mut table =
            Table::new([Column::fixed("Ref").styled(Style::ID), Column::fixed("When"), Column::text("Request")]);
        for found in listed {
            let mark = if found.confidence == "weak" { "(weak) " } else { "" };
            let request = format!("{mark}{}", quote(&found.request, LONGEST_QUOTE / 3));
            table.row([found.reference.as_str(), &screen.clock.minute(found.time), &request]);
        }
        let more = format!(
            "{}. --limit {} tells them all in full.",
            counted(listed.len(), "more turn"),
            response.matches.len()
        );
        parts.push(Text::from_iter([table.render(screen.width), pieces::footnote(&more, screen)]));
    }
    Text::paragraphs(parts)
}

fn story(found: &WhyMatch, focus: Option<&str>, screen: &Screen) -> Text {
    let row = |label: &str, style, words: Line| {
        words.hanging_from(Line::new(style, format!("  {label:0$}", LABEL_WIDTH - 2)), screen.width)
    };
    let or_missing =
        |words: &str| if words.is_empty() { Line::new(Style::DIM, "(nothing in the log)") } else { Line::plain(words) };
    let mut rows =
        vec![Text::from(pieces::when_and_where(found.time, found.project.as_deref(), found.branch.as_deref(), screen))];
    rows.extend(
        found
            .earlier_request
            .iter()
            .map(|words| row("Earlier", Style::PERSON, Line::plain(quote(words, LONGEST_QUOTE / 2)))),
    );
    rows.push(row("You", Style::PERSON, or_missing(&passage(&found.request))));
    for decision in &found.decisions[found.decisions.len().saturating_sub(DECISIONS_SHOWN)..] {
        let label = match decision.kind {
            "plan" => "Plan",
            "answer" => "You chose",
            _ => "You said",
        };
        // With no prompt before it, the plan's title has stood for the request.
        let words = decision
            .detail
            .strip_prefix(&found.request)
            .and_then(|rest| rest.strip_prefix('\n'))
            .unwrap_or(&decision.detail);
        rows.push(row(label, Style::PERSON, Line::plain(passage(words))));
    }
    let explanation: Vec<String> = found.explanation.split("\n\n").map(passage).collect();
    rows.push(row("Claude", Style::ASSISTANT, or_missing(&explanation.join("\n"))));
    rows.extend(found.approval.iter().map(|words| row("You", Style::PERSON, Line::plain(quote(words, LONGEST_QUOTE)))));
    rows.extend(found.file.iter().map(|file| row("Edit", Style::DIM, Line::plain(text::one_line(file)))));
    rows.extend(found.diff.iter().map(|diff| pieces::diff(&excerpt(diff, focus, screen.width), LABEL_WIDTH, None)));
    let confidence = Line::new(if found.confidence == "weak" { Style::WARNING } else { Style::GOOD }, found.confidence);
    let evidence: Vec<String> = found.evidence.iter().map(|evidence| text::one_line(&evidence.detail)).collect();
    rows.push(row("Evidence", Style::DIM, confidence.with(Style::PLAIN, format!(": {}", evidence.join("; ")))));
    rows.push(row("Read", Style::DIM, Line::plain("cclog show ").with(Style::ID, found.reference.as_str())));
    Text::from_iter(rows)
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
