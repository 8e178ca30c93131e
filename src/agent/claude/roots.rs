//! Claude Code's config folders. Each is a root, with the logs in its `projects` folder.

use std::io;
use std::path::{Path, PathBuf};

use super::layout::PROJECTS;
use crate::agent::{Home, RootSource, UsualRoot};
use crate::basics::path;
use crate::basics::problems::Problems;

/// The usual places that hold a `projects` folder.
pub fn usual(home: &Home, problems: &Problems) -> Vec<UsualRoot> {
    let mut candidates = Vec::new();
    for folder in dot_claude_folders(&home.folder, problems) {
        candidates.push(UsualRoot { folder, source: RootSource::Home });
    }
    candidates.push(UsualRoot { folder: home.config_folder.join("claude"), source: RootSource::Xdg });
    candidates.retain(|candidate| has_projects(&candidate.folder, problems));
    candidates
}

pub fn usual_places(home: &Home) -> Vec<PathBuf> {
    vec![home.folder.join(".claude*").join(PROJECTS), home.config_folder.join("claude").join(PROJECTS)]
}

/// The root that `folder` is, or whose `projects` folder it is. Either can be a link to somewhere else.
pub fn at(folder: &Path) -> Option<PathBuf> {
    let as_typed = std::path::absolute(folder).ok()?;
    let real = path::resolve(&as_typed);
    if real.join(PROJECTS).is_dir() {
        Some(real)
    } else if as_typed.file_name()?.eq_ignore_ascii_case(PROJECTS) {
        Some(path::resolve(as_typed.parent()?))
    } else if real.ends_with(PROJECTS) {
        Some(real.parent()?.to_owned())
    } else {
        None
    }
}

/// The root of a main transcript, which lies in `ROOT/projects/PROJECT`.
pub fn holding(file: &Path) -> Option<PathBuf> {
    let projects = file.ancestors().nth(2)?;
    if projects.ends_with(PROJECTS) { at(projects) } else { None }
}

fn has_projects(folder: &Path, problems: &Problems) -> bool {
    match folder.join(PROJECTS).metadata() {
        Ok(projects) => projects.is_dir(),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            problems.could_not_read(folder, error);
            false
        }
        Err(_) => false,
    }
}

/// People with several accounts keep folders such as `.claude-work` beside `.claude`.
fn dot_claude_folders(home: &Path, problems: &Problems) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    match home.read_dir() {
        Ok(entries) => {
            for entry in entries.flatten() {
                if entry.file_name().to_string_lossy().to_lowercase().starts_with(".claude") {
                    folders.push(entry.path());
                }
            }
        }
        Err(error) => problems.could_not_read(home, error),
    }
    folders.sort();
    folders
}
