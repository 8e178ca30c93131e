//! A file on this disk, and which logged edits are its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::edits::LoggedEdit;
use super::identity::{self, Identification, IdentifiedEdit};
use crate::basics::error::{Error, Result};
use crate::basics::file;
use crate::basics::git::{GitError, Repo};
use crate::basics::path::{self, PathKey};
use crate::store::repository::Checkouts;

/// A file on this disk, or one that was rebuilt in its place.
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

    /// `None` if the file is in no repository, or is gone.
    pub fn locate(&self) -> std::result::Result<Option<Tracked>, GitError> {
        if !path::local(&self.path.to_string_lossy()).is_some_and(Path::is_file) {
            return Ok(None);
        }
        let Some(repo) = Repo::containing(self.path.parent().unwrap_or(&self.path))? else { return Ok(None) };
        let Ok(relative) = self.path.strip_prefix(&repo.top) else { return Ok(None) };
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        Ok(Some(Tracked { relative: parts.join("/"), checkouts: Checkouts::of(&repo), repo }))
    }

    /// Those of `edits` that are of this file, which has had these `names` in its repository, and these squeezed lines.
    /// Outside a repository, only its very path is this file.
    pub fn own_edits<'w>(
        &self,
        edits: &'w [LoggedEdit],
        tracked: Option<&Tracked>,
        names: &[PathKey],
        known_lines: &HashSet<String>,
    ) -> Vec<IdentifiedEdit<'w>> {
        let Some(tracked) = tracked else {
            let (own, others): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| self.spellings.contains(&edit.path));
            others.iter().for_each(|edit| log::debug!("dropped {edit}: with no repository, it is another file"));
            return own.into_iter().map(|edit| IdentifiedEdit { edit, identification: Identification::Path }).collect();
        };
        identity::edits_in_any_checkout(edits, &tracked.checkouts, names, &self.spellings, known_lines)
    }
}
