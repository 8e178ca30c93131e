//! For code that no edit wrote: passages of the project's logs that discuss a name in it.
//!
//! Loose matches are mostly about something else, so a mention must rest on a rare name that the code itself has.

use std::collections::{BTreeSet, HashMap};

use super::dialogue::{Dialogue, RemarkKind};
use super::ranking::{self, Candidate};
use super::reasons;
use super::topic::Topic;
use crate::agent::{Next, ToolTraffic, Want};
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::model::{Event, Part};
use crate::query::why::code;
use crate::query::why::response::Quote;
use crate::store::{FileKey, LogFile, Run, Selection, SessionKey, Store};

const MOST_MENTIONS: usize = 3;
/// A name that comes up in more sessions than this is everyday vocabulary.
const MOST_SESSIONS: usize = 10;

/// What mentions are looked for.
pub struct MentionSearch<'m> {
    /// A passage must have one of these as a whole word.
    pub names: &'m [String],
    pub topic: &'m Topic,
    /// Whether a working directory belongs to the project.
    pub is_in_project: &'m (dyn Fn(&PathKey) -> bool + Sync),
    pub selection: &'m Selection,
}

/// Best first.
pub fn mentions(store: &Store, run: &Run, search: &MentionSearch) -> Result<Vec<Quote>> {
    if search.names.is_empty() {
        return Ok(Vec::new());
    }
    let want = Want::words(search.names).with_tool_traffic(ToolTraffic::None);
    let mut scanned =
        store.scan(run, &store.everything(), |file| remarks_with_a_name(store, run, file, &want, search))?;
    scanned.retain(|file| !file.value.remarks.is_empty());
    let admitted = store.admitted(run, search.selection, scanned.iter().map(|file| file.file.key.session));

    let mut candidates: Vec<Candidate<FileKey>> = Vec::new();
    let mut sessions_by_name: HashMap<&str, BTreeSet<SessionKey>> = HashMap::new();
    for file in &scanned {
        let source = file.file.key;
        for remark in &file.value.remarks {
            for name in names_in(&remark.text, search.names) {
                sessions_by_name.entry(name).or_default().insert(source.session);
            }
            if admitted.contains(&source.session) && search.selection.range.contains(remark.time) {
                candidates.extend(remark.passages().iter().map(|passage| Candidate {
                    source,
                    remark,
                    passage,
                    nearness: 1.0,
                }));
            }
        }
    }
    let is_rare = |name: &str| sessions_by_name.get(name).is_some_and(|sessions| sessions.len() <= MOST_SESSIONS);
    candidates.retain(|candidate| names_in(&candidate.passage.text, search.names).any(is_rare));

    let mut chosen: Vec<Candidate<FileKey>> = Vec::new();
    for ranked in ranking::rank(candidates, search.topic) {
        if chosen.len() < MOST_MENTIONS
            && !chosen.iter().any(|earlier| reasons::repeats(ranked.candidate.passage, earlier.passage))
        {
            chosen.push(ranked.candidate);
        }
    }
    Ok(chosen.iter().map(|candidate| candidate.quote(store, candidate.source)).collect())
}

fn remarks_with_a_name(store: &Store, run: &Run, file: &LogFile, want: &Want, search: &MentionSearch) -> Dialogue {
    let mut dialogue = Dialogue::default();
    let is_in_project = |event: &dyn Event| event.cwd().is_some_and(|cwd| (search.is_in_project)(&PathKey::new(&cwd)));
    store.read(run, file, |event| {
        for (kind, text) in event.parts().into_iter().filter_map(said_in) {
            if names_in(&text, search.names).next().is_some() && is_in_project(event) {
                dialogue.add(event.line(), event.time(), kind, text);
            }
        }
        Next::Wanted(want)
    });
    dialogue
}

fn said_in(part: Part) -> Option<(RemarkKind, String)> {
    match part {
        Part::Input(kind, text) if !kind.is_command() => Some((RemarkKind::plain_request(), text)),
        Part::Plan(plan) => Some((RemarkKind::Plan { starts_a_turn: true, drawn_up_in: None }, plan.text)),
        Part::Reply(text) => Some((RemarkKind::Reply, text.get().into_owned())),
        _ => None,
    }
}

fn names_in<'t>(text: &'t str, names: &[String]) -> impl Iterator<Item = &'t str> {
    code::identifiers(text).filter(|word| names.iter().any(|name| name == word))
}
