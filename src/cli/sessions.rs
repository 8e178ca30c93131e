//! `cclog sessions`

use std::cmp::Reverse;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::args::{ExportArgs, SelectionArgs};
use super::{App, Run, Status};
use cclog::agent::claude::Concern::{Branches, Copies, Projects, Text, Times, Titles};
use cclog::basics::secrets::Redactor;
use cclog::basics::text::{self, counted, grouped};
use cclog::basics::time::Time;
use cclog::query::summary::{self, Listed};
use cclog::store::Store;
use cclog::view::style;
use cclog::view::table::{Column, Table};
use cclog::view::units;

const CSV_COLUMNS: [&str; 12] =
    ["id", "root", "path", "project", "branch", "title", "started", "ended", "bytes", "events", "prompts", "short_id"];

#[derive(Args, Default)]
#[command(after_help = "\
Examples:
  cclog sessions --recent 10
  cclog sessions --project . --since 7d
  cclog sessions --sort size -o sessions.csv")]
pub struct Sessions {
    /// Only the N last active
    #[arg(long, short = 'n', value_name = "N")]
    recent: Option<usize>,
    /// What to sort by, greatest first
    #[arg(long, value_name = "KEY", default_value = "time", ignore_case = true)]
    sort: Sort,
    /// Also list files that hold no conversation
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    export: ExportArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Sort {
    #[default]
    Time,
    Size,
    Prompts,
}

#[derive(Serialize)]
pub struct SessionJson {
    id: String,
    root: Option<String>,
    path: String,
    project: Option<String>,
    branch: Option<String>,
    title: Option<String>,
    started: Option<Time>,
    ended: Option<Time>,
    bytes: u64,
    events: u64,
    prompts: u64,
    short_id: String,
}

#[derive(Serialize)]
struct SessionsJson<'a> {
    sessions: &'a [SessionJson],
}

impl SessionJson {
    pub fn new(store: &Store, Listed { session, facts, events, prompts }: &Listed) -> SessionJson {
        let file = &session.files[0];
        SessionJson {
            id: session.id.clone(),
            root: store.root_of(file).map(|root| root.path.display().to_string()),
            path: file.path.display().to_string(),
            project: facts.heading.project.clone(),
            branch: facts.branch.clone(),
            title: facts.heading.title.clone(),
            started: facts.started,
            ended: facts.ended,
            bytes: session.bytes(),
            events: *events,
            prompts: *prompts,
            short_id: session.short_id.clone(),
        }
    }

    pub fn masked(mut self, redactor: &Redactor) -> SessionJson {
        let optional = [&mut self.root, &mut self.project, &mut self.branch, &mut self.title];
        for text in optional.into_iter().flatten().chain([&mut self.path, &mut self.short_id]) {
            *text = redactor.apply(text).into_owned();
        }
        self
    }
}

impl Sessions {
    /// What `cclog` alone prints.
    pub fn latest() -> Sessions {
        Sessions { recent: Some(20), ..Sessions::default() }
    }
}

impl Run for Sessions {
    fn run(&self, app: &App) -> Result<Status> {
        let selection = app.selection(&self.selection)?;
        let store = app.store(&[Text, Times, Projects, Branches, Titles, Copies])?;
        let with_main = store.everything().into_iter().filter(|&session| store.sessions[session].main().is_some());
        let selected = store.selected(&selection, with_main);
        let mut chosen = store.filter(&selected, |session| store.end(session).has_conversation || self.all);
        let (listable, hidden) = (chosen.len(), selected.len() - chosen.len());
        chosen.sort_by_key(|&session| Reverse(store.end(&store.sessions[session]).time));
        chosen.truncate(self.recent.unwrap_or(usize::MAX));

        let mut listed = summary::list(&store, &chosen);
        match self.sort {
            Sort::Time => {}
            Sort::Size => listed.sort_by_key(|row| Reverse(row.session.bytes())),
            Sort::Prompts => listed.sort_by_key(|row| Reverse(row.prompts)),
        }
        let rows: Vec<SessionJson> = listed.into_iter().map(|row| SessionJson::new(&store, &row)).collect();
        let text = |width| match self.selection.nothing_matches().filter(|_| selected.is_empty()) {
            Some(nothing) => nothing,
            None => table(app, &store, &rows, width) + &footer(rows.len(), listable, hidden, width),
        };
        self.export.write(app, &SessionsJson { sessions: &rows }, (&CSV_COLUMNS, &rows), text)?;
        Ok(Status::Success)
    }
}

fn table(app: &App, store: &Store, rows: &[SessionJson], width: Option<usize>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let is_narrow = width.is_some_and(|width| width < 100);
    let several_roots = store.roots.len() > 1;
    // A narrow screen has room for a branch or a root beside the project. With both, the branch follows the title.
    let branch_column = !(is_narrow && several_roots);
    let columns = [
        Some(Column::fixed("Id").styled(style::ID)),
        Some(Column::fixed("Last active")),
        Some(Column::path("Project").styled(style::ACCENT)),
        branch_column.then(|| Column::text("Branch")),
        several_roots.then(|| Column::path("Root")),
        Some(Column::number("Prompts")),
        Some(Column::number("Size")),
        Some(Column::caption("Title").styled(style::BOLD)),
    ];
    let mut table = Table::new(columns.into_iter().flatten());
    let this_year = &app.clock.minute(Some(app.clock.now))[..5];
    let times: Vec<String> = rows.iter().map(|row| app.clock.minute(row.ended)).collect();
    let omit_year = is_narrow && times.iter().all(|time| time.starts_with(this_year));
    for (row, time) in rows.iter().zip(&times) {
        let [project, branch, title] =
            [&row.project, &row.branch, &row.title].map(|cell| cell.as_deref().unwrap_or("-"));
        let caption = match width.filter(|_| !branch_column && row.branch.is_some()) {
            Some(width) => {
                let branch = text::head(branch, width / 4);
                format!(
                    "{}  [{branch}]",
                    text::head(title, width.saturating_sub(row.short_id.len() + branch.width() + 6))
                )
            }
            None => title.to_owned(),
        };
        let cells = [
            Some(row.short_id.clone()),
            Some(time[if omit_year { this_year.len() } else { 0 }..].to_owned()),
            Some(project.to_owned()),
            branch_column.then(|| branch.to_owned()),
            several_roots.then(|| app.local_path(row.root.as_deref().unwrap_or_default().as_ref())),
            Some(grouped(row.prompts)),
            Some(units::size(row.bytes)),
            Some(caption),
        ];
        table.row(cells.into_iter().flatten());
    }
    table.render(width) + "\n"
}

fn footer(shown: usize, listable: usize, hidden: usize, width: Option<usize>) -> String {
    let mut footer = match shown < listable {
        true => format!("The latest {shown} of {}.", counted(listable, "session")),
        false => format!("{}.", counted(shown, "session")),
    };
    if hidden > 0 {
        footer += &format!(" --all adds {} with no conversation.", counted(hidden, "file"));
    }
    if shown > 0 {
        footer += " `cclog show ID` opens one.";
    }
    style::footnote(&footer, width)
}
