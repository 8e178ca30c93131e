//! The standard streams. Nothing else in the command line prints.

mod debug;
mod foreground;
mod pager;
mod progress;

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use cclog::basics::error::Error;
use cclog::query::Masking;
use cclog::store::{Notice, Run};
use cclog::view::{Line, Style, Text, palette};

pub use debug::start_debug_log;
pub use foreground::Foreground;
use progress::ProgressBar;

/// The size that is assumed of a terminal that does not tell.
const USUAL_COLUMNS: usize = 80;
const USUAL_ROWS: usize = 24;
/// A pager that opens at a line shows this many lines before it.
const LINES_ABOVE: usize = 3;

/// stdout for the answer, and stderr for everything about it.
pub struct Terminal {
    colour: ColorChoice,
    /// The columns to fit output to. It is `None` in a pipe, where nothing is cut or wrapped.
    pub width: Option<usize>,
    uses_pager: bool,
    /// It applies to all that goes to stderr.
    masking: Masking,
    /// Any output takes it away first.
    progress: Cell<Option<ProgressBar>>,
    is_output_closed: Cell<bool>,
}

impl Terminal {
    /// `width` is the one that the user asked for. The progress of `run` is shown if it turns out to be slow.
    pub fn new(
        colour: ColorChoice,
        width: Option<usize>,
        may_use_pager: bool,
        masking: Masking,
        run: &Arc<Run>,
    ) -> Terminal {
        let is_screen = io::stdout().is_terminal();
        let columns = terminal_size::terminal_size().map_or(USUAL_COLUMNS, |(width, _)| width.0.into());
        let progress = if io::stderr().is_terminal() { Some(ProgressBar::watch(run.clone())) } else { None };
        Terminal {
            colour,
            width: if is_screen { width.or(Some(columns)) } else { width },
            uses_pager: may_use_pager && is_screen,
            masking,
            progress: Cell::new(progress),
            is_output_closed: Cell::new(false),
        }
    }

    /// Whether stdout is a terminal, on which control characters would act.
    pub fn is_screen(&self) -> bool {
        io::stdout().is_terminal()
    }

    /// Whether a person is there to read hints.
    pub fn is_attended(&self) -> bool {
        io::stderr().is_terminal()
    }

    /// Whether nobody reads stdout any more. On Windows, only a write shows that.
    pub fn is_output_closed(&self) -> bool {
        #[cfg(unix)]
        {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let stdout = io::stdout();
            let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
            let is_answered = poll(&mut watched, Some(&Timespec::default())).is_ok();
            if is_answered && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
                return true;
            }
        }
        self.is_output_closed.get()
    }

    pub fn is_coloured(&self) -> bool {
        match self.colour {
            ColorChoice::Auto => AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            choice => choice != ColorChoice::Never,
        }
    }

    /// Takes the progress bar away for good, before something else uses the screen.
    pub fn stop_progress(&self) {
        self.progress.take();
    }

    pub fn print(&self, text: &Text) -> Result<()> {
        if self.is_coloured() {
            // On an old Windows console, this stream turns the escape sequences into calls.
            self.write(AutoStream::always(io::stdout().lock()), palette::coloured(text).as_bytes())
        } else {
            self.print_data(text.to_string().as_bytes())
        }
    }

    /// Prints bytes that have no styles, such as JSON.
    pub fn print_data(&self, bytes: &[u8]) -> Result<()> {
        self.write(io::stdout().lock(), bytes)
    }

    /// Shows `text` in the pager if this is a terminal and the text is longer than it, or else prints it.
    pub fn page(&self, text: &Text) -> Result<()> {
        self.page_at(text, 0)
    }

    /// The same as [`Terminal::page`], with the line at `index` in view when the pager opens.
    pub fn page_at(&self, text: &Text, index: usize) -> Result<()> {
        self.stop_progress();
        let rows = terminal_size::terminal_size().map_or(USUAL_ROWS, |(_, height)| height.0.into());
        if self.uses_pager && text.lines().len() >= rows {
            let first_line = if index < rows / 2 { 1 } else { (index + 1).saturating_sub(LINES_ABOVE) };
            match pager::show(
                &if self.is_coloured() { palette::coloured(text) } else { text.to_string() },
                first_line.max(1),
            ) {
                Ok(pager::PagerOutcome::Shown) => return Ok(()),
                Ok(pager::PagerOutcome::NoPager) => {}
                Err(error) => self.warn(&format!("{error:#}")),
            }
        }
        self.print(text)
    }

    pub fn hint(&self, message: &str) {
        self.say(Style::DIM, "hint", message);
    }

    pub fn note(&self, message: &str) {
        self.say(Style::DIM, "note", message);
    }

    pub fn warn(&self, message: &str) {
        self.say(Style::WARNING, "warning", message);
    }

    /// Prints a run's notices. It is false if any of them is a failure.
    pub fn report(&self, notices: &[Notice]) -> bool {
        for notice in notices {
            match notice {
                Notice::Warning(message) => self.warn(message),
                Notice::Failure(error) => self.say_error(&error.message, &error.hints),
            }
        }
        !notices.iter().any(|notice| matches!(notice, Notice::Failure(_)))
    }

    /// Prints the error that ended a command, with its hints.
    pub fn report_error(&self, error: &anyhow::Error) {
        let hints = error.downcast_ref::<Error>().map(|error| error.hints.as_slice());
        self.say_error(&format!("{error:#}"), hints.unwrap_or_default());
    }

    fn say_error(&self, message: &str, hints: &[String]) {
        self.say(Style::BAD, "error", message);
        hints.iter().for_each(|hint| self.hint(hint));
    }

    fn say(&self, style: Style, label: &str, message: &str) {
        self.stop_progress();
        let message = self.masking.of_message(message);
        let line = Line::new(style, format!("{label}:")).with(Style::PLAIN, format!(" {message}"));
        // With stderr gone there is nowhere left to report a failure.
        let _ = AutoStream::new(io::stderr().lock(), self.colour).write_all(palette::coloured(&line.into()).as_bytes());
    }

    fn write(&self, mut stream: impl Write, bytes: &[u8]) -> Result<()> {
        self.stop_progress();
        match stream.write_all(bytes).and_then(|()| stream.flush()) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_output_closed.set(true);
                Ok(())
            }
            written => written.context("could not write the output"),
        }
    }
}
