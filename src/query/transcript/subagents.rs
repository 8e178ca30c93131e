//! Finding the call that started each subagent.

use super::{Body, Call, Entry, Start, Transcript};
use crate::agent::claude as log;
use crate::agent::claude::{Next, Part, Sieve};
use crate::basics::time::Time;
use crate::store::{LogFile, Place, Store};

struct Subagent<'s> {
    start: Start,
    id: Option<&'s str>,
    time: Option<Time>,
    brief: Option<String>,
}

/// A subagent that no call names or matches gets a line of its own, at the time that it started.
pub fn link(transcript: &mut Transcript, store: &Store, place: Place) {
    let files = store.sessions[place.session].files.iter().enumerate().filter(|&(index, _)| index != place.file);
    let in_files = files.filter(|_| place.file == 0).filter_map(|(index, file)| from_file(store, index, file));
    let inline = transcript.inline.iter().map(|thread| Subagent {
        start: Start { file: place.file, line: thread[0].line },
        id: None,
        time: thread[0].time,
        brief: if let Body::Brief(brief) = &thread[0].body { Some(brief.clone()) } else { None },
    });
    let mut subagents: Vec<Subagent> =
        in_files.chain(inline).filter(|agent| !agent.brief.as_deref().is_some_and(log::is_warmup)).collect();
    subagents.sort_by_key(|agent| agent.time);

    let entries = &mut transcript.entries;
    subagents.retain(|agent| {
        !attach(entries, agent, |call| {
            agent.id.is_some() && call.result.as_ref().and_then(|result| result.agent_id.as_deref()) == agent.id
        })
    });
    subagents.retain(|agent| !attach(entries, agent, |call| agent.brief.is_some() && call.brief == agent.brief));
    for Subagent { start, time, brief, .. } in subagents {
        let at =
            entries.iter().rposition(|entry| entry.time.is_some() && entry.time <= time).map_or(0, |before| before + 1);
        let line = entries.get(at.saturating_sub(1)).map_or(1, |neighbour| neighbour.line);
        let call = Call {
            name: "Subagent".into(),
            subject: brief.unwrap_or_default(),
            subagent: Some(start),
            ..Call::default()
        };
        entries.insert(at, Entry { line, time, body: Body::Call(Box::new(call)) });
    }
}

fn attach(entries: &mut [Entry], agent: &Subagent, started_it: impl Fn(&Call) -> bool) -> bool {
    let mut calls =
        entries.iter_mut().filter_map(|entry| if let Body::Call(call) = &mut entry.body { Some(call) } else { None });
    calls
        .find(|call| call.subagent.is_none() && started_it(call))
        .map(|call| call.subagent = Some(agent.start))
        .is_some()
}

fn from_file<'s>(store: &Store, index: usize, file: &'s LogFile) -> Option<Subagent<'s>> {
    let mut subagent = None;
    store.monitor.read(&file.path, &Sieve::EVERY_LINE, |event| {
        if !event.is_message() {
            return Next::Line;
        }
        let brief =
            event.parts().into_iter().find_map(|part| if let Part::Brief(brief) = part { Some(brief) } else { None });
        subagent = Some(Subagent {
            start: Start { file: index, line: event.line },
            id: file.agent.as_deref(),
            time: event.time,
            brief,
        });
        Next::Stop
    });
    subagent
}
