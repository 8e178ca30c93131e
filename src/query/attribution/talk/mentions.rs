//! For code that no edit wrote: passages of the project's logs that discuss a name in it.
//!
//! Loose matches are mostly about something else, so a mention must rest on a rare name that the code itself has.

use std::collections::{BTreeSet, HashMap};

use super::dialogue::Utterance;
use super::quotation::Quotation;
use super::ranking::{self, Closeness, PassageCandidate};
use super::topic::CodeTopic;
use crate::agent::Want;
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::model::{Entry, Keep, SpeechKind};
use crate::query::attribution::code;
use crate::store::{Run, Selection, SessionKey, Store, ThreadKey};

const MOST_MENTIONS: usize = 3;
/// A name that comes up in more sessions than this is everyday vocabulary.
const MOST_SESSIONS: usize = 10;

/// What mentions are looked for.
pub struct MentionSearch<'m> {
    /// A passage must have one of these as a whole word.
    pub names: &'m [String],
    pub topic: &'m CodeTopic,
    /// Whether a working directory belongs to the project.
    pub is_in_project: &'m (dyn Fn(&PathKey) -> bool + Sync),
    pub selection: &'m Selection,
}

/// Best first.
pub fn mentions(store: &Store, run: &Run, search: &MentionSearch) -> Result<Vec<Quotation>> {
    if search.names.is_empty() {
        return Ok(Vec::new());
    }
    let want = Want::words(search.names).without_tool_traffic();
    let of_each =
        store.scan_threads(run, &store.everything(), |key| utterances_with_a_name(store, run, key, &want, search))?;
    let utterances: Vec<Utterance> = of_each.into_iter().flatten().collect();
    let admitted =
        store.admitted(run, search.selection, utterances.iter().map(|utterance| utterance.place.file.session));

    let mut candidates: Vec<PassageCandidate> = Vec::new();
    let mut sessions_by_name: HashMap<&str, BTreeSet<SessionKey>> = HashMap::new();
    for utterance in &utterances {
        let session = utterance.place.file.session;
        for name in names_in(&utterance.text, search.names) {
            sessions_by_name.entry(name).or_default().insert(session);
        }
        if admitted.contains(&session) && search.selection.range.contains(utterance.time) {
            candidates.extend(utterance.passages().iter().map(|passage| PassageCandidate {
                closeness: Closeness::Elsewhere,
                utterance,
                passage,
                nearness: 1.0,
            }));
        }
    }
    let is_rare = |name: &str| sessions_by_name.get(name).is_some_and(|sessions| sessions.len() <= MOST_SESSIONS);
    candidates.retain(|candidate| names_in(&candidate.passage.text, search.names).any(is_rare));

    let mut chosen: Vec<PassageCandidate> = Vec::new();
    for ranked in ranking::rank(candidates, search.topic) {
        if chosen.len() < MOST_MENTIONS
            && !chosen.iter().any(|earlier| ranked.candidate.passage.repeats(earlier.passage))
        {
            chosen.push(ranked.candidate);
        }
    }
    Ok(chosen.iter().map(|candidate| candidate.utterance.quote(store, candidate.passage.text.clone(), false)).collect())
}

fn utterances_with_a_name(
    store: &Store,
    run: &Run,
    key: ThreadKey,
    want: &Want,
    search: &MentionSearch,
) -> Vec<Utterance> {
    let may_mention = |entry: &&Entry| {
        let Some(speech) = entry.speech() else { return false };
        let is_prose = match speech.kind {
            SpeechKind::Input(kind) => !kind.is_command(),
            kind => matches!(kind, SpeechKind::Reply | SpeechKind::HandedPlan),
        };
        is_prose
            && names_in(&speech.text, search.names).next().is_some()
            && entry.cwd.as_ref().is_some_and(|cwd| (search.is_in_project)(&PathKey::new(cwd)))
    };
    let thread = store.thread_in_part(run, key, Keep { speech: true, ..Keep::default() }, want);
    thread.all_entries().filter(may_mention).flat_map(|entry| Utterance::all_in(key, entry)).collect()
}

fn names_in<'t>(text: &'t str, names: &[String]) -> impl Iterator<Item = &'t str> {
    code::identifiers(text).filter(|word| names.iter().any(|name| name == word))
}
