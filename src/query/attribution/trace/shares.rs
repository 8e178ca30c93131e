//! Sharing the changed lines of a commit out among the edits that wrote them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use super::authors::Recency;
use super::changed_lines::ChangedLines;
use super::committing::CLOCK_SLACK;
use crate::basics::git::{Commit, FilePatch};
use crate::basics::path::PathKey;
use crate::basics::time::DAY;
use crate::query::attribution::code::{self, EditIndex, EditLines, FEW_LINES};
use crate::query::history::LoggedEdit;
use crate::store::repository::{Checkouts, Kinship};

/// A commit is compared with so many of a file's latest edits, and with as many for each line that older ones wrote.
const LATEST_EDITS: usize = 40;

/// The logged edits by each ending of their paths, so that a file finds its own among many.
pub struct EditsByName<'w> {
    /// Oldest first.
    edits: &'w [LoggedEdit],
    lines: Vec<OnceLock<EditLines>>,
    by_ending: HashMap<String, SameEnding>,
}

/// The edits whose paths have one ending.
#[derive(Default)]
struct SameEnding {
    /// Their indexes among all the edits.
    edits: Vec<usize>,
    by_line: OnceLock<EditIndex>,
}

impl<'w> EditsByName<'w> {
    pub fn new(edits: &'w [LoggedEdit]) -> EditsByName<'w> {
        let mut by_ending: HashMap<String, SameEnding> = HashMap::new();
        for (position, edit) in edits.iter().enumerate() {
            let path = edit.path.as_str().to_lowercase();
            let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
            for start in starts.chain([0]) {
                by_ending.entry(path[start..].to_owned()).or_default().edits.push(position);
            }
        }
        EditsByName { edits, lines: edits.iter().map(|_| OnceLock::new()).collect(), by_ending }
    }

    /// The edits of `path` that can have a share in `commit`, oldest first. Their number does not grow with the
    /// file's history, so a range takes linear time.
    fn bearing_on(&self, path: &PathKey, commit: &Commit, changed: &ChangedLines) -> Vec<usize> {
        let Some(same) = self.by_ending.get(&path.as_str().to_lowercase()) else { return Vec::new() };
        if same.edits.len() <= LATEST_EDITS {
            return same.edits.clone();
        }
        let by_line = same
            .by_line
            .get_or_init(|| EditIndex::new(&Vec::from_iter(same.edits.iter().map(|&edit| self.lines_of(edit))), &[]));
        let mut chosen = BTreeSet::new();
        for time in [commit.authored, commit.committed] {
            let end = same.edits.partition_point(|&edit| self.edits[edit].origin.time <= Some(time.plus(CLOCK_SLACK)));
            chosen.extend(end.saturating_sub(LATEST_EDITS)..end);
            let writers = changed.added.iter().map(|line| by_line.writers(line));
            for edits in writers.chain(changed.removed.iter().map(|line| by_line.erasers(line))) {
                chosen.extend(edits[..edits.partition_point(|&edit| edit < end)].iter().rev().take(LATEST_EDITS));
            }
        }
        chosen.into_iter().map(|index| same.edits[index]).collect()
    }

    fn lines_of(&self, position: usize) -> &EditLines {
        self.lines[position].get_or_init(|| EditLines::of(&self.edits[position].diff, &self.edits[position].swaps))
    }
}

/// Who wrote the lines of one commit.
#[derive(Default)]
pub struct CommitShares<'w> {
    /// The lines that the commit adds or removes, less those of generated files that no edit wrote.
    pub changed_lines: usize,
    pub shares: Vec<EditShare<'w>>,
}

/// What one edit did towards a commit.
#[derive(Clone)]
pub struct EditShare<'w> {
    pub edit: &'w LoggedEdit,
    /// How many of the commit's changed lines it was the last to write or erase.
    pub wrote: usize,
    /// In how many places the commit changes, reformats or adds to the code that it wrote.
    pub reworked: usize,
    /// Milliseconds from the edit until the commit was first made. Negative for an edit that was amended in.
    pub age: i64,
    /// Whether more than a line or two says that the edit was made in this project.
    pub is_surely_this_project: bool,
}

/// An edit that may have written lines of one file of the commit.
struct Claimant<'e, 'w> {
    lines: &'e EditLines,
    claim: Claim,
    share: EditShare<'w>,
}

/// Which of two edits that wrote the same line gets it. Fields are compared in this order, and greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    kinship: Kinship,
    /// After the commit was first made, an edit is more likely later work than an amendment.
    is_before_the_commit: bool,
    is_within_a_day: bool,
    is_by_an_editing_tool: bool,
    recency: Recency,
}

impl<'w> CommitShares<'w> {
    pub fn of(commit: &Commit, files: &[FilePatch], edits: &EditsByName<'w>, checkouts: &Checkouts) -> Self {
        let mut all = CommitShares::default();
        for file in files {
            let changed = ChangedLines::of(file);
            let mut claimants = claimants(commit, file, &changed, edits, checkouts);
            share_out(&changed, &mut claimants);
            let is_written_by_edits = claimants.iter().any(|claimant| claimant.share.wrote > 0);
            if is_generated(file) && !is_written_by_edits {
                log::debug!("left {} out of {}: it is generated", file.paths()[0], commit.short_hash());
                continue;
            }
            all.changed_lines += changed.added.len() + changed.removed.len();
            let shares = claimants.into_iter().map(|claimant| claimant.share);
            all.shares.extend(shares.filter(|share| share.wrote + share.reworked > 0));
        }
        all
    }
}

fn is_generated(file: &FilePatch) -> bool {
    let path = file.paths()[0];
    match file.hunks.first() {
        Some(hunk) if hunk.kept.is_empty() => code::is_generated(path, &hunk.added),
        Some(hunk) => code::is_generated(path, &hunk.kept),
        None => false,
    }
}

/// The edits of `file` that came in time for `commit`, the strongest claim first.
fn claimants<'e, 'w>(
    commit: &Commit,
    file: &FilePatch,
    changed: &ChangedLines,
    edits: &'e EditsByName<'w>,
    checkouts: &Checkouts,
) -> Vec<Claimant<'e, 'w>> {
    let mut claimants = Vec::new();
    for path in file.paths().into_iter().map(PathKey::new) {
        for position in edits.bearing_on(&path, commit, changed) {
            let edit = &edits.edits[position];
            let Some(time) = edit.origin.time.filter(|&time| time <= commit.committed.plus(CLOCK_SLACK)) else {
                log::debug!("dropped {edit} for {}: it was made after the commit", commit.short_hash());
                continue;
            };
            let kinship = checkouts
                .of_file(&edit.path, &path, edit.origin.cwd.as_ref())
                .map_or(Kinship::Foreign, |checkout| checkout.kinship);
            let lines = edits.lines_of(position);
            let known = lines.seen.iter().filter(|line| code::is_distinctive(line) && changed.all.contains(*line));
            let known = known.take(FEW_LINES).count();
            if kinship == Kinship::Foreign || (kinship == Kinship::Unknown && known == 0) {
                log::debug!("dropped {edit} for {}: nothing ties it to this project", commit.short_hash());
                continue;
            }
            let age = commit.authored.plus(CLOCK_SLACK).since(time);
            let claim = Claim {
                kinship,
                is_before_the_commit: age >= 0,
                is_within_a_day: age <= DAY,
                is_by_an_editing_tool: !edit.is_by_shell,
                recency: Recency::of(edit),
            };
            let is_surely_this_project = kinship > Kinship::Unknown || known >= FEW_LINES;
            let share = EditShare { edit, wrote: 0, reworked: 0, age, is_surely_this_project };
            claimants.push(Claimant { lines, claim, share });
        }
    }
    claimants.sort_by_key(|claimant| Reverse(claimant.claim));
    claimants
}

/// Gives each changed line to the first of `claimants` that wrote or erased it.
fn share_out(changed: &ChangedLines, claimants: &mut [Claimant]) {
    let wanted: Vec<&str> = changed.added.iter().chain(&changed.removed).map(String::as_str).collect();
    let index = EditIndex::new(&claimants.iter().map(|claimant| claimant.lines).collect::<Vec<_>>(), &wanted);

    let mut changed_in_part: HashMap<String, usize> = HashMap::new();
    for line in &changed.added {
        let mut writer = index.writers(line).first().copied();
        for part in index.part_writers(line) {
            let before = line.replace(&part.piece.new, &part.piece.old);
            if changed.removed.contains(&before) {
                writer = Some(writer.map_or(part.edit, |whole| whole.min(part.edit)));
                changed_in_part.insert(before, part.edit);
                break;
            }
        }
        if let Some(writer) = writer {
            claimants[writer].share.wrote += 1;
        }
    }
    for line in &changed.removed {
        if let Some(&eraser) = index.erasers(line).first().into_iter().chain(changed_in_part.get(line)).min() {
            claimants[eraser].share.wrote += 1;
        }
    }

    for line in changed.removed.iter().chain(&changed.reformatted).filter(|line| code::is_distinctive(line)) {
        if let Some(&writer) = index.writers(line).first() {
            claimants[writer].share.reworked += 1;
        }
    }
    for [before, after] in &changed.enclosing {
        if let (Some(&writer), Some(&other)) = (index.writers(before).first(), index.writers(after).first())
            && claimants[writer].share.edit.origin.session() == claimants[other].share.edit.origin.session()
        {
            claimants[writer].share.reworked += 1;
        }
    }
}
