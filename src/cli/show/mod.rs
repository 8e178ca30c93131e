//! `cclog show`

mod follow;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use cclog::basics::path;
use cclog::query::show::{self, Extent, ShowRequest};
use cclog::store::Place;
use cclog::view::{self, data, export};
use clap::{Args, ValueEnum};

use super::args::LastArgs;
use super::output::{deliver, deliver_text, format_named_by};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog show last                  The session last active
  cclog show 8a0a --outline        What you typed in it, a line each
  cclog show 8a0a41c7:12 -C 1      One turn, and one on each side
  cclog show 8a0a --tools          With tool output and diffs
  cclog show last --follow         Watch a session as it is written
  cclog show 8a0a -o fix.html      One file to share, secrets masked")]
pub struct Show {
    /// A session id, `last`, a reference from another command, or a transcript
    #[arg(value_name = "ID|REF|FILE")]
    target: String,
    /// With a reference, also show N turns on each side
    #[arg(long, short = 'C', value_name = "N", default_value_t = 0)]
    context: usize,
    /// One line for each thing that you typed, with its time and reference
    #[arg(long, conflicts_with_all = ["only", "context"])]
    outline: bool,
    /// With a reference, only its message, whole
    #[arg(long, conflicts_with = "context")]
    only: bool,
    /// The last turn, then each message as it is written, until Ctrl-C
    #[arg(long, short, conflicts_with_all = ["outline", "only", "format", "output"])]
    follow: bool,
    /// Add each tool call's input, output and diff
    #[arg(long)]
    tools: bool,
    /// Add the assistant's reasoning
    #[arg(long)]
    thinking: bool,
    /// [default: text, or by the extension of -o]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Mask nothing, not even in md and html
    #[arg(long, conflicts_with = "redact")]
    no_redact: bool,
    #[command(flatten)]
    last: LastArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "markdown")]
    Md,
    #[value(alias = "htm")]
    Html,
    #[value(hide = true)]
    Json,
}

impl Command for Show {
    fn run(&self, app: &App) -> Result<Status> {
        let format = self.format(app)?;
        let (store, place) = app.store_at(&self.target, &self.last)?;
        let output = self.output.as_deref();
        if let Some(output) = output {
            ensure!(
                path::resolve(&path::expand(output)) != path::resolve(store[place.file].path()),
                "-o names the log itself"
            );
        }
        let request = ShowRequest {
            place,
            extent: self.extent(place)?,
            tools: self.tools,
            thinking: self.thinking,
            with_row: format == Format::Json,
            with_resumption: format == Format::Text && !(self.only || self.outline || self.follow),
            clock: app.clock,
        };
        if self.follow {
            ensure!(!app.json, "--follow cannot be used with --json");
            return follow::follow(app, &store, request);
        }
        let response = app.mask_export(
            &store,
            show::show(&store, app.run, &request)?,
            format.is_for_sharing() && !self.no_redact,
        )?;
        match format {
            Format::Text if self.outline => {
                deliver_text(app, output, |screen| view::show::outline::text(&response, screen))?
            }
            Format::Text if self.only => {
                deliver_text(app, output, |screen| view::show::messages_alone(&response, screen))?
            }
            Format::Text if output.is_some() => {
                deliver_text(app, output, |screen| view::show::page(&response, screen).text)?
            }
            Format::Text => {
                let page = view::show::page(&response, &app.screen());
                app.terminal.page_at(&page.text, page.marked_line)?;
            }
            Format::Md => deliver(app, output, &export::markdown(&response, &app.clock))?,
            Format::Html => deliver(app, output, &export::html(&response, &app.clock))?,
            Format::Json => deliver(app, output, &data::json(&response))?,
        }
        Ok(Status::Success)
    }
}

impl Show {
    fn extent(&self, place: Place) -> Result<Extent> {
        if self.outline {
            Ok(Extent::Outline)
        } else if self.only {
            ensure!(place.line.is_some(), "--only needs a reference to one message, such as 8a0a41c7:12");
            Ok(Extent::Line)
        } else if self.follow || place.line.is_some() {
            Ok(Extent::Turns { context: self.context })
        } else {
            Ok(Extent::Whole)
        }
    }

    fn format(&self, app: &App) -> Result<Format> {
        let by_extension = self.output.as_deref().and_then(format_named_by);
        if !app.json {
            return Ok(self.format.or(by_extension).unwrap_or(Format::Text));
        }
        // JSON is not masked, so it must not pass for an export that is.
        ensure!(
            self.format.is_none() && !by_extension.is_some_and(Format::is_for_sharing),
            "--json cannot be used with --format, or with -o and a Markdown or HTML name"
        );
        Ok(Format::Json)
    }
}

impl Format {
    fn is_for_sharing(self) -> bool {
        matches!(self, Format::Md | Format::Html)
    }
}
