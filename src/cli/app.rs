//! What every command is given: the terminal, the clock and the way to the logs.

use std::cell::RefCell;

use anyhow::Result;
use cclog::basics::time::Clock;
use cclog::query::{self, Maskable, Masked, Masking};
use cclog::store::{Place, RootRequest, Run, Store};
use cclog::view::{Screen, Text, data};
use serde::Serialize;

use super::args::{GlobalArgs, LastArgs};
use super::terminal::Terminal;

/// The surroundings of one command.
pub struct App<'a> {
    pub terminal: &'a Terminal,
    pub run: &'a Run,
    pub clock: Clock,
    /// Whether the user asked for JSON.
    pub json: bool,
    /// Whether the user asked for masking.
    pub redact: bool,
    pub roots: RootRequest,
    /// The count of what was masked, which is told after the output.
    masking_summary: RefCell<Option<String>>,
}

impl<'a> App<'a> {
    pub fn new(terminal: &'a Terminal, run: &'a Run, global: &GlobalArgs, roots: RootRequest) -> Result<App<'a>> {
        let clock = Clock::new(global.utc)?;
        if let Some(warning) = clock.warning() {
            run.problems.warn(warning);
        }
        Ok(App {
            terminal,
            run,
            clock,
            json: global.json,
            redact: global.redact,
            roots,
            masking_summary: RefCell::default(),
        })
    }

    pub fn store(&self) -> Result<Store> {
        Ok(Store::open(self.run, &self.roots)?)
    }

    /// Opens a store that holds `typed`, which is an id, a reference or the path of a transcript.
    pub fn store_at(&self, typed: &str, last: &LastArgs) -> Result<(Store, Place)> {
        Ok(Store::open_at(self.run, &self.roots, typed, &last.selection())?)
    }

    /// Makes `response` ready to be shown. It is masked under `--redact`.
    pub fn mask<T: Maskable>(&self, store: &Store, response: T) -> Result<Masked<T>> {
        self.mask_export(store, response, false)
    }

    /// The same as [`App::mask`], but a response that `is_for_sharing` is masked in any case.
    pub fn mask_export<T: Maskable>(&self, store: &Store, response: T, is_for_sharing: bool) -> Result<Masked<T>> {
        let is_redacted = self.redact || is_for_sharing;
        let masked = query::mask(store, self.run, response, if is_redacted { Masking::On } else { Masking::Off })?;
        self.masking_summary.replace(masked.summary().map(String::from));
        Ok(masked)
    }

    /// What views need to know to make text for stdout.
    pub fn screen(&self) -> Screen {
        Screen { width: self.terminal.width, clock: self.clock, home: self.roots.home().ok() }
    }

    /// Prints `response` as JSON under `--json`, and otherwise through `view`.
    pub fn print<T: Serialize>(
        &self,
        response: &Masked<T>,
        view: impl FnOnce(&Masked<T>, &Screen) -> Text,
    ) -> Result<()> {
        if self.json {
            return self.terminal.print_data(data::json(response).as_bytes());
        }
        self.terminal.print(&view(response, &self.screen()))
    }

    /// The same as [`App::print`], but text that is longer than the screen goes through the pager.
    pub fn page<T: Serialize>(
        &self,
        response: &Masked<T>,
        view: impl FnOnce(&Masked<T>, &Screen) -> Text,
    ) -> Result<()> {
        if self.json { self.print(response, view) } else { self.terminal.page(&view(response, &self.screen())) }
    }
}

impl Drop for App<'_> {
    fn drop(&mut self) {
        if let Some(summary) = self.masking_summary.take() {
            self.terminal.note(&summary);
        }
    }
}
