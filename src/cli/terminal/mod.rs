//! The terminal. Nothing else prints.
//!
//! Text is always built with its styles, and they are stripped on the way out where colour is off.

mod pager;
mod progress;
mod warnings;

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use anyhow::{Context, Result};

use cclog::store::Monitor;
use cclog::view::style::{self, paint};
use progress::Progress;

pub struct Ui {
    colour: ColorChoice,
    /// The columns to fit output to. `None` in a pipe, where nothing is cut or wrapped.
    pub width: Option<usize>,
    use_pager: bool,
    progress: Cell<Option<Progress>>,
}

impl Ui {
    pub fn new(colour: ColorChoice, width: Option<usize>, use_pager: bool, monitor: &Arc<Monitor>) -> Ui {
        let on_terminal = io::stdout().is_terminal();
        let terminal_width = || terminal_size::terminal_size().map_or(80, |(width, _)| width.0.into());
        Ui {
            colour,
            width: width.or(on_terminal.then(terminal_width)),
            use_pager: use_pager && on_terminal,
            progress: Cell::new(io::stderr().is_terminal().then(|| Progress::watch(monitor.clone()))),
        }
    }

    /// Whether a person is there to read hints.
    pub fn is_attended(&self) -> bool {
        io::stderr().is_terminal()
    }

    pub fn print(&self, styled: &str) -> Result<()> {
        match self.is_coloured() {
            true => self.write(AutoStream::always(io::stdout().lock()), styled.as_bytes()),
            false => self.print_plain(style::strip(styled).as_bytes()),
        }
    }

    /// For data, which has no styles to strip.
    pub fn print_plain(&self, bytes: &[u8]) -> Result<()> {
        self.write(io::stdout().lock(), bytes)
    }

    /// Through the pager, if this is a terminal and the text is longer than it.
    pub fn page(&self, styled: &str) -> Result<()> {
        self.progress.take();
        let height = terminal_size::terminal_size().map_or(24, |(_, height)| height.0.into());
        let is_long = styled.lines().nth(usize::saturating_sub(height, 1)).is_some();
        if self.use_pager && is_long {
            let text = if self.is_coloured() { styled.to_owned() } else { style::strip(styled) };
            match pager::show(&text) {
                Ok(true) => return Ok(()),
                Ok(false) => {}
                Err(error) => self.warn(&format!("{error:#}")),
            }
        }
        self.print(styled)
    }

    pub fn hint(&self, message: &str) {
        self.say(style::DIM, "hint", message);
    }

    pub fn note(&self, message: &str) {
        self.say(style::DIM, "note", message);
    }

    pub fn warn(&self, message: &str) {
        self.say(style::WARNING, "warning", message);
    }

    pub fn error(&self, message: &str) {
        self.say(style::BAD, "error", message);
    }

    fn is_coloured(&self) -> bool {
        match self.colour {
            ColorChoice::Auto => AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            choice => choice != ColorChoice::Never,
        }
    }

    fn say(&self, style: Style, label: &str, message: &str) {
        self.progress.take();
        let line = format!("{} {}\n", paint(style, &format!("{label}:")), paint(style::PLAIN, message));
        // With stderr gone there is nowhere left to report a failure.
        let _ = AutoStream::new(io::stderr().lock(), self.colour).write_all(line.as_bytes());
    }

    fn write(&self, mut stream: impl Write, bytes: &[u8]) -> Result<()> {
        self.progress.take();
        match stream.write_all(bytes).and_then(|()| stream.flush()) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("could not write the output"),
        }
    }
}
