//! The facts and counts of some sessions, from as few other sessions as will do.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::agent::Next;
use crate::basics::error::Result;
use crate::basics::time::{MINUTE, Time};
use crate::model::SessionFacts;
use crate::query::work::{Step, Work};
use crate::query::{Reference, SessionName, maskable};
use crate::store::{LogFile, Occurrence, Run, Session, SessionKey, Store};

/// Timestamps step backwards, so an event can lie this far outside its session's first and last.
const CLOCK_SLACK: i64 = 10 * MINUTE;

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
}

maskable!(SessionRow { id, root, path, project, branch, title, short_id } except { started, ended, bytes, events, prompts, agent, prompts_only });

/// What a read of all of a session's files gives.
#[derive(Default)]
struct Reading {
    row_facts: RowFacts,
    events: u64,
    prompts: Vec<Occurrence<Step>>,
    /// The ids of the sessions that the log says it was forked from.
    forked_from: BTreeSet<String>,
}

/// The part of a row that comes from the main transcript alone.
#[derive(Default)]
struct RowFacts {
    project: Option<String>,
    branch: Option<String>,
    title: Option<String>,
    started: Option<Time>,
    ended: Option<Time>,
}

/// A row for each of `chosen`, in that order. Of the other sessions it reads only those that may hold
/// the originals of their prompts.
pub fn rows(store: &Store, run: &Run, chosen: &[SessionKey]) -> Result<Vec<SessionRow>> {
    let mut readings = read_sessions(store, run, chosen)?;
    let mut prompts: Vec<_> = readings.values_mut().flat_map(|reading| reading.prompts.drain(..)).collect();
    let others = possible_originals(store, run, &readings, &prompts);
    prompts.extend(read_sessions(store, run, &others)?.into_values().flat_map(|reading| reading.prompts));
    store.drop_copies(run, &mut prompts);

    let mut own_prompts: BTreeMap<SessionKey, u64> = BTreeMap::new();
    for prompt in &prompts {
        *own_prompts.entry(prompt.session).or_default() += 1;
    }
    let mut rows = Vec::new();
    for key in chosen {
        let reading = readings.remove(key).unwrap_or_default();
        rows.push(row(store, &store[*key], reading, own_prompts.get(key).copied().unwrap_or(0)));
    }
    Ok(rows)
}

fn row(store: &Store, session: &Session, reading: Reading, prompts: u64) -> SessionRow {
    let RowFacts { project, branch, title, started, ended } = reading.row_facts;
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
        events: reading.events,
        prompts,
        short_id: Reference::to_session(session),
        agent: session.agent.names().id,
        prompts_only: session.is_prompts_only(),
    }
}

fn read_sessions(store: &Store, run: &Run, sessions: &[SessionKey]) -> Result<BTreeMap<SessionKey, Reading>> {
    let mut readings: BTreeMap<SessionKey, Reading> = BTreeMap::new();
    for scanned in store.scan(run, sessions, |file| read_file(store, run, file))? {
        let session = scanned.file.key.session;
        if let Some(of_first_file) = readings.get_mut(&session) {
            of_first_file.events += scanned.value.events;
            of_first_file.prompts.extend(scanned.value.prompts);
            if scanned.file.subagent.is_none() {
                of_first_file.row_facts.ended = of_first_file.row_facts.ended.max(scanned.value.row_facts.ended);
            }
        } else {
            readings.insert(session, scanned.value);
        }
    }
    Ok(readings)
}

fn read_file(store: &Store, run: &Run, file: &LogFile) -> Reading {
    let mut reading = Reading::default();
    let mut facts = SessionFacts::default();
    let mut work = Work::new(file.key.session);
    store.read(run, file, |event| {
        reading.events += 1;
        reading.forked_from.extend(event.forked_from().map(String::from));
        facts.see(event);
        work.see(event);
        Next::EveryLine
    });
    let title = facts.title();
    let row_facts =
        RowFacts { project: facts.project, branch: facts.branch, title, started: facts.started, ended: facts.ended };
    Reading { row_facts, prompts: work.into_prompts(), ..reading }
}

/// A copy keeps its time, so its original is in a session that was open then, or in one that the log names.
fn possible_originals(
    store: &Store,
    run: &Run,
    chosen: &BTreeMap<SessionKey, Reading>,
    prompts: &[Occurrence<Step>],
) -> Vec<SessionKey> {
    let times: BTreeSet<Time> = prompts.iter().filter_map(|prompt| prompt.time).collect();
    let has_untimed_prompt = prompts.iter().any(|prompt| prompt.time.is_none());
    let named: BTreeSet<&String> = chosen.values().flat_map(|reading| &reading.forked_from).collect();
    let was_open_at_a_prompt = |session: &Session| {
        // The end is known already, so the start is read only if the end does not settle it.
        let end = store.end(run, session).time.map(|end| end.plus(CLOCK_SLACK));
        let Some(latest_prompt) = end.and_then(|end| times.range(..=end).next_back()) else {
            return false;
        };
        store.started(run, session).is_some_and(|start| start.plus(-CLOCK_SLACK) <= *latest_prompt)
    };
    let mut others = store.everything();
    others.retain(|key| !chosen.contains_key(key) && store[*key].agent.shares_events_between_sessions());
    store.filter(run, &others, |session| {
        has_untimed_prompt || named.contains(&session.id) || was_open_at_a_prompt(session)
    })
}
