//! Claude Code's config folders. Each is a root, with the logs in its `projects` folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::PROJECTS;
use crate::agent::{Home, RootSource, UsualRoot, walk};
use crate::basics::path;
use crate::basics::problems::Problems;

/// The usual places that hold a `projects` folder.
pub fn usual(home: &Home, problems: &Problems) -> Vec<UsualRoot> {
    let mut candidates = Vec::new();
    for folder in dot_claude_folders(&home.folder, problems) {
        candidates.push(UsualRoot { folder, source: RootSource::Home });
    }
    candidates.push(UsualRoot { folder: home.config_folder.join("claude"), source: RootSource::Xdg });
    for folder in folders_of_other_apps(home) {
        candidates.push(UsualRoot { folder, source: RootSource::App });
    }
    candidates.retain(|candidate| walk::is_folder(&candidate.folder.join(PROJECTS), problems));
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

/// The desktop app's Cowork mode gives the client a root for each task, and Xcode gives it one.
fn folders_of_other_apps(home: &Home) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    // The home folder may be another system's, so every system's place for application data is tried.
    let places = ["Library/Application Support", "AppData/Roaming", ".config"].map(|place| home.folder.join(place));
    for place in places.iter().chain([&home.config_folder]).chain(&data_of_windows_packages(&home.folder)) {
        // Below this are the organisation, the account and the task.
        let tasks =
            WalkDir::new(place.join("Claude/local-agent-mode-sessions")).min_depth(3).max_depth(3).sort_by_file_name();
        folders.extend(tasks.into_iter().flatten().map(|task| task.path().join(".claude")));
    }
    folders.push(home.folder.join("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig"));
    folders
}

/// An app that Windows installs as a package has a folder for application data of its own.
fn data_of_windows_packages(home: &Path) -> Vec<PathBuf> {
    let packages = WalkDir::new(home.join("AppData/Local/Packages")).min_depth(1).max_depth(1).sort_by_file_name();
    let claudes =
        packages.into_iter().flatten().filter(|package| package.file_name().to_string_lossy().contains("Claude_"));
    claudes.map(|package| package.path().join("LocalCache/Roaming")).collect()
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
