//! The overview that `stats` prints.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::table::{Column, Table};
use super::units::{duration, percent, size};
use super::{Line, Screen, Style, Text};
use crate::basics::text::{counted, grouped};
use crate::basics::time::{Day, Period};
use crate::query::Masked;
use crate::query::stats::{RepositoryShare, Share, StatsResponse};

const TOP_ROWS: usize = 5;
const CHART_ROWS: usize = 16;
const LABEL_WIDTH: usize = 13;

pub fn text(response: &Masked<StatsResponse>, screen: &Screen) -> Text {
    Text::paragraphs([
        headline(response, screen),
        roots(response, screen),
        busiest_repositories(response, screen),
        top_tools(response, screen),
        activity(&response.prompts_by_day, screen),
        super::types::tables(&response.census, screen),
    ])
}

fn headline(stats: &StatsResponse, screen: &Screen) -> Text {
    let calls = stats.tool_calls;
    let of_calls = |count: u64| counted(count, "call") + &aside(calls > 0, percent(count, calls));
    let idle =
        aside(stats.without_conversation > 0, format!("{} with no conversation", grouped(stats.without_conversation)));
    let largest = aside(stats.largest.is_some(), stats.largest.clone().unwrap_or_default());
    let per_prompt = aside(stats.prompts > 0, format!("{:.1} per prompt", calls as f64 / stats.prompts as f64));
    let (files, events) = (counted(stats.files, "file"), counted(stats.census.events(), "event"));
    let (prompts, replies) = (counted(stats.prompts, "prompt"), counted(stats.replies, "reply"));
    let [mean, median, max] = [stats.size.mean, stats.size.median, stats.size.max].map(size);

    let row = |label: &str, figures: String| {
        Line::plain(figures).hanging_from(Line::new(Style::BOLD, format!("{label:LABEL_WIDTH$}")), screen.width)
    };
    Text::from_iter([
        row(
            "Sessions",
            format!("{}{idle} in {}", grouped(stats.sessions), counted(stats.repositories.len(), "project")),
        ),
        row("Active", duration(stats.active_seconds)),
        row("Logs", format!("{} in {files}, {events}", size(stats.census.bytes))),
        row("Per session", format!("mean {mean}, median {median}, largest {max}{largest}")),
        row("Handed over", format!("{prompts}, {replies}, {}{per_prompt}", counted(calls, "tool call"))),
        row(
            "Stepped in",
            format!("interrupted {}, refused {}", counted(stats.interrupts, "time"), of_calls(stats.rejections)),
        ),
        row("Failed", of_calls(stats.tool_errors - stats.rejections)),
    ])
}

/// `words` in brackets, if they apply.
fn aside(applies: bool, words: String) -> String {
    if applies { format!(" ({words})") } else { String::new() }
}

fn roots(stats: &StatsResponse, screen: &Screen) -> Text {
    if stats.roots.is_empty() {
        return Text::default();
    }
    let mut table = Table::new(share_columns("Root"));
    for root in stats.roots.iter().map(|root| &root.share) {
        table.row(share_cells(screen.local_path(&root.path), root));
    }
    table.render(screen.width)
}

fn busiest_repositories(stats: &StatsResponse, screen: &Screen) -> Text {
    if stats.repositories.is_empty() {
        return Text::default();
    }
    let mut repositories = Vec::from_iter(&stats.repositories);
    repositories.sort_by_key(|repository| Reverse((repository.share.prompts, repository.share.bytes)));
    let mut table = Table::new(share_columns("Busiest projects").chain([Column::number("Active")]));
    for RepositoryShare { share, active_seconds } in repositories.into_iter().take(TOP_ROWS) {
        table.row(share_cells(share.path.clone(), share).chain([duration(*active_seconds)]));
    }
    table.render(screen.width)
}

fn share_columns(header: &str) -> impl Iterator<Item = Column> {
    let figures = ["Sessions", "Prompts", "Size"].map(Column::number);
    [Column::path(header).styled(Style::ACCENT)].into_iter().chain(figures)
}

fn share_cells(path: String, share: &Share) -> impl Iterator<Item = String> {
    [path, grouped(share.sessions), grouped(share.prompts), size(share.bytes)].into_iter()
}

fn top_tools(stats: &StatsResponse, screen: &Screen) -> Text {
    if stats.tools.is_empty() {
        return Text::default();
    }
    let mut tools: Vec<(&String, u64)> = stats.tools.iter().map(|(name, &calls)| (name, calls)).collect();
    tools.sort_by_key(|&(_, calls)| Reverse(calls));
    tools.truncate(TOP_ROWS);
    let mut table = Table::new([Column::text("Top tools"), Column::number("Calls"), Column::number("Share")]);
    for &(name, calls) in &tools {
        table.row([name.clone(), grouped(calls), percent(calls, stats.tool_calls)]);
    }
    table.with_bars(tools.iter().map(|&(_, calls)| calls as f64)).render(screen.width)
}

/// Prompts by the shortest period that needs no more than the chart's rows. Idle periods are included.
fn activity(prompts_by_day: &BTreeMap<Day, u64>, screen: &Screen) -> Text {
    let (Some((&first, _)), Some((&last, _))) = (prompts_by_day.first_key_value(), prompts_by_day.last_key_value())
    else {
        return Text::default();
    };
    let starts = |period: Period| {
        std::iter::successors(Some(first), move |&day| period.next(day)).take_while(move |&day| day <= last)
    };
    let fits = |period: &Period| starts(*period).nth(CHART_ROWS).is_none();
    let period = [Period::Day, Period::Week, Period::Month].into_iter().find(fits).unwrap_or(Period::Year);

    let mut counts: BTreeMap<String, u64> = starts(period).take(CHART_ROWS).map(|day| (period.key(day), 0)).collect();
    for (&day, prompts) in prompts_by_day {
        *counts.entry(period.key(day)).or_default() += prompts;
    }
    let mut table = Table::new([Column::fixed(&format!("By {}", period.name())), Column::number("Prompts")]);
    for (key, &prompts) in &counts {
        table.row([key.clone(), grouped(prompts)]);
    }
    table.with_bars(counts.values().map(|&prompts| prompts as f64)).render(screen.width)
}
