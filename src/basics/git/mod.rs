//! Questions for the user's own git, which must be 2.23 or later.
//!
//! No setting, attribute or `GIT_*` variable changes an answer, and no failure is passed off as an empty one.

mod blame;
mod command;
mod commits;
mod patch;

use std::path::{Path, PathBuf};

pub use blame::BlamedLine;
pub use command::GitError;
pub use commits::{Commit, SHORT_HASH, without_trailers};
pub use patch::{CommitPatch, FilePatch, Hunk};

use crate::basics::path;

/// A git repository on this disk.
#[derive(Clone, Debug)]
pub struct Repo {
    /// The top of the working tree, or the folder of a bare repository.
    pub top: PathBuf,
    /// A shallow clone lacks its older commits, and credits their lines to the oldest one that it has.
    pub is_shallow: bool,
}

impl Repo {
    /// The repository that `folder` lies in, or `None` if it lies in none.
    pub fn containing(folder: &Path) -> Result<Option<Repo>, GitError> {
        match Repo::open(folder) {
            Ok(repo) => Ok(Some(repo)),
            // git fails in the same way for a repository that is broken and for no repository.
            Err(error) if looks_like_a_repository(folder) => Err(error),
            Err(_) => Ok(None),
        }
    }

    fn open(folder: &Path) -> Result<Repo, GitError> {
        let questions = ["rev-parse", "--is-shallow-repository", "--absolute-git-dir", "--is-inside-work-tree"];
        let answers = command::run(folder, &questions)?;
        let [is_shallow, git_folder, has_work_tree] = answers.lines().collect::<Vec<_>>()[..] else {
            return Err(GitError::Unreadable);
        };
        let top = if has_work_tree == "true" {
            command::run(folder, &["rev-parse", "--show-toplevel"])?
        } else {
            git_folder.to_owned()
        };
        let top = path::resolve(Path::new(top.trim_end_matches(['\r', '\n'])));
        Ok(Repo { top, is_shallow: is_shallow == "true" })
    }

    fn git(&self, arguments: &[&str]) -> Result<String, GitError> {
        command::run(&self.top, arguments)
    }

    /// The bytes of the file at `path` in the commit `hash`, as stored: no filter is run on them.
    pub fn file_content(&self, hash: &str, path: &str) -> Result<Option<Vec<u8>>, GitError> {
        let entry = self.git(&["ls-tree", hash, "--", path])?;
        let [_mode, "blob", blob, ..] = entry.split_whitespace().collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        command::run_for_bytes(&self.top, &["cat-file", "blob", blob]).map(Some)
    }
}

fn looks_like_a_repository(folder: &Path) -> bool {
    let folder = path::resolve(folder);
    let is_bare = folder.join("HEAD").is_file() && folder.join("objects").is_dir();
    is_bare || folder.ancestors().any(|above| above.join(".git").exists())
}
