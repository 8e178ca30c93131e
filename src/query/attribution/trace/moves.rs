//! Recognising a line that a commit moved from another file.

use std::collections::HashMap;

use crate::basics::git::CommitPatch;
use crate::basics::path::PathKey;
use crate::query::attribution::code::{self, squeeze};

/// The distinctive lines that one commit took out of files, each with the paths of those files.
pub struct Removals<'p> {
    paths_by_line: HashMap<String, Vec<&'p str>>,
}

impl<'p> Removals<'p> {
    pub fn of(patch: &'p CommitPatch) -> Removals<'p> {
        let mut paths_by_line: HashMap<String, Vec<&str>> = HashMap::new();
        for file in &patch.files {
            let Some(path) = file.old_path.as_deref() else { continue };
            let removed = file.hunks.iter().flat_map(|hunk| &hunk.removed).map(|line| squeeze(line));
            for line in removed.filter(|line| code::is_distinctive(line)) {
                let paths = paths_by_line.entry(line).or_default();
                if paths.last() != Some(&path) {
                    paths.push(path);
                }
            }
        }
        Removals { paths_by_line }
    }

    /// The file that the squeezed `line` was moved from, other than the one with `own_names`.
    /// Many files have the same line by chance, so most of the lines that came with it must have left that file too.
    pub fn source_of(&self, line: &str, companions: &[String], own_names: &[PathKey]) -> Option<&'p str> {
        let companions: Vec<&String> = companions.iter().filter(|line| code::is_distinctive(line)).collect();
        let is_source = |path: &&str| {
            let came_along = companions.iter().filter(|line| self.paths_of(line).contains(path)).count();
            came_along * 2 >= companions.len() && !own_names.contains(&PathKey::new(path))
        };
        self.paths_of(line).iter().copied().find(is_source)
    }

    fn paths_of(&self, line: &str) -> &[&'p str] {
        self.paths_by_line.get(line).map_or(&[], Vec::as_slice)
    }
}
