//! Telling the edits of a file, in any checkout, from those of its namesakes in other projects.

use std::collections::{HashMap, HashSet};

use crate::basics::path::PathKey;
use crate::query::attribution::code::{self, EditLines, FEW_LINES};
use crate::query::attribution::work::LoggedEdit;
use crate::store::repository::{Checkout, Checkouts, Kinship};

/// An edit that is taken to be of the file that was asked about.
pub struct FileEdit<'w> {
    pub edit: &'w LoggedEdit,
    pub lines: EditLines,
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

impl FileEdit<'_> {
    pub fn new(edit: &LoggedEdit, identification: Identification) -> FileEdit<'_> {
        FileEdit { edit, lines: edit.lines(), identification }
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
) -> Vec<FileEdit<'w>> {
    let mut located: Vec<(Checkout, FileEdit)> = Vec::new();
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
        located.push((checkout, FileEdit::new(edit, Identification::Path)));
    }

    let mut tallies: HashMap<PathKey, LineTally> = HashMap::new();
    for (checkout, found) in &located {
        tallies.entry(checkout.top.clone()).or_default().add(&found.lines, known_lines);
    }
    let mut identified = Vec::new();
    for (checkout, found) in located {
        match identify(checkout.kinship, &tallies[&checkout.top]) {
            Some(identification) => identified.push(FileEdit { identification, ..found }),
            None => log::debug!("dropped {}: the lines edited in that folder are not this file's", found.edit),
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
    fn add(&mut self, edit: &EditLines, known_lines: &HashSet<String>) {
        if self.has_a_telling_edit {
            return;
        }
        let distinctive = edit.seen.iter().filter(|line| code::is_distinctive(line)).cloned();
        let (known, unknown): (Vec<String>, Vec<String>) = distinctive.partition(|line| known_lines.contains(line));
        self.has_a_telling_edit = known.len() >= FEW_LINES && known.len() > unknown.len();
        self.known.extend(known);
        self.unknown.extend(unknown);
    }
}
