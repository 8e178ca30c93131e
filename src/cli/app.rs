//! What every command is given: the terminal, the clock and the way to the logs.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::Status;
use super::args::{GlobalArgs, SelectionArgs};
use crate::cli::terminal::Ui;
use cclog::agent::claude::Concern;
use cclog::basics::file;
use cclog::basics::path;
use cclog::basics::secrets::Redactor;
use cclog::basics::time::Clock;
use cclog::store::{ARCHIVE_MARKER, Monitor, Place, RootRequest, Selection, Store, layout};
use cclog::view::data;
use cclog::view::style;
use cclog::view::units;

pub struct App<'u> {
    pub ui: &'u Ui,
    pub clock: Clock,
    pub json: bool,
    pub request: RootRequest,
    pub monitor: Arc<Monitor>,
    concerns: RefCell<Vec<Concern>>,
}

impl<'u> App<'u> {
    pub fn new(ui: &'u Ui, global: &GlobalArgs, request: RootRequest, monitor: Arc<Monitor>) -> Result<App<'u>> {
        Ok(App {
            ui,
            clock: Clock::new(global.utc)?,
            json: global.json,
            request,
            monitor,
            concerns: RefCell::default(),
        })
    }

    /// Drift in any of `concerns` will be warned about.
    pub fn rely_on(&self, concerns: &[Concern]) {
        self.concerns.borrow_mut().extend(concerns);
    }

    pub fn store(&self, concerns: &[Concern]) -> Result<Store> {
        self.rely_on(concerns);
        Store::open(&self.request, self.monitor.clone())
    }

    pub fn selection(&self, args: &SelectionArgs) -> Result<Selection> {
        args.parse(&self.clock).inspect(|selection| self.rely_on(&selection.concerns()))
    }

    /// Opens an id, a reference or the path of a transcript. An existing file wins.
    pub fn open(&self, typed: &str, concerns: &[Concern]) -> Result<(Store, Place)> {
        self.rely_on(concerns);
        let existing = |name: &str| Some(path::expand(Path::new(name))).filter(|path| path.is_file());
        let (name, agent, line) =
            if existing(typed).is_some() { (typed, None, None) } else { Place::split(typed.trim()) };
        let (store, place) = match existing(name) {
            Some(path) => Store::around(&path, &self.request, self.monitor.clone())?,
            None => {
                ensure!(!name.contains(['/', '\\']), "{name}: no such file");
                let store = self.store(&[])?;
                let place = store.find(name)?;
                (store, place)
            }
        };
        let place = agent.map_or(Ok(place), |agent| store.find_agent(place, agent))?;
        Ok((store, Place { line, ..place }))
    }

    /// Prints `json` under `--json`, and otherwise `text`.
    pub fn answer<T: Serialize>(&self, json: impl FnOnce() -> T, text: impl FnOnce() -> String) -> Result<Status> {
        match self.json {
            true => self.ui.print_plain(data::json(&json())?.as_bytes())?,
            false => self.ui.print(&text())?,
        }
        Ok(Status::Success)
    }

    /// As [`App::answer`], with the text going through the pager.
    pub fn answer_at_length<T: Serialize>(
        &self,
        json: impl FnOnce() -> T,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json { self.answer(json, text).map(drop) } else { self.ui.page(&text()) }
    }

    pub fn report_masking(&self, redactor: &Redactor) {
        if let Some(summary) = redactor.summary() {
            self.ui.note(&summary);
        }
    }

    /// Writes unstyled `content` to the file that `-o` named, or else to stdout.
    pub fn deliver(&self, output: Option<&Path>, content: &str) -> Result<()> {
        let Some(output) = output.filter(|output| output.as_os_str() != "-") else {
            return self.ui.print_plain(content.as_bytes());
        };
        let typed = path::expand(output);
        let target = path::resolve(&typed);
        ensure!(
            !layout::is_log(&target),
            "-o {}: that is a log's name or place, and cclog never writes one",
            output.display()
        );
        ensure!(!target.ends_with(ARCHIVE_MARKER), "-o {}: that name marks an archive", output.display());
        ensure!(target.parent().is_none_or(Path::is_dir), "-o {}: no such folder", output.display());
        let written = match typed.metadata() {
            // A device or a pipe is written to, not replaced.
            Ok(existing) if !existing.is_file() => std::fs::write(&typed, content),
            _ => file::replace(&target, content.as_bytes(), target.parent().unwrap_or(&target)),
        };
        written.with_context(|| format!("could not write {}", output.display()))
    }

    /// Pages what `text` makes for a given width, or writes it unstyled to `output`.
    /// Says so if the file's name promises another format.
    pub fn deliver_text(&self, output: Option<&Path>, text: impl FnOnce(Option<usize>) -> String) -> Result<()> {
        let Some(output) = output else {
            return self.ui.page(&text(self.ui.width));
        };
        self.deliver(Some(output), &style::strip(&text(None)))?;
        if ["csv", "docx", "htm", "html", "pdf", "xls", "xlsx"].iter().any(|other| path::has_extension(output, other)) {
            self.ui
                .warn(&format!("{} is plain text, whatever its name says. --help lists the formats", output.display()));
        }
        Ok(())
    }

    /// A path of this machine, with `~` for the home folder.
    pub fn local_path(&self, path: &Path) -> String {
        let home: Option<PathBuf> = self.request.home().ok();
        units::local_path(path, home.as_deref())
    }

    /// False if something could not be read.
    pub fn report_findings(&self) -> bool {
        let findings = self.monitor.findings();
        self.ui.report(&findings, &self.concerns.borrow());
        findings.errors.is_empty()
    }
}
