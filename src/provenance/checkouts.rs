//! Telling the same file in another checkout from its namesake in another project.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::acts::Act;
use super::lines::{EditLines, squeeze};
use crate::git::Repo;
use crate::log::Edit;
use crate::path::{self, PathKey};
use crate::store::Held;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// Another project, or a folder inside this one.
    Foreign,
    /// Not on this disk, so only what was written there can tell.
    Unknown,
    /// Not on this disk, but named as the repository is.
    SameName,
    Same,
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
        // With the session in `/a/shop`, `/a/shop/docs/README.md` is not the top's `README.md`.
        let is_subfolder = act
            .cwd
            .iter()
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

    fn judge(&mut self, top: &PathKey) -> Kinship {
        if self.worktrees.contains(top) {
            return Kinship::Same;
        }
        let by_name =
            if self.names.contains(&top.name().to_lowercase()) { Kinship::SameName } else { Kinship::Unknown };
        *self.judged.entry(top.clone()).or_insert_with(|| {
            match on_disk(top).map(|folder| (folder, Repo::containing(folder))) {
                None => by_name,
                Some((folder, Ok(other))) if other.top == path::resolve(folder) && is_clone(&other, self.repo) => {
                    Kinship::Same
                }
                Some(_) => Kinship::Foreign,
            }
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

fn is_worktree_folder(top: &PathKey, above: &PathKey) -> bool {
    top.as_str()[above.as_str().len()..].contains("worktree")
}

/// Every line that a file has or has had.
pub struct KnownLines(HashSet<String>);

impl KnownLines {
    pub fn new<'l>(lines: impl Iterator<Item = &'l str>) -> KnownLines {
        KnownLines(lines.map(squeeze).collect())
    }

    /// The checkouts in which most of what was written to the file is known from it.
    pub fn vouch_for<'a>(&self, edits: impl Iterator<Item = (&'a PathKey, &'a Held<Act>)>) -> HashSet<PathKey> {
        let agrees = |edit: &Edit| {
            let (known, unknown): (Vec<_>, Vec<_>) =
                EditLines::of(edit).distinctive().map(|line| self.0.contains(line)).partition(|known| *known);
            known.len() > unknown.len()
        };
        let mut vouched = HashSet::new();
        for (top, act) in edits {
            if !vouched.contains(top) && act.item.edit().is_some_and(|(_, edit)| agrees(edit)) {
                vouched.insert(top.clone());
            }
        }
        vouched
    }
}
