//! Telling another checkout of the repository from another project.

use std::collections::HashMap;
use std::sync::Mutex;

use super::disk::DiskRepository;
use super::remote::Remote;
use crate::basics::git::Repo;
use crate::basics::path::{self, PathKey};
use crate::basics::problems::lock;

/// How a folder in a log stands to the repository that was asked about, from furthest to closest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kinship {
    /// Another project, or a folder inside this one.
    Foreign,
    /// No repository on this disk, so only what was written there can tell.
    Unknown,
    /// Not on this disk, but named as the repository is.
    SameName,
    /// A worktree or a clone.
    Clone,
    /// The very checkout that was asked about.
    This,
}

/// The folder that an edit took for the top of the repository.
#[derive(Clone)]
pub struct Checkout {
    pub top: PathKey,
    pub kinship: Kinship,
}

/// What is known about the checkouts of one repository. It remembers its verdicts, as each can cost runs of git.
pub struct Checkouts {
    repo: Repo,
    worktrees: Vec<PathKey>,
    remotes: Vec<Remote>,
    /// The names, in lower case, that a folder with a clone of the repository is likely to have.
    names: Vec<String>,
    verdicts: Mutex<HashMap<PathKey, Kinship>>,
}

impl Checkouts {
    pub fn of(repo: &Repo) -> Checkouts {
        let on_disk = DiskRepository::at(&repo.top);
        let (worktrees, remotes) = (on_disk.checkouts(), on_disk.remotes());
        let names = worktrees.iter().map(PathKey::name).chain(remotes.iter().map(Remote::name));
        let names = names.map(|name| name.trim_end_matches(".git").to_lowercase()).collect();
        Checkouts { repo: repo.clone(), worktrees, remotes, names, verdicts: Mutex::default() }
    }

    pub fn remotes(&self) -> &[Remote] {
        &self.remotes
    }

    /// The checkout in which `file` is the repository's file `relative`, or `None` if its path ends otherwise.
    /// `cwd` is the working directory of the session that named the file.
    pub fn of_file(&self, file: &PathKey, relative: &PathKey, cwd: Option<&PathKey>) -> Option<Checkout> {
        let top = file.strip_tail(relative)?;
        let mut kinship = self.of_top(&top);
        // In a checkout at `/a/shop`, `/a/shop/docs/README.md` is not the top's `README.md`.
        let named_cwd = cwd.into_iter().filter(|cwd| self.has_the_name(cwd));
        if kinship == Kinship::Unknown && named_cwd.chain(&self.worktrees).any(|above| is_subfolder(&top, above)) {
            kinship = Kinship::Foreign;
        }
        Some(Checkout { top, kinship })
    }

    /// How a session's working directory, which may lie below the top of its checkout, stands to the repository.
    pub fn of_folder(&self, folder: &PathKey) -> Kinship {
        if self.worktrees.iter().any(|top| folder.is_within(top)) {
            return Kinship::Clone;
        }
        if let Some(other) = repository_around(folder) {
            return self.of_top(&PathKey::of(&other.top));
        }
        let is_below_the_name = folder.as_str().split('/').any(|name| self.names.contains(&name.to_lowercase()));
        if is_below_the_name { Kinship::SameName } else { Kinship::Unknown }
    }

    /// Whether `folder` is named as the repository is.
    pub fn has_the_name(&self, folder: &PathKey) -> bool {
        self.names.contains(&folder.name().to_lowercase())
    }

    fn of_top(&self, top: &PathKey) -> Kinship {
        *lock(&self.verdicts).entry(top.clone()).or_insert_with(|| {
            let kinship = self.judge_top(top);
            log::debug!("the folder {} is {kinship:?} to this repository", top.as_str());
            kinship
        })
    }

    fn judge_top(&self, top: &PathKey) -> Kinship {
        if *top == PathKey::of(&self.repo.top) {
            return Kinship::This;
        }
        if self.worktrees.contains(top) {
            return Kinship::Clone;
        }
        match repository_around(top) {
            Some(other) if PathKey::of(&other.top) == *top && self.is_clone(&other) => Kinship::Clone,
            Some(_) => Kinship::Foreign,
            None if self.has_the_name(top) => Kinship::SameName,
            None => Kinship::Unknown,
        }
    }

    /// Clones share a remote or a first commit. A repository that git cannot read has no first commit.
    fn is_clone(&self, other: &DiskRepository) -> bool {
        let top = path::resolve(&other.top);
        if top == self.repo.top || other.remotes().iter().any(|remote| self.remotes.contains(remote)) {
            return true;
        }
        let Ok(Some(other)) = Repo::containing(&top) else { return false };
        let ours = self.repo.first_commits().unwrap_or_default();
        other.first_commits().unwrap_or_default().iter().any(|hash| ours.contains(hash))
    }
}

/// The repository that `folder` lies in. A folder that is gone may have been a checkout itself, so it lies in none.
fn repository_around(folder: &PathKey) -> Option<DiskRepository> {
    if path::local(folder.as_str())?.is_dir() { DiskRepository::around(folder.as_str()) } else { None }
}

/// Whether `folder` is an ordinary folder inside `checkout`. Worktrees are kept in a hidden one, or one named for them.
fn is_subfolder(folder: &PathKey, checkout: &PathKey) -> bool {
    if folder == checkout || !folder.is_within(checkout) {
        return false;
    }
    let below = &folder.as_str()[checkout.as_str().len()..];
    let is_worktree = below.contains("worktree") || (below.starts_with("/.") && below[1..].contains('/'));
    !is_worktree
}
