//! Choosing the one passage of the assistant's, in an edit's own turn, that best explains it.
//!
//! No explanation is better than one about something else. So a passage must share words with the edit,
//! or else stand where it can hardly be about anything but the edit.

use super::dialogue::{Dialogue, Reception};
use super::dialogues::{Dialogues, Moment};
use super::passages::Passage;
use super::ranking::{self, Candidate};
use super::story::{self, LONGEST_STORY};
use super::topic::{self, Topic};
use crate::query::why::response::Speaker;
use crate::query::why::work::Origin;

/// What besides its words ties a passage to the edit.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    None,
    /// It is the last thing said before the edit, or the first after it.
    Adjacent,
    /// It is the proposal that the person approved, just before the work.
    Proposal,
}

pub fn choose(dialogues: &Dialogues, origin: &Origin, topic: &Topic) -> Option<String> {
    let moment = dialogues.in_main_thread(origin);
    let mut candidates = candidates_in(moment);
    if let Some(in_subagent) = dialogues.in_subagents_thread(origin) {
        candidates.extend(candidates_in(in_subagent));
    }
    let ranked: Vec<Candidate<Tie>> =
        ranking::rank(candidates, topic).into_iter().map(|found| found.candidate).collect();
    let request = moment.request().map_or("", |request| &request.text);

    let gives_a_reason = |found: &Candidate<Tie>| found.passage.reason_words > 0;
    let is_on_topic = |found: &Candidate<Tie>| topic.is_subject_of(found.passage);
    let is_an_aside = |found: &Candidate<Tie>| answers_an_aside(found.passage, request);
    let chosen = ranked
        .iter()
        .find(|found| {
            gives_a_reason(found) && (is_on_topic(found) || (found.source == Tie::Proposal && !is_an_aside(found)))
        })
        .or_else(|| ranked.iter().find(|found| is_on_topic(found)))
        .or_else(|| {
            ranked.iter().find(|found| found.source != Tie::None && gives_a_reason(found) && !is_an_aside(found))
        });
    if chosen.is_none() {
        log::debug!("no explanation for {origin}: none of {} passages is about the change", ranked.len());
    }
    chosen.map(|found| found.passage.text.clone())
}

/// The assistant's passages from the request to the end of the turn, and those of the plan in force.
fn candidates_in(moment: Moment<'_>) -> Vec<Candidate<'_, Tie>> {
    let dialogue = moment.dialogue;
    let context = dialogue.context_at(moment.remarks_made);
    // A terse request answers the reply before it.
    let start = match context.request {
        Some(request) if story::earlier_request(dialogue, request).is_some() => {
            dialogue.remarks[request].context.previous
        }
        request => request,
    };
    let before = dialogue.before(moment.remarks_made).take_while(|&position| Some(position) >= start);
    let mut positions: Vec<usize> = before.take(LONGEST_STORY).collect();
    positions.extend(context.plan.filter(|plan| !positions.contains(plan)));
    positions.extend(dialogue.rest_of_turn(moment.remarks_made).take(LONGEST_STORY));

    let mut candidates = Vec::new();
    for position in positions {
        let remark = &dialogue.remarks[position];
        if matches!(remark.speaker, Speaker::Assistant | Speaker::Plan) {
            let source = tie(dialogue, position, moment);
            let nearness = ranking::nearness(position, moment.remarks_made);
            candidates.extend(remark.passages().iter().map(|passage| Candidate { source, remark, passage, nearness }));
        }
    }
    candidates
}

fn tie(dialogue: &Dialogue, position: usize, moment: Moment) -> Tie {
    let remark = &dialogue.remarks[position];
    let context = dialogue.context_at(moment.remarks_made);
    let was_answered_last = context.turn.is_some_and(|turn| dialogue.remarks[turn].context.previous == Some(position));
    // A plan that was accepted after the go-ahead replaces the proposal.
    if remark.reception == Reception::Approved && was_answered_last && context.plan < Some(position) {
        return Tie::Proposal;
    }
    let is_next_to_it = position + 1 == moment.remarks_made || position == moment.remarks_made;
    let is_apart = remark.position.is_some_and(|said_at| dialogue.has_other_work_between(said_at, moment.position));
    if remark.speaker == Speaker::Assistant && is_next_to_it && !is_apart {
        return Tie::Adjacent;
    }
    Tie::None
}

/// Whether the request asked a question besides asking for the work, and the passage takes up that question.
pub(super) fn answers_an_aside(passage: &Passage, request: &str) -> bool {
    let sentences: Vec<&str> = request.split_inclusive(['?', '？', '.', '。', '\n']).collect();
    let (questions, others): (Vec<&str>, Vec<&str>) = sentences.iter().partition(|text| text.ends_with(['?', '？']));
    let shared = |sentences: &[&str]| topic::terms(&sentences.join(" ")).intersection(&passage.terms).count();
    sentences.len() > 1 && shared(&questions) > shared(&others)
}
