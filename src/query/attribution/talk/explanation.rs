//! Choosing the one passage of the assistant's, in an edit's own turn, that best explains it.
//!
//! No explanation is better than one about something else. So a passage must share words with the edit,
//! or else stand where it can hardly be about anything but the edit.

use super::dialogue::LONGEST_EXCHANGE;
use super::dialogues::{Dialogues, Moment};
use super::passages::ProsePassage;
use super::quotation::SaidBy;
use super::ranking::{self, Closeness, PassageCandidate};
use super::terms::terms;
use super::topic::CodeTopic;
use crate::basics::words;
use crate::query::history::LogOrigin;
use crate::store::Place;

/// What the assistant said of an edit.
pub struct Explanation {
    pub text: String,
    pub place: Place,
    pub source: ExplanationSource,
}

/// Where an explanation stands to the request that led to the edit.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ExplanationSource {
    #[default]
    LaterReply,
    /// The request is a terse one that may answer this reply.
    EarlierReply,
    /// It may be many turns before the edit.
    Plan,
}

pub fn choose(dialogues: &Dialogues, origin: &LogOrigin, topic: &CodeTopic) -> Option<Explanation> {
    let moment = dialogues.in_main_thread(origin);
    let mut candidates = candidates_in(moment);
    if let Some(in_subagent) = dialogues.in_subagents_thread(origin) {
        candidates.extend(candidates_in(in_subagent));
    }
    let ranked: Vec<PassageCandidate> =
        ranking::rank(candidates, topic).into_iter().map(|found| found.candidate).collect();
    let request = moment.request().map_or("", |request| &request.text);

    let gives_a_reason = |found: &PassageCandidate| found.passage.reason_words > 0;
    let is_on_topic = |found: &PassageCandidate| topic.is_subject_of(found.passage);
    let is_an_aside = |found: &PassageCandidate| answers_an_aside(found.passage, request);
    let is_next_to_it = |found: &PassageCandidate| {
        matches!(found.closeness, Closeness::JustBefore | Closeness::JustAfter | Closeness::Proposal)
    };
    let chosen = ranked
        .iter()
        .find(|found| {
            gives_a_reason(found)
                && (is_on_topic(found) || (found.closeness == Closeness::Proposal && !is_an_aside(found)))
        })
        .or_else(|| ranked.iter().find(|found| is_on_topic(found)))
        .or_else(|| ranked.iter().find(|found| is_next_to_it(found) && gives_a_reason(found) && !is_an_aside(found)));
    if chosen.is_none() {
        log::debug!("no explanation for {origin}: none of {} passages is about the change", ranked.len());
    }
    let PassageCandidate { utterance, passage, .. } = chosen?;
    let source = match moment.request() {
        _ if utterance.speaker == SaidBy::Plan => ExplanationSource::Plan,
        Some(request) if utterance.time.is_some() && utterance.time < request.time => ExplanationSource::EarlierReply,
        _ => ExplanationSource::LaterReply,
    };
    Some(Explanation { text: passage.text.clone(), place: utterance.place, source })
}

/// The assistant's passages from the request to the end of the turn, and those of the plan in force.
fn candidates_in(moment: Moment<'_>) -> Vec<PassageCandidate<'_>> {
    let dialogue = moment.dialogue;
    let context = dialogue.context_at(moment.said_so_far);
    // A terse request answers the reply before it.
    let start = match context.request {
        Some(request) if dialogue.earlier_request(request).is_some() => dialogue.utterances[request].context.previous,
        request => request,
    };
    let before = dialogue.before(moment.said_so_far).take_while(|&index| Some(index) >= start);
    let mut indexes: Vec<usize> = before.take(LONGEST_EXCHANGE).collect();
    indexes.extend(context.plan.filter(|plan| !indexes.contains(plan)));
    indexes.extend(dialogue.rest_of_turn(moment.said_so_far).take(LONGEST_EXCHANGE));

    let mut candidates = Vec::new();
    for index in indexes {
        let utterance = &dialogue.utterances[index];
        if matches!(utterance.speaker, SaidBy::Assistant | SaidBy::Plan) {
            let closeness = Closeness::of(index, moment);
            let nearness = ranking::nearness(index, moment);
            candidates.extend(utterance.passages().iter().map(|passage| PassageCandidate {
                closeness,
                utterance,
                passage,
                nearness,
            }));
        }
    }
    candidates
}

/// Whether the request asked a question besides asking for the work, and the passage takes up that question.
pub(super) fn answers_an_aside(passage: &ProsePassage, request: &str) -> bool {
    let sentences = words::sentences(request);
    let (questions, others): (Vec<&str>, Vec<&str>) =
        sentences.iter().partition(|text| text.trim_end().ends_with(['?', '？']));
    let shared = |sentences: &[&str]| terms(&sentences.join(" ")).intersection(&passage.terms).count();
    sentences.len() > 1 && shared(&questions) > shared(&others)
}
