//! The turns behind each line of a range. Both `why` and `blame` answer from this, so they cannot disagree.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::code::{self, Change, squeeze};
use super::lead::Lead;
use super::response::{Evidence, EvidenceKind};
use super::source::{GitTrouble, Lines, Tracked};
use super::talk;
use super::trace::{Author, AuthorFinder, FileEdit, Lineage, Version};
use super::work::Work;
use super::{Inquiry, by_commit};
use crate::basics::error::Result;
use crate::basics::git::{Commit, GitError};
use crate::basics::path::PathKey;
use crate::store::Place;

/// How much the reason is looked for near a turn that wrote an earlier version, or that left the meaning alone.
const WEIGHT_OF_EARLIER: f64 = 0.8;
const WEIGHT_OF_COSMETIC: f64 = 0.3;

/// What is known about some lines.
pub struct LineLeads {
    /// For each line, the turns behind it. The one that gave it its meaning comes first.
    pub leads: Vec<Vec<Lead>>,
    /// For each line, its versions from the present one back.
    pub versions: Vec<Vec<Version>>,
    /// `None` if the file is in no repository, or if git failed.
    pub tracked: Option<Tracked>,
    /// Whether git has all the history. If not, a version with no commit may still be committed.
    pub is_history_known: bool,
    /// How many edits were of other files with the same name.
    pub namesakes: usize,
}

impl LineLeads {
    pub fn find(inquiry: &mut Inquiry, lines: &Lines) -> Result<LineLeads> {
        let without_git = || Lineage::without_git(&lines.all[lines.wanted.clone()]);
        let (tracked, lineage, trouble) = match trace(lines) {
            Ok(Some((tracked, lineage))) => {
                let trouble = GitTrouble::of_repo(inquiry.run, &tracked.repo);
                (Some(tracked), lineage, trouble)
            }
            Ok(None) => (None, without_git(), None),
            Err(error) => (None, without_git(), Some(GitTrouble::from_failure(inquiry.run, error))),
        };

        let mut names: Vec<PathKey> = lines.file.spellings.clone();
        names.extend(lineage.files.iter().flat_map(|file| file.names.iter().cloned()));
        let edits = Work::edits_of(inquiry.store, inquiry.run, &names)?;
        let present: Vec<String> = lines.all.iter().map(|line| squeeze(line)).collect();
        let edits_by_file: Vec<Vec<FileEdit>> = lineage
            .files
            .iter()
            .map(|history| lines.file.own_edits(&edits, tracked.as_ref(), history, &present))
            .collect();
        let namesakes = edits.len().saturating_sub(edits_by_file.iter().map(Vec::len).sum());

        let mut leads = leads_of_edits(inquiry, lines, &lineage, &edits_by_file, &present);
        if let Some(tracked) = &tracked {
            add_committing_turns(inquiry, tracked, &lineage, &mut leads)?;
        }
        let mut versions = lineage.lines;
        if let Some(trouble) = trouble {
            leads.iter_mut().flatten().for_each(|lead| lead.doubt(EvidenceKind::Git, trouble.detail()));
            // The oldest commit of a shallow clone only seems to have written its lines.
            for version in versions.iter_mut().flatten() {
                version.commit.take_if(|commit| commit.parents.is_empty());
            }
        }
        Ok(LineLeads { leads, versions, tracked, is_history_known: trouble.is_none(), namesakes })
    }
}

fn trace(lines: &Lines) -> std::result::Result<Option<(Tracked, Lineage)>, GitError> {
    let Some(tracked) = lines.file.locate()? else { return Ok(None) };
    let lineage = Lineage::trace(&tracked.repo, &tracked.relative, &lines.all, lines.wanted.clone())?;
    Ok(Some((tracked, lineage)))
}

fn leads_of_edits(
    inquiry: &mut Inquiry,
    lines: &Lines,
    lineage: &Lineage,
    edits_by_file: &[Vec<FileEdit>],
    present: &[String],
) -> Vec<Vec<Lead>> {
    let mut finders = Vec::new();
    for (file, edits) in edits_by_file.iter().enumerate() {
        let in_this_file = lineage.lines.iter().flatten().filter(|version| version.file == file);
        finders.push(AuthorFinder::new(
            edits,
            present,
            &Vec::from_iter(in_this_file.map(|version| version.text.as_str())),
        ));
    }
    let positions = lines.wanted.clone();
    let authors: Vec<Vec<Author>> =
        positions.zip(&lineage.lines).map(|(position, versions)| authors_of(position, versions, &finders)).collect();
    inquiry.dialogues.load(authors.iter().flatten().map(|author| &author.edit.edit.origin));

    let mut leads = Vec::new();
    for ((authors, versions), line) in authors.into_iter().zip(&lineage.lines).zip(&lines.all[lines.wanted.clone()]) {
        leads.push(leads_of_line(inquiry, line, authors, versions));
    }
    leads
}

/// The edits behind all the versions of a line, the latest first.
fn authors_of<'f>(position: usize, versions: &[Version], finders: &[AuthorFinder<'f>]) -> Vec<Author<'f>> {
    let mut oldest_first: Vec<Author> = Vec::new();
    for (index, version) in versions.iter().enumerate().rev() {
        for author in finders[version.file].authors(position, versions, index).into_iter().rev() {
            // Where a line was moved by hand, the edit that first wrote it also fits the version after the move.
            let is_known = |earlier: &Author| std::ptr::eq(earlier.edit.edit, author.edit.edit);
            if !oldest_first.iter().any(is_known) {
                oldest_first.push(author);
            }
        }
    }
    oldest_first.reverse();
    oldest_first
}

/// One lead for each turn among `authors`. Those that gave the line a meaning come before those that did not.
fn leads_of_line(inquiry: &Inquiry, line: &str, authors: Vec<Author>, versions: &[Version]) -> Vec<Lead> {
    let mut meaningful: Vec<Lead> = Vec::new();
    let mut cosmetic: Vec<Lead> = Vec::new();
    for mut author in authors {
        let commit = versions[author.version].commit.as_deref();
        if author.change == Change::SwappedNames {
            let subject = commit.map_or("", |commit| &commit.subject);
            let request = talk::request_behind(&inquiry.dialogues, &author.edit.edit.origin).unwrap_or_default();
            let is_rename = talk::speaks_of_renaming(subject) || talk::speaks_of_renaming(&request);
            author.change = if is_rename { Change::Renamed } else { Change::Changed };
        }
        let is_superseded = !meaningful.is_empty();
        let mut lead = lead_of(&author, commit, is_superseded);
        lead.subject = line.to_owned();
        if matches!(author.change, Change::Renamed | Change::Moved) {
            cosmetic.push(Lead { weight: WEIGHT_OF_COSMETIC, ..lead });
        } else if is_superseded {
            meaningful.push(Lead { weight: WEIGHT_OF_EARLIER, ..lead });
        } else {
            doubt_if_changed_since(&mut lead, &author, versions, &cosmetic);
            meaningful.push(lead);
        }
    }
    let mut turns: HashSet<Place> = HashSet::new();
    meaningful
        .into_iter()
        .chain(cosmetic)
        .filter(|lead| turns.insert(inquiry.dialogues.turn_of(&lead.origin)))
        .collect()
}

fn lead_of(author: &Author, commit: Option<&Commit>, is_superseded: bool) -> Lead {
    let (kind, detail) = match author.change {
        Change::Renamed => (EvidenceKind::Rename, "this turn only renamed something in the line"),
        Change::Moved => (EvidenceKind::Move, "this turn only moved or reformatted the line"),
        _ if is_superseded => (EvidenceKind::Earlier, "this turn wrote an earlier version of the line"),
        _ if !author.is_whole => (EvidenceKind::Line, "this turn wrote a part of the line"),
        Change::Wrote => (EvidenceKind::Line, "this turn wrote the line"),
        Change::Changed | Change::SwappedNames => (EvidenceKind::Line, "this turn changed the line"),
    };
    let mut lead = Lead::of_edit(author.edit.edit, Evidence::new(kind, detail));
    lead.commits.extend(commit.map(|commit| commit.hash.clone()));
    if !author.is_placed {
        lead.doubt(EvidenceKind::Doubt, "the line is short or common, so the edit may have been to another like it");
    }
    if let Some(days) = author.stale_days {
        lead.doubt(EvidenceKind::Doubt, format!("the line was not committed until {days} days later"));
    }
    if !author.is_surrounded {
        lead.doubt_unless_sure(author.edit.identification);
    }
    lead.doubt_if_by_shell();
    lead
}

/// The latest turn to give the line a meaning is not the whole story if an unlogged change gave it another.
fn doubt_if_changed_since(lead: &mut Lead, author: &Author, versions: &[Version], cosmetic: &[Lead]) {
    let changed_meaning = |version: &&Version| {
        let commit = version.commit.as_deref();
        let is_explained = cosmetic.iter().any(|lead| lead.commits.first() == commit.map(|commit| &commit.hash));
        match version.change {
            Change::Changed => true,
            Change::SwappedNames => {
                !is_explained && !talk::speaks_of_renaming(commit.map_or("", |commit| &commit.subject))
            }
            Change::Wrote | Change::Renamed | Change::Moved => false,
        }
    };
    let Some(later) = versions[..author.version].iter().find(changed_meaning) else { return };
    lead.evidence[0] = Evidence::new(EvidenceKind::Earlier, "this turn wrote an earlier version of the line");
    let place = later.commit.as_ref().map_or(String::new(), |commit| format!(" in {}", commit.short_hash()));
    lead.doubt(EvidenceKind::NoEdit, format!("no log records how it was changed since{place}"));
}

/// A change made by hand or through the shell leaves no edit, but the turn that committed it may be known.
fn add_committing_turns(
    inquiry: &mut Inquiry,
    tracked: &Tracked,
    lineage: &Lineage,
    leads: &mut [Vec<Lead>],
) -> Result<()> {
    let mut unexplained: Vec<(&Arc<Commit>, &mut Vec<Lead>)> = Vec::new();
    for (versions, leads) in lineage.lines.iter().zip(leads) {
        let present = &versions[0];
        if let Some(commit) = present.commit.as_ref().filter(|_| leads.is_empty() && code::has_words(&present.text)) {
            unexplained.push((commit, leads));
        }
    }
    let commits: HashMap<&str, &Commit> =
        unexplained.iter().map(|(commit, _)| (commit.hash.as_str(), commit.as_ref())).collect();
    let turns = by_commit::committing_turns(inquiry, &tracked.checkouts, &Vec::from_iter(commits.into_values()))?;
    for (commit, leads) in unexplained {
        leads.extend(turns.get(&commit.hash).cloned());
    }
    Ok(())
}
