//! Finding the edit behind each version of a line.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::OnceLock;

use super::committing::CLOCK_SLACK;
use super::versions::{NEIGHBOURS, Version};
use crate::basics::time::{DAY, Time};
use crate::query::attribution::code::{self, EarlierLine, EditIndex, EditLines, LineChange, squeeze};
use crate::query::history::{Identification, IdentifiedEdit, LoggedEdit};

/// A shorter piece of a line is in many lines by chance.
const SHORTEST_PIECE: usize = 8;
/// An edit this much older than the line's commit may have been undone, and the line typed again.
const STALE: i64 = 14 * DAY;
/// Of the edits that wrote a line like `return nil`, only this many of the latest are weighed.
const MOST_CANDIDATES: usize = 100;
/// A line is followed through this many edits between two commits.
const MOST_DRAFTS: usize = 8;

/// An edit of the file, with the lines that it changed.
pub struct FileEdit<'w> {
    pub edit: &'w LoggedEdit,
    pub lines: EditLines,
    pub identification: Identification,
}

impl<'w> From<IdentifiedEdit<'w>> for FileEdit<'w> {
    fn from(IdentifiedEdit { edit, identification }: IdentifiedEdit<'w>) -> FileEdit<'w> {
        FileEdit { edit, lines: EditLines::of(&edit.diff, &edit.swaps), identification }
    }
}

/// An edit that wrote one version of a line.
pub struct LineAuthor<'f> {
    pub edit: &'f FileEdit<'f>,
    /// Which of the line's versions it led to: 0 for the present one.
    pub version: usize,
    pub change: LineChange,
    /// False if the edit wrote only a part of the line.
    pub is_whole: bool,
    /// Whether what it wrote could not be another line: it shows the neighbours, wrote the whole file, or made git's very change.
    pub is_placed: bool,
    /// Whether it also shows several of the lines around it, which is proof of the file too.
    pub is_surrounded: bool,
    /// Set if the edit came so long before the commit that it may not be the one.
    pub stale_days: Option<i64>,
}

/// The edits of one file, ready to be asked about its lines.
pub struct AuthorFinder<'f> {
    /// Oldest first.
    edits: &'f [FileEdit<'f>],
    index: EditIndex,
    /// For each edit, what its squeezed lines replaced. Worked out when first needed.
    replacements: Vec<OnceLock<HashMap<String, EarlierLine>>>,
    /// The file as it is now, squeezed, and how often it has each line.
    file_lines: &'f [String],
    counts: HashMap<&'f str, usize>,
    /// How many of its lines have each piece that an edit put in.
    piece_counts: HashMap<String, usize>,
}

/// What is looked for: an edit that wrote `text` no later than `deadline`.
struct WantedLine<'s> {
    text: &'s str,
    deadline: Option<Time>,
    /// The lines around it today, and those that came with it.
    neighbours: &'s [&'s String],
    companions: &'s [String],
}

/// How well an edit fits a wanted. Fields are compared in this order, and greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EditFit {
    is_whole: bool,
    /// How many lines around it the edit shows, or the most for a line that needs no neighbours.
    placement: usize,
    is_by_an_editing_tool: bool,
    is_surely_this_file: bool,
    is_in_this_checkout: bool,
    recency: Recency,
}

/// The latest edit to write a line is its author. But writing a whole file again repeats lines that an
/// earlier edit had the reason for, so any other edit beats it, and so does an earlier one of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Recency {
    WholeFile(Reverse<Option<Time>>),
    Part(Option<Time>),
}

impl Recency {
    pub(super) fn of(edit: &LoggedEdit) -> Recency {
        let time = edit.origin.time;
        if edit.is_whole_file { Recency::WholeFile(Reverse(time)) } else { Recency::Part(time) }
    }
}

impl<'f> AuthorFinder<'f> {
    /// `wanted` are the squeezed lines that will be asked about.
    pub fn new(edits: &'f [FileEdit<'f>], file_lines: &'f [String], wanted: &[&str]) -> AuthorFinder<'f> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for line in file_lines {
            *counts.entry(line).or_default() += 1;
        }
        let edit_lines: Vec<&EditLines> = edits.iter().map(|found| &found.lines).collect();
        AuthorFinder {
            edits,
            index: EditIndex::new(&edit_lines, wanted),
            replacements: edits.iter().map(|_| OnceLock::new()).collect(),
            file_lines,
            counts,
            piece_counts: code::count_pieces(&edit_lines, file_lines),
        }
    }

    /// The edits behind `versions[version]` of the file's line at `position`: the last one, and then its drafts.
    pub fn authors(&self, position: usize, versions: &[Version], version: usize) -> Vec<LineAuthor<'f>> {
        let Version { text, commit, companions, .. } = &versions[version];
        let committed_before = versions.get(version + 1).map(|earlier| earlier.text.as_str());
        let neighbours: Vec<&String> = code::neighbours(self.file_lines, position, NEIGHBOURS).collect();
        let deadline = commit.as_ref().map(|commit| commit.committed.plus(CLOCK_SLACK));
        let mut wanted = WantedLine { text, deadline, neighbours: &neighbours, companions };

        let mut authors: Vec<LineAuthor> = Vec::new();
        while let Some((edit, fit)) = self.best_edit(&wanted).filter(|_| authors.len() < MOST_DRAFTS) {
            let time = self.edits[edit].edit.origin.time;
            let age = commit.as_ref().zip(time).map_or(0, |(commit, time)| commit.authored.since(time));
            let replacement = self.replacement_in(edit, wanted.text);
            let seen = &self.edits[edit].lines.seen;
            let wrote_the_file = self.edits[edit].edit.is_whole_file;
            let made_gits_change = replacement.is_some_and(|old| Some(old.earlier.as_str()) == committed_before);
            authors.push(LineAuthor {
                edit: &self.edits[edit],
                version,
                change: replacement.map_or(LineChange::Wrote, |replacement| replacement.change),
                is_whole: fit.is_whole,
                is_placed: fit.placement >= NEIGHBOURS || (fit.is_whole && (wrote_the_file || made_gits_change)),
                is_surrounded: neighbours.iter().filter(|line| seen.contains(**line)).count() >= NEIGHBOURS,
                stale_days: Some(age / DAY).filter(|_| age > STALE),
            });
            match replacement {
                Some(draft) if Some(draft.earlier.as_str()) != committed_before && time.is_some() => {
                    wanted = WantedLine { text: &draft.earlier, deadline: time.map(|time| time.plus(-1)), ..wanted };
                }
                _ => break,
            }
        }
        // git sees the whole step, where an edit may show only a half of a move or one line of a rename.
        if let [only] = &mut authors[..]
            && (only.change == LineChange::Wrote || versions[version].change == LineChange::Renamed)
        {
            only.change = versions[version].change;
        }
        authors
    }

    fn best_edit(&self, wanted: &WantedLine) -> Option<(usize, EditFit)> {
        let in_time = |edit: usize| wanted.deadline.is_none() || self.edits[edit].edit.origin.time <= wanted.deadline;
        let writers = self.index.writers(wanted.text);
        let (timely, late) = writers.split_at(writers.partition_point(|&edit| in_time(edit)));
        if let Some(&first) = late.first() {
            log::debug!("dropped {} and any after it for `{}`: too late", self.edits[first].edit, wanted.text);
        }
        let mut candidates: Vec<(usize, EditFit)> = Vec::new();
        for &edit in timely.iter().rev().take(MOST_CANDIDATES) {
            candidates.extend(self.fit_of_whole_line(edit, wanted).map(|fit| (edit, fit)));
        }
        if candidates.is_empty() {
            for part in self.index.part_writers(wanted.text).iter().filter(|part| in_time(part.edit)) {
                let fit = self.fit_of_part(part.edit, &part.piece.old, &part.piece.new, wanted);
                candidates.extend(fit.map(|fit| (part.edit, fit)));
            }
        }
        candidates.into_iter().max_by(|(_, a), (_, b)| a.cmp(b))
    }

    /// A line that could stand anywhere needs its neighbours to place it.
    fn fit_of_whole_line(&self, edit: usize, wanted: &WantedLine) -> Option<EditFit> {
        let seen = &self.edits[edit].lines.seen;
        let is_unique = code::has_words(wanted.text) && self.counts.get(wanted.text).is_none_or(|&count| count == 1);
        if is_unique && code::is_distinctive(wanted.text) {
            return Some(self.fit(edit, true, usize::MAX));
        }
        let neighbours_seen = wanted.neighbours.iter().filter(|line| seen.contains(**line)).count();
        let companions_seen = wanted.companions.iter().filter(|line| seen.contains(*line)).count();
        let has_most_neighbours = neighbours_seen * 2 > wanted.neighbours.len();
        let has_its_companions = companions_seen * 3 > wanted.companions.len() * 2
            && wanted.companions.iter().any(|line| code::is_distinctive(line) && seen.contains(line));
        if !is_unique && !has_most_neighbours && !has_its_companions {
            log::debug!("dropped {} for `{}`: it has other lines around it", self.edits[edit].edit, wanted.text);
            return None;
        }
        Some(self.fit(edit, true, neighbours_seen.max(companions_seen)))
    }

    fn fit_of_part(&self, edit: usize, old: &str, new: &str, wanted: &WantedLine) -> Option<EditFit> {
        // A piece that is a whole line of the file was written as that line.
        if wanted.text.contains(old) || self.counts.contains_key(new) {
            return None;
        }
        let is_only_here = self.piece_counts.get(new).is_none_or(|&count| count == 1);
        let is_long = new.len() >= SHORTEST_PIECE;
        if !is_only_here && !is_long {
            log::debug!("dropped {} for `{}`: many lines have `{new}`", self.edits[edit].edit, wanted.text);
            return None;
        }
        Some(self.fit(edit, false, if is_only_here && is_long { usize::MAX } else { 0 }))
    }

    fn fit(&self, edit: usize, is_whole: bool, placement: usize) -> EditFit {
        let found = &self.edits[edit];
        EditFit {
            is_whole,
            placement,
            is_by_an_editing_tool: !found.edit.is_by_shell,
            is_surely_this_file: found.identification.is_sure(),
            is_in_this_checkout: found.identification == Identification::Path,
            recency: Recency::of(found.edit),
        }
    }

    fn replacement_in(&self, edit: usize, line: &str) -> Option<&EarlierLine> {
        let by_new_line = self.replacements[edit].get_or_init(|| {
            let hunks = code::hunks_of(&self.edits[edit].edit.diff);
            let added = hunks.iter().flat_map(|hunk| &hunk.added);
            let replaced = code::replacements(&hunks).into_iter().flatten();
            added.zip(replaced).filter_map(|(new, old)| Some((squeeze(new), old?))).collect()
        });
        by_new_line.get(line)
    }
}
