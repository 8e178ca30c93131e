//! The turns behind commits: those whose edits wrote their lines, and those that ran `git commit`.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::attributor::Attributor;
use super::contribution::{self, Contribution};
use super::credit::{self, Attribution, Credit};
use super::evidence::{Confidence, Evidence, EvidenceKind};
use super::source::GitTrouble;
use super::talk::CodeTopic;
use super::trace::{CommitCommands, CommitShares, EditsByName};
use super::work::LoggedWork;
use crate::basics::error::Result;
use crate::basics::git::{Commit, Repo};
use crate::basics::path::PathKey;
use crate::basics::time::HOUR;
use crate::model::{CommitsKept, DiffLine};
use crate::store::Session;
use crate::store::repository::Checkouts;

/// Starting git costs more than a small commit does, and whole files take memory. So one run reads this many commits.
const COMMITS_PER_RUN: usize = 16;

/// Best first.
pub fn of_one_commit(attributor: &mut Attributor, repo: &Repo, commit: Commit) -> Result<Attribution> {
    let credits = credits_of_each(attributor, repo, &[&commit])?.remove(0);
    Ok(with_topic(credits, vec![commit]))
}

/// Each turn once, with all the commits that it is behind. The logs are scanned once, however many commits there are.
pub fn of_many_commits(attributor: &mut Attributor, repo: &Repo, commits: Vec<Commit>) -> Result<Attribution> {
    let all = credits_of_each(attributor, repo, &Vec::from_iter(&commits))?.into_iter().flatten();
    let mut credits = Vec::new();
    for mut turn in credit::by_turn(&attributor.dialogues, all, |credit| &credit.origin) {
        let commits = turn.iter().flat_map(|credit| credit.commits.clone()).collect();
        let main_commits = turn.iter().flat_map(|credit| credit.main_commits.clone()).collect();
        let best = turn.iter().position(|credit| !credit.main_commits.is_empty()).unwrap_or(0);
        credits.push(Credit { commits, main_commits, ..turn.swap_remove(best) });
    }
    Ok(with_topic(credits, commits))
}

/// The topic of commits is their messages, with the lines that the credited edits added as its setting.
pub fn with_topic(credits: Vec<Credit>, commits: Vec<Commit>) -> Attribution {
    let mut topic = CodeTopic::default();
    for commit in &commits {
        topic.add_code(&commit.subject);
        topic.add_code(commit.prose());
    }
    for line in credits.iter().filter_map(|credit| credit.edit.as_ref()).flat_map(|edit| edit.diff.iter()) {
        if let DiffLine::Added(text) = line {
            topic.add_setting(text);
        }
    }
    Attribution { credits, commits: commits.into_iter().map(Arc::new).collect(), topic, ..Attribution::default() }
}

/// For each of `commits`, its credits.
fn credits_of_each(attributor: &mut Attributor, repo: &Repo, commits: &[&Commit]) -> Result<Vec<Vec<Credit>>> {
    let trouble = GitTrouble::of_repo(attributor.run, repo);
    // The oldest commit of a shallow clone seems to add every file.
    let has_a_known_patch = |commit: &Commit| !(repo.is_shallow && commit.parents.is_empty());
    let with_patches: Vec<&Commit> = commits.iter().copied().filter(|commit| has_a_known_patch(commit)).collect();
    let paths: Vec<PathKey> = repo.changed_paths(&with_patches)?.iter().map(|path| PathKey::new(path)).collect();
    let checkouts = Checkouts::of(repo);
    let sessions = attributor.store.everything();
    let work = LoggedWork::gather(attributor.store, attributor.run, &sessions, &paths, CommitsKept::ToldOrAnnounced)?;
    let edits = EditsByName::new(&work.edits);
    let commands = CommitCommands::new(&work.commands, &checkouts);

    let contributions_to = |batch: &[&Commit]| -> Result<Vec<Vec<Contribution>>> {
        let patches = repo.patches_with_whole_files(&Vec::from_iter(
            batch.iter().copied().filter(|commit| has_a_known_patch(commit)),
        ))?;
        let of_commit = |commit: &&Commit| {
            let files = patches.iter().find(|patch| patch.hash == commit.hash).map_or(&[][..], |patch| &patch.files);
            contribution::to_commit(commit, CommitShares::of(commit, files, &edits, &checkouts), &commands)
        };
        Ok(batch.iter().map(of_commit).collect())
    };
    let batches = commits.par_chunks(COMMITS_PER_RUN).map(contributions_to).collect::<Result<Vec<_>>>()?;
    let contributions: Vec<Vec<Contribution>> = batches.into_iter().flatten().collect();
    attributor.dialogues.load(contributions.iter().flatten().flat_map(Contribution::origins));

    let mut credits_of_each = Vec::new();
    for (commit, contributions) in commits.iter().zip(&contributions) {
        let mut credits: Vec<Credit> = Vec::new();
        for contribution in contributions {
            let mut turns = contribution.credits(&attributor.dialogues);
            turns[0].main_commits = vec![commit.hash.clone()];
            credits.append(&mut turns);
        }
        let greatest_weight = credits.iter().map(|credit| credit.weight).fold(f64::MIN_POSITIVE, f64::max);
        for credit in &mut credits {
            credit.weight /= greatest_weight;
            credit.commits = vec![commit.hash.clone()];
            credit.message = format!("{}\n{}", commit.subject, commit.prose());
            if let Some(trouble) = trouble {
                credit.doubt(EvidenceKind::Git, trouble.detail());
            }
        }
        credits_of_each.push(credits);
    }
    Ok(credits_of_each)
}

/// The turn whose command first made each of `commits`, by hash, as a weak credit for a line that no edit wrote.
/// A turn that only amended or rebased the commit was busy with something else.
pub fn committing_turns(
    attributor: &mut Attributor,
    checkouts: &Checkouts,
    commits: &[&Commit],
) -> Result<HashMap<String, Credit>> {
    let Attributor { store, run, .. } = *attributor;
    if commits.is_empty() {
        return Ok(HashMap::new());
    }
    // A log that a git hook saved ends before its commit, and a subagent can outlast its session's last message.
    let was_active = |session: &Session| {
        let (started, ended) = (store.started(run, session), store.end(run, session).time);
        commits
            .iter()
            .any(|commit| started <= Some(commit.authored.plus(HOUR)) && ended >= Some(commit.authored.plus(-HOUR)))
    };
    let sessions = store.filter(run, &store.everything(), was_active);
    let work = LoggedWork::gather(store, run, &sessions, &[], CommitsKept::ToldOrAnnounced)?;
    let commands = CommitCommands::new(&work.commands, checkouts);

    let mut credits = HashMap::new();
    for commit in commits {
        let made_it_first = commands.that_made(commit, |_| false).into_iter().filter(|found| found.made_it_first);
        let Some(found) = made_it_first.max_by_key(|found| found.sign) else { continue };
        let detail = "committed the line, which no logged edit wrote";
        let credit = Credit {
            confidence: Confidence::Weak,
            commits: vec![commit.hash.clone()],
            message: commit.subject.clone(),
            weight: 0.0,
            ..Credit::new(&found.command.origin, Evidence::new(EvidenceKind::NoEdit, detail))
        };
        credits.insert(commit.hash.clone(), credit);
    }
    attributor.dialogues.load(credits.values().map(|credit| &credit.origin));
    Ok(credits)
}
