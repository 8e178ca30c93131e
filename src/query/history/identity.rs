//! Telling the edits of a file, in any checkout, from those of its namesakes in other projects.

use std::collections::{HashMap, HashSet};

use super::edits::LoggedEdit;
use super::lines::{FEW_LINES, is_distinctive, squeeze};
use crate::basics::path::PathKey;
use crate::model::DiffLine;
use crate::store::repository::{Checkout, Checkouts, Kinship};

/// An edit that is taken to be of the file that was asked about.
pub struct IdentifiedEdit<'w> {
    pub edit: &'w LoggedEdit,
    pub identification: Identification,
}

/// What shows that an edited path is the file, from the least sure to the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identification {
    /// The folder is not on this disk, and only its name ties it to the repository.
    FolderName,
    /// The folder is not on this disk, and a line or two tie it to the file. They may be boilerplate.
    FewLines,
    /// The folder is not on this disk, but what was edited there is plainly this file.
    Content,
    /// The path is in a worktree or a clone.
    Clone,
    /// The path is the one that was asked about.
    Path,
}

impl Identification {
    pub fn is_sure(self) -> bool {
        self >= Identification::Content
    }
}

/// Those of `edits` that are of the repository's file, in the same order.
///
/// The file has had the `names`, from the top of the repository, and the squeezed `known_lines`.
/// A path among `spellings` is the file itself.
pub fn edits_in_any_checkout<'w>(
    edits: &'w [LoggedEdit],
    checkouts: &Checkouts,
    names: &[PathKey],
    spellings: &[PathKey],
    known_lines: &HashSet<String>,
) -> Vec<IdentifiedEdit<'w>> {
    let mut located: Vec<(Checkout, &LoggedEdit)> = Vec::new();
    for edit in edits {
        let closest = names
            .iter()
            .filter_map(|name| checkouts.of_file(&edit.path, name, edit.origin.cwd.as_ref()))
            .max_by_key(|found| found.kinship);
        let checkout = match closest {
            _ if spellings.contains(&edit.path) => Checkout { top: edit.path.clone(), kinship: Kinship::This },
            Some(checkout) if checkout.kinship > Kinship::Foreign => checkout,
            Some(_) => {
                log::debug!("dropped {edit}: it is in another project, or in a subfolder of this one");
                continue;
            }
            None => continue,
        };
        located.push((checkout, edit));
    }

    let mut tallies: HashMap<PathKey, LineTally> = HashMap::new();
    for (checkout, edit) in &located {
        let tally = tallies.entry(checkout.top.clone()).or_default();
        if checkout.kinship < Kinship::Clone {
            tally.add(edit, known_lines);
        }
    }
    let mut identified = Vec::new();
    for (checkout, edit) in located {
        match identify(checkout.kinship, &tallies[&checkout.top]) {
            Some(identification) => identified.push(IdentifiedEdit { edit, identification }),
            None => log::debug!("dropped {edit}: the lines edited in that folder are not this file's"),
        }
    }
    identified
}

fn identify(kinship: Kinship, tally: &LineTally) -> Option<Identification> {
    let is_mostly_known = tally.known.len() > tally.unknown.len();
    match kinship {
        Kinship::This => Some(Identification::Path),
        Kinship::Clone => Some(Identification::Clone),
        Kinship::SameName | Kinship::Unknown if tally.has_a_telling_edit => Some(Identification::Content),
        Kinship::SameName if is_mostly_known => Some(Identification::Content),
        Kinship::SameName => Some(Identification::FolderName),
        Kinship::Unknown if is_mostly_known => Some(Identification::FewLines),
        Kinship::Unknown | Kinship::Foreign => None,
    }
}

/// The distinctive lines that the edits in one checkout show, split by whether the file has ever had them.
#[derive(Default)]
struct LineTally {
    known: HashSet<String>,
    unknown: HashSet<String>,
    /// Whether one edit alone shows several lines, most of which are the file's.
    has_a_telling_edit: bool,
}

impl LineTally {
    fn add(&mut self, edit: &LoggedEdit, known_lines: &HashSet<String>) {
        if self.has_a_telling_edit {
            return;
        }
        let squeezed = |line: &DiffLine| match line {
            DiffLine::Kept(text) | DiffLine::Added(text) | DiffLine::Removed(text) => Some(squeeze(text)),
            DiffLine::Gap => None,
        };
        let distinctive = edit.diff.iter().filter_map(squeezed).filter(|line| is_distinctive(line));
        let (known, unknown): (HashSet<String>, HashSet<String>) =
            distinctive.partition(|line| known_lines.contains(line));
        self.has_a_telling_edit = known.len() >= FEW_LINES && known.len() > unknown.len();
        self.known.extend(known);
        self.unknown.extend(unknown);
    }
}
