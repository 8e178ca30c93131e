//! `cclog archive`

use std::path::PathBuf;

use anyhow::Result;
use cclog::query::archive::{self, ArchiveRequest};
use cclog::store::Store;
use cclog::view;
use clap::Args;

use super::{App, Command, Status};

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

impl Command for Archive {
    fn run(&self, app: &App) -> Result<Status> {
        let request = ArchiveRequest { roots: app.roots.clone(), folder: self.dir.clone(), is_dry_run: self.dry_run };
        let response = app.mask(&Store::default(), archive::archive(app.run, &request)?)?;
        app.print(&response, view::archive::text)?;
        if response.is_out_of_sight && app.terminal.is_attended() {
            app.terminal.hint("to have other commands read this archive, add it to CCLOG_ROOTS or pass it with --root");
        }
        Ok(Status::Success)
    }
}
