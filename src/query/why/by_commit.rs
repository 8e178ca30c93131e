//! The turns behind commits: those whose edits wrote their lines, and those that ran `git commit`.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::contribution::{self, Contribution};
use super::lead::{self, Lead};
use super::response::{Confidence, Evidence, EvidenceKind};
use super::source::GitTrouble;
use super::talk::Topic;
use super::trace::{CommitCommands, CommitCredit, EditsByName};
use super::work::Work;
use super::{Findings, Inquiry};
use crate::basics::error::Result;
use crate::basics::git::{Commit, GitError, Repo};
use crate::basics::path::PathKey;
use crate::basics::time::HOUR;
use crate::model::{CommitsKept, DiffLine};
use crate::store::Session;
use crate::store::repository::Checkouts;

/// Best first.
pub fn of_one_commit(inquiry: &mut Inquiry, repo: &Repo, commit: Commit) -> Result<Findings> {
    let leads = leads_of_each(inquiry, repo, &[&commit])?.remove(0);
    let mut topic = Topic::default();
    topic.add_code(&commit.subject);
    topic.add_code(commit.prose());
    for line in leads.iter().filter_map(|lead| lead.edit.as_ref()).flat_map(|edit| edit.diff.iter()) {
        if let DiffLine::Added(text) = line {
            topic.add_setting(text);
        }
    }
    Ok(Findings { leads, commits: vec![Arc::new(commit)], topic: Some(topic), ..Findings::default() })
}

/// Each turn once, with all the commits that it is behind. The logs are scanned once, however many commits there are.
pub fn of_many_commits(inquiry: &mut Inquiry, repo: &Repo, commits: Vec<Commit>) -> Result<Findings> {
    let all = leads_of_each(inquiry, repo, &Vec::from_iter(&commits))?.into_iter().flatten();
    let mut leads = Vec::new();
    for mut turn in lead::by_turn(&inquiry.dialogues, all, |lead| &lead.origin) {
        let commits = turn.iter().flat_map(|lead| lead.commits.clone()).collect();
        let main_commits = turn.iter().flat_map(|lead| lead.main_commits.clone()).collect();
        let best = turn.iter().position(|lead| !lead.main_commits.is_empty()).unwrap_or(0);
        leads.push(Lead { commits, main_commits, ..turn.swap_remove(best) });
    }
    Ok(Findings { leads, commits: commits.into_iter().map(Arc::new).collect(), ..Findings::default() })
}

/// For each of `commits`, its leads.
fn leads_of_each(inquiry: &mut Inquiry, repo: &Repo, commits: &[&Commit]) -> Result<Vec<Vec<Lead>>> {
    let trouble = GitTrouble::of_repo(inquiry.run, repo);
    // The oldest commit of a shallow clone seems to add every file.
    let has_a_known_patch = |commit: &Commit| !(repo.is_shallow && commit.parents.is_empty());
    let with_patches: Vec<&Commit> = commits.iter().copied().filter(|commit| has_a_known_patch(commit)).collect();
    let paths: Vec<PathKey> = repo.changed_paths(&with_patches)?.iter().map(|path| PathKey::new(path)).collect();
    let checkouts = Checkouts::of(repo);
    let sessions = inquiry.store.everything();
    let work = Work::gather(inquiry.store, inquiry.run, &sessions, &paths, CommitsKept::ToldOrAnnounced)?;
    let edits = EditsByName::new(&work.edits);
    let commands = CommitCommands::new(&work.commands, &checkouts);

    let contributions_to = |commit: &&Commit| -> std::result::Result<Vec<Contribution>, GitError> {
        let files = if has_a_known_patch(commit) { repo.patch_with_whole_files(commit)? } else { Vec::new() };
        Ok(contribution::to_commit(commit, CommitCredit::of(commit, &files, &edits, &checkouts), &commands))
    };
    let contributions = commits.par_iter().map(contributions_to).collect::<std::result::Result<Vec<_>, _>>()?;
    inquiry.dialogues.load(contributions.iter().flatten().flat_map(Contribution::origins));

    let mut leads_of_each = Vec::new();
    for (commit, contributions) in commits.iter().zip(&contributions) {
        let mut leads: Vec<Lead> = Vec::new();
        for contribution in contributions {
            let mut turns = contribution.leads(&inquiry.dialogues);
            turns[0].main_commits = vec![commit.hash.clone()];
            leads.append(&mut turns);
        }
        for lead in &mut leads {
            lead.commits = vec![commit.hash.clone()];
            lead.message = format!("{}\n{}", commit.subject, commit.prose());
            if let Some(trouble) = trouble {
                lead.doubt(EvidenceKind::Git, trouble.detail());
            }
        }
        leads_of_each.push(leads);
    }
    Ok(leads_of_each)
}

/// The turn whose command first made each of `commits`, by hash, as a weak lead for a line that no edit wrote.
/// A turn that only amended or rebased the commit was busy with something else.
pub fn committing_turns(
    inquiry: &mut Inquiry,
    checkouts: &Checkouts,
    commits: &[&Commit],
) -> Result<HashMap<String, Lead>> {
    let Inquiry { store, run, .. } = *inquiry;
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
    let work = Work::gather(store, run, &sessions, &[], CommitsKept::ToldOrAnnounced)?;
    let commands = CommitCommands::new(&work.commands, checkouts);

    let mut leads = HashMap::new();
    for commit in commits {
        let made_it_first = commands.that_made(commit, |_| false).into_iter().filter(|found| found.made_it_first);
        let Some(found) = made_it_first.max_by_key(|found| found.sign) else { continue };
        let detail = "this turn committed the line, which no logged edit wrote";
        let lead = Lead {
            confidence: Confidence::Weak,
            commits: vec![commit.hash.clone()],
            message: commit.subject.clone(),
            weight: 0.0,
            ..Lead::new(&found.command.origin, Evidence::new(EvidenceKind::NoEdit, detail))
        };
        leads.insert(commit.hash.clone(), lead);
    }
    inquiry.dialogues.load(leads.values().map(|lead| &lead.origin));
    Ok(leads)
}
