//! `cclog show`

mod follow;

use anyhow::{Result, ensure};
use cclog::query::show::{self, Extent, ShowRequest};
use cclog::store::Place;
use cclog::view::{self, export};
use clap::Args;

use super::args::LastArgs;
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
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
    #[command(flatten)]
    output: OutputArgs<Show>,
    #[command(flatten)]
    last: LastArgs,
}

impl Offer for Show {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Md, Format::Html, Format::Json];
}

impl Command for Show {
    fn knows_prompts_only(&self) -> bool {
        true
    }

    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let format = app.output.format;
        let (store, place) = app.store_at(&self.target, &self.last)?;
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
            ensure!(!app.is_json(), "--follow cannot be used with --json");
            return follow::follow(app, store, request);
        }
        let response = app.mask(&store, show::show(&store, app.run, &request)?)?;
        match format {
            Format::Md => app.write(&export::markdown(&response, &app.clock))?,
            Format::Html => app.write(&export::html(&response, &app.clock))?,
            _ if self.outline => app.page(&response, view::show::outline::text)?,
            _ if self.only => app.page(&response, view::show::messages_alone)?,
            _ if app.is_text_on_screen() => {
                let page = view::show::page(&response, &app.screen());
                app.terminal.page_at(&page.text, page.marked_line)?;
            }
            _ => app.print(&response, |response, screen| view::show::page(response, screen).text)?,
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
}
