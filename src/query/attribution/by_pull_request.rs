//! The sessions that a log links to a pull request, each by the turns that wrote most for it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::attributor::Attributor;
use super::credit::{self, Attribution, Credit};
use super::evidence::{Evidence, EvidenceKind};
use crate::basics::error::Result;
use crate::basics::git::Repo;
use crate::basics::path::PathKey;
use crate::basics::text::{counted, pattern};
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

/// The latest session first. Outside a repository, every pull request with that number counts, weakly.
pub fn attribute(attributor: &mut Attributor, repo: Option<&Repo>, number: u64) -> Result<Attribution> {
    let Attributor { store, run, .. } = *attributor;
    let checkouts = repo.map(Checkouts::of);
    let mut links = links_to(store, run, number)?;
    links.retain(|link| checkouts.as_ref().is_none_or(|checkouts| is_of_this_repository(attributor, link, checkouts)));
    links.sort_by_key(|link| Reverse(link.origin.time));

    let mut attribution = Attribution::default();
    for link in &links {
        attribution.credits.extend(turns(attributor, link)?);
    }
    match repo {
        None => {
            let detail = "this is no repository, so it may be another project's";
            attribution.credits.iter_mut().for_each(|credit| credit.doubt(EvidenceKind::Checkout, detail));
        }
        Some(repo) if links.is_empty() => {
            // The subjects that GitHub gives to a merge and to a squashed merge.
            let merges_it = pattern(&format!(r"^Merge pull request #{number} |\(#{number}\)$"));
            let commits = repo.commits_saying(&format!("#{number}"))?.into_iter();
            attribution.commits = commits.filter(|commit| merges_it.is_match(&commit.subject)).map(Arc::new).collect();
        }
        Some(_) => {}
    }
    Ok(attribution)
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

/// The turns that wrote most for the pull request, or else the one in which the link was made.
fn turns(attributor: &mut Attributor, link: &PullRequestLink) -> Result<Vec<Credit>> {
    let session = &attributor.store[link.origin.session()];
    let mut edits = LoggedEdit::scan(attributor.store, attributor.run, &[session.key], &WantedFiles::All)?;
    attributor.dialogues.load(edits.iter().map(|edit| &edit.origin).chain([&link.origin]).chain(&link.earlier));
    let dialogues = &attributor.dialogues;
    let position = |origin: &LogOrigin| dialogues.in_main_thread(origin).position;
    let is_for_it = |edit: &LoggedEdit| {
        let at = position(&edit.origin);
        link.earlier.as_ref().is_none_or(|earlier| position(earlier) <= at)
            && !(link.is_followed && position(&link.origin) < at)
    };
    edits.retain(|edit| is_for_it(edit) && !session.agent.is_own_file(&edit.spelled_path));
    edits.sort_by_cached_key(|edit| Reverse(edit.added_bytes()));

    let linked = Evidence::new(EvidenceKind::PullRequest, format!("the session is linked to {}", link.request.url));
    let mut turns = credit::by_turn(dialogues, &edits, |edit| &edit.origin);
    if turns.is_empty() {
        return Ok(vec![Credit::new(&link.origin, linked)]);
    }
    turns.sort_by_cached_key(|turn| Reverse(turn.iter().map(|edit| edit.added_bytes()).sum::<usize>()));
    let mut credits = Vec::new();
    for turn in turns.iter().take(TURNS_PER_SESSION) {
        let mut credit = Credit::of_edit(turn[0], linked.clone());
        credit
            .evidence
            .push(Evidence::new(EvidenceKind::Edit, format!("this turn made {}", counted(turn.len(), "edit"))));
        credits.push(credit);
    }
    Ok(credits)
}
