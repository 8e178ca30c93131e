//! What did this session change in all?

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::history::{FileLogs, FileState, GitFiles, NetChange, WantedFiles};
use super::recover::DoubtNote;
use super::{Field, Maskable, SessionName, maskable};
use crate::basics::error::Result;
use crate::basics::path::{self, PathKey};
use crate::model::Keep;
use crate::store::{Run, SessionKey, Store};

/// Whose changes to add up.
pub struct DiffRequest {
    pub session: SessionKey,
    /// The files and folders to keep to. With none, it is all of them.
    pub paths: Vec<String>,
    /// A folder of the git repository, if that is neither the session's nor the current one.
    pub repo: Option<PathBuf>,
}

/// Each path starts at the top of the repository or, without one, at the session's folder.
#[derive(Serialize)]
pub struct DiffResponse {
    pub session: SessionName,
    pub files: Vec<FileDiff>,
    /// The changed files whose first or last state is not known.
    pub unknown: Vec<String>,
    /// The changed files that lie outside the repository, by their whole paths.
    pub outside: Vec<String>,
}

maskable!(DiffResponse { session, files, unknown, outside });

#[derive(Serialize)]
pub struct FileDiff {
    pub path: String,
    pub added: usize,
    pub removed: usize,
    /// It has git's headers, so that the patches of several files can follow each other.
    pub patch: String,
    pub doubts: Vec<DoubtNote>,
}

impl Maskable for FileDiff {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        let FileDiff { path, added: _, removed: _, patch, doubts } = self;
        visit(Field::FileContent { path, text: patch });
        path.each_field(visit);
        doubts.each_field(visit);
    }
}

/// A file that the session changed.
struct ChangedFile {
    path: PathKey,
    /// Its name in the patch.
    name: String,
    /// Whether git can say what it held before. If not, a file that no log saw earlier is taken to be new.
    is_in_git: bool,
    /// Whether it is only a path that a command removed or copied to, which may be a folder of generated files.
    is_only_in_a_command: bool,
}

pub fn diff(store: &Store, run: &Run, request: &DiffRequest) -> Result<DiffResponse> {
    let session = &store[request.session];
    let project = store.first_folder(run, session);
    let git = GitFiles::open(run, request.repo.as_deref(), project.as_deref())?;
    // A fork starts when its original does, and the edits that it copied belong to that.
    let started = store.started(run, session);
    let relatives = store.filter(run, &store.everything(), |other| {
        other.key == session.key || (started.is_some() && store.started(run, other) == started)
    });
    let mut logs = FileLogs::scan(store, run, &relatives, &WantedFiles::All)?;
    let mut response =
        DiffResponse { session: SessionName::of(session), files: Vec::new(), unknown: Vec::new(), outside: Vec::new() };

    if logs.paths().is_empty() {
        // A named file that is no JSON Lines is an error, and not a session that changed nothing.
        store.named_thread(run, store.first_thread(session.key), Keep::default())?;
    }

    let mut files = Vec::new();
    let mut names = HashSet::new();
    let paths: BTreeMap<&PathKey, &str> = logs.removed_paths().chain(logs.paths()).collect();
    for (path, spelling) in paths.into_iter().filter(|(path, _)| logs.is_changed_by(path, session.key)) {
        let committed = git.as_ref().and_then(|git| logs.committed_file(git, path));
        let is_in_git = committed.as_ref().is_some_and(|file| file.is_sure);
        let name = committed.map(|file| file.name).or_else(|| name_in(project.as_deref()?, spelling));
        let is_only_in_a_command = !logs.is_edited(path);
        match name {
            _ if !request.admits(path, name.as_deref()) => {}
            // One patch cannot change the same file in two checkouts.
            Some(name) if names.insert(name.clone()) => {
                files.push(ChangedFile { path: path.clone(), name, is_in_git, is_only_in_a_command })
            }
            _ if is_only_in_a_command || session.agent.is_own_file(spelling) => {}
            _ => response.outside.push(spelling.to_owned()),
        }
    }

    let change_of = |logs: &FileLogs, file: &ChangedFile| logs.net_change(&file.path, session.key, git.as_ref());
    let mut changes: Vec<Option<NetChange>> = files.par_iter().map(|file| change_of(&logs, file)).collect();
    // Only where the session and git do not settle a file are all the other sessions read.
    let is_open = |change: &NetChange| change.is_first_unchecked || !change.is_known();
    let open: Vec<usize> = (0..files.len())
        .filter(|&index| !files[index].is_only_in_a_command && changes[index].as_ref().is_some_and(is_open))
        .collect();
    if !open.is_empty() {
        let ended = store.end(run, session).time;
        let earlier = store.filter(run, &store.everything(), |other| store.started(run, other) <= ended);
        logs.add(&earlier, &WantedFiles::named_as(open.iter().map(|&index| &files[index].path)))?;
        for index in open {
            changes[index] = change_of(&logs, &files[index]);
        }
    }

    let changed: Vec<(ChangedFile, NetChange)> =
        files.into_iter().zip(changes).filter_map(|(file, change)| Some((file, change?))).collect();
    let was_there_before = |(file, change): &&(ChangedFile, NetChange)| {
        change.first != FileState::Absent && !change.may_be_new && (!file.is_only_in_a_command || change.is_known())
    };
    let older_files = Vec::from_iter(changed.iter().filter(was_there_before).map(|(file, _)| file.path.clone()));
    for (file, change) in changed {
        // A folder is more than generated files or the session's own scratch, if git or an older file was in it.
        let holds_work = file.is_only_in_a_command
            && (logs.is_removed_from_git(&file.path) || older_files.iter().any(|older| older.is_within(&file.path)));
        response.add(store, &file, change, holds_work);
    }
    Ok(response)
}

impl DiffRequest {
    fn admits(&self, path: &PathKey, name: Option<&str>) -> bool {
        let is_meant = |typed: &String| {
            let ending = PathKey::new(typed);
            path.strip_tail(&ending).is_some()
                || name.map(PathKey::new).is_some_and(|name| name.is_within(&ending) || ending.is_within(&name))
                || path::spellings(typed).iter().any(|spelling| path.is_within(spelling))
        };
        self.paths.is_empty() || self.paths.iter().any(is_meant)
    }
}

/// The path of `file` from `folder`, if it lies there.
fn name_in(folder: &str, file: &str) -> Option<String> {
    let (folder, file) = (path::normal(folder), path::normal(file));
    Some(path::relative_to(&file, Some(&folder)).to_owned()).filter(|name| *name != file)
}

impl DiffResponse {
    fn add(&mut self, store: &Store, file: &ChangedFile, mut change: NetChange, holds_work: bool) {
        if change.first == FileState::Unknown && change.may_be_new && !file.is_in_git {
            change.first = FileState::Absent;
        }
        let Some(hunks) = change.hunks() else {
            let may_be_a_folder = file.is_only_in_a_command && !path::last_name(&file.name).contains('.');
            if !may_be_a_folder || holds_work || (file.is_in_git && change.first == FileState::Unknown) {
                self.unknown.push(file.name.clone());
            }
            return;
        };
        if change.first != change.last {
            self.files.push(FileDiff {
                path: file.name.clone(),
                added: hunks.added,
                removed: hunks.removed,
                patch: header(&file.name, &change, !hunks.text.is_empty()) + &hunks.text,
                doubts: change.doubts.iter().map(|doubt| DoubtNote::of(store, doubt)).collect(),
            });
        }
    }
}

fn header(name: &str, change: &NetChange, has_hunks: bool) -> String {
    let [old, new] = ["a", "b"].map(|side| quoted(&format!("{side}/{name}")));
    let (mode, from, to) = match (&change.first, &change.last) {
        (FileState::Absent, _) => ("new file mode 100644\n", "/dev/null", new.as_str()),
        (_, FileState::Absent) => ("deleted file mode 100644\n", old.as_str(), "/dev/null"),
        _ => ("", old.as_str(), new.as_str()),
    };
    let names = if has_hunks { format!("--- {from}\n+++ {to}\n") } else { String::new() };
    format!("diff --git {old} {new}\n{mode}{names}")
}

/// A name as git writes it in a patch: in quotes and with octal escapes, if it could be misread otherwise.
fn quoted(name: &str) -> String {
    let is_special = |character: char| character.is_ascii_control() || matches!(character, '"' | '\\');
    if !name.contains(is_special) {
        return name.to_owned();
    }
    let escaped = name.chars().map(|it| if is_special(it) { format!("\\{:03o}", it as u32) } else { it.to_string() });
    format!("\"{}\"", escaped.collect::<String>())
}
