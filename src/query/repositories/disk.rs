//! What the disk says about a folder's repository. It runs no git, since there may be hundreds of folders.

use std::path::{Path, PathBuf};

use super::is_home_or_above;
use crate::basics::path::{self, PathKey};

/// The main checkout of the repository that `folder` is in, if that is on this machine.
pub fn main_checkout(folder: &str) -> Option<String> {
    // A network share that is not there can take half a minute to say so.
    if !Path::new(folder).is_absolute() || PathKey::new(folder).as_str().starts_with("//") {
        return None;
    }
    for checkout in Path::new(folder).ancestors().take_while(|above| !is_home_or_above(&PathKey::of(above))) {
        let marker = checkout.join(".git");
        if marker.is_dir() || marker.is_file() {
            let main = owner_of_worktree(&marker).unwrap_or_else(|| checkout.to_owned());
            return Some(main.to_string_lossy().into_owned());
        }
    }
    None
}

/// A worktree's `.git` is a file that points to `<repository>/.git/worktrees/<name>`.
fn owner_of_worktree(marker: &Path) -> Option<PathBuf> {
    let text = std::fs::read_to_string(marker).ok()?;
    let target = Path::new(text.strip_prefix("gitdir:")?.trim());
    let target = if target.is_absolute() { target.to_owned() } else { path::resolve(&marker.parent()?.join(target)) };
    let git_folder = target.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?;
    // A bare repository has no checkout around it, unless it is hidden in one.
    let is_hidden = git_folder.file_name()?.to_string_lossy().starts_with('.');
    Some(if is_hidden { git_folder.parent()? } else { git_folder }.to_owned())
}
