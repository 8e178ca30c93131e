//! Telling another checkout of the repository from another project.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use crate::basics::git::{GitError, Repo};
use crate::basics::path::PathKey;
use crate::query::why::work::LoggedEdit;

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
    top: PathKey,
    worktrees: Vec<PathKey>,
    remote_urls: Vec<String>,
    /// The names, in lower case, that a folder with a clone of the repository is likely to have.
    names: Vec<String>,
    verdicts_on_tops: Mutex<HashMap<PathKey, Kinship>>,
    verdicts_on_folders: Mutex<HashMap<PathKey, Kinship>>,
}

impl Checkouts {
    pub fn of(repo: &Repo) -> Result<Checkouts, GitError> {
        let top = PathKey::of(&repo.top);
        let mut worktrees: Vec<PathKey> = repo.worktrees()?.iter().map(|worktree| PathKey::of(worktree)).collect();
        worktrees.push(top.clone());
        let remote_urls = repo.remote_urls()?;
        let remotes: Vec<PathKey> = remote_urls.iter().map(|url| PathKey::new(&url.replace(':', "/"))).collect();
        let name_of = |path: &PathKey| path.name().trim_end_matches(".git").to_lowercase();
        let names = worktrees.iter().chain(&remotes).map(name_of).collect();
        Ok(Checkouts {
            repo: repo.clone(),
            top,
            worktrees,
            remote_urls,
            names,
            verdicts_on_tops: Mutex::default(),
            verdicts_on_folders: Mutex::default(),
        })
    }

    pub fn remote_urls(&self) -> &[String] {
        &self.remote_urls
    }

    /// The checkout in which `edit` changed the repository's file `relative`, or `None` if its path ends otherwise.
    pub fn of_edit(&self, edit: &LoggedEdit, relative: &PathKey) -> Option<Checkout> {
        let top = edit.path.strip_tail(relative)?;
        let mut kinship = self.of_top(&top);
        // In a checkout at `/a/shop`, `/a/shop/docs/README.md` is not the top's `README.md`.
        let named_cwd = edit.origin.cwd.iter().filter(|cwd| self.has_the_name(cwd));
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
        remembered(&self.verdicts_on_folders, folder, || {
            if let Some(other) = repo_around(folder) {
                return self.of_top(&PathKey::of(&other.top));
            }
            let is_below_the_name = folder.as_str().split('/').any(|name| self.names.contains(&name.to_lowercase()));
            if is_below_the_name { Kinship::SameName } else { Kinship::Unknown }
        })
    }

    fn of_top(&self, top: &PathKey) -> Kinship {
        if *top == self.top {
            return Kinship::This;
        }
        if self.worktrees.contains(top) {
            return Kinship::Clone;
        }
        remembered(&self.verdicts_on_tops, top, || self.judge_top(top))
    }

    fn judge_top(&self, top: &PathKey) -> Kinship {
        let by_name = if self.has_the_name(top) { Kinship::SameName } else { Kinship::Unknown };
        let Some(folder) = on_this_disk(top) else { return by_name };
        // Most such folders lie inside some checkout, and a run of git for each would be slow.
        if !folder.join(".git").exists() {
            let is_inside_one = folder.ancestors().any(|above| above.join(".git").exists());
            return if is_inside_one { Kinship::Foreign } else { by_name };
        }
        match repo_around(top) {
            Some(other) if self.is_clone(&other) => Kinship::Clone,
            Some(_) => Kinship::Foreign,
            None => by_name,
        }
    }

    /// Whether `folder` is named as the repository is.
    pub fn has_the_name(&self, folder: &PathKey) -> bool {
        self.names.contains(&folder.name().to_lowercase())
    }

    /// Clones share a remote or a first commit. A repository that git cannot read is not taken for one.
    fn is_clone(&self, other: &Repo) -> bool {
        if other.top == self.repo.top {
            return true;
        }
        if other.remote_urls().unwrap_or_default().iter().any(|url| self.remote_urls.contains(url)) {
            return true;
        }
        let ours = self.repo.first_commits().unwrap_or_default();
        other.first_commits().unwrap_or_default().iter().any(|hash| ours.contains(hash))
    }
}

fn remembered(
    verdicts: &Mutex<HashMap<PathKey, Kinship>>,
    folder: &PathKey,
    judge: impl FnOnce() -> Kinship,
) -> Kinship {
    let mut verdicts = verdicts.lock().expect("no judge panics");
    *verdicts.entry(folder.clone()).or_insert_with(|| {
        let kinship = judge();
        log::debug!("the folder {} is {kinship:?} to this repository", folder.as_str());
        kinship
    })
}

/// A folder from a log, if it is on this disk. Looking at a network share would use the network.
fn on_this_disk(folder: &PathKey) -> Option<&Path> {
    let path = Path::new(folder.as_str());
    if !folder.as_str().starts_with("//") && path.is_absolute() && path.is_dir() { Some(path) } else { None }
}

/// The repository that a folder from a log lies in. One that git cannot read is as good as none.
fn repo_around(folder: &PathKey) -> Option<Repo> {
    Repo::containing(on_this_disk(folder)?).ok()?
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
