//! Where are the logs? A copy counts in every place that has one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use super::maskable;
use crate::agent::{Names, RootSource};
use crate::basics::path::{self, PathKey};
use crate::model::Concern;
use crate::store::{FileKey, RootKey, RootRequest, Run, Store, TypedReference};

/// Every root, and what it holds.
#[derive(Serialize)]
pub struct RootsResponse {
    pub roots: Vec<RootSummary>,
    /// What the own variable of the first root's agent has to do with them.
    #[serde(skip)]
    pub variable: VariableState,
}

maskable!(RootsResponse { roots } except { variable });

/// One root, and what it holds.
#[derive(Serialize)]
pub struct RootSummary {
    pub path: String,
    pub source: &'static str,
    /// Whether the agent's own variable selects this root.
    pub selected: bool,
    pub archive: bool,
    pub projects: usize,
    pub sessions: usize,
    pub bytes: u64,
    pub agent: &'static str,
    #[serde(skip)]
    pub found_by: RootSource,
    #[serde(skip)]
    pub names: &'static Names,
}

maskable!(RootSummary { path } except { source, selected, archive, projects, sessions, bytes, agent, found_by, names });

/// The state of the variable that tells an agent where its root is.
#[derive(Clone, Copy, PartialEq)]
pub enum VariableState {
    /// A flag has made cclog ignore it.
    Ignored,
    Set,
    Unset,
}

/// The log folders of the sessions that were started in one folder or below it.
#[derive(Serialize)]
pub struct FoldersResponse {
    pub folders: Vec<LogFolder>,
}

maskable!(FoldersResponse { folders });

/// A folder that holds main transcripts of one project.
#[derive(Serialize)]
pub struct LogFolder {
    pub path: String,
    pub project: String,
    pub sessions: usize,
}

maskable!(LogFolder { path, project } except { sessions });

/// The path of one transcript.
#[derive(Serialize)]
pub struct TranscriptResponse {
    pub path: String,
}

maskable!(TranscriptResponse { path });

/// Whether `typed` means a working directory rather than a session. The folder may be gone, or be another machine's.
pub fn names_a_folder(typed: &str) -> bool {
    let path = path::expand(Path::new(typed));
    let names_a_transcript =
        path.is_file() || path::has_extension(Path::new(TypedReference::parse(typed).session), "jsonl");
    path.is_dir() || (typed.contains(['/', '\\']) && !names_a_transcript)
}

pub fn roots(store: &Store, run: &Run, request: &RootRequest) -> RootsResponse {
    run.rely_on(&[Concern::Projects]);
    store.load_headings(run, store.everything());
    let variable = if !request.heeds_variables() {
        VariableState::Ignored
    } else if store.roots().first().is_some_and(|root| request.variable(root.agent.names().root_variable).is_some()) {
        VariableState::Set
    } else {
        VariableState::Unset
    };
    RootsResponse { roots: store.root_keys().map(|root| summarise(store, run, root)).collect(), variable }
}

/// The log folders of launches from the working directory `typed`, or from below it.
pub fn folders(store: &Store, run: &Run, typed: &str) -> FoldersResponse {
    run.rely_on(&[Concern::Projects]);
    store.load_headings(run, store.everything());
    let spellings = path::spellings(typed);
    let is_meant = |project: &str| spellings.iter().any(|folder| PathKey::new(project).is_within(folder));
    let mut folders: BTreeMap<(PathKey, &Path), LogFolder> = BTreeMap::new();
    for session in store.sessions() {
        let heading = store.heading(run, session);
        let (Some(main), Some(project)) = (session.main(), &heading.project) else { continue };
        let key = PathKey::new(project);
        if !heading.folders().any(is_meant) {
            continue;
        }
        for path in main.copies().filter_map(|copy| copy.path.parent()) {
            let new = || LogFolder { path: path.to_string_lossy().into_owned(), project: project.clone(), sessions: 0 };
            folders.entry((key.clone(), path)).or_insert_with(new).sessions += 1;
        }
    }
    FoldersResponse { folders: folders.into_values().collect() }
}

pub fn transcript(store: &Store, file: FileKey) -> TranscriptResponse {
    TranscriptResponse { path: store[file].path().to_string_lossy().into_owned() }
}

fn summarise(store: &Store, run: &Run, key: RootKey) -> RootSummary {
    let mut projects = BTreeSet::new();
    let (mut sessions, mut bytes) = (0, 0);
    for session in store.sessions() {
        for file in &session.files {
            let Some(copy) = file.copies().find(|copy| copy.root == Some(key)) else { continue };
            projects.extend(store.heading(run, session).project.as_deref().map(PathKey::new));
            sessions += usize::from(file.is_main());
            bytes += copy.bytes;
        }
    }
    let root = &store[key];
    RootSummary {
        path: root.path.to_string_lossy().into_owned(),
        source: match root.source {
            RootSource::AgentVariable | RootSource::RootsVariable => "env",
            RootSource::Home => "home",
            RootSource::Xdg => "xdg",
            RootSource::App => "app",
            RootSource::Flag => "flag",
        },
        selected: root.source == RootSource::AgentVariable,
        archive: root.is_archive,
        projects: projects.len(),
        sessions,
        bytes,
        agent: root.agent.names().id,
        found_by: root.source,
        names: root.agent.names(),
    }
}
