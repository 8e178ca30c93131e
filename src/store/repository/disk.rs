//! What the disk says about a folder's repository. It runs no git, since there may be hundreds of folders.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::remote::Remote;
use crate::basics::path::{self, PathKey};
use crate::basics::text::pattern;

/// A repository on this disk, as seen from one of its checkouts.
#[derive(Clone)]
pub struct DiskRepository {
    /// The top of that checkout.
    pub top: PathBuf,
    /// The top of the main checkout. It differs from `top` in a worktree.
    pub main: PathBuf,
    /// The folder in which git keeps what all the checkouts share.
    git_folder: PathBuf,
}

impl DiskRepository {
    /// The repository that `folder` is in, or was in before it was deleted.
    pub fn around(folder: &str) -> Option<DiskRepository> {
        let mut above = path::local(folder)?.ancestors().take_while(|above| !is_home_or_above(&PathKey::of(above)));
        above.find(|above| above.join(".git").exists()).map(DiskRepository::at)
    }

    /// The repository whose checkout is `top`, or the bare repository in that folder.
    pub(super) fn at(top: &Path) -> DiskRepository {
        // In a worktree or a submodule, `.git` is a file that points to the real folder.
        let marker = top.join(".git");
        let own = pointed_to_by(&marker).unwrap_or_else(|| if marker.exists() { marker } else { top.to_owned() });
        let Some(shared) = own.parent().filter(|parent| parent.ends_with("worktrees")).and_then(Path::parent) else {
            return DiskRepository { top: top.to_owned(), main: top.to_owned(), git_folder: own };
        };
        // A bare repository has no checkout around it, unless it is hidden in one.
        let is_hidden = shared.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        let main = shared.parent().filter(|_| is_hidden).unwrap_or(shared);
        DiskRepository { top: top.to_owned(), main: main.to_owned(), git_folder: shared.to_owned() }
    }

    /// The tops of all its checkouts. git remembers a deleted worktree until that is pruned.
    pub fn checkouts(&self) -> Vec<PathKey> {
        let entries = fs::read_dir(self.git_folder.join("worktrees")).into_iter().flatten().flatten();
        let markers = entries.filter_map(|entry| pointed_to_by(&entry.path().join("gitdir")));
        let worktrees = markers.filter_map(|marker| marker.parent().map(PathKey::of));
        worktrees.chain([PathKey::of(&self.top), PathKey::of(&self.main)]).collect()
    }

    pub(super) fn remotes(&self) -> Vec<Remote> {
        static URL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?i-u:\[remote)[ .][^\[]*?\n[ \t]*(?i-u:url)[ \t]*=[ \t"]*([^"\r\n]+)"#));
        let settings = fs::read(self.git_folder.join("config")).unwrap_or_default();
        URL.captures_iter(&String::from_utf8_lossy(&settings)).map(|found| Remote::new(&found[1])).collect()
    }
}

/// The path that one of git's pointer files holds. A relative one starts at the file's folder.
fn pointed_to_by(file: &Path) -> Option<PathBuf> {
    let text = file.is_file().then(|| fs::read_to_string(file))?.ok()?;
    let target = Path::new(text.trim_start_matches("gitdir:").trim());
    Some(if target.is_absolute() { target.to_owned() } else { path::resolve(&file.parent()?.join(target)) })
}

/// A repository of settings in the home folder does not own all the work below it.
pub(super) fn is_home_or_above(folder: &PathKey) -> bool {
    static ANY_HOME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[a-z]:|/mnt/[a-z])?(?:/|/root|/(?:[Uu]sers|home)(?:/[^/]+)?)?$"));
    static OWN_HOME: LazyLock<Option<PathKey>> = LazyLock::new(|| path::home().map(|home| PathKey::of(&home)));
    ANY_HOME.is_match(folder.as_str()) || OWN_HOME.as_ref() == Some(folder)
}
