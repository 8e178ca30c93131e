//! What every command is given: the terminal, the clock and the way to the logs.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use cclog::basics::path;
use cclog::basics::time::Clock;
use cclog::query::{self, Maskable, Masked};
use cclog::secrets::Tally;
use cclog::store::{Place, RootRequest, Run, Store};
use cclog::view::{Screen, Text, data};
use serde::Serialize;

use super::args::LastArgs;
use super::output::{Destination, Format, Output, WriteBytes};
use super::terminal::Terminal;

/// A file with one of these extensions is expected to be more than plain text.
const RICHER_FORMATS: [&str; 5] = ["csv", "docx", "pdf", "xls", "xlsx"];

/// The surroundings of one command.
pub struct App<'a> {
    pub terminal: &'a Terminal,
    pub run: &'a Run,
    pub clock: Clock,
    pub output: Output,
    pub roots: RootRequest,
    /// The count of what was masked, which is told after the output.
    masked: RefCell<Tally>,
}

impl<'a> App<'a> {
    pub fn new(terminal: &'a Terminal, run: &'a Run, output: Output, roots: RootRequest, utc: bool) -> Result<App<'a>> {
        let clock = Clock::new(utc)?;
        if let Some(warning) = clock.warning() {
            run.problems.warn(warning);
        }
        Ok(App { terminal, run, clock, output, roots, masked: RefCell::default() })
    }

    pub fn store(&self) -> Result<Store> {
        Ok(Store::open(self.run, &self.roots)?)
    }

    /// Opens a store that holds `typed`, which is an id, a reference or the path of a transcript.
    pub fn store_at(&self, typed: &str, last: &LastArgs) -> Result<(Store, Place)> {
        let (store, place) = Store::open_at(self.run, &self.roots, typed, &last.selection())?;
        if let Destination::File(file) = &self.output.destination {
            ensure!(path::resolve(&file.path) != path::resolve(store[place.file].path()), "-o names the log itself");
        }
        Ok((store, place))
    }

    /// Makes `response` ready to be shown, masked if the output is. A long answer may come in several responses.
    pub fn mask<T: Maskable>(&self, store: &Store, response: T) -> Result<Masked<T>> {
        let masked = query::mask(store, self.run, response, self.output.masking)?;
        self.count_masked(&masked);
        Ok(masked)
    }

    /// Adds a response that its query has masked to the count that the user is told.
    pub fn count_masked<T>(&self, response: &Masked<T>) {
        self.masked.borrow_mut().add(response.tally());
    }

    /// What views need to know to make text for stdout.
    pub fn screen(&self) -> Screen {
        Screen { width: self.terminal.width, clock: self.clock, home: self.roots.home().ok() }
    }

    pub fn is_json(&self) -> bool {
        self.output.format == Format::Json
    }

    /// Writes `response` as JSON if that is the format, and otherwise as the text of `view`.
    pub fn print<T: Serialize>(
        &self,
        response: &Masked<T>,
        view: impl FnOnce(&Masked<T>, &Screen) -> Text,
    ) -> Result<()> {
        if self.is_json() {
            return self.write(&data::json(response));
        }
        if self.is_text_on_screen() {
            return self.terminal.print(&view(response, &self.screen()));
        }
        ensure!(self.output.format == Format::Text, "this answer is only for the screen, or for --json");
        self.write(&view(response, &Screen { width: None, ..self.screen() }).to_string())?;
        if let Destination::File(file) = &self.output.destination
            && RICHER_FORMATS.iter().any(|extension| path::has_extension(&file.path, extension))
        {
            let name = file.path.display();
            self.terminal.warn(&format!("{name} is plain text, whatever its name says. --help lists the formats"));
        }
        Ok(())
    }

    /// The same as [`App::print`], but text that is longer than the screen goes through the pager.
    pub fn page<T: Serialize>(
        &self,
        response: &Masked<T>,
        view: impl FnOnce(&Masked<T>, &Screen) -> Text,
    ) -> Result<()> {
        if self.is_text_on_screen() {
            self.terminal.page(&view(response, &self.screen()))
        } else {
            self.print(response, view)
        }
    }

    pub fn is_text_on_screen(&self) -> bool {
        !self.is_json() && matches!(self.output.destination, Destination::Screen)
    }

    /// Writes a whole answer that is already in the output's format, byte for byte.
    pub fn write(&self, content: &str) -> Result<()> {
        self.stream(|write| write(content.as_bytes()))
    }

    /// The same as [`App::write`], for an answer that is made piece by piece.
    pub fn stream(&self, produce: impl FnOnce(&mut WriteBytes) -> Result<()>) -> Result<()> {
        match &self.output.destination {
            Destination::File(file) => file.write(produce),
            Destination::Screen | Destination::Stdout => produce(&mut |bytes| self.terminal.print_data(bytes)),
        }
    }
}

impl Drop for App<'_> {
    fn drop(&mut self) {
        let masked = self.masked.borrow();
        // Nearly every answer has a home path in it, and an assistant would get the note each time.
        let is_worth_telling = self.terminal.is_attended() || masked.has_more_than_user_names();
        if is_worth_telling && let Some(summary) = masked.summary() {
            self.terminal.note(&summary);
        }
    }
}
