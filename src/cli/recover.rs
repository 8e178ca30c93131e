//! `cclog recover`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cclog::basics::path;
use cclog::basics::time::TimeRange;
use cclog::query::recover::{PointInLogs, RecoverRequest, RecoveredFile, Recovery};
use cclog::store::{Selection, Store};
use cclog::view;
use clap::Args;

use super::output::{CommonFlags, Destination, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog recover src/auth.ts -o auth.ts       The file as the logs last knew it
  cclog recover src/auth.ts --list           Its versions, newest first
  cclog recover src/auth.ts --at 8a0a41c7:12 As it was just after that edit
  cclog recover src/auth.ts --at yesterday   As it was at the end of yesterday
  cclog recover docs -o docs-back            Every file below a folder")]
pub struct Recover {
    /// A file or a folder, which need not exist any more
    path: String,
    /// As of a reference, the end of a session, or a time as --until takes it
    #[arg(long, value_name = "REF|TIME")]
    at: Option<String>,
    /// List the file's versions
    #[arg(long)]
    list: bool,
    /// Write to a new file or, for a folder, into a new or empty folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The git repository, if it is not the current one
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
}

impl Offer for Recover {
    const FORMATS: &'static [Format] = &[Format::Verbatim, Format::Json];
    const MAY_REPLACE: bool = false;
}

/// The offer of `--list`.
struct VersionTable;

impl Offer for VersionTable {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Json];
    const MAY_REPLACE: bool = false;
}

impl Command for Recover {
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        let file = self.output.as_deref();
        if self.list {
            file.map_or_else(OutputArgs::<VersionTable>::default, OutputArgs::to_file).resolve(common)
        } else {
            file.map_or_else(OutputArgs::<Recover>::default, OutputArgs::to_file).resolve(common)
        }
    }

    fn run(&self, app: &App) -> Result<Status> {
        let (store, at) = self.store_and_point(app)?;
        let request = RecoverRequest { path: self.path.clone(), at, repo: self.repo.clone() };
        let Some(recovery) = Recovery::find(&store, app.run, &request)? else {
            app.terminal.note(&format!("no log edits or reads {}", self.path));
            return Ok(Status::NothingFound);
        };
        if recovery.is_folder() {
            return self.write_folder(app, &store, &recovery);
        }
        if self.list {
            let list = app.mask(&store, recovery.versions())?;
            if list.versions.is_empty() && !app.is_json() {
                app.terminal.note(&format!("the logs have only seen parts of {}", list.path));
            } else {
                app.page(&list, view::recover::versions)?;
            }
            return Ok(if list.versions.is_empty() { Status::NothingFound } else { Status::Success });
        }
        match recovery.file() {
            Ok(file) => print_file(app, &store, file),
            Err(lost) => {
                let (cause, hints) = view::recover::loss(&app.mask(&store, *lost)?, &app.screen());
                app.terminal.note(&cause);
                hints.iter().for_each(|hint| app.terminal.hint(hint));
                Ok(Status::NothingFound)
            }
        }
    }
}

impl Recover {
    fn store_and_point(&self, app: &App) -> Result<(Store, Option<PointInLogs>)> {
        let Some(typed) = &self.at else { return Ok((app.store()?, None)) };
        let not_a_time = match TimeRange::end_of(typed, &app.clock) {
            Ok(time) => return Ok((app.store()?, Some(PointInLogs::Time(time)))),
            Err(error) => error,
        };
        match Store::open_at(app.run, &app.roots, typed, &Selection::default()) {
            Ok((store, place)) => Ok((store, Some(PointInLogs::Place(place)))),
            Err(error) => Err(error.about("--at").hint(format!("nor is it a time: {}", not_a_time.message)).into()),
        }
    }

    fn write_folder(&self, app: &App, store: &Store, recovery: &Recovery) -> Result<Status> {
        ensure!(!self.list, "{} is a folder, and --list is for one file", self.path);
        let Destination::File(target) = &app.output.destination else {
            bail!("{} is a folder. Name a new folder for its files with -o", self.path);
        };
        let is_free = !target.path.exists() || target.path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        ensure!(is_free, "-o {}: that folder is not empty, and cclog replaces nothing", target.path.display());
        let folder = app.mask(store, recovery.folder())?;
        for file in &folder.files {
            let path = target.path.join(&file.path);
            write_new(&path, &file.content).with_context(|| format!("could not write {}", path.display()))?;
        }
        if app.is_json() {
            app.terminal.print_data(view::data::json(&folder).as_bytes())?;
        } else if !folder.files.is_empty() {
            app.terminal.print(&view::recover::folder(&folder, &app.screen()))?;
            folder.files.iter().for_each(|file| warn_of_doubts(app, file));
        }
        if !folder.unknown.is_empty() {
            app.terminal.warn(&format!("could not be rebuilt: {}", folder.unknown.join(", ")));
        } else if folder.files.is_empty() {
            app.terminal.note(&format!("no log had seen a file in {} by then", folder.path));
        }
        Ok(if folder.files.is_empty() { Status::NothingFound } else { Status::Success })
    }
}

fn print_file(app: &App, store: &Store, file: RecoveredFile) -> Result<Status> {
    let file = app.mask(store, file)?;
    // The file's folder may have been lost with it.
    if let Destination::File(target) = &app.output.destination
        && let Some(folder) = target.path.parent()
    {
        fs::create_dir_all(folder).with_context(|| format!("could not create {}", folder.display()))?;
    }
    if app.is_json() {
        app.write(&view::data::json(&file))?;
        return Ok(Status::Success);
    }
    if app.is_text_on_screen() && app.terminal.is_screen() {
        app.page(&file, view::recover::content)?;
    } else {
        app.write(&file.content)?;
    }
    app.terminal.note(&view::recover::provenance(&file, &app.screen()));
    warn_of_doubts(app, &file);
    Ok(Status::Success)
}

fn warn_of_doubts(app: &App, file: &RecoveredFile) {
    for note in &file.doubts {
        app.terminal.warn(&format!("{}: {}", path::last_name(&file.path), view::recover::doubt(note)));
    }
}

fn write_new(path: &Path, content: &str) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(content.as_bytes())
}
