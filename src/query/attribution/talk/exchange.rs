//! The exchange around one edit: what the person asked and decided, and what the assistant said about it.

use serde::Serialize;

use super::dialogue::{LONGEST_EXCHANGE, Utterance};
use super::dialogues::{Dialogues, Moment};
use super::explanation::{self, Explanation};
use super::passages::{self, Voice};
use super::quotation::SaidBy;
use super::topic::CodeTopic;
use crate::model::{Plan, SpeechKind, Stance};
use crate::query::history::LogOrigin;
use crate::query::maskable;

/// What led to an edit.
#[derive(Default)]
pub struct Exchange {
    /// The request before a terse one.
    pub earlier_request: Option<String>,
    pub request: Option<String>,
    /// The bare go-ahead that the edit followed.
    pub approval: Option<String>,
    /// Oldest first.
    pub decisions: Vec<UserDecision>,
    pub explanation: Option<Explanation>,
}

/// Something that the person decided between the request and the edit.
#[derive(Clone, Serialize)]
pub struct UserDecision {
    pub kind: DecisionKind,
    pub detail: String,
}

/// The ways in which a person decides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    /// They accepted a plan.
    Plan,
    /// They answered a question, or chose an option.
    Answer,
    /// They said no.
    Refusal,
}

maskable!(UserDecision { detail } except { kind });

impl Exchange {
    /// `topic` is what the explanation has to be about.
    pub fn of(dialogues: &Dialogues, origin: &LogOrigin, topic: &CodeTopic) -> Exchange {
        let moment = dialogues.in_main_thread(origin);
        let dialogue = moment.dialogue;
        let context = dialogue.context_at(moment.said_so_far);
        let mut exchange =
            Exchange { explanation: explanation::choose(dialogues, origin, topic), ..Exchange::default() };

        let since_the_request = dialogue.before(moment.said_so_far).take_while(|&index| Some(index) >= context.request);
        let decisions =
            since_the_request.take(LONGEST_EXCHANGE).filter_map(|index| decision(&dialogue.utterances[index]));
        exchange.decisions = decisions.collect();
        exchange.decisions.reverse();

        let last_typed = context.turn.map(|turn| &dialogue.utterances[turn]);
        exchange.request = request_in(dialogues, moment);
        if exchange.request.is_none() {
            exchange.request = last_typed.map(|utterance| utterance.text.clone());
            return exchange;
        }
        if let Some(utterance) = last_typed
            && matches!(utterance.stance, Some(Stance::GoAhead | Stance::Nudge))
        {
            exchange.approval = Some(utterance.text.clone());
        }
        let earlier = context.request.and_then(|request| dialogue.earlier_request(request));
        exchange.earlier_request = earlier.map(|index| words_of(&dialogue.utterances[index]));
        exchange
    }
}

/// What the person had asked for when `origin` was done.
pub fn request_behind(dialogues: &Dialogues, origin: &LogOrigin) -> Option<String> {
    request_in(dialogues, dialogues.in_main_thread(origin))
}

/// A session that starts with a plan has its request in the session that drew the plan up.
/// Failing that, the plan's title is all that the person is known to have asked for.
fn request_in(dialogues: &Dialogues, moment: Moment) -> Option<String> {
    let request = moment.request()?;
    let planned_for = match request.speaker {
        SaidBy::Plan => dialogues.in_planning_thread(moment).and_then(Moment::request),
        _ => None,
    };
    Some(words_of(planned_for.unwrap_or(request)))
}

fn words_of(request: &Utterance) -> String {
    match request.speaker {
        SaidBy::Plan => Plan::title_of(&request.text).to_owned(),
        _ => request.text.clone(),
    }
}

fn decision(utterance: &Utterance) -> Option<UserDecision> {
    let (kind, detail) = match utterance.kind? {
        SpeechKind::AcceptedPlan | SpeechKind::HandedPlan => (DecisionKind::Plan, summary_of_plan(&utterance.text)),
        SpeechKind::Answer => (DecisionKind::Answer, utterance.text.clone()),
        SpeechKind::Feedback => (DecisionKind::Refusal, utterance.text.clone()),
        _ if utterance.stance == Some(Stance::Refusal) => (DecisionKind::Refusal, utterance.text.clone()),
        _ if !utterance.chosen_options.is_empty() => {
            (DecisionKind::Answer, format!("{} → {}", utterance.text, utterance.chosen_options.join("; ")))
        }
        _ => return None,
    };
    Some(UserDecision { kind, detail })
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
