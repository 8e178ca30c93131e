//! `cclog locate`

use std::path::Path;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::{App, Run, Status};
use cclog::agent::claude::Concern;
use cclog::basics::path;
use cclog::basics::text::{self, counted, grouped};
use cclog::query::summary::{self, Folder, RootSummary};
use cclog::store::{Place, Source, Store, layout};
use cclog::view::style::{self, paint};
use cclog::view::table::{Column, Table};
use cclog::view::units;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog locate                     Every config folder
  cclog locate .                   Where this project's logs went
  cclog locate 8a0a                The path of one session's transcript")]
pub struct Locate {
    /// A project's working directory, or a session id
    #[arg(value_name = "DIR|ID")]
    target: Option<String>,
}

impl Run for Locate {
    fn run(&self, app: &App) -> Result<Status> {
        match self.target.as_deref() {
            None => roots(app),
            Some(typed) if names_a_folder(typed) => folders(app, typed),
            Some(typed) => {
                let (store, place) = app.open(typed, &[])?;
                transcript(app, &store, place)
            }
        }
    }
}

/// The folder may be gone, or be another machine's.
fn names_a_folder(typed: &str) -> bool {
    let path = path::expand(Path::new(typed));
    path.is_dir()
        || (typed.contains(['/', '\\']) && !path.is_file() && layout::transcript_stem(Place::split(typed).0).is_none())
}

fn transcript(app: &App, store: &Store, place: Place) -> Result<Status> {
    let path = store.file(place).path.to_string_lossy();
    app.answer(|| json!({"path": path}), || format!("{}\n", text::clean(&path)))
}

fn roots(app: &App) -> Result<Status> {
    let store = app.store(&[Concern::Projects])?;
    let roots = summary::summarise_roots(&store);
    let as_json = |summary: &RootSummary| {
        let source = match summary.root.source {
            Source::ConfigDirVariable | Source::RootsVariable => "env",
            Source::Home => "home",
            Source::Xdg => "xdg",
            Source::Flag => "flag",
        };
        json!({
            "path": summary.root.path.to_string_lossy(),
            "source": source,
            "selected": summary.root.source == Source::ConfigDirVariable,
            "archive": summary.root.is_archive,
            "projects": summary.projects,
            "sessions": summary.sessions,
            "bytes": summary.bytes,
        })
    };
    app.answer(|| json!({"roots": roots.iter().map(as_json).collect::<Value>()}), || roots_table(app, &roots))
}

fn roots_table(app: &App, roots: &[RootSummary]) -> String {
    let counts = ["Projects", "Sessions", "Size"].map(Column::number);
    let mut table =
        Table::new([Column::path("Root").styled(style::ACCENT), Column::fixed("Found by")].into_iter().chain(counts));
    for RootSummary { root, projects, sessions, bytes } in roots {
        let source = match root.source {
            Source::ConfigDirVariable => "CLAUDE_CONFIG_DIR",
            Source::RootsVariable => "CCLOG_ROOTS",
            Source::Home => "home folder",
            Source::Xdg => "XDG config",
            Source::Flag => "--root",
        };
        let source = format!("{source}{}", if root.is_archive { ", archive" } else { "" });
        table.row([
            app.local_path(&root.path),
            source,
            grouped(*projects as u64),
            grouped(*sessions as u64),
            units::size(*bytes),
        ]);
    }
    let selected = roots.iter().find(|summary| summary.root.source == Source::ConfigDirVariable);
    let note = match selected {
        Some(summary) => {
            format!("CLAUDE_CONFIG_DIR selects {}. cclog reads every root.", app.local_path(&summary.root.path))
        }
        None if app.request.home.is_some() || !app.request.roots.is_empty() => {
            "CLAUDE_CONFIG_DIR is ignored under --home and --root.".into()
        }
        None if std::env::var_os("CLAUDE_CONFIG_DIR").is_some_and(|value| !value.is_empty()) => {
            "CLAUDE_CONFIG_DIR selects none of these.".into()
        }
        None => "CLAUDE_CONFIG_DIR is not set, so Claude Code writes to ~/.claude.".into(),
    };
    format!("{}\n{}", table.render(app.ui.width), style::footnote(&note, app.ui.width))
}

fn folders(app: &App, typed: &str) -> Result<Status> {
    let store = app.store(&[Concern::Projects])?;
    let folders = summary::folders_of(&store, &path::spellings(typed));
    // A folder that merely shares its name with an id must not break `$(cclog locate 8a0a)`.
    if let Some(place) = folders.is_empty().then(|| store.find(typed).ok()).flatten() {
        return transcript(app, &store, place);
    }
    let as_json = |folder: &Folder| json!({"path": folder.path.to_string_lossy(), "project": folder.project, "sessions": folder.sessions});
    // Not a table: these paths are for copying, so they are never cut.
    let as_text = |folder: &Folder| {
        let sessions = paint(style::DIM, &counted(folder.sessions, "session"));
        format!(
            "{}  {sessions}\n  {}\n",
            paint(style::BOLD, folder.project),
            paint(style::ACCENT, &folder.path.to_string_lossy())
        )
    };
    app.answer(
        || json!({"folders": folders.iter().map(as_json).collect::<Value>()}),
        || match folders.is_empty() {
            true => paint(
                style::PLAIN,
                &format!("No session was started in {typed} or below it. `cclog sessions` lists the projects.\n"),
            ),
            false => folders.iter().map(as_text).collect(),
        },
    )
}
