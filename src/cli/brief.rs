//! `cclog brief`

use std::path::PathBuf;

use anyhow::Result;
use cclog::basics::error::{Error, ErrorKind};
use cclog::query::Masked;
use cclog::query::brief::{self, BriefResponse, CodeChange, Scope};
use cclog::store::means_last;
use cclog::view::brief::{LEAST_BUDGET, USUAL_BUDGET};
use cclog::view::{self, data};
use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::args::{LastArgs, pull_request_number};
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog brief last                 Where did I leave off?
  cclog brief main..HEAD -o pr.md  A description for this branch's pull request
  cclog brief --pr 12              What a reviewer cannot see in the diff")]
pub struct Brief {
    /// A session id, `last`, a transcript, a commit, or a range such as A..B
    #[arg(value_name = "ID|COMMIT|A..B", required_unless_present = "pr")]
    target: Option<String>,
    /// The work behind this pull request
    #[arg(long, value_name = "N", value_parser = pull_request_number, conflicts_with_all = ["target", "commit"])]
    pr: Option<u64>,
    /// The most characters of Markdown. JSON has everything, and is masked only with --redact
    #[arg(long, value_name = "CHARS", default_value_t = USUAL_BUDGET,
        value_parser = RangedU64ValueParser::<usize>::new().range(LEAST_BUDGET as u64..=1_000_000_000))]
    budget: usize,
    /// The git repository [default: the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Take the target as a commit, even if a session's id starts so
    #[arg(long)]
    commit: bool,
    #[command(flatten)]
    output: OutputArgs<Brief>,
    #[command(flatten)]
    last: LastArgs,
}

impl Offer for Brief {
    const FORMATS: &'static [Format] = &[Format::Md, Format::Json];
}

impl Command for Brief {
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let response = self.respond(app)?;
        let lack = match &response.scope {
            Scope::Change { name, turns: 0, .. } => Some(format!("no log records the work behind {name}")),
            Scope::Session { header, .. } if header.started.is_none() && response.requests.is_empty() => {
                Some("that session has no conversation".into())
            }
            _ => None,
        };
        if app.is_json() {
            app.write(&data::json(&response))?;
        } else if lack.is_none() {
            app.write(&view::brief::markdown(&response, self.budget, &app.clock))?;
        }
        let Some(lack) = lack else { return Ok(Status::Success) };
        app.terminal.note(&lack);
        Ok(Status::NothingFound)
    }
}

impl Brief {
    fn respond(&self, app: &App) -> Result<Masked<BriefResponse>> {
        let typed = self.target.clone().unwrap_or_default();
        let of_change = |change: CodeChange| {
            let store = app.store()?;
            app.mask(&store, brief::of_change(&store, app.run, &change, self.repo.as_deref())?)
        };
        match self.pr {
            Some(number) => return of_change(CodeChange::PullRequest(number)),
            None if self.commit => return of_change(CodeChange::Commits(typed)),
            None => {}
        }
        match app.store_at(&typed, &self.last) {
            Ok((store, place)) => app.mask(&store, brief::of_session(&store, app.run, place.file)?),
            Err(no_session) => match no_session.downcast::<Error>()? {
                // If it is no commit either, the user hears of both tries.
                no_session if no_session.kind == ErrorKind::NotFound && !means_last(&typed) => {
                    of_change(CodeChange::Commits(typed)).map_err(|no_commit| match no_commit.downcast::<Error>() {
                        Ok(no_commit) if no_commit == no_session => no_commit.into(),
                        Ok(no_commit) => no_commit.hint(no_session.message).into(),
                        Err(other) => other,
                    })
                }
                other => Err(other.into()),
            },
        }
    }
}
