//! The story of one edit: what the person asked and decided, and what the assistant said about it.

use super::dialogue::{Dialogue, Remark};
use super::dialogues::{Dialogues, Moment};
use super::explanation;
use super::passages::{self, Voice};
use super::topic::Topic;
use crate::model::{Plan, SpeechKind, Stance, leans_back};
use crate::query::why::response::{Decision, DecisionKind, Speaker};
use crate::query::why::work::Origin;

/// A story looks back over this many remarks at most, however long ago its request was.
pub(super) const LONGEST_STORY: usize = 200;

/// What led to an edit.
#[derive(Default)]
pub struct Story {
    /// The request before a terse one.
    pub earlier_request: Option<String>,
    pub request: Option<String>,
    /// The bare go-ahead that the edit followed.
    pub approval: Option<String>,
    /// Oldest first.
    pub decisions: Vec<Decision>,
    pub explanation: Option<String>,
}

impl Story {
    /// `topic` is what the explanation has to be about.
    pub fn of(dialogues: &Dialogues, origin: &Origin, topic: &Topic) -> Story {
        let moment = dialogues.in_main_thread(origin);
        let dialogue = moment.dialogue;
        let context = dialogue.context_at(moment.remarks_made);
        let mut story = Story { explanation: explanation::choose(dialogues, origin, topic), ..Story::default() };

        let since_the_request =
            dialogue.before(moment.remarks_made).take_while(|&position| Some(position) >= context.request);
        let decisions =
            since_the_request.take(LONGEST_STORY).filter_map(|position| decision(&dialogue.remarks[position]));
        story.decisions = decisions.collect();
        story.decisions.reverse();

        let last_typed = context.turn.map(|turn| &dialogue.remarks[turn]);
        story.request = request_in(dialogues, moment);
        if story.request.is_none() {
            story.request = last_typed.map(|remark| remark.text.clone());
            return story;
        }
        if let Some(remark) = last_typed
            && matches!(remark.stance, Some(Stance::GoAhead | Stance::Nudge))
        {
            story.approval = Some(remark.text.clone());
        }
        let earlier = context.request.and_then(|request| earlier_request(dialogue, request));
        story.earlier_request = earlier.map(|position| words_of(&dialogue.remarks[position]));
        story
    }
}

/// What the person had asked for when `origin` was done.
pub fn request_behind(dialogues: &Dialogues, origin: &Origin) -> Option<String> {
    request_in(dialogues, dialogues.in_main_thread(origin))
}

/// A session that starts with a plan has its request in the session that drew the plan up.
/// Failing that, the plan's title is all that the person is known to have asked for.
fn request_in(dialogues: &Dialogues, moment: Moment) -> Option<String> {
    let request = moment.request()?;
    let planned_for = match request.speaker {
        Speaker::Plan => dialogues.in_planning_thread(moment).and_then(Moment::request),
        _ => None,
    };
    Some(words_of(planned_for.unwrap_or(request)))
}

fn words_of(request: &Remark) -> String {
    match request.speaker {
        Speaker::Plan => Plan::title_of(&request.text).to_owned(),
        _ => request.text.clone(),
    }
}

/// The position of the request before the one at `request`, if that one is hard to understand alone.
pub(super) fn earlier_request(dialogue: &Dialogue, request: usize) -> Option<usize> {
    /// A prompt that was typed again after an interrupt starts with as many of the same characters.
    const SAME_OPENING: usize = 30;
    const MOST_RETYPED: usize = 5;
    let remark = &dialogue.remarks[request];
    if remark.speaker == Speaker::Plan || !(remark.is_mid_turn() || leans_back(&remark.text)) {
        return None;
    }
    let request_before =
        |&position: &usize| dialogue.remarks[dialogue.remarks[position].context.previous?].context.request;
    let is_retyped = |position: usize| {
        dialogue.remarks[position].text.chars().take(SAME_OPENING).eq(remark.text.chars().take(SAME_OPENING))
    };
    std::iter::successors(request_before(&request), request_before)
        .take(MOST_RETYPED)
        .find(|&earlier| !is_retyped(earlier))
}

fn decision(remark: &Remark) -> Option<Decision> {
    let (kind, detail) = match remark.kind? {
        SpeechKind::AcceptedPlan | SpeechKind::HandedPlan => (DecisionKind::Plan, summary_of_plan(&remark.text)),
        SpeechKind::Answer => (DecisionKind::Answer, remark.text.clone()),
        SpeechKind::Feedback => (DecisionKind::Refusal, remark.text.clone()),
        _ if remark.stance == Some(Stance::Refusal) => (DecisionKind::Refusal, remark.text.clone()),
        _ if !remark.chosen_options.is_empty() => {
            (DecisionKind::Answer, format!("{} → {}", remark.text, remark.chosen_options.join("; ")))
        }
        _ => return None,
    };
    Some(Decision { kind, detail })
}

/// The title of a plan and its opening passage, which is where plans give their motive.
fn summary_of_plan(plan: &str) -> String {
    let title = Plan::title_of(plan);
    let below_the_title = plan.trim_start().split_once('\n').map_or("", |(_, rest)| rest);
    match passages::prose(below_the_title, Voice::Assistant).first() {
        Some(opening) => format!("{title}\n{opening}"),
        None => title.to_owned(),
    }
}
