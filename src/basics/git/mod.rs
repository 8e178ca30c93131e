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

/// What a commit has at some path.
pub enum Stored {
    /// The bytes as stored: no filter is run on them.
    File(Vec<u8>),
    Folder,
    Nothing,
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

    /// How often the text files of the last commit have each of `words`, as a whole word.
    pub fn count_words(&self, words: &[String]) -> Result<Vec<usize>, GitError> {
        let mut arguments = vec!["grep", "-IFwoh", "--no-color", "--no-line-number", "--no-column"];
        arguments.extend(words.iter().flat_map(|word| ["-e", word]));
        arguments.extend(["HEAD", "--"]);
        let printed = command::look_up(&self.top, &arguments)?.unwrap_or_default();
        Ok(words.iter().map(|word| printed.lines().filter(|line| line == word).count()).collect())
    }

    /// What the commit `revision` has at `path`.
    pub fn stored(&self, revision: &str, path: &str) -> Result<Stored, GitError> {
        if path.contains('\n') {
            return Ok(Stored::Nothing);
        }
        let answer = command::run_for_bytes(&self.top, &["cat-file", "--batch"], &format!("{revision}:{path}\n"))?;
        let header = answer.split(|&byte| byte == b'\n').next().unwrap_or_default();
        if header.ends_with(b" missing") {
            // git says the same of a file that a partial clone has not fetched.
            let is_listed =
                self.resolve(revision)?.is_some() && !self.git(&["ls-tree", revision, "--", path])?.is_empty();
            return if is_listed { Err(GitError::NotFetched) } else { Ok(Stored::Nothing) };
        }
        let is_a_file = header.split(|&byte| byte == b' ').nth(1) == Some(b"blob");
        let content = answer.get(header.len() + 1..answer.len() - 1).ok_or(GitError::Unreadable)?;
        Ok(if is_a_file { Stored::File(content.to_vec()) } else { Stored::Folder })
    }

    /// The bytes of the file at `path` in the commit `hash`, if it has one.
    pub fn file_content(&self, hash: &str, path: &str) -> Result<Option<Vec<u8>>, GitError> {
        Ok(if let Stored::File(bytes) = self.stored(hash, path)? { Some(bytes) } else { None })
    }

    /// The paths of all the files and folders in the last commit.
    pub fn paths_at_head(&self) -> Result<Vec<String>, GitError> {
        let Some(head) = self.resolve("HEAD")? else { return Ok(Vec::new()) };
        let listed = self.git(&["ls-tree", "-r", "-t", "-z", "--name-only", &head])?;
        Ok(listed.split_terminator('\0').map(String::from).collect())
    }
}

fn looks_like_a_repository(folder: &Path) -> bool {
    let folder = path::resolve(folder);
    let is_bare = folder.join("HEAD").is_file() && folder.join("objects").is_dir();
    is_bare || folder.ancestors().any(|above| above.join(".git").exists())
}
