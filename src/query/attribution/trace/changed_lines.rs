//! What one commit does to the lines of one file.

use std::collections::HashSet;

use crate::basics::git::{FilePatch, Hunk};
use crate::query::attribution::code::{self, squeeze};

/// Lines further than this from an insertion do not enclose it.
const REACH: usize = 6;

/// The squeezed lines of one file of a commit. Lines without words are left out.
pub struct ChangedLines {
    /// Lines that the file did not have already.
    pub added: HashSet<String>,
    /// Lines that it has no more.
    pub removed: HashSet<String>,
    /// Lines that were only indented, aligned or moved.
    pub reformatted: HashSet<String>,
    /// For each place where lines were added, the nearest distinctive lines before and after it.
    pub enclosing: Vec<[String; 2]>,
    /// All the file's lines, before and after.
    pub all: HashSet<String>,
}

impl ChangedLines {
    /// `file` must have all its unchanged lines.
    pub fn of(file: &FilePatch) -> ChangedLines {
        let squeezed = |side: fn(&Hunk) -> &Vec<String>| -> HashSet<String> {
            file.hunks.iter().flat_map(side).map(|line| squeeze(line)).filter(|line| code::has_words(line)).collect()
        };
        let added = squeezed(|hunk| &hunk.added);
        let removed = squeezed(|hunk| &hunk.removed);
        let kept = squeezed(|hunk| &hunk.kept);
        let mut changed = ChangedLines {
            added: &added - &removed,
            removed: &removed - &added,
            reformatted: &added & &removed,
            enclosing: file.hunks.iter().flat_map(enclosing_lines).collect(),
            all: kept.iter().chain(&added).chain(&removed).cloned().collect(),
        };
        // A line that the file has elsewhere too says little, unless the commit changes no other.
        if changed.added.iter().chain(&changed.removed).any(|line| !kept.contains(line)) {
            changed.added.retain(|line| !kept.contains(line));
            changed.removed.retain(|line| !kept.contains(line));
        }
        changed
    }
}

fn enclosing_lines(hunk: &Hunk) -> impl Iterator<Item = [String; 2]> {
    hunk.insertions.iter().filter_map(|&insertion| {
        let (before, after) = hunk.kept.split_at(insertion);
        Some([nearest_distinctive(before.iter().rev())?, nearest_distinctive(after.iter())?])
    })
}

fn nearest_distinctive<'l>(lines: impl Iterator<Item = &'l String>) -> Option<String> {
    lines.take(REACH).map(|line| squeeze(line)).find(|line| code::is_distinctive(line))
}
