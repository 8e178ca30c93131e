//! `cclog diff`

use std::path::PathBuf;

use anyhow::Result;
use cclog::query::diff::{self, DiffRequest};
use cclog::view;
use clap::Args;

use super::args::LastArgs;
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog diff last                  What the last session changed in all
  cclog diff 8a0a --stat           Lines added and removed, file by file
  cclog diff 8a0a src/auth.ts      One file
  cclog diff 8a0a -o fix.patch     A patch for `git apply`, or `git apply -R` to undo it")]
pub struct Diff {
    /// A session id, `last`, or a transcript
    #[arg(value_name = "ID")]
    session: String,
    /// Only these files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Count the lines added and removed in each file
    #[arg(long)]
    stat: bool,
    /// The git repository, if it is neither the session's nor the current one
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<Diff>,
    #[command(flatten)]
    last: LastArgs,
}

impl Offer for Diff {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Json];
}

impl Command for Diff {
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let (store, place) = app.store_at(&self.session, &self.last)?;
        let request = DiffRequest { session: place.file.session, paths: self.paths.clone(), repo: self.repo.clone() };
        let response = app.mask(&store, diff::diff(&store, app.run, &request)?)?;
        let is_for_reading = app.is_text_on_screen() && (app.terminal.is_screen() || app.terminal.is_coloured());
        if app.is_json() || (is_for_reading && !self.stat) {
            app.page(&response, |response, _| view::diff::text(response))?;
        } else if !self.stat {
            app.write(&view::diff::patch(&response))?;
        } else if !response.files.is_empty() {
            app.page(&response, |response, screen| view::diff::stat(response, screen.width))?;
        }
        let caveats = view::diff::caveats(&response);
        caveats.iter().for_each(|caveat| app.terminal.warn(caveat));
        if !response.files.is_empty() {
            return Ok(Status::Success);
        }
        if caveats.is_empty() {
            let which = if self.paths.is_empty() { "any file" } else { "those files" };
            app.terminal.note(&format!("the log shows no lasting change to {which}"));
        }
        Ok(Status::NothingFound)
    }
}
