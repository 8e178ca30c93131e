//! What does the next person or agent need to know of a session, or of the work behind some commits?
//!
//! A brief quotes and counts, and writes nothing of its own. `coverage` chooses the turns, `digest` takes what
//! matters from them, and `reasons` picks the sentences that say why. The response holds all of that. The view
//! fits it to a budget, since masking changes its length.

mod coverage;
mod digest;
mod reasons;
mod response;

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

pub use response::{BriefResponse, CheckRun, Ending, Quote, Scope, Stop};

use super::attribution::{self, Attributor, CodeTarget, Confidence, TargetResolver};
use super::show::Header;
use crate::basics::error::Result;
use crate::basics::git::Commit;
use crate::model::{Concern, MadeCommit, Position};
use crate::store::{FileKey, Run, Selection, Store, ThreadKey};
use coverage::Coverage;

/// Some work, as git or its host names it.
pub enum CodeChange {
    /// A commit or a range, as it was typed.
    Commits(String),
    PullRequest(u64),
}

/// The brief of the thread that `file` holds, with the work of its subagents.
pub fn of_session(store: &Store, run: &Run, file: FileKey) -> Result<BriefResponse> {
    use Concern::{Branches, Edits, Projects, Text, Times, Titles, Tools};
    run.rely_on(&[Text, Times, Projects, Branches, Titles, Tools, Edits]);

    let coverage = Coverage::read(store, run, store.thread_of(file))?;
    let header = Header::new(store, coverage.key, &coverage.thread.facts);
    let turns_taken_back = coverage.thread.turns.iter().filter(|turn| turn.is_taken_back()).count();
    let ending = digest::ending(store, &coverage);
    let mut brief = digest::of(store, &[coverage], Scope::Session { header: Box::new(header), turns_taken_back }, &[]);
    brief.ending = Some(ending);
    Ok(brief)
}

/// The brief of the turns behind `change`. `repo` is a folder of its repository, if that is not the current one.
pub fn of_change(store: &Store, run: &Run, change: &CodeChange, repo: Option<&Path>) -> Result<BriefResponse> {
    let resolver = TargetResolver::new(repo)?;
    let (name, target) = match change {
        CodeChange::Commits(typed) => (typed.trim().to_owned(), resolver.commits(typed.trim())?),
        CodeChange::PullRequest(number) => {
            (format!("Pull request {number}"), CodeTarget::PullRequest(resolver.repo()?, *number))
        }
    };
    let mut attributor = Attributor::new(store, run);
    let found = attribution::attribute(&mut attributor, &target, &Selection::default())?;
    let commits: Vec<&Commit> = found.commits.iter().rev().map(|commit| &**commit).filter(|c| !c.is_merge()).collect();
    let committed = commits.iter().map(|commit| commit.authored).max();

    let mut credited: BTreeMap<ThreadKey, Vec<Position>> = BTreeMap::new();
    for credit in &found.credits {
        let place = attributor.reference_to(credit).place;
        let key = store.thread_of(place.file);
        credited.entry(key).or_default().push(key.position(place.file, place.line.unwrap_or(1)));
    }
    let read = |(&key, positions): (&ThreadKey, &Vec<Position>)| {
        Ok(Coverage::read(store, run, key)?.narrowed_to(positions, committed))
    };
    let mut coverages = credited.par_iter().map(read).collect::<Result<Vec<Coverage>>>()?;
    let plannings = coverages.par_iter().filter_map(|coverage| coverage.planning(store, run));
    coverages.extend(plannings.collect::<Result<Vec<Coverage>>>()?);

    let is_explained = |commit: &Commit| found.credits.iter().any(|credit| credit.commits.contains(&commit.hash));
    let scope = Scope::Change {
        name,
        turns: found.credits.len(),
        weak_turns: found.credits.iter().filter(|credit| credit.confidence == Confidence::Weak).count(),
        unexplained_commits: commits.iter().filter(|commit| !is_explained(commit)).count(),
    };
    let subjects: Vec<&str> = commits.iter().map(|commit| commit.subject.as_str()).collect();
    let mut brief = digest::of(store, &coverages, scope, &subjects);
    // git knows better than the logs what went in.
    if let Some(repo) = resolver.repo()?.filter(|_| !commits.is_empty()) {
        let mut paths = repo.changed_paths(&commits)?;
        paths.sort_by_cached_key(|path| {
            let place = brief.files.iter().position(|edited| edited.replace('\\', "/").ends_with(path.as_str()));
            (place.unwrap_or(usize::MAX), path.clone())
        });
        paths.dedup();
        brief.files = paths;
        let made = |commit: &&Commit| MadeCommit { hash: Some(commit.hash.clone()), subject: commit.subject.clone() };
        brief.commits = commits.iter().map(made).collect();
    }
    Ok(brief)
}
