//! Choosing the one passage of the assistant's, in an edit's own turn, that best explains it.
//!
//! No explanation is better than one about something else. So a passage must share words with the edit,
//! or else stand where it can hardly be about anything but the edit.

use super::dialogue::{Dialogue, Reception, RemarkKind};
use super::dialogues::{Dialogues, Scene};
use super::passages::Passage;
use super::ranking::{self, Candidate};
use super::story::{self, LONGEST_STORY};
use super::topic::{self, Topic};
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
    let scene = dialogues.main_scene(origin);
    let mut candidates = candidates_in(scene);
    if let Some(subagents_scene) = dialogues.subagent_scene(origin) {
        candidates.extend(candidates_in(subagents_scene));
    }
    let ranked: Vec<Candidate<Tie>> =
        ranking::rank(candidates, topic).into_iter().map(|found| found.candidate).collect();
    let request = scene.request().map_or("", |request| &request.text);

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
fn candidates_in(scene: Scene<'_>) -> Vec<Candidate<'_, Tie>> {
    let dialogue = &scene.thread.dialogue;
    let context = dialogue.context_at(scene.moment);
    // A terse request answers the reply before it.
    let start = match context.request {
        Some(request) if story::earlier_request(dialogue, request).is_some() => {
            dialogue.remarks[request].context.previous
        }
        request => request,
    };
    let before = dialogue.before(scene.moment).take_while(|&position| Some(position) >= start);
    let mut positions: Vec<usize> = before.take(LONGEST_STORY).collect();
    positions.extend(context.plan.filter(|plan| !positions.contains(plan)));
    positions.extend(dialogue.rest_of_turn(scene.moment).take(LONGEST_STORY));

    let mut candidates = Vec::new();
    for position in positions {
        let remark = &dialogue.remarks[position];
        if matches!(remark.kind, RemarkKind::Reply | RemarkKind::Plan { .. }) {
            let source = tie(dialogue, position, scene);
            let nearness = ranking::nearness(position, scene.moment);
            candidates.extend(remark.passages().iter().map(|passage| Candidate { source, remark, passage, nearness }));
        }
    }
    candidates
}

fn tie(dialogue: &Dialogue, position: usize, scene: Scene) -> Tie {
    let remark = &dialogue.remarks[position];
    let context = dialogue.context_at(scene.moment);
    let was_answered_last = context.turn.is_some_and(|turn| dialogue.remarks[turn].context.previous == Some(position));
    // A plan that was accepted after the go-ahead replaces the proposal.
    if remark.reception == Reception::Approved && was_answered_last && context.plan < Some(position) {
        return Tie::Proposal;
    }
    let is_next_to_it = position + 1 == scene.moment || position == scene.moment;
    if remark.kind == RemarkKind::Reply && is_next_to_it && !scene.has_other_work_since(remark.line) {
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
