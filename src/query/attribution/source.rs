//! A source file on this disk, and the lines of it that are asked about.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use super::code;
use super::source_lines::SourceLines;
use super::trace::{self, FileEdit, FileHistory, Identification};
use super::work::LoggedEdit;
use crate::basics::error::{Error, Result};
use crate::basics::file;
use crate::basics::git::{GitError, Repo};
use crate::basics::path::{self, PathKey};
use crate::store::Run;
use crate::store::repository::Checkouts;

/// A file that exists.
pub struct SourceFile {
    /// Absolute, with links followed.
    pub path: PathBuf,
    /// The ways in which a log may have recorded that path.
    pub spellings: Vec<PathKey>,
}

/// A file's place in its repository.
pub struct Tracked {
    pub repo: Repo,
    pub checkouts: Checkouts,
    /// The path from the top of the repository, as git spells it.
    pub relative: String,
}

/// Some lines of a file. One line is a range of one.
pub struct Lines {
    pub file: SourceFile,
    /// All the lines of the file.
    pub all: Vec<String>,
    /// The indexes of those that are asked about.
    pub wanted: Range<usize>,
}

impl SourceFile {
    pub fn at(found: &Path) -> SourceFile {
        SourceFile { path: path::resolve(found), spellings: path::spellings(&found.to_string_lossy()) }
    }

    pub fn read_lines(&self) -> Result<Vec<String>> {
        let content = file::read_lossy(&self.path);
        let content =
            content.map_err(|cause| Error::system(format!("could not read {}", self.path.display()), cause))?;
        Ok(content.lines().map(String::from).collect())
    }

    /// `None` if the file is in no repository.
    pub fn locate(&self) -> std::result::Result<Option<Tracked>, GitError> {
        let Some(repo) = Repo::containing(self.path.parent().unwrap_or(&self.path))? else { return Ok(None) };
        let Ok(relative) = self.path.strip_prefix(&repo.top) else { return Ok(None) };
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        Ok(Some(Tracked { relative: parts.join("/"), checkouts: Checkouts::of(&repo), repo }))
    }

    /// Those of `edits` that are of this file, given its `history` and the squeezed lines that it has now.
    /// Outside a repository, only its very path is this file.
    pub fn own_edits<'w>(
        &self,
        edits: &'w [LoggedEdit],
        tracked: Option<&Tracked>,
        history: &FileHistory,
        present_lines: &[String],
    ) -> Vec<FileEdit<'w>> {
        let Some(tracked) = tracked else {
            let (own, others): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| self.spellings.contains(&edit.path));
            others.iter().for_each(|edit| log::debug!("dropped {edit}: with no repository, it is another file"));
            return own.into_iter().map(|edit| FileEdit::new(edit, Identification::Path)).collect();
        };
        let mut known_lines: HashSet<String> = history.known_lines();
        known_lines.extend(present_lines.iter().cloned());
        trace::edits_in_any_checkout(edits, &tracked.checkouts, &history.names, &self.spellings, &known_lines)
    }
}

impl Lines {
    pub fn all_of(file: SourceFile) -> Result<Lines> {
        let all = file.read_lines()?;
        if all.iter().any(|line| line.contains('\0')) {
            return Err(Error::bad_file(format!("{} is not text", file.path.display())));
        }
        Ok(Lines { file, wanted: 0..all.len(), all })
    }

    /// `numbers` start at 1. A range may run past the end of the file, as it may for git.
    pub fn numbered(file: SourceFile, numbers: RangeInclusive<usize>) -> Result<Lines> {
        let lines = Lines::all_of(file)?;
        let (first, last) = numbers.into_inner();
        let count = lines.all.len();
        if first == 0 || first > count {
            let has = if count == 0 { "is empty".to_owned() } else { format!("has lines 1 to {count}") };
            return Err(Error::not_found(format!("no line {first}: the file {has}")));
        }
        if last < first {
            return Err(Error::bad_request(format!("the range {first}-{last} ends before it starts")));
        }
        Ok(Lines { wanted: first - 1..last.min(count), ..lines })
    }

    pub fn into_source_lines(self) -> SourceLines {
        SourceLines::new(self.file.path.to_string_lossy().into_owned(), self.all, self.wanted)
    }

    pub fn of_function(file: SourceFile, name: &str) -> Result<Lines> {
        let lines = Lines::all_of(file)?;
        let unqualified = name.rsplit([':', '.']).next().unwrap_or(name);
        let find = |name: &str| code::lines_of_function(&lines.all, name);
        match find(name).or_else(|| find(unqualified)) {
            Some(numbers) => Ok(Lines { wanted: numbers.start() - 1..*numbers.end(), ..lines }),
            None => Err(Error::not_found(format!("{} has no function `{name}`", lines.file.path.display()))
                .hint("name its lines instead, as in PATH:10-20")),
        }
    }
}

/// Why git cannot vouch for an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum GitTrouble {
    Failed,
    Shallow,
}

impl GitTrouble {
    /// Warns that git failed.
    pub fn from_failure(run: &Run, error: GitError) -> GitTrouble {
        run.problems.warn(format!("{error}. Without git's history, this answer may be wrong or incomplete"));
        GitTrouble::Failed
    }

    /// Warns if `repo` is shallow.
    pub fn of_repo(run: &Run, repo: &Repo) -> Option<GitTrouble> {
        if !repo.is_shallow {
            return None;
        }
        let warning =
            "the clone is shallow, so git does not know when lines were written. `git fetch --unshallow` mends that";
        run.problems.warn(warning.to_owned());
        Some(GitTrouble::Shallow)
    }

    /// Why a match is weak because of it.
    pub fn detail(self) -> &'static str {
        match self {
            GitTrouble::Failed => "git could not be asked when the code was committed",
            GitTrouble::Shallow => "the clone is shallow, so git cannot confirm it",
        }
    }
}
