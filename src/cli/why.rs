//! `cclog why`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;

use super::args::SelectionArgs;
use super::{App, Run, Status};
use cclog::agent::claude as log;
use cclog::agent::claude::Concern;
use cclog::basics::git::{Commit, Repo};
use cclog::basics::path;
use cclog::basics::secrets::Redactor;
use cclog::basics::spelling;
use cclog::basics::text::{self, counted};
use cclog::query::why as provenance;
use cclog::query::why::{FileTarget, Match};
use cclog::store::Store;
use cclog::view::story::{self, Labelled, StoryView};
use cclog::view::style::{self, paint};

/// Turns told in full as text, unless `--limit` asks for more.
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
    /// Mask secrets, e-mail addresses and user names
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

enum Question {
    File(FileTarget),
    Line(FileTarget, usize),
    Commit(Repo, Commit),
}

#[derive(Serialize)]
struct WhyJson<'v> {
    matches: &'v [StoryView],
}

impl Run for Why {
    fn run(&self, app: &App) -> Result<Status> {
        let question = self.question()?;
        let selection = app.selection(&self.selection)?;
        let store = app.store(&[Concern::Text, Concern::Times, Concern::Projects, Concern::Tools, Concern::Edits])?;
        let (mut answer, heading, focus) = match &question {
            Question::File(file) => (provenance::explain_file(&store, file), self.target.clone(), None),
            Question::Line(file, number) => {
                let (answer, line) = provenance::explain_line(&store, file, *number)?;
                // Out of its file, a line of a private key cannot be told from any other.
                let heading = if self.redact { self.target.clone() } else { format!("{}  {line}", self.target) };
                (answer, heading, Some(line))
            }
            Question::Commit(repo, commit) => (
                provenance::explain_commit(&store, repo, commit)?,
                format!("{} {}", &commit.hash[..7], commit.subject),
                None,
            ),
        };
        let unselected = answer.matches.len();
        answer.select(&store, &selection);
        answer.matches.truncate(self.limit.map_or(usize::MAX, |limit| limit as usize));

        let redactor = Redactor::new(self.redact);
        let views: Vec<StoryView> = answer.matches.iter().map(|found| view(&store, found, &redactor)).collect();
        let text = || {
            let heading = text::one_line(&redactor.apply(&heading));
            let heading = paint(style::BOLD, &text::head(&heading, app.ui.width.unwrap_or(usize::MAX)));
            let in_full = self.limit.map_or(TOLD_IN_FULL, |limit| limit as usize);
            views
                .first()
                .map(|_| {
                    format!("{heading}\n{}", story::render(&views, in_full, focus.as_deref(), &app.clock, app.ui.width))
                })
                .unwrap_or_default()
        };
        app.answer_at_length(|| WhyJson { matches: &views }, text)?;
        app.report_masking(&redactor);
        if views.is_empty() && unselected > 0 {
            app.ui.note(&format!("--project, --branch, --since or --until left out {}", counted(unselected, "match")));
        } else if views.is_empty() {
            app.ui.note(&no_evidence(&question, &self.target));
        }
        if answer.namesakes > 0 && (views.is_empty() || app.ui.is_attended()) {
            app.ui.hint(&format!("left out {} to files of the same name elsewhere", counted(answer.namesakes, "edit")));
        }
        Ok(if views.is_empty() { Status::NothingFound } else { Status::Success })
    }
}

impl Why {
    fn question(&self) -> Result<Question> {
        let typed = self.target.trim();
        ensure!(!typed.is_empty(), "name a file, a line or a commit");
        let folder = self.repo.as_deref().map(path::expand);
        ensure!(
            folder.as_deref().is_none_or(Path::is_dir),
            "--repo {}: no such folder",
            folder.unwrap_or_default().display()
        );
        let file = FileTarget::new(typed, folder.as_deref());
        if !self.commit {
            ensure!(
                !path::expand(Path::new(typed)).is_dir(),
                "{typed} is a folder. Name a file in it, or pass --commit"
            );
            if matches!(file, FileTarget::Existing { .. }) {
                return Ok(Question::File(file));
            }
            if let Some((path, number)) = split_line_number(typed)? {
                return Ok(Question::Line(FileTarget::new(path, folder.as_deref()), number));
            }
        }
        let looks_like_a_commit = self.commit
            || text::pattern(
                r"^(?:[0-9a-fA-F]{7,64}|HEAD)[~^]*$|[~^][0-9]+$|^\^|\^$|[0-9A-Za-z]\.\.\.?[0-9A-Za-z]|@\{",
            )
            .is_match(typed);
        match Repo::containing(folder.as_deref().unwrap_or(Path::new("."))) {
            Ok(repo) => match repo.commit(typed)? {
                Some(commit) => Ok(Question::Commit(repo, commit)),
                None if looks_like_a_commit => bail!("{} has no commit `{typed}`", repo.top.display()),
                None => Ok(Question::File(file)),
            },
            Err(error) if looks_like_a_commit => {
                Err(error).context("a commit needs its repository: run this there, or pass --repo")
            }
            Err(_) => Ok(Question::File(file)),
        }
    }
}

/// `a.rs:12`, also with the column that compilers add, or as a link's `a.rs#L12`.
fn split_line_number(typed: &str) -> Result<Option<(&str, usize)>> {
    let Some(found) = text::pattern(r"^(.+?)(?:[:：]|#L)(\d+)(-L?\d+)?(?::\d+)?:?$").captures(typed) else {
        return Ok(None);
    };
    ensure!(found.get(3).is_none(), "name one line, not a range");
    let number = spelling::usual(&found[2]).parse().context("no such line")?;
    Ok(found.get(1).map(|path| (path.as_str(), number)))
}

fn no_evidence(question: &Question, typed: &str) -> String {
    let what = match question {
        Question::File(_) => format!("no log records an edit of {typed}"),
        Question::Line(..) => format!("no log records an edit that wrote {typed}"),
        Question::Commit(..) => format!("no log records the work behind {typed}"),
    };
    format!("{what}. It may have been done by hand or through the shell, or its log may be gone")
}

fn view(store: &Store, found: &Match, redactor: &Redactor) -> StoryView {
    let (session, story) = (&store.sessions[found.session], &found.story);
    let project = story.project.as_deref();
    redactor.learn(project.unwrap_or_default());
    let mask = |text: &Option<String>| redactor.apply_to(text.as_deref());
    let labelled = |kind, detail: &str| Labelled { kind, detail: redactor.apply(detail).into_owned() };
    StoryView {
        session: session.id.clone(),
        reference: session.reference(&session.files[story.file], story.line),
        time: found.time,
        project: mask(&story.project),
        branch: mask(&found.branch),
        earlier_request: mask(&story.earlier),
        request: mask(&story.request).unwrap_or_default(),
        approval: mask(&story.approval),
        decisions: story.decisions.iter().map(|decision| labelled(decision.kind, &decision.text)).collect(),
        explanation: mask(&story.explanation).unwrap_or_default(),
        confidence: if found.is_strong { "strong" } else { "weak" },
        evidence: found.evidence.iter().map(|evidence| labelled(evidence.kind, &evidence.detail)).collect(),
        file: redactor.apply_to(found.edit.as_ref().map(|(path, _)| path::relative_to(path, project))),
        diff: mask(&found.edit.as_ref().map(|(_, diff)| log::unified(diff))),
    }
}
