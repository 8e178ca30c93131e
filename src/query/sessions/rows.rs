//! The facts and counts of some sessions, from as few other sessions as will do.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Serialize;

use crate::agent::{Next, Topic, Want};
use crate::basics::error::Result;
use crate::basics::time::Time;
use crate::model::SessionFacts;
use crate::query::usage::serialize_dollars;
use crate::query::work::{Work, WorkItem};
use crate::query::{Reference, SessionName, maskable};
use crate::store::{LogFile, Occurrence, Run, Session, SessionKey, Store, ThreadKey};

/// One session in a list. The order of the fields is that of the CSV columns.
#[derive(Serialize)]
pub struct SessionRow {
    pub id: SessionName,
    pub root: Option<String>,
    pub path: String,
    pub project: Option<String>,
    pub branch: Option<String>,
    pub title: Option<String>,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    pub bytes: u64,
    pub events: u64,
    /// It leaves out the prompts that a fork copied from another session.
    pub prompts: u64,
    pub short_id: Reference,
    pub agent: &'static str,
    pub prompts_only: bool,
    /// It is worked out only for a list that is sorted by it.
    #[serde(flatten)]
    pub cost: Option<SessionCost>,
}

/// What all of a session cost at list price, as `usage --by session` gives it.
#[derive(Clone, Copy, Default, Serialize)]
pub struct SessionCost {
    #[serde(serialize_with = "serialize_dollars")]
    pub cost_usd: f64,
    pub is_lower_bound: bool,
}

maskable!(SessionRow { id, root, path, project, branch, title, short_id } except { started, ended, bytes, events, prompts, agent, prompts_only, cost });

/// What a read of a thread gives, or of all the threads of a session.
#[derive(Default)]
struct SessionCounts {
    /// Those of the thread that stands for the session.
    facts: SessionFacts,
    events: u64,
    prompts: Vec<Occurrence<WorkItem>>,
}

/// A row for each of `chosen`, in that order. Of the other sessions it reads only those that may hold
/// the originals of their prompts.
pub fn rows(store: &Store, run: &Run, chosen: &[SessionKey]) -> Result<Vec<SessionRow>> {
    let mut tallies = read_sessions(store, run, chosen)?;
    let mut prompts: Vec<_> = tallies.values_mut().flat_map(|tally| tally.prompts.drain(..)).collect();
    let others = store.possible_originals(run, tallies.iter().map(|(&key, tally)| (key, &tally.facts.fork)), &prompts);
    prompts
        .extend(store.scan(run, &others, |file| read_prompts(store, run, file))?.into_iter().flat_map(|of| of.value));
    store.drop_copies(run, &mut prompts);

    let mut own_prompts: BTreeMap<SessionKey, u64> = BTreeMap::new();
    for prompt in &prompts {
        *own_prompts.entry(prompt.session).or_default() += 1;
    }
    let mut rows = Vec::new();
    for key in chosen {
        let tally = tallies.remove(key).unwrap_or_default();
        rows.push(row(store, &store[*key], tally, own_prompts.get(key).copied().unwrap_or(0)));
    }
    Ok(rows)
}

fn row(store: &Store, session: &Session, tally: SessionCounts, prompts: u64) -> SessionRow {
    let title = tally.facts.title();
    let SessionFacts { project, branch, started, ended, .. } = tally.facts;
    let file = &session.first_file().disk;
    SessionRow {
        id: SessionName::of(session),
        root: store.root_of(file).map(|root| root.path.display().to_string()),
        path: session.first_file().source().display().to_string(),
        project,
        branch,
        title,
        started,
        ended,
        bytes: session.bytes(),
        events: tally.events,
        prompts,
        short_id: Reference::to_session(session),
        agent: session.agent.names().id,
        prompts_only: session.is_prompts_only(),
        cost: None,
    }
}

fn read_sessions(store: &Store, run: &Run, sessions: &[SessionKey]) -> Result<BTreeMap<SessionKey, SessionCounts>> {
    let mut tallies: BTreeMap<SessionKey, SessionCounts> = BTreeMap::new();
    for (thread, tally) in store.scan_threads(run, sessions, |thread| (thread, read_thread(store, run, thread)))? {
        let Some(of_session) = tallies.get_mut(&thread.session()) else {
            tallies.insert(thread.session(), tally);
            continue;
        };
        of_session.events += tally.events;
        of_session.prompts.extend(tally.prompts);
        if store[thread.first_file].subagent.is_none() {
            of_session.facts.ended = of_session.facts.ended.max(tally.facts.ended);
        }
    }
    Ok(tallies)
}

/// A row needs only counts, so this streams the events and builds no thread.
fn read_thread(store: &Store, run: &Run, thread: ThreadKey) -> SessionCounts {
    let (mut facts, mut events) = (SessionFacts::default(), 0);
    let mut work = Work::new(thread.session());
    for file in store.files_of(thread) {
        store.read(run, file, |event| {
            events += 1;
            facts.see(event);
            work.see(event);
            Next::EveryLine
        });
    }
    SessionCounts { facts: facts.settled(), events, prompts: work.into_prompts() }
}

/// The prompts of a file that gets no row.
fn read_prompts(store: &Store, run: &Run, file: &LogFile) -> Vec<Occurrence<WorkItem>> {
    static SPEECH: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::Conversation]).without_tool_traffic());
    let mut work = Work::new(file.key.session);
    store.read(run, file, |event| {
        work.see(event);
        Next::Wanted(&SPEECH)
    });
    work.into_prompts()
}
