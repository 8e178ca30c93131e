//! `cclog why`

use std::path::PathBuf;

use anyhow::Result;
use cclog::basics::text::counted;
use cclog::query::why::{self, Target, WhyRequest};
use cclog::view;
use clap::Args;

use super::args::SelectionArgs;
use super::{App, Command, Status};

/// This many turns are told in full as text, unless `--limit` asks for more.
const TOLD_IN_FULL: usize = 5;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog why src/auth.ts            Every turn that edited the file
  cclog why src/auth.ts:42         The turn that wrote one line
  cclog why HEAD~2                 The turns behind a commit
  cclog why 1a2b3c4 --repo ../shop")]
pub struct Why {
    /// A file, the end of a path, a line of a file, or a git revision
    #[arg(value_name = "PATH[:LINE]|COMMIT")]
    target: String,
    /// The git repository [default: the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Take the argument as a commit, even if a file has that name
    #[arg(long)]
    commit: bool,
    /// Only the first N matches, each told in full
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Command for Why {
    fn run(&self, app: &App) -> Result<Status> {
        let request = WhyRequest {
            target: Target::parse(&self.target, self.repo.as_deref(), self.commit)?,
            selection: self.selection.parse(&app.clock)?,
            limit: self.limit.map(|limit| limit as usize),
        };
        let store = app.store()?;
        let response = app.mask(&store, why::why(&store, app.run, &request)?)?;
        let heading = match (&response.commit, &response.line) {
            (Some(commit), _) => commit.clone(),
            // Out of its file, a line of a private key cannot be told from any other.
            (None, Some(line)) if !app.redact => format!("{}  {line}", self.target),
            _ => self.target.clone(),
        };
        app.page(&response, |response, screen| {
            view::why::text(response, &heading, request.limit.unwrap_or(TOLD_IN_FULL), screen)
        })?;
        let is_empty = response.matches.is_empty();
        if is_empty && response.unselected > 0 {
            app.terminal.note(&format!(
                "--project, --branch, --since or --until left out {}",
                counted(response.unselected, "match")
            ));
        } else if is_empty {
            app.terminal.note(&no_evidence(&request.target, &self.target));
        }
        if response.namesakes > 0 && (is_empty || app.terminal.is_attended()) {
            app.terminal
                .hint(&format!("left out {} to files of the same name elsewhere", counted(response.namesakes, "edit")));
        }
        Ok(if is_empty { Status::NothingFound } else { Status::Success })
    }
}

fn no_evidence(target: &Target, typed: &str) -> String {
    let what = match target {
        Target::File(_) => format!("no log records an edit of {typed}"),
        Target::Line(..) => format!("no log records an edit that wrote {typed}"),
        Target::Commit(..) => format!("no log records the work behind {typed}"),
    };
    format!("{what}. It may have been done by hand or through the shell, or its log may be gone")
}
