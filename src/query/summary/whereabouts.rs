//! What each root holds, and where one project's logs went. Copies count in every place that has one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::basics::path::PathKey;
use crate::store::{Root, Store};

pub struct RootSummary<'s> {
    pub root: &'s Root,
    pub projects: usize,
    pub sessions: usize,
    pub bytes: u64,
}

pub struct Folder<'s> {
    pub path: &'s Path,
    pub project: &'s str,
    pub sessions: usize,
}

pub fn summarise_roots(store: &Store) -> Vec<RootSummary<'_>> {
    store.load_headings(&store.everything());
    let summarise = |(index, root)| {
        let (mut projects, mut sessions, mut bytes) = (BTreeSet::new(), 0, 0);
        for session in &store.sessions {
            for file in session.files.iter().filter_map(|file| file.with_twins().find(|copy| copy.root == index)) {
                projects.extend(store.heading(session).project.as_deref().map(PathKey::new));
                sessions += usize::from(file.agent.is_none());
                bytes += file.bytes;
            }
        }
        RootSummary { root, projects: projects.len(), sessions, bytes }
    };
    store.roots.iter().enumerate().map(summarise).collect()
}

/// The log folders of launches from a working directory, given in any of its `spellings`, or from below it.
pub fn folders_of<'s>(store: &'s Store, spellings: &[PathKey]) -> Vec<Folder<'s>> {
    store.load_headings(&store.everything());
    let mut folders: BTreeMap<(PathKey, &Path), Folder> = BTreeMap::new();
    for session in &store.sessions {
        let (Some(main), Some(project)) = (session.main(), &store.heading(session).project) else { continue };
        let key = PathKey::new(project);
        if spellings.iter().any(|folder| key.is_within(folder)) {
            for path in main.with_twins().filter_map(|copy| copy.path.parent()) {
                folders.entry((key.clone(), path)).or_insert(Folder { path, project, sessions: 0 }).sessions += 1;
            }
        }
    }
    folders.into_values().collect()
}
