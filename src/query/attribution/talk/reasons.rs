//! Choosing, from the whole of the sessions that wrote some code, the passages that best say why.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::dialogue::DialogueKey;
use super::dialogues::{Dialogues, Moment};
use super::explanation;
use super::passages::ProsePassage;
use super::quotation::{Quotation, SaidBy};
use super::ranking::{self, PassageCandidate, ScoredPassage};
use super::topic::CodeTopic;
use super::wording::SectionKind;
use crate::query::history::LogOrigin;

const MOST_REASONS: usize = 4;
/// Beyond this many, a passage must have the wording of a reason, or be the person's own.
const MOST_WITHOUT_A_REASON: usize = 2;
/// Together they are no wider than this many columns, so that an answer fits about one screen.
const MOST_COLUMNS: usize = 1700;
/// A passage that scores less than this share of the best is more likely noise than a second reason.
const LEAST_SHARE_OF_BEST: f64 = 0.4;
/// A passage repeats another if that has this share of its terms.
const REPEATING_SHARE: f64 = 0.6;
/// Only this many edits draw passages towards them.
const MOST_ANCHORS: usize = 24;

/// An edit that the reason is looked for around.
pub struct WeightedOrigin<'w> {
    pub origin: &'w LogOrigin,
    /// 1 for an edit that gave the code its meaning, and less for a lesser one.
    pub weight: f64,
}

/// An anchor's place in one thread.
struct WeightedMoment<'d> {
    moment: Moment<'d>,
    weight: f64,
}

/// Where a candidate was said: its thread, and the position of its utterance there.
#[derive(Clone, Copy)]
struct UtteranceKey {
    thread: DialogueKey,
    position: usize,
}

/// Best first. `anchors` come in order of importance.
pub fn reasons(dialogues: &Dialogues, anchors: &[WeightedOrigin], topic: &CodeTopic) -> Vec<Quotation> {
    let pulls = pulls_by_thread(dialogues, anchors);
    let mut ranked = ranking::rank(pulls.values().flat_map(|pulls| candidates(pulls)).collect(), topic);
    let led_to_an_edit = |candidate: &PassageCandidate<UtteranceKey>| {
        let UtteranceKey { thread, position } = candidate.source;
        pulls[&thread].iter().any(|pull| pull.follows_from(position, candidate.passage))
    };
    ranked
        .retain(|ScoredPassage { candidate, .. }| topic.is_touched_by(candidate.passage) || led_to_an_edit(candidate));
    let mut chosen = best_few(&ranked);

    // A line like `repo = open()` has no reason of its own, and what shares a word with it is mostly about
    // something else. Then the best answer is what the work as a whole was for.
    let is_loose = |best: &&PassageCandidate<UtteranceKey>| !topic.is_quoted_by(best.passage) && !led_to_an_edit(best);
    if chosen.first().is_some_and(is_loose)
        && let Some(goal) = anchors.first().and_then(|anchor| goal_of(dialogues.in_main_thread(anchor.origin), &ranked))
    {
        chosen.retain(|other| !repeats(other.passage, goal.passage));
        chosen.insert(0, goal);
        chosen.truncate(MOST_REASONS);
    }
    chosen.into_iter().map(|candidate| candidate.quote(dialogues.store)).collect()
}

/// The best passage of the request at `moment`, or the motive of the plan that stands for the request.
fn goal_of<'r, 'd>(
    moment: Moment,
    ranked: &'r [ScoredPassage<'d, UtteranceKey>],
) -> Option<&'r PassageCandidate<'d, UtteranceKey>> {
    /// A request with fewer terms, such as "fix the rest", tells nothing.
    const FEWEST_TERMS: usize = 6;
    let request = moment.request()?;
    let is_goal = |candidate: &&PassageCandidate<UtteranceKey>| {
        let states_it = request.speaker == SaidBy::Human || candidate.passage.purpose == SectionKind::Motive;
        std::ptr::eq(candidate.utterance, request) && states_it && candidate.passage.terms.len() >= FEWEST_TERMS
    };
    ranked.iter().map(|ranked| &ranked.candidate).find(is_goal)
}

/// Every passage of the one thread that `pulls` are in, as near as its nearest pull makes it.
fn candidates<'d>(pulls: &[WeightedMoment<'d>]) -> Vec<PassageCandidate<'d, UtteranceKey>> {
    let dialogue = pulls[0].moment.dialogue;
    let mut candidates = Vec::new();
    for (position, utterance) in dialogue.utterances.iter().enumerate() {
        let standing = pulls.iter().filter(|pull| !utterance.is_taken_back_by(pull.moment.position));
        let nearnesses = standing.map(|pull| pull.weight * ranking::nearness(position, pull.moment.utterances_made));
        if let Some(nearness) = nearnesses.max_by(f64::total_cmp) {
            let source = UtteranceKey { thread: dialogue.key, position };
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

fn best_few<'r, 'd>(ranked: &'r [ScoredPassage<'d, UtteranceKey>]) -> Vec<&'r PassageCandidate<'d, UtteranceKey>> {
    let least_score = ranked.first().map_or(0.0, |best| best.score * LEAST_SHARE_OF_BEST);
    let mut chosen: Vec<&PassageCandidate<UtteranceKey>> = Vec::new();
    let mut columns = 0;
    for ScoredPassage { candidate, score } in ranked {
        if *score < least_score || chosen.len() == MOST_REASONS {
            break;
        }
        let passage = candidate.passage;
        let may_be_a_reason = passage.reason_words > 0 || candidate.utterance.speaker == SaidBy::Human;
        let is_worth_it = may_be_a_reason || chosen.len() < MOST_WITHOUT_A_REASON;
        let fits = chosen.is_empty() || columns + passage.text.width() <= MOST_COLUMNS;
        if is_worth_it && fits && !chosen.iter().any(|earlier| repeats(passage, earlier.passage)) {
            columns += passage.text.width();
            chosen.push(candidate);
        }
    }
    chosen
}

fn pulls_by_thread<'d>(
    dialogues: &'d Dialogues,
    anchors: &[WeightedOrigin],
) -> BTreeMap<DialogueKey, Vec<WeightedMoment<'d>>> {
    let mut by_thread: BTreeMap<DialogueKey, Vec<WeightedMoment>> = BTreeMap::new();
    for anchor in anchors.iter().filter(|anchor| anchor.weight > 0.0).take(MOST_ANCHORS) {
        for moment in dialogues.moments_of(anchor.origin) {
            by_thread.entry(moment.dialogue.key).or_default().push(WeightedMoment { moment, weight: anchor.weight });
        }
    }
    by_thread
}

impl WeightedMoment<'_> {
    /// Whether a passage of the utterance at `position` led to the edit, whatever words it has: it is the request,
    /// or a reason given since. Talk in Japanese about code in English may share no word with it.
    fn follows_from(&self, position: usize, passage: &ProsePassage) -> bool {
        let dialogue = self.moment.dialogue;
        let Some(request) = dialogue.context_at(self.moment.utterances_made).request else { return false };
        let is_since = (request..self.moment.utterances_made).contains(&position);
        let is_an_aside = || explanation::answers_an_aside(passage, &dialogue.utterances[request].text);
        position == request || (is_since && passage.reason_words > 0 && !is_an_aside())
    }
}

pub(super) fn repeats(passage: &ProsePassage, earlier: &ProsePassage) -> bool {
    let shared = passage.terms.intersection(&earlier.terms).count();
    shared as f64 >= REPEATING_SHARE * passage.terms.len() as f64
}
