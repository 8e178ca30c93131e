//! `-o FILE` and `--csv`: output that goes somewhere other than the screen.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cclog::agent;
use cclog::basics::{file, path};
use cclog::query::Masked;
use cclog::store::ARCHIVE_MARKER;
use cclog::view::{Screen, Text, data};
use clap::{Args, ValueEnum};
use serde::Serialize;

use super::App;

/// A file with one of these names is expected to be more than plain text.
const OTHER_FORMATS: [&str; 7] = ["csv", "docx", "htm", "html", "pdf", "xls", "xlsx"];

// The flags of a command whose answer is a table.
#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct TableOutputArgs {
    /// Print CSV that opens in Excel
    #[arg(long)]
    csv: bool,
    /// Write to FILE; `.csv` and `.json` choose the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl TableOutputArgs {
    /// Writes `response` in the format and to the place that the flags ask for.
    pub fn write<T: Serialize>(
        &self,
        app: &App,
        response: &Masked<T>,
        as_csv: impl FnOnce(&Masked<T>) -> String,
        as_text: impl FnOnce(&Masked<T>, &Screen) -> Text,
    ) -> Result<()> {
        ensure!(!(self.csv && app.json), "--csv and --json cannot be used together");
        let output = self.output.as_deref();
        if self.is_csv(app) {
            deliver(app, output, &as_csv(response))
        } else if app.json || self.has_extension("json") {
            deliver(app, output, &data::json(response))
        } else {
            deliver_text(app, output, |screen| as_text(response, screen))
        }
    }

    pub fn is_csv(&self, app: &App) -> bool {
        self.csv || (!app.json && self.has_extension("csv"))
    }

    fn has_extension(&self, wanted: &str) -> bool {
        self.output.as_ref().is_some_and(|output| path::has_extension(output, wanted))
    }
}

/// The one of a command's formats that the extension of `output` names.
pub fn format_named_by<F: ValueEnum>(output: &Path) -> Option<F> {
    F::from_str(output.extension()?.to_str()?, true).ok()
}

/// Writes `content` to the file that `-o` named, or else to stdout.
pub fn deliver(app: &App, output: Option<&Path>, content: &str) -> Result<()> {
    match output {
        Some(output) if output.as_os_str() != "-" => write_file(output, content),
        _ => app.terminal.print_data(content.as_bytes()),
    }
}

/// Pages the text of `view`, or writes it unwrapped and unstyled to `output`.
pub fn deliver_text(app: &App, output: Option<&Path>, view: impl FnOnce(&Screen) -> Text) -> Result<()> {
    let Some(output) = output else {
        return app.terminal.page(&view(&app.screen()));
    };
    deliver(app, Some(output), &view(&Screen { width: None, ..app.screen() }).to_string())?;
    if OTHER_FORMATS.iter().any(|other| path::has_extension(output, other)) {
        app.terminal
            .warn(&format!("{} is plain text, whatever its name says. --help lists the formats", output.display()));
    }
    Ok(())
}

/// Writes a file that the user named. It never writes a log, and never leaves half a file.
pub fn write_file(output: &Path, content: &str) -> Result<()> {
    let typed = path::expand(output);
    let target = path::resolve(&typed);
    let shown = output.display();
    let is_log = agent::ALL.iter().any(|agent| agent.is_log(&target));
    ensure!(!is_log, "-o {shown}: that is a log's name or place, and cclog never writes one");
    ensure!(!target.ends_with(ARCHIVE_MARKER), "-o {shown}: that name marks an archive");
    ensure!(target.parent().is_none_or(Path::is_dir), "-o {shown}: no such folder");
    let written = match typed.metadata() {
        // A device or a pipe is written to, not replaced.
        Ok(existing) if !existing.is_file() => std::fs::write(&typed, content),
        _ => file::replace(&target, content.as_bytes(), target.parent().unwrap_or(&target)),
    };
    written.with_context(|| format!("could not write {shown}"))
}
