//! Choosing the one passage of the assistant's, in an edit's own turn, that best explains it.
//!
//! No explanation is better than one about something else. So a passage must share words with the edit,
//! or else stand where it can hardly be about anything but the edit.

use super::dialogue::{Dialogue, LONGEST_EXCHANGE, Reception};
use super::dialogues::{Dialogues, Moment};
use super::passages::ProsePassage;
use super::quotation::SaidBy;
use super::ranking::{self, PassageCandidate};
use super::terms::terms;
use super::topic::CodeTopic;
use crate::query::history::LogOrigin;

/// What besides its words ties a passage to the edit.
#[derive(Clone, Copy, PartialEq)]
enum Closeness {
    None,
    /// It is the last thing said before the edit, or the first after it.
    Adjacent,
    /// It is the proposal that the person approved, just before the work.
    Proposal,
}

pub fn choose(dialogues: &Dialogues, origin: &LogOrigin, topic: &CodeTopic) -> Option<String> {
    let moment = dialogues.in_main_thread(origin);
    let mut candidates = candidates_in(moment);
    if let Some(in_subagent) = dialogues.in_subagents_thread(origin) {
        candidates.extend(candidates_in(in_subagent));
    }
    let ranked: Vec<PassageCandidate<Closeness>> =
        ranking::rank(candidates, topic).into_iter().map(|found| found.candidate).collect();
    let request = moment.request().map_or("", |request| &request.text);

    let gives_a_reason = |found: &PassageCandidate<Closeness>| found.passage.reason_words > 0;
    let is_on_topic = |found: &PassageCandidate<Closeness>| topic.is_subject_of(found.passage);
    let is_an_aside = |found: &PassageCandidate<Closeness>| answers_an_aside(found.passage, request);
    let chosen = ranked
        .iter()
        .find(|found| {
            gives_a_reason(found)
                && (is_on_topic(found) || (found.source == Closeness::Proposal && !is_an_aside(found)))
        })
        .or_else(|| ranked.iter().find(|found| is_on_topic(found)))
        .or_else(|| {
            ranked.iter().find(|found| found.source != Closeness::None && gives_a_reason(found) && !is_an_aside(found))
        });
    if chosen.is_none() {
        log::debug!("no explanation for {origin}: none of {} passages is about the change", ranked.len());
    }
    chosen.map(|found| found.passage.text.clone())
}

/// The assistant's passages from the request to the end of the turn, and those of the plan in force.
fn candidates_in(moment: Moment<'_>) -> Vec<PassageCandidate<'_, Closeness>> {
    let dialogue = moment.dialogue;
    let context = dialogue.context_at(moment.utterances_made);
    // A terse request answers the reply before it.
    let start = match context.request {
        Some(request) if dialogue.earlier_request(request).is_some() => dialogue.utterances[request].context.previous,
        request => request,
    };
    let before = dialogue.before(moment.utterances_made).take_while(|&position| Some(position) >= start);
    let mut positions: Vec<usize> = before.take(LONGEST_EXCHANGE).collect();
    positions.extend(context.plan.filter(|plan| !positions.contains(plan)));
    positions.extend(dialogue.rest_of_turn(moment.utterances_made).take(LONGEST_EXCHANGE));

    let mut candidates = Vec::new();
    for position in positions {
        let utterance = &dialogue.utterances[position];
        if matches!(utterance.speaker, SaidBy::Assistant | SaidBy::Plan) {
            let source = tie(dialogue, position, moment);
            let nearness = ranking::nearness(position, moment.utterances_made);
            candidates.extend(utterance.passages().iter().map(|passage| PassageCandidate {
                source,
                utterance,
                passage,
                nearness,
            }));
        }
    }
    candidates
}

fn tie(dialogue: &Dialogue, position: usize, moment: Moment) -> Closeness {
    let utterance = &dialogue.utterances[position];
    let context = dialogue.context_at(moment.utterances_made);
    let was_answered_last =
        context.turn.is_some_and(|turn| dialogue.utterances[turn].context.previous == Some(position));
    // A plan that was accepted after the go-ahead replaces the proposal.
    if utterance.reception == Reception::Approved && was_answered_last && context.plan < Some(position) {
        return Closeness::Proposal;
    }
    let is_next_to_it = position + 1 == moment.utterances_made || position == moment.utterances_made;
    let is_apart = utterance.position.is_some_and(|said_at| dialogue.has_other_work_between(said_at, moment.position));
    if utterance.speaker == SaidBy::Assistant && is_next_to_it && !is_apart {
        return Closeness::Adjacent;
    }
    Closeness::None
}

/// Whether the request asked a question besides asking for the work, and the passage takes up that question.
pub(super) fn answers_an_aside(passage: &ProsePassage, request: &str) -> bool {
    let sentences: Vec<&str> = request.split_inclusive(['?', '？', '.', '。', '\n']).collect();
    let (questions, others): (Vec<&str>, Vec<&str>) = sentences.iter().partition(|text| text.ends_with(['?', '？']));
    let shared = |sentences: &[&str]| terms(&sentences.join(" ")).intersection(&passage.terms).count();
    sentences.len() > 1 && shared(&questions) > shared(&others)
}
