//! The facts that a conversation opens with.

use rayon::prelude::*;

use crate::agent::Names;
use crate::basics::path;
use crate::basics::time::Time;
use crate::model::{Changes, EditedFile, Entry, FastSet, Keep, MadeCommit, PullRequest, SessionFacts, Thread};
use crate::query::history::{FileLogs, WantedFiles};
use crate::query::{SessionName, maskable};
use crate::store::{Run, Store, ThreadKey};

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
    pub relatives: Relatives,
    /// It is given for a whole conversation, and not for a part of one.
    pub outcomes: Option<Outcomes>,
}

maskable!(Header { session, subagent, title, project, branch, relatives, outcomes } except { agent, prompts_only, started, ended });

/// The ids of the sessions that this one goes on from, or goes on in.
#[derive(Clone, serde::Serialize)]
pub struct Relatives {
    pub forked_from: Option<String>,
    pub planned_in: Option<String>,
    pub carried_out_in: Option<String>,
}

maskable!(Relatives { forked_from, planned_in, carried_out_in });

/// How much a conversation holds, and what came of it.
#[derive(Clone)]
pub struct Outcomes {
    pub bytes: u64,
    pub prompts: usize,
    /// How many other things the person typed or accepted: commands, answers, feedback and plans.
    pub other_inputs: usize,
    pub tool_calls: usize,
    /// Each path starts at the project's folder, if the file lies there.
    pub files: Vec<ChangedPath>,
    pub commits: Vec<MadeCommit>,
    pub pull_requests: Vec<PullRequest>,
}

maskable!(Outcomes { files, commits, pull_requests } except { bytes, prompts, other_inputs, tool_calls });
maskable!(PullRequest { url, repository } except { number });
maskable!(MadeCommit { subject } except { hash });

/// A file that a conversation edited.
#[derive(Clone)]
pub struct ChangedPath {
    pub path: String,
    pub edits: u64,
    /// The lines that the session added and removed in all, if its own logs tell.
    pub lines: Option<(usize, usize)>,
}

maskable!(ChangedPath { path } except { edits, lines });

impl Header {
    pub(in crate::query) fn new(store: &Store, key: ThreadKey, facts: &SessionFacts) -> Header {
        let session = &store[key.session()];
        let relatives = Relatives {
            forked_from: facts.fork.as_ref().map(|fork| fork.parent.clone()).filter(|parent| *parent != session.id),
            planned_in: facts.planned_in.clone(),
            carried_out_in: facts.carried_out_in.clone(),
        };
        Header {
            session: SessionName::of(session),
            agent: session.agent.names(),
            prompts_only: session.is_prompts_only(),
            subagent: store[key.first_file].subagent.clone(),
            title: facts.title(),
            project: facts.project.clone(),
            branch: facts.branch.clone(),
            started: facts.started,
            ended: facts.ended,
            relatives,
            outcomes: None,
        }
    }
}

impl Outcomes {
    /// Those of `thread`, whose entries are `shown`. The work of its session's other threads counts for the first one.
    pub(super) fn of(store: &Store, run: &Run, key: ThreadKey, thread: &Thread, shown: &[Entry]) -> Outcomes {
        let threads = store.threads_of(key.session());
        let others = if threads[0] == key { &threads[1..] } else { &[] };
        let others: Vec<Thread> = others.par_iter().map(|&other| store.thread(run, other, Keep::CHANGES)).collect();
        let mut entries: Vec<&Entry> = [thread].into_iter().chain(&others).flat_map(Thread::all_entries).collect();
        entries.sort_by_key(|entry| entry.time);
        // A parent's file can repeat what its subagents did.
        let mut seen = FastSet::default();
        let mut changes = Changes::default();
        entries.into_iter().filter(|entry| seen.insert(entry.identity.original)).for_each(|entry| changes.add(entry));

        // Neither git nor other sessions are asked, so that `show` stays quick.
        let is_whole_session = threads[0] == key && !changes.files.is_empty();
        let logs =
            is_whole_session.then(|| FileLogs::scan(store, run, &[key.session()], &WantedFiles::All).ok()).flatten();
        let mut files = Vec::new();
        for (file, EditedFile { path, edits }) in changes.files {
            let hunks = logs.as_ref().and_then(|logs| logs.net_change(&file, key.session(), None)?.hunks());
            let path = path::relative_to(&path, thread.facts.project.as_deref()).to_owned();
            files.push(ChangedPath { path, edits, lines: hunks.map(|hunks| (hunks.added, hunks.removed)) });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let prompts = shown.iter().filter(|entry| entry.is_prompt()).count();
        let inputs =
            shown.iter().filter_map(Entry::speech).filter(|speech| speech.kind.is_typed() || speech.kind.is_plan());
        Outcomes {
            bytes: store[key.session()].bytes(),
            prompts,
            other_inputs: inputs.count() - prompts,
            tool_calls: shown.iter().filter_map(Entry::call).filter(|call| !call.is_step).count(),
            files,
            commits: changes.commits,
            pull_requests: changes.pull_requests,
        }
    }
}
