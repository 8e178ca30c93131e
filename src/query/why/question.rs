//! The request and the response of `why`.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use serde::Serialize;

use super::by_file::FileTarget;
use super::{Logs, Match, by_commit, by_file, by_line};
use crate::basics::error::{Error, Result};
use crate::basics::git::{Commit, Repo};
use crate::basics::time::Time;
use crate::basics::{path, spelling, text};
use crate::model::{self, Concern};
use crate::query::{Reference, SessionName, maskable};
use crate::store::{Run, Selection, Store};

/// What to explain, and how much to tell.
pub struct WhyRequest {
    pub target: Target,
    pub selection: Selection,
    pub limit: Option<usize>,
}

/// The thing that the user asks about.
pub enum Target {
    File(FileTarget),
    Line(FileTarget, usize),
    Commit(Repo, Commit),
}

/// The turns behind the target.
#[derive(Serialize)]
pub struct WhyResponse {
    pub matches: Vec<WhyMatch>,
    /// The text of the line that was asked about.
    #[serde(skip)]
    pub line: Option<String>,
    /// The hash and subject of the commit that was asked about.
    #[serde(skip)]
    pub commit: Option<String>,
    /// How many matches there were before the selection.
    #[serde(skip)]
    pub unselected: usize,
    /// How many edits were left out, because they are to a file of the same name in another project.
    #[serde(skip)]
    pub namesakes: usize,
}

maskable!(WhyResponse { matches, line, commit } except { unselected, namesakes });

/// One turn, and its story.
#[derive(Serialize)]
pub struct WhyMatch {
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Option<Time>,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub earlier_request: Option<String>,
    pub request: String,
    pub approval: Option<String>,
    pub decisions: Vec<Labelled>,
    pub explanation: String,
    pub confidence: &'static str,
    pub evidence: Vec<Labelled>,
    pub file: Option<String>,
    #[serde(skip)]
    pub diff: Option<String>,
}

maskable!(WhyMatch {
    session, reference, project, branch, earlier_request, request, approval, decisions, explanation, evidence, file, diff,
} except { time, confidence });

/// A decision or a piece of evidence.
#[derive(Serialize)]
pub struct Labelled {
    pub kind: &'static str,
    pub detail: String,
}

maskable!(Labelled { detail } except { kind });

pub fn why(store: &Store, run: &Run, request: &WhyRequest) -> Result<WhyResponse> {
    run.rely_on(&[Concern::Text, Concern::Times, Concern::Projects, Concern::Tools, Concern::Edits]);
    let logs = Logs { store, run };
    let (mut line, mut commit) = (None, None);
    let mut answer = match &request.target {
        Target::File(file) => by_file::explain_file(&logs, file),
        Target::Line(file, number) => {
            let (answer, text) = by_line::explain_line(&logs, file, *number).map_err(refusal)?;
            line = Some(text);
            answer
        }
        Target::Commit(repo, asked) => {
            commit = Some(format!("{} {}", &asked.hash[..7], asked.subject));
            by_commit::explain_commit(&logs, repo, asked).map_err(refusal)?
        }
    };
    run.stop_if_cancelled()?;
    let unselected = answer.matches.len();
    answer.select(&logs, &request.selection);
    answer.matches.truncate(request.limit.unwrap_or(usize::MAX));
    let matches = answer.matches.iter().map(|found| told(store, found)).collect();
    Ok(WhyResponse { matches, line, commit, unselected, namesakes: answer.namesakes })
}

fn refusal(error: anyhow::Error) -> Error {
    Error::bad_request(format!("{error:#}"))
}

fn told(store: &Store, found: &Match) -> WhyMatch {
    let (session, story) = (&store[found.session], &found.story);
    let clean = |words: &Option<String>| words.as_deref().map(|words| text::clean(words).into_owned());
    let labelled = |kind, detail: &str| Labelled { kind, detail: text::clean(detail).into_owned() };
    WhyMatch {
        session: SessionName::of(session),
        reference: Reference::to_line(store, story.file.unwrap_or(session.first_file().key), story.line),
        time: found.time,
        project: clean(&story.project),
        branch: clean(&found.branch),
        earlier_request: clean(&story.earlier),
        request: clean(&story.request).unwrap_or_default(),
        approval: clean(&story.approval),
        decisions: story.decisions.iter().map(|decision| labelled(decision.kind, &decision.text)).collect(),
        explanation: clean(&story.explanation).unwrap_or_default(),
        confidence: if found.is_strong { "strong" } else { "weak" },
        evidence: found.evidence.iter().map(|evidence| labelled(evidence.kind, &evidence.detail)).collect(),
        file: found.edit.as_ref().map(|(path, _)| path::relative_to(path, story.project.as_deref()).to_owned()),
        diff: found.edit.as_ref().map(|(_, diff)| model::unified(diff)),
    }
}

impl Target {
    /// What `typed` names, in the repository `repo` or else the current one.
    pub fn parse(typed: &str, repo: Option<&Path>, is_commit: bool) -> Result<Target> {
        Target::resolve(typed, repo, is_commit).map_err(refusal)
    }

    fn resolve(typed: &str, repo: Option<&Path>, is_commit: bool) -> anyhow::Result<Target> {
        let typed = typed.trim();
        ensure!(!typed.is_empty(), "name a file, a line or a commit");
        let folder = repo.map(path::expand);
        ensure!(
            folder.as_deref().is_none_or(Path::is_dir),
            "--repo {}: no such folder",
            folder.unwrap_or_default().display()
        );
        let file = FileTarget::new(typed, folder.as_deref());
        if !is_commit {
            ensure!(
                !path::expand(Path::new(typed)).is_dir(),
                "{typed} is a folder. Name a file in it, or pass --commit"
            );
            if matches!(file, FileTarget::Existing { .. }) {
                return Ok(Target::File(file));
            }
            if let Some((path, number)) = split_line_number(typed)? {
                return Ok(Target::Line(FileTarget::new(path, folder.as_deref()), number));
            }
        }
        let looks_like_a_commit = is_commit
            || text::pattern(
                r"^(?:[0-9a-fA-F]{7,64}|HEAD)[~^]*$|[~^][0-9]+$|^\^|\^$|[0-9A-Za-z]\.\.\.?[0-9A-Za-z]|@\{",
            )
            .is_match(typed);
        match Repo::containing(folder.as_deref().unwrap_or(Path::new("."))) {
            Ok(repo) => match repo.commit(typed)? {
                Some(commit) => Ok(Target::Commit(repo, commit)),
                None if looks_like_a_commit => bail!("{} has no commit `{typed}`", repo.top.display()),
                None => Ok(Target::File(file)),
            },
            Err(error) if looks_like_a_commit => {
                Err(error).context("a commit needs its repository: run this there, or pass --repo")
            }
            Err(_) => Ok(Target::File(file)),
        }
    }
}

/// `a.rs:12`, also with the column that compilers add, or as a link's `a.rs#L12`.
fn split_line_number(typed: &str) -> anyhow::Result<Option<(&str, usize)>> {
    let Some(found) = text::pattern(r"^(.+?)(?:[:：]|#L)(\d+)(-L?\d+)?(?::\d+)?:?$").captures(typed) else {
        return Ok(None);
    };
    ensure!(found.get(3).is_none(), "name one line, not a range");
    let number = spelling::usual(&found[2]).parse().context("no such line")?;
    Ok(found.get(1).map(|path| (path.as_str(), number)))
}
