//! The turns behind each line of a range. Both `why` and `blame` answer from this, so they cannot disagree.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::attributor::Attributor;
use super::by_commit;
use super::code::{self, LineChange, squeeze};
use super::credit::Credit;
use super::evidence::{Evidence, EvidenceKind};
use super::source::{GitTrouble, Lines};
use super::talk;
use super::trace::{AuthorFinder, FileEdit, LineAuthor, LineHistories, Version};
use crate::basics::error::Result;
use crate::basics::git::{Commit, GitError};
use crate::basics::path::PathKey;
use crate::query::history::{LoggedEdit, Tracked};
use crate::store::Place;

/// How much the reason is looked for near a turn that wrote an earlier version, beside 1 for the present one.
const WEIGHT_OF_EARLIER: f64 = 0.8;
/// The same for a turn that left the meaning alone, or that wrote only other lines of the commit.
pub const WEIGHT_OF_NON_AUTHOR: f64 = 0.3;

/// What is known about some lines.
pub struct LineCredits {
    /// For each line, the turns behind it. The one that gave it its meaning comes first.
    pub credits: Vec<Vec<Credit>>,
    /// For each line, its versions from the present one back.
    pub versions: Vec<Vec<Version>>,
    /// `None` if the file is in no repository, or if git failed.
    pub tracked: Option<Tracked>,
    /// Whether git has all the history. If not, a version with no commit may still be committed.
    pub is_history_known: bool,
    /// How many edits were of other files with the same name.
    pub namesakes: usize,
}

impl LineCredits {
    pub fn find(attributor: &mut Attributor, lines: &Lines) -> Result<LineCredits> {
        let without_git = || LineHistories::without_git(&lines.all[lines.wanted.clone()]);
        let (tracked, histories, trouble) = match trace(lines) {
            Ok(Some((tracked, histories))) => {
                let trouble = GitTrouble::of_repo(attributor.run, &tracked.repo);
                (Some(tracked), histories, trouble)
            }
            Ok(None) => (None, without_git(), None),
            Err(error) => (None, without_git(), Some(GitTrouble::from_failure(attributor.run, error))),
        };

        let mut names: Vec<PathKey> = lines.file.spellings.clone();
        names.extend(histories.files.iter().flat_map(|file| file.names.iter().cloned()));
        let edits = LoggedEdit::of_namesakes(attributor.store, attributor.run, &names)?;
        let present: Vec<String> = lines.all.iter().map(|line| squeeze(line)).collect();
        let edits_by_file: Vec<Vec<FileEdit>> = histories
            .files
            .iter()
            .map(|history| {
                lines.file.own_edits(&edits, tracked.as_ref(), &history.names, &history.known_lines(&present))
            })
            .map(|own| own.into_iter().map(FileEdit::from).collect())
            .collect();
        let namesakes = edits.len().saturating_sub(edits_by_file.iter().map(Vec::len).sum());

        let mut credits = credits_of_edits(attributor, lines, &histories, &edits_by_file, &present);
        if let Some(tracked) = &tracked {
            add_committing_turns(attributor, tracked, &histories, &mut credits)?;
        }
        let mut versions = histories.lines;
        if let Some(trouble) = trouble {
            credits.iter_mut().flatten().for_each(|credit| credit.doubt(EvidenceKind::Git, trouble.detail()));
            // The oldest commit of a shallow clone only seems to have written its lines.
            for version in versions.iter_mut().flatten() {
                version.commit.take_if(|commit| commit.parents.is_empty());
            }
        }
        Ok(LineCredits { credits, versions, tracked, is_history_known: trouble.is_none(), namesakes })
    }
}

fn trace(lines: &Lines) -> std::result::Result<Option<(Tracked, LineHistories)>, GitError> {
    let Some(tracked) = lines.file.locate()? else { return Ok(None) };
    let histories = LineHistories::trace(&tracked.repo, &tracked.relative, &lines.all, lines.wanted.clone())?;
    Ok(Some((tracked, histories)))
}

fn credits_of_edits(
    attributor: &mut Attributor,
    lines: &Lines,
    histories: &LineHistories,
    edits_by_file: &[Vec<FileEdit>],
    present: &[String],
) -> Vec<Vec<Credit>> {
    let mut finders = Vec::new();
    for (file, edits) in edits_by_file.iter().enumerate() {
        let in_this_file = histories.lines.iter().flatten().filter(|version| version.file == file);
        finders.push(AuthorFinder::new(
            edits,
            present,
            &Vec::from_iter(in_this_file.map(|version| version.text.as_str())),
        ));
    }
    let positions = lines.wanted.clone();
    let authors: Vec<Vec<LineAuthor>> =
        positions.zip(&histories.lines).map(|(position, versions)| authors_of(position, versions, &finders)).collect();
    attributor.dialogues.load(authors.iter().flatten().map(|author| &author.edit.edit.origin));

    let mut credits = Vec::new();
    for ((authors, versions), line) in authors.into_iter().zip(&histories.lines).zip(&lines.all[lines.wanted.clone()]) {
        credits.push(credits_of_line(attributor, line, authors, versions));
    }
    credits
}

/// The edits behind all the versions of a line, the latest first.
fn authors_of<'f>(position: usize, versions: &[Version], finders: &[AuthorFinder<'f>]) -> Vec<LineAuthor<'f>> {
    let mut oldest_first: Vec<LineAuthor> = Vec::new();
    for (index, version) in versions.iter().enumerate().rev() {
        for author in finders[version.file].authors(position, versions, index).into_iter().rev() {
            // Where a line was moved by hand, the edit that first wrote it also fits the version after the move.
            let is_known = |earlier: &LineAuthor| std::ptr::eq(earlier.edit.edit, author.edit.edit);
            if !oldest_first.iter().any(is_known) {
                oldest_first.push(author);
            }
        }
    }
    oldest_first.reverse();
    oldest_first
}

/// One credit for each turn among `authors`. Those that gave the line a meaning come before those that did not.
fn credits_of_line(attributor: &Attributor, line: &str, authors: Vec<LineAuthor>, versions: &[Version]) -> Vec<Credit> {
    let mut meaningful: Vec<Credit> = Vec::new();
    let mut cosmetic: Vec<Credit> = Vec::new();
    for mut author in authors {
        let commit = versions[author.version].commit.as_deref();
        if author.change == LineChange::SwappedNames {
            let subject = commit.map_or("", |commit| &commit.subject);
            let request = talk::request_behind(&attributor.dialogues, &author.edit.edit.origin).unwrap_or_default();
            let is_rename = talk::speaks_of_renaming(subject) || talk::speaks_of_renaming(&request);
            author.change = if is_rename { LineChange::Renamed } else { LineChange::Changed };
        }
        let is_superseded = !meaningful.is_empty();
        let mut credit = credit_of(&author, commit, is_superseded);
        credit.subject = line.to_owned();
        if matches!(author.change, LineChange::Renamed | LineChange::Moved | LineChange::Commented) {
            cosmetic.push(Credit { weight: WEIGHT_OF_NON_AUTHOR, ..credit });
        } else if is_superseded {
            meaningful.push(Credit { weight: WEIGHT_OF_EARLIER, ..credit });
        } else {
            doubt_if_changed_since(&mut credit, &author, versions, &cosmetic);
            meaningful.push(credit);
        }
    }
    let mut turns: HashSet<Place> = HashSet::new();
    meaningful
        .into_iter()
        .chain(cosmetic)
        .filter(|credit| turns.insert(attributor.dialogues.turn_of(&credit.origin)))
        .collect()
}

fn credit_of(author: &LineAuthor, commit: Option<&Commit>, is_superseded: bool) -> Credit {
    let (kind, detail) = match author.change {
        LineChange::Renamed => (EvidenceKind::Rename, "only renamed something in the line"),
        LineChange::Moved => (EvidenceKind::Move, "only moved or reformatted the line"),
        LineChange::Commented => (EvidenceKind::Move, "only changed the line's comment"),
        _ if is_superseded => (EvidenceKind::Earlier, "wrote an earlier version of the line"),
        _ if !author.is_whole => (EvidenceKind::Line, "wrote a part of the line"),
        LineChange::Wrote => (EvidenceKind::Line, "wrote the line"),
        LineChange::Changed | LineChange::SwappedNames => (EvidenceKind::Line, "changed the line"),
    };
    let mut credit = Credit::of_edit(author.edit.edit, Evidence::new(kind, detail));
    credit.commits.extend(commit.map(|commit| commit.hash.clone()));
    if !author.is_placed {
        credit.doubt(EvidenceKind::Doubt, "the line is short or common, so the edit may have been to another like it");
    }
    if let Some(days) = author.stale_days {
        credit.doubt(EvidenceKind::Doubt, format!("the line was not committed until {days} days later"));
    }
    if !author.is_surrounded {
        credit.doubt_unless_sure(author.edit.identification);
    }
    credit.doubt_if_by_shell();
    credit
}

/// The latest turn to give the line a meaning is in doubt if an unlogged change gave it another.
fn doubt_if_changed_since(credit: &mut Credit, author: &LineAuthor, versions: &[Version], cosmetic: &[Credit]) {
    let changed_meaning = |version: &&Version| {
        let commit = version.commit.as_deref();
        let is_explained = cosmetic.iter().any(|credit| credit.commits.first() == commit.map(|commit| &commit.hash));
        match version.change {
            LineChange::Changed => true,
            LineChange::SwappedNames => {
                !is_explained && !talk::speaks_of_renaming(commit.map_or("", |commit| &commit.subject))
            }
            LineChange::Wrote | LineChange::Renamed | LineChange::Moved | LineChange::Commented => false,
        }
    };
    let Some(later) = versions[..author.version].iter().find(changed_meaning) else { return };
    credit.evidence[0] = Evidence::new(EvidenceKind::Earlier, "wrote an earlier version of the line");
    let place = later.commit.as_ref().map_or(String::new(), |commit| format!(" in {}", commit.short_hash()));
    credit.doubt(EvidenceKind::NoEdit, format!("no logged edit made its later change{place}"));
}

/// A change made by hand or through the shell leaves no edit, but the turn that committed it may be known.
fn add_committing_turns(
    attributor: &mut Attributor,
    tracked: &Tracked,
    histories: &LineHistories,
    credits: &mut [Vec<Credit>],
) -> Result<()> {
    let mut unexplained: Vec<(&Arc<Commit>, &mut Vec<Credit>)> = Vec::new();
    for (versions, credits) in histories.lines.iter().zip(credits) {
        let present = &versions[0];
        let has_a_new_meaning = matches!(present.change, LineChange::Wrote | LineChange::Changed);
        let is_unexplained = |commit: &Commit| {
            credits.is_empty()
                || (has_a_new_meaning && credits.iter().all(|credit| !credit.commits.contains(&commit.hash)))
        };
        if let Some(commit) =
            present.commit.as_ref().filter(|commit| is_unexplained(commit) && code::has_words(&present.text))
        {
            unexplained.push((commit, credits));
        }
    }
    let commits: HashMap<&str, &Commit> =
        unexplained.iter().map(|(commit, _)| (commit.hash.as_str(), commit.as_ref())).collect();
    let turns = by_commit::committing_turns(attributor, &tracked.checkouts, &Vec::from_iter(commits.into_values()))?;
    for (commit, credits) in unexplained {
        let Some(committing) = turns.get(&commit.hash) else { continue };
        let turn = attributor.turn_of(committing);
        if credits.iter().all(|credit| attributor.turn_of(credit) != turn) {
            credits.push(committing.clone());
        }
    }
    Ok(())
}
