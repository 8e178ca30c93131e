//! `cclog stats`

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};

use super::args::SelectionArgs;
use super::types::{self, CensusJson};
use super::{App, Run, Status};
use cclog::agent::claude::Concern::{Copies, Projects, Replies, Text, Times, Tools};
use cclog::basics::text::{counted, grouped};
use cclog::query::summary::{self, Overview, Share};
use cclog::store::Store;
use cclog::view::style::{self, paint};
use cclog::view::table::{Column, Table};
use cclog::view::units::{percent, size};

const TOP_ROWS: usize = 5;
const CHART_ROWS: usize = 16;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog stats
  cclog stats --project . --since 2w
  cclog stats --json")]
pub struct Stats {
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Serialize)]
struct StatsJson<'o> {
    sessions: usize,
    files: u64,
    size: Value,
    #[serde(flatten)]
    census: CensusJson<'o>,
    prompts: u64,
    replies: u64,
    tool_calls: u64,
    tools: &'o BTreeMap<String, u64>,
    tool_errors: u64,
    rejections: u64,
    interrupts: u64,
    roots: Value,
    projects: Value,
}

impl Run for Stats {
    fn run(&self, app: &App) -> Result<Status> {
        let selection = app.selection(&self.selection)?;
        let store = app.store(&[Text, Times, Projects, Copies, Tools, Replies])?;
        let overview = summary::overview(&store, &selection, &app.clock);
        let text = || match overview.files + overview.prompts + overview.replies {
            0 => self.selection.nothing_matches().unwrap_or("0 sessions.\n".into()),
            _ => as_text(app, &store, &overview),
        };
        app.answer(|| as_json(&store, &overview), text)
    }
}

fn as_json<'o>(store: &Store, overview: &'o Overview) -> StatsJson<'o> {
    let [mean, median, max] = overview.sizes();
    let share = |path: &str, share: &Share| json!({"path": path, "sessions": share.sessions, "prompts": share.prompts, "bytes": share.bytes});
    StatsJson {
        sessions: overview.sessions.len(),
        files: overview.files,
        size: json!({"mean": mean, "median": median, "max": max}),
        census: CensusJson::new(&overview.census),
        prompts: overview.prompts,
        replies: overview.replies,
        tool_calls: overview.tool_calls(),
        tools: &overview.tools,
        tool_errors: overview.failures + overview.refusals,
        rejections: overview.refusals,
        interrupts: overview.interrupts,
        roots: store
            .roots
            .iter()
            .zip(&overview.roots)
            .map(|(root, its)| share(&root.path.to_string_lossy(), its))
            .collect(),
        projects: overview.projects.values().map(|(project, its)| share(project, its)).collect(),
    }
}

fn as_text(app: &App, store: &Store, overview: &Overview) -> String {
    let width = app.ui.width;
    let roots = store.roots.iter().zip(&overview.roots).map(|(root, share)| (app.local_path(&root.path), share));
    let mut projects: Vec<_> = overview.projects.values().map(|(project, share)| (project.clone(), share)).collect();
    projects.sort_by_key(|(_, share)| Reverse((share.prompts, share.bytes)));
    let sections = [
        Some(headline(overview, width)),
        Some(shares("Root", roots, width)),
        (!projects.is_empty()).then(|| shares("Busiest projects", projects.into_iter().take(TOP_ROWS), width)),
        (overview.tool_calls() > 0).then(|| tools(overview, width)),
        (!overview.prompts_by_day.is_empty()).then(|| activity(overview, width)),
        Some(types::tables(&overview.census, width)),
    ];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn headline(overview: &Overview, width: Option<usize>) -> String {
    let [mean, median, max] = overview.sizes().map(size);
    let (calls, prompts) = (overview.tool_calls(), overview.prompts);
    let aside = |count: u64, words: String| if count > 0 { format!(" ({words})") } else { String::new() };
    let idle = aside(
        overview.without_conversation,
        format!("{} with no conversation", grouped(overview.without_conversation)),
    );
    let largest = overview.sessions.last().map(|session| format!(" ({})", session.short_id)).unwrap_or_default();
    let per_prompt = aside(prompts, format!("{:.1} per prompt", calls as f64 / prompts as f64));
    let of_calls = |count: u64| format!("{}{}", counted(count, "call"), aside(calls, percent(count, calls)));
    let lines = [
        (
            "Sessions",
            format!(
                "{}{idle} in {}",
                grouped(overview.sessions.len() as u64),
                counted(overview.projects.len(), "project")
            ),
        ),
        (
            "Logs",
            format!(
                "{} in {}, {}",
                size(overview.census.bytes),
                counted(overview.files, "file"),
                counted(overview.census.events(), "event")
            ),
        ),
        ("Per session", format!("mean {mean}, median {median}, largest {max}{largest}")),
        (
            "Handed over",
            format!(
                "{}, {}, {}{per_prompt}",
                counted(prompts, "prompt"),
                counted(overview.replies, "reply"),
                counted(calls, "tool call")
            ),
        ),
        (
            "Stepped in",
            format!("interrupted {}, refused {}", counted(overview.interrupts, "time"), of_calls(overview.refusals)),
        ),
        ("Failed", of_calls(overview.failures)),
    ];
    let line = |(label, figures): &(&str, String)| {
        style::wrap(figures, width, &paint(style::BOLD, &format!("{label:13}")), &" ".repeat(13))
    };
    lines.iter().map(line).collect()
}

fn shares<'s>(header: &str, rows: impl Iterator<Item = (String, &'s Share)>, width: Option<usize>) -> String {
    let figures = ["Sessions", "Prompts", "Size"].map(Column::number);
    let mut table = Table::new([Column::path(header).styled(style::ACCENT)].into_iter().chain(figures));
    rows.for_each(|(name, share)| {
        table.row([name, grouped(share.sessions), grouped(share.prompts), size(share.bytes)])
    });
    table.render(width)
}

fn tools(overview: &Overview, width: Option<usize>) -> String {
    let mut tools: Vec<(&String, &u64)> = overview.tools.iter().collect();
    tools.sort_by_key(|(_, calls)| Reverse(**calls));
    let mut table =
        Table::new([Column::text("Top tools"), Column::number("Calls"), Column::number("Share"), Column::bar()]);
    for (name, &calls) in tools.into_iter().take(TOP_ROWS) {
        table.row([name.clone(), grouped(calls), percent(calls, overview.tool_calls()), calls.to_string()]);
    }
    table.render(width)
}

fn activity(overview: &Overview, width: Option<usize>) -> String {
    let (period, counts) = overview.activity(CHART_ROWS);
    let mut table =
        Table::new([Column::fixed(&format!("By {}", period.name())), Column::number("Prompts"), Column::bar()]);
    counts.into_iter().for_each(|(key, prompts)| table.row([key, grouped(prompts), prompts.to_string()]));
    table.render(width)
}
