//! One row per session.

use std::collections::{BTreeMap, BTreeSet};

use super::work::{Deed, Work};
use crate::agent::claude::{Next, Sieve};
use crate::basics::time::{MINUTE, Time};
use crate::store::{Facts, Held, Session, Store};

/// Timestamps step backwards, so an event can lie this far outside its session's first and last.
const CLOCK_SLACK: i64 = 10 * MINUTE;

pub struct Listed<'s> {
    pub session: &'s Session,
    pub facts: Facts,
    pub events: u64,
    /// Without those that a fork copied from another session.
    pub prompts: u64,
}

#[derive(Default)]
struct Reading {
    facts: Facts,
    events: u64,
    prompts: Vec<Held<Deed>>,
    forked_from: BTreeSet<String>,
}

/// Reads `chosen` in full, and of the rest only what may hold the originals of their prompts.
pub fn list<'s>(store: &'s Store, chosen: &[usize]) -> Vec<Listed<'s>> {
    let mut readings = read(store, chosen);
    let mut prompts: Vec<Held<Deed>> = readings.values_mut().flat_map(|reading| reading.prompts.drain(..)).collect();
    let rivals = rivals(store, &readings, &prompts);
    prompts.extend(read(store, &rivals).into_values().flat_map(|reading| reading.prompts));
    store.keep_originals(&mut prompts, |_, _| {});

    let mut counts = vec![0; store.sessions.len()];
    prompts.iter().for_each(|prompt| counts[prompt.session] += 1);
    let row = |index: &usize| {
        let Reading { facts, events, .. } = readings.remove(index)?;
        Some(Listed { session: &store.sessions[*index], facts, events, prompts: counts[*index] })
    };
    chosen.iter().filter_map(row).collect()
}

fn read(store: &Store, sessions: &[usize]) -> BTreeMap<usize, Reading> {
    let scanned = store.scan(sessions, |session, file| {
        let (mut reading, mut work) = (Reading::default(), Work::new(session));
        store.monitor.read(&file.path, &Sieve::EVERY_LINE, |event| {
            reading.events += 1;
            reading.facts.see(event);
            reading.forked_from.extend(event.forked_from().map(String::from));
            work.see(event);
            Next::Line
        });
        work.deeds.retain(|deed| deed.item == Deed::Prompt);
        work.deeds.shrink_to_fit();
        Reading { facts: reading.facts.finish(), prompts: work.deeds, ..reading }
    });
    let mut readings: BTreeMap<usize, Reading> = BTreeMap::new();
    for file in scanned {
        if let Some(main) = readings.get_mut(&file.session) {
            main.events += file.value.events;
            main.prompts.extend(file.value.prompts);
        } else {
            readings.insert(file.session, file.value);
        }
    }
    readings
}

/// A copy keeps its time, so its original is in a session that was open then, or one that it names.
fn rivals(store: &Store, chosen: &BTreeMap<usize, Reading>, prompts: &[Held<Deed>]) -> Vec<usize> {
    let times: BTreeSet<Option<Time>> = prompts.iter().map(|prompt| prompt.time).collect();
    let named: BTreeSet<&String> = chosen.values().flat_map(|reading| &reading.forked_from).collect();
    let others: Vec<usize> = (0..store.sessions.len()).filter(|index| !chosen.contains_key(index)).collect();
    let was_open = |session: &Session| {
        let last = store.end(session).time?.plus(CLOCK_SLACK);
        let latest_by_then = times.range(..=Some(last)).next_back().copied()??;
        Some(store.started(session)?.plus(-CLOCK_SLACK) <= latest_by_then)
    };
    store.filter(&others, |session| {
        named.contains(&session.id) || times.contains(&None) || was_open(session) == Some(true)
    })
}
