//! The facts that a conversation opens with.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::agent::Names;
use crate::basics::path;
use crate::basics::time::Time;
use crate::model::{
    ActionKind, Body, CommandsWanted, EditsWanted, Entry, FastSet, MadeCommit, PullRequest, SessionFacts,
};
use crate::query::{SessionName, maskable};
use crate::store::{LogFile, Run, Session, Store};

/// What a conversation is, and where and when it took place.
#[derive(Clone)]
pub struct Header {
    pub session: SessionName,
    pub agent: &'static Names,
    pub prompts_only: bool,
    pub subagent: Option<String>,
    pub title: Option<String>,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    /// It is given for a whole conversation, and not for a part of one.
    pub outcomes: Option<Outcomes>,
}

maskable!(Header { session, subagent, title, project, branch, outcomes } except { agent, prompts_only, started, ended });

/// How much a conversation holds, and what came of it.
#[derive(Clone)]
pub struct Outcomes {
    pub bytes: u64,
    pub prompts: usize,
    pub tool_calls: usize,
    pub files: Vec<EditedFile>,
    pub commits: Vec<MadeCommit>,
    pub pull_requests: Vec<PullRequest>,
}

maskable!(Outcomes { files, commits, pull_requests } except { bytes, prompts, tool_calls });
maskable!(PullRequest { url, repository } except { number });
maskable!(MadeCommit { subject } except { hash });

/// A file, and how often it was edited.
#[derive(Clone)]
pub struct EditedFile {
    /// It starts at the project's folder, if the file lies there.
    pub path: String,
    pub edits: u64,
}

maskable!(EditedFile { path } except { edits });

impl Header {
    pub(super) fn new(session: &Session, file: &LogFile, facts: &SessionFacts) -> Header {
        Header {
            session: SessionName::of(session),
            agent: session.agent.names(),
            prompts_only: session.is_prompts_only(),
            subagent: file.subagent.clone(),
            title: facts.title(),
            project: facts.project.clone(),
            branch: facts.branch.clone(),
            started: facts.started,
            ended: facts.ended,
            outcomes: None,
        }
    }
}

impl Outcomes {
    /// Those of `file`, whose entries are `shown`. The work of subagents counts for a main transcript.
    pub(super) fn of(store: &Store, run: &Run, file: &LogFile, shown: &[Entry], facts: &SessionFacts) -> Outcomes {
        let project = facts.project.as_deref();
        let session = &store[file.key.session];
        let files = if file.key == session.first_file().key { &session.files[..] } else { std::slice::from_ref(file) };
        let read = |file| store.actions_in(run, file, EditsWanted::PathsOnly, CommandsWanted::Committing);
        let mut actions: Vec<_> = files.par_iter().flat_map_iter(read).collect();
        // A parent's file can repeat what its subagents did.
        let mut seen = FastSet::default();
        actions.retain(|action| seen.insert(action.identity.original));

        let mut edits_by_path: BTreeMap<String, u64> = BTreeMap::new();
        let mut commits = Vec::new();
        for action in actions {
            match action.kind {
                ActionKind::Edit(edit) => *edits_by_path.entry(edit.path).or_default() += 1,
                ActionKind::Command(command) => command.add_commits_to(&mut commits),
            }
        }
        let edited =
            |(path, edits): (String, u64)| EditedFile { path: path::relative_to(&path, project).to_owned(), edits };
        Outcomes {
            bytes: session.bytes(),
            prompts: shown
                .iter()
                .filter(|entry| matches!(entry.body, Body::Input(kind, _) if kind.is_prompt()))
                .count(),
            tool_calls: shown.iter().filter_map(Entry::call).count(),
            files: edits_by_path.into_iter().map(edited).collect(),
            commits,
            pull_requests: facts.pull_requests.clone(),
        }
    }
}
