//! Ranking passages by how well they say why some code is as it is. Every choice of words goes through here.
//!
//! A score is the product of four factors: the words shared with the code, the nearness to the edit, the wording,
//! and who said it.

use std::collections::HashMap;

use super::dialogue::{Reception, Utterance};
use super::dialogues::Moment;
use super::passages::ProsePassage;
use super::quotation::SaidBy;
use super::topic::CodeTopic;
use super::wording::{SectionKind, states_a_cause};

/// A word of the setting counts this much beside one of the code, and their sum is raised to this power.
const SETTING_WEIGHT: f64 = 0.5;
const SETTING_POWER: f64 = 0.7;
/// A long passage shares more words by chance. So they are divided by its length beside the usual, to this power.
const USUAL_TERMS: f64 = 30.0;
const LENGTH_POWER: f64 = 0.75;
/// Nearness falls from 1 towards the least, and is half-way there at this many utterances from the edit.
const LEAST_NEARNESS: f64 = 0.2;
const HALVING_DISTANCE: f64 = 10.0;
/// What is said after an edit tends to say what was done, and not why.
const AFTER_THE_EDIT: f64 = 0.4;
/// A reason that was given just before the edit is most likely the reason for it.
const REASON_JUST_BEFORE: f64 = 1.5;
/// Each word of reasoning adds this much, up to so many of them.
const PER_REASON_WORD: f64 = 0.4;
const MOST_REASON_WORDS: usize = 3;
const UNDER_A_MOTIVE: f64 = 1.6;
const UNDER_AN_ACCOUNT: f64 = 0.6;
/// The person knows best why. A subagent's report is long, and mostly describes code.
const BY_THE_PERSON: f64 = 1.6;
const BY_A_SUBAGENT: f64 = 0.6;
const APPROVED: f64 = 1.2;
const OVERRULED: f64 = 0.5;

/// A passage that may be quoted, and how it stands to the edit.
#[derive(Clone, Copy)]
pub struct PassageCandidate<'d> {
    pub utterance: &'d Utterance,
    pub passage: &'d ProsePassage,
    pub closeness: Closeness,
    /// It is 1 just before the edit, and less further away.
    pub nearness: f64,
}

/// What ties an utterance to an edit, whatever its words. The weakest tie comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
    /// Only the session is the same.
    Elsewhere,
    /// It was said on the way from the request to the edit, or with no other work between it and the edit.
    SameWork,
    /// It is the assistant's first reply after the edit.
    JustAfter,
    /// It is the request or the plan that was being carried out.
    Request,
    /// It is the proposal that the person approved just before the work.
    Proposal,
    /// It is the assistant's last reply before the edit.
    JustBefore,
}

/// A candidate with its score, which means something only beside the others of the same ranking.
pub struct ScoredPassage<'d> {
    pub candidate: PassageCandidate<'d>,
    pub score: f64,
}

impl Closeness {
    /// How the utterance at `index` stands to the edit at `moment`.
    pub fn of(index: usize, moment: Moment) -> Closeness {
        let dialogue = moment.dialogue;
        let utterance = &dialogue.utterances[index];
        let context = dialogue.context_at(moment.said_so_far);
        let was_answered_last =
            context.turn.is_some_and(|turn| dialogue.utterances[turn].context.previous == Some(index));
        let is_apart =
            utterance.position.is_some_and(|said_at| dialogue.has_other_work_between(said_at, moment.position));
        let is_a_close_reply = utterance.speaker == SaidBy::Assistant && !is_apart;
        // A plan that was accepted after the go-ahead replaces the proposal.
        if utterance.reception == Reception::Approved && was_answered_last && context.plan < Some(index) {
            Closeness::Proposal
        } else if context.request == Some(index) || (context.plan == Some(index) && context.plan > context.request) {
            Closeness::Request
        } else if is_a_close_reply && index + 1 == moment.said_so_far {
            Closeness::JustBefore
        } else if is_a_close_reply && index == moment.said_so_far {
            Closeness::JustAfter
        } else if !is_apart
            || context.plan == Some(index)
            || (context.request.unwrap_or(0)..moment.said_so_far).contains(&index)
        {
            Closeness::SameWork
        } else {
            Closeness::Elsewhere
        }
    }
}

/// The nearness of the utterance at `index` to the edit at `moment`.
pub fn nearness(index: usize, moment: Moment) -> f64 {
    let is_before = index < moment.said_so_far;
    let distance = if is_before { moment.said_so_far - 1 - index } else { index - moment.said_so_far };
    let nearness = LEAST_NEARNESS + (1.0 - LEAST_NEARNESS) / (1.0 + distance as f64 / HALVING_DISTANCE);
    if is_before { nearness } else { nearness * AFTER_THE_EDIT }
}

/// Best first. Of two equals, the one that was given first.
pub fn rank<'d>(candidates: Vec<PassageCandidate<'d>>, topic: &CodeTopic) -> Vec<ScoredPassage<'d>> {
    let rarities = rarities(&candidates, topic);
    let score = |candidate: PassageCandidate<'d>| {
        let relevance = relevance(candidate.passage, topic, &rarities);
        let score = relevance * candidate.nearness * wording(&candidate) * authority(candidate.utterance);
        ScoredPassage { candidate, score }
    };
    let mut ranked: Vec<ScoredPassage> = candidates.into_iter().map(score).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// The rarity of the terms that `passage` shares with the topic, for a passage of its length.
fn relevance(passage: &ProsePassage, topic: &CodeTopic, rarities: &HashMap<&str, f64>) -> f64 {
    let (mut with_code, mut with_setting) = (0.0, 0.0_f64);
    for term in &passage.terms {
        match rarities.get(term.as_str()) {
            Some(rarity) if topic.is_in_code(term) => with_code += rarity,
            Some(rarity) => with_setting += rarity,
            None => {}
        }
    }
    let length = (1.0 + passage.terms.len() as f64 / USUAL_TERMS) / 2.0;
    // The 1 lets a passage that shares no word be ranked by the other factors.
    (1.0 + with_code + SETTING_WEIGHT * with_setting.powf(SETTING_POWER)) / length.powf(LENGTH_POWER)
}

/// For each of the topic's terms that some candidate has, how few of them have it.
fn rarities<'d>(candidates: &[PassageCandidate<'d>], topic: &CodeTopic) -> HashMap<&'d str, f64> {
    let mut counts: HashMap<&str, f64> = HashMap::new();
    for term in candidates.iter().flat_map(|candidate| &candidate.passage.terms) {
        if topic.has(term) {
            *counts.entry(term).or_default() += 1.0;
        }
    }
    let total = candidates.len() as f64;
    counts.into_iter().map(|(term, count)| (term, (1.0 + total / count).ln())).collect()
}

/// A passage that gives a reason beats one that only says what was done, though that shares more words with the code.
fn wording(candidate: &PassageCandidate) -> f64 {
    let passage = candidate.passage;
    let mut factor = 1.0 + PER_REASON_WORD * passage.reason_words.min(MOST_REASON_WORDS) as f64;
    if candidate.closeness == Closeness::JustBefore && states_a_cause(&passage.text) {
        factor *= REASON_JUST_BEFORE;
    }
    match passage.section {
        SectionKind::Motive => factor * UNDER_A_MOTIVE,
        SectionKind::Account => factor * UNDER_AN_ACCOUNT,
        SectionKind::Unknown => factor,
    }
}

fn authority(utterance: &Utterance) -> f64 {
    match (utterance.speaker, utterance.reception) {
        (SaidBy::Human, _) => BY_THE_PERSON,
        (SaidBy::Subagent, _) => BY_A_SUBAGENT,
        (_, Reception::Approved) => APPROVED,
        (_, Reception::Overruled | Reception::Refused) => OVERRULED,
        (_, Reception::Unanswered) => 1.0,
    }
}
