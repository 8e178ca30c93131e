//! `blame`: for each line of a file, the turn that `why` would put first.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::attribution::{
    Attributor, CommitNote, Confidence, Credit, LineCredits, Lines, Match, SourceLines, TargetResolver,
};
use super::history::SourceFile;
use super::recover::{RecoverRequest, Recovery};
use crate::basics::error::{Error, ErrorKind, Result};
use crate::basics::path::PathKey;
use crate::query::{Field, Maskable, Reference, SessionName};
use crate::store::{Run, Selection, Store};

/// What `blame` is asked.
pub struct BlameRequest {
    /// A file or some of its lines, as it was typed.
    pub target: String,
    /// A folder of the git repository, if that is not the current one.
    pub repo: Option<PathBuf>,
    pub selection: Selection,
}

/// The lines of a file with the turns behind them. This is the JSON of `blame`.
#[derive(Serialize)]
pub struct BlameResponse {
    pub lines: Vec<AttributedLine>,
    /// By the references that the lines give.
    pub turns: BTreeMap<String, Match>,
    /// By the hashes that the lines give.
    pub commits: BTreeMap<String, CommitNote>,
    /// It is false if git failed or the clone is shallow. A line that gives no commit may then still have one.
    pub is_history_known: bool,
    #[serde(skip)]
    pub source: SourceLines,
}

/// One line, and what is behind it.
#[derive(Serialize)]
pub struct AttributedLine {
    /// Its number, from 1.
    pub line: usize,
    /// `None` if the line is not committed, or if git cannot tell.
    pub commit: Option<String>,
    /// `None` if no log explains the line, and so are the next two.
    pub session: Option<SessionName>,
    #[serde(rename = "ref")]
    pub reference: Option<Reference>,
    pub confidence: Option<Confidence>,
}

impl Maskable for BlameResponse {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        // The lines hold only numbers, hashes and ids.
        let BlameResponse { lines: _, turns, commits, is_history_known: _, source } = self;
        turns.values_mut().for_each(|turn| turn.each_field(visit));
        commits.values_mut().for_each(|commit| commit.each_field(visit));
        source.each_field(visit);
    }
}

/// The lines of a file that is not on this disk, if the logs can rebuild it. Otherwise the `error` stands.
fn as_last_logged(store: &Store, run: &Run, request: &BlameRequest, error: Error) -> Result<Lines> {
    if error.kind != ErrorKind::NotFound {
        return Err(error);
    }
    let request = RecoverRequest { path: request.target.clone(), at: None, repo: request.repo.clone() };
    let recovery = Recovery::find(store, run, &request)?.filter(|recovery| !recovery.is_folder());
    let file = recovery.and_then(|recovery| recovery.file().ok()).ok_or(error)?;
    run.problems.warn(format!("there is no such file here, so this is {} as last logged", file.path));
    let all: Vec<String> = file.content.lines().map(String::from).collect();
    Ok(Lines {
        file: SourceFile { spellings: vec![PathKey::new(&file.path)], path: file.path.into() },
        wanted: 0..all.len(),
        all,
    })
}

pub fn blame(store: &Store, run: &Run, request: &BlameRequest) -> Result<BlameResponse> {
    let lines = TargetResolver::new(request.repo.as_deref())?.lines(request.target.trim());
    let lines = lines.or_else(|error| as_last_logged(store, run, request, error))?;
    let mut attributor = Attributor::new(store, run);
    let found = LineCredits::find(&mut attributor, &lines)?;
    let is_selected = attributor.selector(found.credits.iter().flatten(), &request.selection);

    let mut blamed = Vec::new();
    let mut commits = BTreeMap::new();
    let mut credits: BTreeMap<String, Credit> = BTreeMap::new();
    for ((index, candidates), versions) in lines.wanted.clone().zip(&found.credits).zip(&found.versions) {
        let credit = candidates.iter().find(|credit| is_selected(credit));
        let reference = credit.map(|credit| attributor.reference_to(credit));
        if let (Some(credit), Some(reference)) = (credit, &reference) {
            keep_the_surest(&mut credits, reference.as_str(), credit);
        }
        let commit = versions[0].commit.as_ref();
        if let Some(commit) = commit {
            commits.entry(commit.hash.clone()).or_insert_with(|| CommitNote::of(commit, Vec::new()));
        }
        blamed.push(AttributedLine {
            line: index + 1,
            commit: commit.map(|commit| commit.hash.clone()),
            session: credit.map(|credit| SessionName::of(&store[credit.origin.session()])),
            reference,
            confidence: credit.map(|credit| credit.confidence),
        });
    }
    add_sessions(&mut commits, &blamed);
    let turns = credits.into_par_iter().map(|(reference, credit)| (reference, attributor.describe(&credit))).collect();
    Ok(BlameResponse {
        lines: blamed,
        turns,
        commits,
        is_history_known: found.is_history_known,
        source: lines.into_source_lines(),
    })
}

/// One edit wrote many lines. It is told once, for all that it wrote, and is strong if any of its lines is.
fn keep_the_surest(credits: &mut BTreeMap<String, Credit>, reference: &str, credit: &Credit) {
    let is_surer = |kept: &Credit| kept.confidence == Confidence::Weak && credit.confidence == Confidence::Strong;
    if credits.get(reference).is_none_or(is_surer) {
        credits.insert(reference.to_owned(), Credit { subject: String::new(), ..credit.clone() });
    }
}

fn add_sessions(commits: &mut BTreeMap<String, CommitNote>, lines: &[AttributedLine]) {
    for line in lines {
        if let (Some(hash), Some(session)) = (&line.commit, &line.session)
            && let Some(commit) = commits.get_mut(hash)
            && !commit.sessions.contains(session)
        {
            commit.sessions.push(session.clone());
        }
    }
}
