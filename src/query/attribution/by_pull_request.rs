//! The work of a pull request: the turns behind the commits that its merge brings in, and the sessions that link to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::attributor::Attributor;
use super::by_commit;
use super::credit::{self, Attribution, Credit};
use super::evidence::{Evidence, EvidenceKind};
use super::talk::Dialogues;
use crate::basics::error::Result;
use crate::basics::git::{Commit, Repo};
use crate::basics::path::PathKey;
use crate::basics::text::{counted, pattern};
use crate::basics::time::Time;
use crate::model::{CommitsKept, Keep, Kind, PullRequest};
use crate::query::history::{LogOrigin, LoggedEdit, WantedFiles};
use crate::store::repository::{Checkouts, Kinship};
use crate::store::{Run, SessionKey, Store};

const TURNS_PER_SESSION: usize = 3;

/// A session's first link to the pull request.
struct PullRequestLink {
    origin: LogOrigin,
    request: PullRequest,
    /// A session may open several pull requests, one after another. Work before this earlier link is for that one.
    earlier: Option<LogOrigin>,
    /// Whether a later link follows, so that the work after this one is for that.
    is_followed: bool,
}

/// Outside a repository, every pull request with that number counts, weakly.
pub fn attribute(attributor: &mut Attributor, repo: Option<&Repo>, number: u64) -> Result<Attribution> {
    let checkouts = repo.map(Checkouts::of);
    let mut links = links_to(attributor.store, attributor.run, number)?;
    links.retain(|link| checkouts.as_ref().is_none_or(|checkouts| is_of_this_repository(attributor, link, checkouts)));
    links.sort_by_key(|link| Reverse(link.origin.time));

    let commits = repo.map_or(Ok(Vec::new()), |repo| merged_commits(repo, number))?;
    let mut credits = match repo {
        Some(repo) if !commits.is_empty() => by_commit::of_many_commits(attributor, repo, commits.clone())?.credits,
        _ => Vec::new(),
    };
    let last_committed = commits.iter().map(|commit| commit.committed).max();
    for link in &links {
        // What a session wrote of the merged commits says more than its link, which does not tell which turns count.
        let is_its_edit =
            |credit: &&mut Credit| credit.origin.session() == link.origin.session() && credit.edit.is_some();
        let mut own: Vec<&mut Credit> = credits.iter_mut().filter(is_its_edit).collect();
        own.iter_mut().for_each(|credit| credit.evidence.push(link.evidence()));
        if own.is_empty() {
            for credit in turns(attributor, link, last_committed)? {
                let turn = attributor.turn_of(&credit);
                match credits.iter_mut().find(|known| attributor.turn_of(known) == turn) {
                    Some(known) => known.evidence.push(link.evidence()),
                    None => credits.push(credit),
                }
            }
        }
    }
    if repo.is_none() {
        let detail = "this is no repository, so it may be another project's";
        credits.iter_mut().for_each(|credit| credit.doubt(EvidenceKind::Checkout, detail));
    }
    Ok(by_commit::with_topic(credits, commits))
}

/// The commits that the pull request's merge brings in, or the one that it was squashed into. Newest first.
fn merged_commits(repo: &Repo, number: u64) -> Result<Vec<Commit>> {
    // These are the subjects that GitHub gives to a merge and to a squashed merge.
    let merges_it = pattern(&format!(r"^Merge pull request #{number} |\(#{number}\)$"));
    // Any later commit with that subject is a copy on another branch.
    let merge =
        repo.commits_saying(&format!("#{number}"))?.into_iter().rfind(|commit| merges_it.is_match(&commit.subject));
    Ok(match merge {
        Some(merge) if merge.is_merge() => repo.commits_in(&format!("{}..{}", merge.parents[0], merge.hash))?,
        squash => Vec::from_iter(squash),
    })
}

impl PullRequestLink {
    fn evidence(&self) -> Evidence {
        Evidence::new(EvidenceKind::PullRequest, format!("the session is linked to {}", self.request.url))
    }

    /// Whether `later` is work on the pull request's branch. Nobody opens one from the default branch.
    fn is_continued_by(&self, later: &LogOrigin, dialogues: &Dialogues) -> bool {
        let branch = dialogues.branch_of(&self.origin).filter(|branch| !matches!(*branch, "main" | "master" | "HEAD"));
        !self.is_followed && branch.is_some() && later.branch.as_deref() == branch
    }
}

fn links_to(store: &Store, run: &Run, number: u64) -> Result<Vec<PullRequestLink>> {
    let entries = store.entries(run, &store.everything(), Keep { commits: CommitsKept::Told, ..Keep::default() })?;
    let mut by_session: BTreeMap<SessionKey, Vec<PullRequestLink>> = BTreeMap::new();
    for found in &entries {
        let Kind::PullRequest(request) = &found.entry.kind else { continue };
        let links = by_session.entry(found.thread.session()).or_default();
        if links.iter().all(|link| link.request.url != request.url) {
            let earlier = links.last_mut().map(|earlier| {
                earlier.is_followed = true;
                earlier.origin.clone()
            });
            let request = PullRequest::clone(request);
            links.push(PullRequestLink { origin: LogOrigin::of(store, found), request, earlier, is_followed: false });
        }
    }
    Ok(by_session.into_values().flatten().filter(|link| link.request.number == number).collect())
}

/// The link names a remote of the repository. Failing that, its session worked in a checkout and the link is to a
/// repository of the same name, as from a fork, or the repository has no remote to compare.
fn is_of_this_repository(attributor: &Attributor, link: &PullRequestLink, checkouts: &Checkouts) -> bool {
    let in_url = link.request.url.split("/pull/").next().and_then(|url| url.splitn(4, '/').nth(3));
    let linked = link.request.repository.as_deref().or(in_url).unwrap_or_default().to_lowercase();
    if checkouts.remotes().iter().any(|remote| remote.has_path(&linked)) {
        return true;
    }
    let project = &attributor.store.heading(attributor.run, &attributor.store[link.origin.session()]).project;
    let worked_here =
        project.as_ref().is_some_and(|folder| checkouts.of_folder(&PathKey::new(folder)) >= Kinship::SameName);
    let is_named_alike = linked.is_empty() || checkouts.has_the_name(&PathKey::new(&linked));
    let is_ours = worked_here && (is_named_alike || checkouts.remotes().is_empty());
    if !is_ours {
        log::debug!("dropped the link at {}: {} is not this repository's", link.origin, link.request.url);
    }
    is_ours
}

/// The turns of the link's session that wrote most for the pull request, or else the one in which the link was made.
fn turns(attributor: &mut Attributor, link: &PullRequestLink, last_committed: Option<Time>) -> Result<Vec<Credit>> {
    let session = &attributor.store[link.origin.session()];
    let mut edits = LoggedEdit::scan(attributor.store, attributor.run, &[session.key], &WantedFiles::All)?;
    attributor.dialogues.load(edits.iter().map(|edit| &edit.origin).chain([&link.origin]).chain(&link.earlier));
    let dialogues = &attributor.dialogues;
    let position = |origin: &LogOrigin| dialogues.in_main_thread(origin).position;
    let is_for_it = |edit: &LoggedEdit| {
        let at = position(&edit.origin);
        link.earlier.as_ref().is_none_or(|earlier| position(earlier) <= at)
            && (at <= position(&link.origin) || link.is_continued_by(&edit.origin, dialogues))
            && (last_committed.is_none() || edit.origin.time <= last_committed)
    };
    edits.retain(|edit| is_for_it(edit) && !session.agent.is_own_file(&edit.spelled_path));
    edits.sort_by_cached_key(|edit| Reverse(edit.added_bytes()));

    let linked = link.evidence();
    let mut turns = credit::by_turn(dialogues, &edits, |edit| &edit.origin);
    if turns.is_empty() {
        return Ok(vec![Credit::new(&link.origin, linked)]);
    }
    turns.sort_by_cached_key(|turn| Reverse(turn.iter().map(|edit| edit.added_bytes()).sum::<usize>()));
    let mut credits = Vec::new();
    for turn in turns.iter().take(TURNS_PER_SESSION) {
        let mut credit = Credit::of_edit(turn[0], linked.clone());
        credit.evidence.push(Evidence::new(EvidenceKind::Edit, format!("made {}", counted(turn.len(), "edit"))));
        credits.push(credit);
    }
    Ok(credits)
}
