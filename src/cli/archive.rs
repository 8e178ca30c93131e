//! `cclog archive`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{App, Run, Status};
use cclog::basics::path;
use cclog::basics::text::counted;
use cclog::query::archive;
use cclog::view::style;
use cclog::view::units;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog archive                 Into ~/.claude-archive, which cclog reads
  cclog archive --dry-run
  cclog archive D:\\claude-logs  Elsewhere; add it to CCLOG_ROOTS")]
pub struct Archive {
    /// Where the archive is [default: ~/.claude-archive]
    dir: Option<PathBuf>,
    /// Count what would be copied, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Run for Archive {
    fn run(&self, app: &App) -> Result<Status> {
        let folder = match &self.dir {
            Some(typed) => path::resolve(&path::expand(typed)),
            None => path::resolve(&app.request.home()?.join(".claude-archive")),
        };
        let roots = app.request.discover(&app.monitor)?;
        let tally = archive::run(&roots, &folder, self.dry_run, &app.monitor)?;
        let json = || json!({"copied": tally.copied, "unchanged": tally.unchanged, "bytes": tally.bytes, "differing": tally.differing});
        let text = || {
            let verb = if self.dry_run { "Would copy" } else { "Copied" };
            let (files, size) = (counted(tally.copied, "file"), units::size(tally.bytes));
            let mut text =
                format!("{verb} {files} ({size}) to {}; {} unchanged.\n", app.local_path(&folder), tally.unchanged);
            if tally.differing > 0 {
                text += &format!(
                    "Of {} there are two versions. One is kept with a number after its name: see `cclog doctor`.\n",
                    counted(tally.differing, "file")
                );
            }
            style::paint(style::PLAIN, &text)
        };
        app.answer(json, text)?;
        if app.ui.is_attended()
            && !self.dry_run
            && !app.request.discover(&Default::default())?.iter().any(|root| root.path == folder)
        {
            app.ui.hint("to have other commands read this archive, add it to CCLOG_ROOTS or pass it with --root");
        }
        Ok(Status::Success)
    }
}
