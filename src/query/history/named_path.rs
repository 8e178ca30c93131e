//! Which of the logged paths the user means.

use std::collections::BTreeMap;
use std::path::Path;

use super::committed::GitFiles;
use super::edits::LoggedEdit;
use super::lines::squeeze;
use super::local::SourceFile;
use super::logs::FileLogs;
use super::scan::WantedFiles;
use crate::basics::error::{Error, Result};
use crate::basics::path::{self, PathKey};
use crate::basics::time::Time;
use crate::store::repository::Kinship;
use crate::store::{Run, Store};

const CANDIDATES_LISTED: usize = 10;

/// One copy of a file, or of a folder, that the logs name.
#[derive(Clone)]
pub struct NamedPath {
    pub path: PathKey,
    pub spelling: String,
    pub is_folder: bool,
    /// When a log last named it.
    last_seen: Option<Time>,
}

/// A path as the user typed it.
struct TypedPath<'t> {
    /// The absolute paths that it may stand for.
    spellings: Vec<PathKey>,
    /// It is `None` unless the path is relative, and so may be the end of any path.
    ending: Option<PathKey>,
    /// The file, if it is on this disk.
    file: Option<SourceFile>,
    is_a_folder: bool,
    git: Option<&'t GitFiles<'t>>,
}

impl NamedPath {
    /// Scans all the logs for `typed`, which is a file unless only a folder has that name.
    ///
    /// The very path wins. After that comes the same path in the checkout of the repository where it was last
    /// touched, and last any path that ends so, if only one does and the typed path does not exist.
    pub fn find<'s>(
        store: &'s Store,
        run: &'s Run,
        typed: &str,
        repo_folder: Option<&Path>,
        git: Option<&GitFiles>,
    ) -> Result<Option<(FileLogs<'s>, NamedPath)>> {
        if typed.trim().is_empty() {
            return Err(Error::bad_request("name a file or a folder"));
        }
        let wanted = TypedPath::new(typed.trim(), repo_folder, git);
        let name = wanted.spellings[0].name().to_lowercase();
        for is_folder in [false, true] {
            if (is_folder && wanted.file.is_some()) || (!is_folder && wanted.is_a_folder) {
                continue;
            }
            let files =
                if is_folder { WantedFiles::InFolder(name.clone()) } else { WantedFiles::named_as(&wanted.spellings) };
            let logs = FileLogs::scan(store, run, &store.everything(), &files)?;
            if let Some(named) = wanted.choose(candidates(&logs, &name, is_folder), &logs)? {
                return Ok(Some((logs, named)));
            }
        }
        Ok(None)
    }

    /// The file itself, or the files below the folder.
    pub fn files(&self, logs: &FileLogs) -> Vec<PathKey> {
        let is_below = |path: &&PathKey| path.is_within(&self.path) && **path != self.path;
        if self.is_folder {
            logs.paths().into_keys().filter(is_below).cloned().collect()
        } else {
            vec![self.path.clone()]
        }
    }
}

/// The logged files, or the folders above them that have the `name`, the last touched first.
fn candidates(logs: &FileLogs, name: &str, is_folder: bool) -> Vec<NamedPath> {
    let mut found: BTreeMap<PathKey, NamedPath> = BTreeMap::new();
    for (file, spelling) in logs.paths() {
        let normal = path::normal(spelling);
        let folders = normal.match_indices('/').map(|(slash, _)| &normal[..slash]);
        let spellings = if is_folder {
            folders.filter(|folder| path::last_name(folder).to_lowercase() == name).collect()
        } else {
            vec![spelling]
        };
        for spelling in spellings {
            let path = PathKey::new(spelling);
            let new = NamedPath { path: path.clone(), spelling: spelling.to_owned(), is_folder, last_seen: None };
            let known = found.entry(path).or_insert(new);
            known.last_seen = known.last_seen.max(logs.last_named(file));
        }
    }
    let mut found = Vec::from_iter(found.into_values());
    found.sort_by_key(|named| std::cmp::Reverse(named.last_seen));
    found
}

impl<'t> TypedPath<'t> {
    fn new(typed: &str, repo_folder: Option<&Path>, git: Option<&'t GitFiles>) -> TypedPath<'t> {
        let is_anchored = path::is_absolute(typed) || matches!(typed.split(['/', '\\']).next(), Some("." | ".." | "~"));
        let slashed = typed.replace('\\', "/");
        let mut places = vec![path::expand(Path::new(&slashed))];
        places.extend(repo_folder.filter(|_| !is_anchored).map(|folder| path::expand(folder).join(&slashed)));
        let existing = places.iter().rfind(|place| !slashed.starts_with("//") && place.exists());
        TypedPath {
            spellings: places.iter().rev().flat_map(|place| path::spellings(&place.to_string_lossy())).collect(),
            ending: (!is_anchored && existing.is_none()).then(|| PathKey::new(typed)),
            file: existing.filter(|place| place.is_file()).map(|place| SourceFile::at(place)),
            is_a_folder: slashed.ends_with('/') || existing.is_some_and(|place| place.is_dir()),
            git,
        }
    }

    fn choose(&self, candidates: Vec<NamedPath>, logs: &FileLogs) -> Result<Option<NamedPath>> {
        let exact = self.spellings.iter().find_map(|own| candidates.iter().find(|named| named.path == *own));
        if let Some(named) = exact.or_else(|| self.in_another_checkout(&candidates, logs)) {
            return Ok(Some(named.clone()));
        }
        let Some(ending) = &self.ending else { return Ok(None) };
        let mut matching =
            Vec::from_iter(candidates.into_iter().filter(|named| named.path.strip_tail(ending).is_some()));
        let is_here = |named: &NamedPath| self.git.is_some_and(|git| named.path.is_within(&PathKey::of(&git.repo.top)));
        if matching.iter().any(is_here) {
            matching.retain(is_here);
        }
        if matching.len() <= 1 {
            return Ok(matching.pop());
        }
        let listed: String =
            matching.iter().take(CANDIDATES_LISTED).map(|named| format!("\n  {}", named.spelling)).collect();
        let message =
            format!("{} logged paths end in `{}`, the last touched first:{listed}", matching.len(), ending.as_str());
        Err(Error::bad_request(message).hint("give more of the path"))
    }

    fn in_another_checkout<'c>(&self, candidates: &'c [NamedPath], logs: &FileLogs) -> Option<&'c NamedPath> {
        let git = self.git?;
        let top = PathKey::of(&git.repo.top);
        let relative = PathKey::new(
            self.spellings.iter().find(|own| own.is_within(&top))?.as_str()[top.as_str().len()..]
                .trim_start_matches('/'),
        );
        let Some(file) = &self.file else {
            let is_kin = |named: &&NamedPath| {
                git.checkouts
                    .of_file(&named.path, &relative, None)
                    .is_some_and(|found| found.kinship >= Kinship::SameName)
            };
            return candidates.iter().find(is_kin);
        };
        // The lines of a file that exists tell its other copies from its namesakes, just as they do for `why`.
        let edits: Vec<LoggedEdit> = candidates.iter().flat_map(|named| logs.edits_of(&named.path)).collect();
        let lines = file.read_lines().ok()?.iter().map(|line| squeeze(line)).collect();
        let own = super::identity::edits_in_any_checkout(&edits, &git.checkouts, &[relative], &[], &lines);
        candidates.iter().find(|named| own.iter().any(|found| found.edit.path == named.path))
    }
}
