//! The turns that edited a file.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Logs;
use super::acts::{self, Act};
use super::checkouts::{Checkouts, Kinship, KnownLines};
use super::story::{self, Lead};
use super::{Answer, Evidence};
use crate::basics::file;
use crate::basics::git::Repo;
use crate::basics::path::{self, PathKey};
use crate::basics::text::counted;
use crate::store::Occurrence;

pub enum FileTarget {
    /// A file on this disk, and its path from the top of its repository.
    Existing { path: PathBuf, spellings: Vec<PathKey>, repo: Option<(Repo, String)> },
    /// The end of a path that is not on this disk.
    Trailing(PathKey),
}

pub(super) struct FileEdit {
    pub act: Occurrence<Act>,
    /// Why the edited path is taken for the file, unless it plainly is the file.
    pub inference: Option<Evidence>,
    pub is_certain: bool,
    pub is_this_checkout: bool,
}

impl FileTarget {
    /// `typed` is looked for in the current folder and then in `repo_folder`.
    pub fn new(typed: &str, repo_folder: Option<&Path>) -> FileTarget {
        let as_typed = path::expand(Path::new(typed));
        let slashed = PathBuf::from(typed.replace('\\', "/"));
        let in_repo = repo_folder.map(|folder| folder.join(&slashed));
        let Some(found) =
            [Some(as_typed.clone()), Some(slashed), in_repo].into_iter().flatten().find(|path| path.is_file())
        else {
            return FileTarget::Trailing(if matches!(typed.split(['/', '\\']).next(), Some("." | "..")) {
                PathKey::of(&path::resolve(&as_typed))
            } else {
                PathKey::of(&as_typed)
            });
        };
        let path = path::resolve(&found);
        let repo = path.parent().and_then(|folder| Repo::containing(folder).ok());
        let repo =
            repo.and_then(|repo| Some((path.strip_prefix(&repo.top).ok()?.to_string_lossy().replace('\\', "/"), repo)));
        FileTarget::Existing {
            spellings: path::spellings(&found.to_string_lossy()),
            path,
            repo: repo.map(|(relative, repo)| (repo, relative)),
        }
    }

    /// The file's edits, oldest first, and how many edits of its namesakes there are.
    pub(super) fn edits(&self, store: &Logs, former_name: Option<&str>) -> (Vec<FileEdit>, usize) {
        let plain = |act| FileEdit { act, inference: None, is_certain: true, is_this_checkout: true };
        let is_edit_of = |act: &Occurrence<Act>, test: &dyn Fn(&PathKey) -> bool| {
            act.item.edit().is_some_and(|(path, _)| test(path))
        };
        match self {
            FileTarget::Trailing(tail) => {
                let mut acts = acts::gather(store, [tail], None);
                acts.retain(|act| is_edit_of(act, &|path| path.strip_tail(tail).is_some()));
                (acts.into_iter().map(plain).collect(), 0)
            }
            FileTarget::Existing { spellings, repo: None, .. } => {
                let acts = acts::gather(store, spellings, None).into_iter();
                let (edits, others): (Vec<_>, Vec<_>) =
                    acts.partition(|act| is_edit_of(act, &|path| spellings.contains(path)));
                (edits.into_iter().map(plain).collect(), others.len())
            }
            FileTarget::Existing { path, spellings, repo: Some((repo, relative)) } => {
                let history = repo.history(relative);
                let names = history
                    .iter()
                    .flat_map(|diff| &diff.paths)
                    .map(String::as_str)
                    .chain([relative.as_str()])
                    .chain(former_name);
                let mut names: Vec<PathKey> = names.map(PathKey::new).collect();
                names.sort();
                names.dedup();
                let present = file::read_lossy(path).unwrap_or_default();
                let past = history.iter().flat_map(|diff| diff.added.iter().chain(&diff.removed)).map(String::as_str);
                in_any_checkout(
                    acts::gather(store, &names, None),
                    repo,
                    spellings,
                    &names,
                    &KnownLines::new(present.lines().chain(past)),
                )
            }
        }
    }
}

fn in_any_checkout(
    acts: Vec<Occurrence<Act>>,
    repo: &Repo,
    spellings: &[PathKey],
    names: &[PathKey],
    known: &KnownLines,
) -> (Vec<FileEdit>, usize) {
    let total = acts.len();
    let mut checkouts = Checkouts::of(repo);
    let locate = |act: Occurrence<Act>| {
        let is_this_path = spellings.contains(act.item.edit()?.0);
        let elsewhere =
            names.iter().filter_map(|name| checkouts.of_edit(&act.item, name)).max_by_key(|(_, kinship)| *kinship);
        Some((if is_this_path { (PathKey::of(&repo.top), Kinship::This) } else { elsewhere? }, act))
    };
    let located: Vec<((PathKey, Kinship), Occurrence<Act>)> = acts.into_iter().filter_map(locate).collect();
    let mut vouched: HashMap<PathKey, Option<bool>> = HashMap::new();
    for ((top, _), _) in
        located.iter().filter(|((_, kinship), _)| matches!(kinship, Kinship::Unknown | Kinship::SameName))
    {
        let edits =
            located.iter().filter(|((other, _), _)| other == top).filter_map(|(_, act)| Some(act.item.edit()?.1));
        vouched.entry(top.clone()).or_insert_with(|| known.vouch_for(edits));
    }

    let admit = |((top, kinship), act): ((PathKey, Kinship), Occurrence<Act>)| {
        let (reason, is_certain) = match (kinship, vouched.get(&top).copied().flatten()) {
            (Kinship::Foreign, _) | (Kinship::Unknown, None) => return None,
            (Kinship::Same | Kinship::This, _) => (None, true),
            (Kinship::SameName, Some(_)) | (Kinship::Unknown, Some(true)) => (Some("known by its lines"), true),
            (Kinship::Unknown, Some(false)) => (Some("known by only a line or two"), false),
            (Kinship::SameName, None) => (Some("known only by its folder's name"), false),
        };
        let inference =
            reason.map(|reason| Evidence { kind: "checkout", detail: format!("in another checkout, {reason}") });
        Some(FileEdit { act, inference, is_certain, is_this_checkout: kinship == Kinship::This })
    };
    let edits: Vec<FileEdit> = located.into_iter().filter_map(admit).collect();
    let namesakes = total - edits.len();
    (edits, namesakes)
}

/// Newest first.
pub fn explain_file(store: &Logs, target: &FileTarget) -> Answer {
    let (edits, namesakes) = target.edits(store, None);
    let size = |edit: &FileEdit| {
        edit.act.item.edit().map_or(0, |(_, edit)| edit.replacements.iter().map(|change| change.new.len() + 1).sum())
    };
    let leads: Vec<Lead> = edits.iter().map(|edit| Lead { act: &edit.act, weight: size(edit), focus: None }).collect();
    let mut matches: Vec<_> = story::turns(store, &leads)
        .into_iter()
        .map(|turn| {
            let main = &edits[turn.leads[0]];
            let made = Evidence {
                kind: "edit",
                detail: format!("this turn made {} to the file", counted(turn.leads.len(), "edit")),
            };
            turn.into_match(main.is_certain, std::iter::once(made).chain(main.inference.clone()).collect())
        })
        .collect();
    matches.sort_by_key(|found| Reverse(found.time));
    Answer { matches, namesakes }
}
