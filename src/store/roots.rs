//! Finding the client's config folders.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::layout::PROJECTS;
use super::monitor::Monitor;
use crate::basics::path;

pub const ARCHIVE_MARKER: &str = "cclog-archive.json";
pub const ARCHIVE_LOCK: &str = "cclog-archive.lock";

/// The lock counts too: an archive that lost its marker must not pass for a root that the client may clean up.
pub fn is_archive(folder: &Path) -> bool {
    [ARCHIVE_MARKER, ARCHIVE_LOCK].iter().any(|name| folder.join(name).is_file())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    ConfigDirVariable,
    RootsVariable,
    Home,
    Xdg,
    Flag,
}

#[derive(Debug)]
pub struct Root {
    /// Absolute, with links followed.
    pub path: PathBuf,
    pub source: Source,
    pub is_archive: bool,
}

impl Root {
    /// `folder` is a root, or a root's `projects` folder.
    fn at(folder: &Path, source: Source) -> Root {
        let is_projects = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(PROJECTS));
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        let path = match path::resolve(&folder) {
            real if real.join(PROJECTS).is_dir() => real,
            real if real.ends_with(PROJECTS) && !is_projects => real.with_file_name(""),
            _ if is_projects => path::resolve(&folder.with_file_name("")),
            real => real,
        };
        Root { is_archive: is_archive(&path), path: path.components().collect(), source }
    }

    pub(super) fn holding(file: &Path) -> Option<Root> {
        let projects = file.ancestors().nth(2).filter(|folder| folder.ends_with(PROJECTS))?;
        Some(Root::at(projects, Source::Flag))
    }

    pub fn projects(&self) -> PathBuf {
        self.path.join(PROJECTS)
    }
}

/// `--root` and `--home`.
#[derive(Default)]
pub struct RootRequest {
    pub roots: Vec<PathBuf>,
    pub home: Option<PathBuf>,
}

impl RootRequest {
    pub fn home(&self) -> Result<PathBuf> {
        let home = self.home.as_deref().map(path::expand).or_else(path::home);
        home.map(|home| path::resolve(&home)).context("the home folder is unknown; name it with --home")
    }

    pub fn discover(&self, monitor: &Monitor) -> Result<Vec<Root>> {
        let found = match self.roots.is_empty() {
            true => self.search(monitor)?,
            false => self.roots.iter().map(|typed| flagged(&path::expand(typed))).collect::<Result<_>>()?,
        };
        let mut roots: Vec<Root> = Vec::new();
        for root in found {
            if roots.iter().all(|earlier| earlier.path != root.path) {
                roots.push(root);
            }
        }
        Ok(roots)
    }

    fn search(&self, monitor: &Monitor) -> Result<Vec<Root>> {
        let home = self.home()?;
        let variable = |name: &str| env::var_os(name).filter(|value| self.home.is_none() && !value.is_empty());
        let mut roots = Vec::new();
        let mut tried = Vec::new();

        let config_dirs = variable("CLAUDE_CONFIG_DIR").map(|value| config_dirs(Path::new(&value))).unwrap_or_default();
        let listed: Vec<PathBuf> =
            variable("CCLOG_ROOTS").map(|value| env::split_paths(&value).collect()).unwrap_or_default();
        for (name, source, folders) in [
            ("CLAUDE_CONFIG_DIR", Source::ConfigDirVariable, config_dirs),
            ("CCLOG_ROOTS", Source::RootsVariable, listed),
        ] {
            for folder in
                folders.iter().filter(|folder| !folder.as_os_str().is_empty()).map(|folder| path::expand(folder))
            {
                tried.push(format!("{} (from {name})", folder.display()));
                match folder.is_dir() {
                    true => roots.push(Root::at(&folder, source)),
                    false => monitor.warn(format!("{name} names {}, which is not a folder", folder.display())),
                }
            }
        }

        let xdg = variable("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from).join("claude");
        tried.extend([home.join(".claude*"), xdg.clone()].map(|folder| folder.join(PROJECTS).display().to_string()));
        let usual = dot_claude_folders(&home, monitor).into_iter().map(|folder| (folder, Source::Home));
        for (folder, source) in usual.chain([(xdg, Source::Xdg)]) {
            match folder.join(PROJECTS).metadata() {
                Ok(projects) if projects.is_dir() => roots.push(Root::at(&folder, source)),
                Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => {
                    monitor.could_not_read(&folder, &error)
                }
                _ => {}
            }
        }

        if roots.iter().any(|root| root.is_archive && root.source == Source::ConfigDirVariable) {
            monitor.warn(
                "CLAUDE_CONFIG_DIR names an archive, which Claude Code's cleanup would empty. Use CCLOG_ROOTS".into(),
            );
        }
        if roots.is_empty() {
            let advice = match self.home {
                Some(_) => {
                    "--home takes the folder that holds .claude, and ignores CLAUDE_CONFIG_DIR. For one config folder, use --root."
                }
                None => "If the logs are elsewhere, set CLAUDE_CONFIG_DIR or pass --root DIR.",
            };
            bail!("found no Claude Code logs. Looked in:\n  {}\n{advice}", tried.join("\n  "));
        }
        Ok(roots)
    }
}

fn flagged(folder: &Path) -> Result<Root> {
    ensure!(folder.is_dir(), "--root {}: no such folder", folder.display());
    let root = Root::at(folder, Source::Flag);
    ensure!(
        root.is_archive || root.projects().is_dir(),
        "--root {}: it has no `{PROJECTS}` folder. Name what CLAUDE_CONFIG_DIR would, such as ~/.claude, or use --home",
        folder.display()
    );
    Ok(root)
}

/// One folder or, failing that, a list with commas. `set X="…"` in cmd.exe keeps the quotes.
fn config_dirs(value: &Path) -> Vec<PathBuf> {
    match path::expand(value).is_dir() {
        true => vec![value.to_owned()],
        false => value.to_string_lossy().split(',').map(|entry| entry.trim().trim_matches('"').into()).collect(),
    }
}

fn dot_claude_folders(home: &Path, monitor: &Monitor) -> Vec<PathBuf> {
    let entries = home.read_dir().inspect_err(|error| monitor.could_not_read(home, error));
    let named = |entry: &std::fs::DirEntry| entry.file_name().to_string_lossy().to_lowercase().starts_with(".claude");
    let mut folders: Vec<PathBuf> =
        entries.into_iter().flatten().flatten().filter(named).map(|entry| entry.path()).collect();
    folders.sort();
    folders
}
