//! `cclog why`

use std::path::PathBuf;

use anyhow::Result;
use cclog::basics::text::counted;
use cclog::query::attribution::FORMS;
use cclog::query::why::{self, Question, Subject, WhyRequest, WhyResponse};
use cclog::view;
use clap::Args;

use super::args::{SelectionArgs, pull_request_number};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog why src/auth.ts:42         The reason for a line, and its history
  cclog why src/auth.ts:40-60      The same for some lines
  cclog why src/auth.ts:login      The same for a function
  cclog why src/auth.ts            Every turn that edited the file
  cclog why HEAD~2                 The turns behind a commit, or behind a merge
  cclog why main..feature          The sessions behind a branch
  cclog why --pr 12                The sessions behind a pull request")]
pub struct Why {
    /// PATH, PATH:LINE, PATH:FIRST-LAST, PATH:FUNCTION, a commit, or a range such as A..B
    #[arg(required_unless_present = "pr")]
    target: Option<String>,
    /// The work of this pull request: its merged commits, and the sessions linked to it
    #[arg(long, value_name = "N", value_parser = pull_request_number, conflicts_with_all = ["target", "commit"])]
    pr: Option<u64>,
    /// The git repository [default: the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Take the target as a commit, even if a file has that name
    #[arg(long)]
    commit: bool,
    /// Only the first N turns. Text tells each of them; JSON cuts long texts short
    #[arg(long, short = 'n', value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Every passage and every turn, and not only what fits one screen
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Command for Why {
    fn run(&self, app: &App) -> Result<Status> {
        let request = WhyRequest {
            question: self.question(),
            repo: self.repo.clone(),
            selection: self.selection.parse(&app.clock)?,
            limit: self.limit.map(|limit| limit as usize),
            is_full: self.full,
        };
        let store = app.store()?;
        let response = app.mask(&store, why::why(&store, app.run, &request)?)?;
        app.page(&response, view::why::text)?;
        let is_found = !response.matches.is_empty();
        if !is_found {
            explain_no_match(app, &response);
        }
        if response.namesakes > 0 && (!is_found || app.terminal.is_attended()) {
            let edits = counted(response.namesakes, "edit");
            app.terminal.hint(&format!("left out {edits} to files of the same name elsewhere"));
        }
        Ok(if is_found { Status::Success } else { Status::NothingFound })
    }
}

impl Why {
    fn question(&self) -> Question {
        let target = self.target.clone().unwrap_or_default();
        match self.pr {
            Some(number) => Question::PullRequest(number),
            None if self.commit => Question::Commit(target),
            None => Question::Anything(target),
        }
    }
}

fn explain_no_match(app: &App, response: &WhyResponse) {
    const CAUSES: &str = "It may have been done by hand or by a script, or its log may be gone";
    let target = &response.target;
    if response.unselected > 0 {
        let matches = counted(response.unselected, "match");
        return app.terminal.note(&format!("--project, --branch, --since or --until left out {matches}"));
    }
    app.terminal.note(&match &response.subject {
        Subject::MissingFile => format!("{target}: no such file or commit, and no log records an edit of it"),
        Subject::File => format!("no log records an edit of {target}. {CAUSES}"),
        Subject::Lines(_) if response.gap.is_some() => format!("no log records an edit that wrote {target}"),
        Subject::Lines(_) => format!("no log records an edit that wrote {target}. {CAUSES}"),
        Subject::Commits if response.commits.is_empty() => format!("{target} brings in no commits"),
        Subject::Commit | Subject::Commits => format!("no log records the work behind {target}. {CAUSES}"),
        Subject::PullRequest => {
            format!("no log links a session to {target} of this repository, or has the work that it merged")
        }
    });
    match (&response.subject, response.commits.first()) {
        (Subject::MissingFile, _) => app.terminal.hint(FORMS),
        (Subject::PullRequest, None) => app.terminal.hint("its branch may tell: `cclog why main..BRANCH`"),
        _ => {}
    }
}
