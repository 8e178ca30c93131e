//! The lines of a source file that are asked about, and what keeps git from vouching for them.

use std::ops::{Range, RangeInclusive};

use super::code;
use super::source_lines::SourceLines;
use crate::basics::error::{Error, Result};
use crate::basics::git::{GitError, Repo};
use crate::query::history::SourceFile;
use crate::store::Run;

/// Some lines of a file. One line is a range of one.
pub struct Lines {
    pub file: SourceFile,
    /// All the lines of the file.
    pub all: Vec<String>,
    /// The indexes of those that are asked about.
    pub wanted: Range<usize>,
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
        match code::lines_of_function(&lines.all, name) {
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
