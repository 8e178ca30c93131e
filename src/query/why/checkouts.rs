//! Telling the same file in another checkout from its namesake in another project.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::acts::Act;
use super::lines::{self, EditLines, FEW_LINES, squeeze};
use crate::basics::git::Repo;
use crate::basics::path::{self, PathKey};
use crate::model::Edit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// Another project, or a folder inside this one.
    Foreign,
    /// No repository on this disk, so only what was written there can tell.
    Unknown,
    /// Not on this disk, but named as the repository is.
    SameName,
    /// A worktree or a clone.
    Same,
    /// The very checkout that was asked about.
    This,
}

pub struct Checkouts<'r> {
    repo: &'r Repo,
    worktrees: Vec<PathKey>,
    names: Vec<String>,
    judged: HashMap<PathKey, Kinship>,
}

impl<'r> Checkouts<'r> {
    pub fn of(repo: &'r Repo) -> Checkouts<'r> {
        let worktrees: Vec<PathKey> = repo.worktrees().iter().chain([&repo.top]).map(|top| PathKey::of(top)).collect();
        let remotes: Vec<PathKey> = repo.remote_urls().iter().map(|url| PathKey::new(&url.replace(':', "/"))).collect();
        let names =
            worktrees.iter().chain(&remotes).map(|path| path.name().trim_end_matches(".git").to_lowercase()).collect();
        Checkouts { repo, worktrees, names, judged: HashMap::new() }
    }

    /// The checkout in which `act` edited the repository's file `relative`, and how it stands to this one.
    pub fn of_edit(&mut self, act: &Act, relative: &PathKey) -> Option<(PathKey, Kinship)> {
        let top = act.edit()?.0.strip_tail(relative)?;
        let kinship = self.judge(&top);
        // In a checkout at `/a/shop`, `/a/shop/docs/README.md` is not the top's `README.md`.
        let named_cwd = act.cwd.iter().filter(|cwd| self.has_the_name(cwd));
        let is_subfolder = named_cwd
            .chain(&self.worktrees)
            .any(|above| top != *above && top.is_within(above) && !is_worktree_folder(&top, above));
        Some((top, if kinship == Kinship::Unknown && is_subfolder { Kinship::Foreign } else { kinship }))
    }

    /// How a session's working directory stands to this repository.
    pub fn of_folder(&mut self, folder: &PathKey) -> Kinship {
        if self.worktrees.iter().any(|top| folder.is_within(top)) {
            return Kinship::Same;
        }
        match on_disk(folder).map(Repo::containing) {
            Some(Ok(other)) => self.judge(&PathKey::of(&other.top)),
            Some(Err(_)) => Kinship::Unknown,
            None => self.judge(folder),
        }
    }

    fn has_the_name(&self, folder: &PathKey) -> bool {
        self.names.contains(&folder.name().to_lowercase())
    }

    fn judge(&mut self, top: &PathKey) -> Kinship {
        if self.worktrees.contains(top) {
            return if *top == PathKey::of(&self.repo.top) { Kinship::This } else { Kinship::Same };
        }
        let by_name = if self.has_the_name(top) { Kinship::SameName } else { Kinship::Unknown };
        let other_repo =
            || on_disk(top).and_then(|folder| Some((path::resolve(folder), Repo::containing(folder).ok()?)));
        *self.judged.entry(top.clone()).or_insert_with(|| match other_repo() {
            None => by_name,
            Some((folder, other)) if other.top == folder && is_clone(&other, self.repo) => Kinship::Same,
            Some(_) => Kinship::Foreign,
        })
    }
}

/// Never a network share: looking at one would use the network.
fn on_disk(folder: &PathKey) -> Option<&Path> {
    Some(Path::new(folder.as_str()))
        .filter(|path| !folder.as_str().starts_with("//") && path.is_absolute() && path.is_dir())
}

fn is_clone(a: &Repo, b: &Repo) -> bool {
    let shares = |list: fn(&Repo) -> Vec<String>| {
        let theirs = list(b);
        list(a).iter().any(|item| theirs.contains(item))
    };
    a.top == b.top || shares(Repo::first_commits) || shares(Repo::remote_urls)
}

/// Worktrees inside a checkout are kept in a hidden folder, or one named for them.
fn is_worktree_folder(top: &PathKey, above: &PathKey) -> bool {
    let below = top.as_str().get(above.as_str().len()..).unwrap_or_default();
    below.contains("worktree") || (below.starts_with("/.") && below[1..].contains('/'))
}

/// Lines that a file has or has had.
pub struct KnownLines(HashSet<String>);

/// How many of some distinctive lines are known from a file, and how many are not.
#[derive(Clone, Copy, Default)]
pub struct Agreement {
    pub known: usize,
    unknown: usize,
}

impl Agreement {
    pub fn is_mostly_known(self) -> bool {
        self.known > self.unknown
    }
}

impl KnownLines {
    pub fn new<'l>(lines: impl Iterator<Item = &'l str>) -> KnownLines {
        KnownLines(lines.map(squeeze).collect())
    }

    pub fn agreement<'l>(&self, lines: impl IntoIterator<Item = &'l String>) -> Agreement {
        let known: Vec<bool> =
            lines.into_iter().filter(|line| lines::is_distinctive(line)).map(|line| self.0.contains(line)).collect();
        let count = known.iter().filter(|known| **known).count();
        Agreement { known: count, unknown: known.len() - count }
    }

    /// Whether `edits`, all of one checkout, are of this file: `Some(true)` if one of them alone
    /// shows it, `Some(false)` if only a line or two do, which may be boilerplate.
    pub fn vouch_for<'e>(&self, edits: impl Iterator<Item = &'e Edit>) -> Option<bool> {
        let mut pooled = HashSet::new();
        for seen in edits.map(|edit| EditLines::of(edit).seen) {
            let agreement = self.agreement(&seen);
            if agreement.known >= FEW_LINES && agreement.is_mostly_known() {
                return Some(true);
            }
            pooled.extend(seen);
        }
        self.agreement(&pooled).is_mostly_known().then_some(false)
    }
}
