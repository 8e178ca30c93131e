//! The turns behind a commit: those whose edits wrote its lines, and the one that ran `git commit`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::acts::{self, Act, Deed, SHORT_HASH};
use super::checkouts::{Checkouts, Kinship};
use super::lines::{self, EditLines, squeeze};
use super::story::{self, Lead};
use super::{Answer, Evidence, Logs, Match};
use crate::git::{Commit, FileDiff, Repo};
use crate::path::PathKey;
use crate::store::Held;
use crate::text::counted;
use crate::time::{DAY, MINUTE};

/// git rounds its times down to the second.
pub const CLOCK_SLACK: i64 = 2000;
/// How long a `git commit` with no recorded result may have waited for approval and hooks.
const LONGEST_COMMAND: i64 = 10 * MINUTE;

/// What one session did towards the commit.
#[derive(Default)]
struct Contribution<'a> {
    /// Each edit with the number of the commit's lines that it was the last to write.
    edits: Vec<(&'a Held<Act>, usize)>,
    committing: Option<(&'a Held<Act>, Evidence)>,
}

impl Contribution<'_> {
    fn lines(&self) -> usize {
        self.edits.iter().map(|(_, lines)| lines).sum()
    }
}

/// Best first.
pub fn explain_commit(logs: Logs, repo: &Repo, commit: &Commit) -> Result<Answer> {
    Ok(Answer { matches: explain(logs, repo, commit, &repo.changes(commit)?), namesakes: 0 })
}

/// Only the turn that ran the command.
pub(super) fn explain_committing(logs: Logs, repo: &Repo, commit: &Commit) -> Vec<Match> {
    explain(logs, repo, commit, &[])
}

fn explain(logs: Logs, repo: &Repo, commit: &Commit, files: &[FileDiff]) -> Vec<Match> {
    let paths: Vec<PathKey> = files.iter().flat_map(|file| &file.paths).map(|path| PathKey::new(path)).collect();
    let mut acts = acts::gather(logs, &paths, Some(&commit.hash));
    acts.retain(|act| {
        act.time.is_some_and(|time| time <= commit.committed.plus(CLOCK_SLACK)) || act.item.edit().is_none()
    });
    let mut checkouts = Checkouts::of(repo);

    let mut sessions: BTreeMap<usize, Contribution> = BTreeMap::new();
    let mut total = 0;
    for file in files {
        let (lines, credits) = credit(file, &acts, commit, &mut checkouts);
        total += lines;
        credits.into_iter().for_each(|(act, lines)| sessions.entry(act.session).or_default().edits.push((act, lines)));
    }
    for act in &acts {
        let wrote_some = sessions.get(&act.session).is_some_and(|session| session.lines() > 0);
        if let Some(evidence) = committing_evidence(act, commit, wrote_some, &mut checkouts) {
            let best = &mut sessions.entry(act.session).or_default().committing;
            if best.as_ref().is_none_or(|(_, best)| best.kind != "hash") {
                *best = Some((act, evidence));
            }
        }
    }
    sessions.retain(|_, session| session.committing.is_some() || is_substantial(session, total, commit));
    let mut ranked: Vec<Contribution> = sessions.into_values().collect();
    ranked.sort_by_key(|session| Reverse((session.committing.is_some() && session.lines() > 0, session.lines())));
    ranked.iter().flat_map(|session| matches(logs, session, total)).collect()
}

/// How many of the file's changed lines can tell who wrote them, and which edits wrote how many.
fn credit<'a>(
    file: &FileDiff,
    acts: &'a [Held<Act>],
    commit: &Commit,
    checkouts: &mut Checkouts,
) -> (usize, Vec<(&'a Held<Act>, usize)>) {
    let paths: Vec<PathKey> = file.paths.iter().map(|path| PathKey::new(path)).collect();
    let mut edits: Vec<(&Held<Act>, Kinship, EditLines, usize)> = Vec::new();
    for act in acts {
        let kinship = paths.iter().filter_map(|path| Some(checkouts.of_edit(&act.item, path)?.1)).max();
        if let (Some(kinship), Some((_, edit))) =
            (kinship.filter(|kinship| *kinship != Kinship::Foreign), act.item.edit())
        {
            edits.push((act, kinship, EditLines::of(edit), 0));
        }
    }
    // The last to write a line gets it. But after the commit was first made, an edit is more likely
    // later work than an amendment.
    edits.sort_by_key(|(act, kinship, ..)| {
        Reverse((*kinship != Kinship::Unknown, act.time <= Some(commit.authored.plus(CLOCK_SLACK)), act.time))
    });

    let (added, removed) = telling_lines(file);
    for (line, is_added) in added.iter().map(|line| (line, true)).chain(removed.iter().map(|line| (line, false))) {
        if let Some((.., lines)) =
            edits.iter_mut().find(|(_, _, edit, _)| if is_added { edit.wrote(line) } else { edit.erased.holds(line) })
        {
            *lines += 1;
        }
    }
    (
        added.len() + removed.len(),
        edits.into_iter().filter(|(.., lines)| *lines > 0).map(|(act, .., lines)| (act, lines)).collect(),
    )
}

/// The added lines that the file did not have already, and the removed ones that it has no more.
fn telling_lines(file: &FileDiff) -> (HashSet<String>, HashSet<String>) {
    let set = |lines: &[String]| {
        lines.iter().map(|line| squeeze(line)).filter(|line| lines::has_words(line)).collect::<HashSet<_>>()
    };
    let (added, removed, kept) = (set(&file.added), set(&file.removed), set(&file.kept));
    let telling = (&(&added - &removed) - &kept, &(&removed - &added) - &kept);
    if telling.0.is_empty() && telling.1.is_empty() { (&added - &removed, &removed - &added) } else { telling }
}

/// A few lines can match by chance, or be left over from older work.
fn is_substantial(session: &Contribution, total: usize, commit: &Commit) -> bool {
    let is_recent =
        session.edits.iter().any(|(act, _)| act.time.is_some_and(|time| commit.authored.since(time) <= DAY));
    session.lines() * if is_recent { 10 } else { 2 } >= total
}

fn committing_evidence(
    act: &Held<Act>,
    commit: &Commit,
    wrote_some: bool,
    checkouts: &mut Checkouts,
) -> Option<Evidence> {
    let Deed::Shell(shell) = &act.item.deed else {
        return None;
    };
    let started = act.time?;
    let window = started.plus(-CLOCK_SLACK)..=shell.finished.unwrap_or(started.plus(LONGEST_COMMAND)).plus(CLOCK_SLACK);
    let was_running = window.contains(&commit.authored) || window.contains(&commit.committed);
    if (shell.announced && (was_running || shell.command.is_some())) || (shell.mentioned && was_running) {
        return Some(Evidence {
            kind: "hash",
            detail: format!("the session made this commit and printed {}", &commit.hash[..SHORT_HASH]),
        });
    }
    let command = shell.command.as_ref().filter(|_| was_running)?;
    let kinship = act.item.cwd.as_ref().map_or(Kinship::Unknown, |cwd| checkouts.of_folder(cwd));
    let words = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let subject = words(&commit.subject);
    let detail = if !subject.is_empty() && words(command).contains(&subject) && kinship != Kinship::Foreign {
        "the session ran git commit with this subject, at the commit's time"
    } else if !shell.failed && shell.finished.is_some() && (wrote_some || kinship == Kinship::Same) {
        "the session ran git commit at the commit's time"
    } else {
        return None;
    };
    Some(Evidence { kind: "command", detail: detail.into() })
}

/// The session's turns, by the lines that they wrote. With no such turn, the one that committed.
fn matches(logs: Logs, session: &Contribution, total: usize) -> Vec<Match> {
    let mut leads: Vec<Lead> = session.edits.iter().map(|&(act, weight)| Lead { act, weight, focus: None }).collect();
    leads.extend(session.committing.iter().filter(|_| session.edits.is_empty()).map(|(act, _)| Lead {
        act,
        weight: 0,
        focus: None,
    }));
    let committing = session.committing.as_ref().map(|(_, evidence)| evidence.clone());
    let (lines, printed_hash) = (session.lines(), committing.as_ref().is_some_and(|evidence| evidence.kind == "hash"));
    let is_strong = printed_hash || (committing.is_some() && lines > 0) || (lines > 0 && lines * 2 >= total);

    let mut turns = story::turns(logs.store, &leads);
    turns.sort_by_key(|turn| Reverse(turn.weight));
    let to_match = |turn: story::Turn| {
        let in_all = if turn.weight < lines { format!(" (the whole session wrote {lines})") } else { String::new() };
        let detail = format!("this turn's edits wrote {} of {}{in_all}", turn.weight, counted(total, "changed line"));
        let wrote = (turn.weight > 0).then_some(Evidence { kind: "lines", detail });
        turn.into_match(is_strong, committing.clone().into_iter().chain(wrote).collect())
    };
    turns.into_iter().map(to_match).collect()
}
