//! git's copies of a file that a log names, perhaps in a checkout on another machine.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::origin::LogOrigin;
use super::version::FileState;
use crate::basics::error::{Error, Result};
use crate::basics::git::{Commit, GitError, Repo, Stored};
use crate::basics::path::{self, PathKey};
use crate::basics::time::{SECOND, Time};
use crate::store::Run;
use crate::store::repository::{Checkouts, DiskRepository, Kinship};

/// An edit is tried on this many of the commits before it, and on as many that were rebased since.
const COMMITS_TRIED: usize = 3;

/// The repository that stands in where the logs hold only changes.
pub struct GitFiles<'r> {
    run: &'r Run,
    pub repo: Repo,
    pub checkouts: Checkouts,
    /// The files and folders of the last commit, each by its path in lower case.
    tree: OnceLock<HashMap<String, String>>,
}

/// One file of that repository. It remembers what git has said.
pub struct CommittedFile<'g> {
    git: &'g GitFiles<'g>,
    /// The path from the top of the repository, as git spells it.
    pub name: String,
    /// Whether more than the file's own name says that the log is about this repository.
    pub is_sure: bool,
    commits_by_branch: RefCell<HashMap<Option<Arc<str>>, Vec<Commit>>>,
    states_by_commit: RefCell<HashMap<String, FileState>>,
}

impl<'r> GitFiles<'r> {
    /// The repository in the folder that the user `named`, or else the one on this disk that has `logged`, or else the
    /// current one. It is `None` if there is none, and a failure of git is a warning.
    pub fn open(run: &'r Run, named: Option<&Path>, logged: Option<&str>) -> Result<Option<GitFiles<'r>>> {
        let named = named.map(path::expand);
        if let Some(folder) = named.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Error::not_found(format!("--repo {}: no such folder", folder.display())));
        }
        let folder = named.or_else(|| Some(DiskRepository::around(logged?)?.top)).unwrap_or_else(|| ".".into());
        let repo = or_warn(run, Repo::containing(&folder));
        Ok(repo.map(|repo| GitFiles { run, checkouts: Checkouts::of(&repo), repo, tree: OnceLock::new() }))
    }

    /// The repository's file that a session in `cwd` calls `spelling`. It is `None` for a file of another project.
    ///
    /// Any folder above the file may be the top of its checkout. The best is the one below which the last commit has
    /// most of the path.
    pub fn file(&self, spelling: &str, cwd: Option<&PathKey>) -> Option<CommittedFile<'_>> {
        let (key, normal) = (PathKey::new(spelling), path::normal(spelling));
        let mut best: Option<((usize, Kinship), String)> = None;
        for (slash, _) in normal.rmatch_indices('/') {
            let relative = &normal[slash + 1..];
            let Some(checkout) = self.checkouts.of_file(&key, &PathKey::new(relative), cwd) else { continue };
            let (depth, name) = self.in_tree(relative, path::is_windows(spelling));
            if relative.contains("worktrees/") && depth < relative.split('/').count() - 1 {
                break;
            }
            let holds_the_session = cwd.is_some_and(|cwd| self.may_lie_in_checkout(cwd, &checkout.top));
            // A home folder has settings under the same names as a repository, such as `.claude/settings.json`.
            let has_a_telling_path = depth > 1 && !relative.starts_with('.');
            let is_plausible = match checkout.kinship {
                Kinship::Foreign => false,
                Kinship::Unknown => {
                    has_a_telling_path || (holds_the_session && depth > 0) || cwd == Some(&checkout.top)
                }
                _ => true,
            };
            let fit = (depth, checkout.kinship);
            if is_plausible && best.as_ref().is_none_or(|(best, _)| fit > *best) {
                best = Some((fit, name));
            }
            if checkout.kinship >= Kinship::Clone {
                break;
            }
        }
        let ((depth, kinship), name) = best?;
        let is_sure = depth > 1 || kinship > Kinship::Unknown;
        Some(CommittedFile {
            git: self,
            name,
            is_sure,
            commits_by_branch: RefCell::default(),
            states_by_commit: RefCell::default(),
        })
    }

    /// Whether `folder` would be the repository's top, one of its folders or a worktree, if `top` were a checkout.
    fn may_lie_in_checkout(&self, folder: &PathKey, top: &PathKey) -> bool {
        let below = folder.as_str().strip_prefix(top.as_str()).filter(|_| folder.is_within(top));
        below.map(|below| below.trim_start_matches('/')).is_some_and(|below| {
            below.is_empty()
                || below.split('/').take(2).any(|name| name.ends_with("worktrees"))
                || self.in_tree(below, false).0 > 0
        })
    }

    /// How many of the first names in `relative` the last commit has, and the path with git's spelling of those.
    fn in_tree(&self, relative: &str, ignores_case: bool) -> (usize, String) {
        let tree = self.tree.get_or_init(|| {
            let paths = or_warn(self.run, self.repo.paths_at_head());
            paths.into_iter().map(|path| (path.to_lowercase(), path)).collect()
        });
        let ends = relative.match_indices('/').map(|(slash, _)| slash).chain([relative.len()]);
        let known = ends.map_while(|end| Some((end, tree.get(&relative[..end].to_lowercase())?))).enumerate().last();
        match known {
            Some((index, (end, spelled))) if ignores_case => (index + 1, format!("{spelled}{}", &relative[end..])),
            _ => (known.map_or(0, |(index, _)| index + 1), relative.to_owned()),
        }
    }
}

fn or_warn<T: Default>(run: &Run, answer: std::result::Result<T, GitError>) -> T {
    answer.unwrap_or_else(|error| {
        run.problems.warn(format!("{error}. Without git, only the files that the logs hold whole can be rebuilt"));
        T::default()
    })
}

impl CommittedFile<'_> {
    /// The commits that the file may have been as at `time`, in the session of `origin`, the likeliest first.
    pub fn commits_before(&self, origin: &LogOrigin, time: Option<Time>) -> Vec<Commit> {
        let mut by_branch = self.commits_by_branch.borrow_mut();
        let commits = by_branch.entry(origin.branch.clone()).or_insert_with(|| {
            or_warn(self.git.run, self.git.repo.commits_of_path(origin.branch.as_deref(), &self.name))
        });
        let time = time.or(origin.time);
        let (earlier, later): (Vec<&Commit>, _) = commits.iter().partition(|commit| is_before(commit, time));
        let rebased = later.into_iter().filter(|commit| Some(commit.authored) <= time);
        earlier.into_iter().take(COMMITS_TRIED).chain(rebased.take(COMMITS_TRIED)).cloned().collect()
    }

    /// The file in the last commit before `time`. A shallow clone may lack that commit.
    pub fn state_before(&self, origin: &LogOrigin, time: Option<Time>) -> FileState {
        match self.commits_before(origin, time).first() {
            Some(commit) if is_before(commit, time) => self.state_in(&commit.hash),
            None if !self.git.repo.is_shallow => FileState::Absent,
            _ => FileState::Unknown,
        }
    }

    /// It is unknown for a folder, and for a file that is not UTF-8.
    pub fn state_in(&self, revision: &str) -> FileState {
        let read = || match or_warn(self.git.run, self.git.repo.stored(revision, &self.name).map(Some)) {
            Some(Stored::File(bytes)) => {
                String::from_utf8(bytes).map_or(FileState::Unknown, |text| FileState::Text(text.into()))
            }
            Some(Stored::Nothing) => FileState::Absent,
            Some(Stored::Folder) | None => FileState::Unknown,
        };
        self.states_by_commit.borrow_mut().entry(revision.to_owned()).or_insert_with(read).clone()
    }
}

/// git rounds its times down to the second.
pub fn is_before(commit: &Commit, time: Option<Time>) -> bool {
    Some(commit.committed.plus(SECOND)) <= time
}
