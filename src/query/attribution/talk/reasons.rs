//! Choosing, from the whole of the sessions that wrote some code, the passages that best say why.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::dialogue::{DialogueKey, Utterance};
use super::dialogues::{Dialogues, Moment};
use super::explanation::answers_an_aside;
use super::passages::OMISSION;
use super::quotation::{Quotation, SaidBy};
use super::ranking::{self, Closeness, PassageCandidate, ScoredPassage};
use super::terms::terms;
use super::topic::CodeTopic;
use super::wording::{self, SectionKind};
use crate::basics::words::sentences;
use crate::query::history::LogOrigin;

/// An answer opens with so many quotations, which together are about this many columns wide at most.
pub const OPENING_QUOTATIONS: usize = 2;
const OPENING_COLUMNS: usize = 1000;
/// A quotation is made of this many passages of one utterance at most.
const MOST_IN_A_GROUP: usize = 2;
/// A passage that scores less than this share of the best is more likely noise than a further reason.
const LEAST_SHARE_OF_BEST: f64 = 0.25;
/// Reasons are looked for around this many edits at most.
const MOST_ORIGINS: usize = 24;
/// An edit of less weight did not give the code its meaning, so what was said next to it may be about anything.
const LEAST_WEIGHT_OF_AN_AUTHOR: f64 = 0.5;
/// How many words of the code show that a passage is about it, and how many that a sentence from elsewhere is.
const SOME_WORDS: f64 = 2.0;
const MANY_WORDS: f64 = 4.0;

/// An edit that the reason is looked for around.
pub struct WeightedOrigin<'w> {
    pub origin: &'w LogOrigin,
    /// It is 1 for an edit that gave the code its meaning, and less for a lesser one.
    pub weight: f64,
}

/// The same edit, as a moment of one dialogue.
struct WeightedMoment<'d> {
    moment: Moment<'d>,
    weight: f64,
}

/// The passages of one utterance that are quoted together.
type PassageGroup<'d> = Vec<PassageCandidate<'d>>;

/// The opening quotations, and then as many again. In each pair a reason comes first, or else the request.
/// `origins` are in order of importance.
pub fn reasons(dialogues: &Dialogues, origins: &[WeightedOrigin], topic: &CodeTopic) -> Vec<Quotation> {
    let mut by_dialogue: BTreeMap<DialogueKey, Vec<WeightedMoment>> = BTreeMap::new();
    for edit in origins.iter().filter(|edit| edit.weight > 0.0).take(MOST_ORIGINS) {
        for moment in dialogues.moments_of(edit.origin) {
            by_dialogue.entry(moment.dialogue.key).or_default().push(WeightedMoment { moment, weight: edit.weight });
        }
    }
    let mut ranked = ranking::rank(by_dialogue.values().flat_map(|edits| candidates(edits)).collect(), topic);
    ranked.retain(|scored| is_relevant(&scored.candidate, topic));
    let least_score = ranked.first().map_or(0.0, |best| best.score * LEAST_SHARE_OF_BEST);
    ranked.retain(|scored| scored.score >= least_score);

    let opening = best_groups(&ranked, &[], topic);
    let further = best_groups(&ranked, &opening, topic);
    let mut quotations = Vec::new();
    for mut groups in [opening, further] {
        let has_a_reason = |group: &PassageGroup| group.iter().any(|candidate| reads_as_a_reason(candidate, topic));
        groups.sort_by_cached_key(|group| {
            let (is_reason, closeness) = (has_a_reason(group), group[0].closeness);
            (!is_reason, !is_reason && closeness != Closeness::Request, closeness == Closeness::Elsewhere)
        });
        for group in &groups {
            quotations.push(group[0].utterance.quote(dialogues.store, text_of(group, topic), has_a_reason(group)));
        }
    }
    quotations
}

/// Every passage of the one dialogue that `edits` are in, as close as the closest of them makes it.
fn candidates<'d>(edits: &[WeightedMoment<'d>]) -> Vec<PassageCandidate<'d>> {
    let mut candidates = Vec::new();
    for (index, utterance) in edits[0].moment.dialogue.utterances.iter().enumerate() {
        let standing = || edits.iter().filter(|edit| !utterance.is_taken_back_by(edit.moment.position));
        let nearnesses = standing().map(|edit| edit.weight * ranking::nearness(index, edit.moment));
        let Some(nearness) = nearnesses.max_by(f64::total_cmp) else { continue };
        let authors = standing().filter(|edit| edit.weight >= LEAST_WEIGHT_OF_AN_AUTHOR);
        let closest = authors
            .map(|edit| (Closeness::of(index, edit.moment), edit.moment))
            .max_by_key(|(closeness, _)| *closeness);
        for passage in utterance.passages() {
            let closeness = match closest {
                Some((Closeness::Request, _)) => Closeness::Request,
                Some((closeness, moment))
                    if !answers_an_aside(passage, moment.request().map_or("", |request| &request.text)) =>
                {
                    closeness
                }
                _ => Closeness::Elsewhere,
            };
            candidates.push(PassageCandidate { utterance, passage, closeness, nearness });
        }
    }
    candidates
}

/// Talk in Japanese about code in English may share no word with it, so a passage can be relevant by its place alone.
fn is_relevant(candidate: &PassageCandidate, topic: &CodeTopic) -> bool {
    let passage = candidate.passage;
    match candidate.closeness {
        Closeness::Request => true,
        Closeness::Proposal | Closeness::JustBefore => passage.reason_words > 0 || topic.is_touched_by(passage),
        Closeness::Elsewhere if candidate.utterance.speaker != SaidBy::Human => {
            topic.words_shared(&passage.terms) >= SOME_WORDS
        }
        Closeness::Elsewhere | Closeness::SameWork | Closeness::JustAfter => topic.is_touched_by(passage),
    }
}

/// Whether a sentence of the passage states a cause, and is about the code. The less its place ties it to the edit,
/// the more words of the code that sentence must have.
fn reads_as_a_reason(candidate: &PassageCandidate, topic: &CodeTopic) -> bool {
    let PassageCandidate { utterance, passage, closeness, .. } = *candidate;
    let is_on_one_thing = utterance.passages().len() == 1;
    let is_a_motive = passage.section == SectionKind::Motive;
    let words_needed = match closeness {
        Closeness::Request if utterance.speaker == SaidBy::Human || is_a_motive => 0.0,
        Closeness::Proposal | Closeness::JustBefore if is_on_one_thing => 0.0,
        Closeness::Elsewhere => topic.words_in_code().clamp(SOME_WORDS, MANY_WORDS),
        _ => topic.words_in_code().clamp(1.0, SOME_WORDS),
    };
    // What the assistant finds wrong is mostly a passing obstacle. What the person finds wrong is why work is done.
    let may_complain = matches!(utterance.speaker, SaidBy::Human | SaidBy::Reviewer);
    let gives_it = |sentence: &&str| {
        (is_a_motive || wording::states_a_cause(sentence) || (may_complain && wording::states_a_complaint(sentence)))
            && topic.words_shared(&terms(sentence)) >= words_needed
    };
    passage.section != SectionKind::Account && sentences(&passage.text).iter().any(gives_it)
}

/// The best passages that fit the opening of an answer, and that repeat neither each other nor those `taken`.
fn best_groups<'d>(
    ranked: &[ScoredPassage<'d>],
    taken: &[PassageGroup<'d>],
    topic: &CodeTopic,
) -> Vec<PassageGroup<'d>> {
    let mut groups: Vec<PassageGroup> = Vec::new();
    let mut columns = 0;
    for &ScoredPassage { candidate, .. } in ranked {
        let own_group = groups.iter().position(|group| std::ptr::eq(group[0].utterance, candidate.utterance));
        let repeats = |earlier: &PassageCandidate| candidate.passage.repeats(earlier.passage);
        let is_full =
            own_group.map_or(groups.len() == OPENING_QUOTATIONS, |group| groups[group].len() == MOST_IN_A_GROUP);
        if is_full || taken.iter().chain(&groups).flatten().any(repeats) {
            continue;
        }
        let width = relevant_part(&candidate, topic).width();
        if groups.is_empty() || columns + width <= OPENING_COLUMNS {
            columns += width;
            match own_group {
                Some(group) => groups[group].push(candidate),
                None => groups.push(vec![candidate]),
            }
        }
    }
    groups
}

/// The passages of `group` in the order in which they were said, with a mark where something is left out between them.
fn text_of(group: &PassageGroup, topic: &CodeTopic) -> String {
    let utterance: &Utterance = group[0].utterance;
    let mut text = String::new();
    let mut follows_directly = false;
    for passage in utterance.passages() {
        let candidate = group.iter().find(|candidate| std::ptr::eq(candidate.passage, passage));
        let part = candidate.map_or("", |candidate| relevant_part(candidate, topic));
        if !text.is_empty() && !part.is_empty() {
            let is_seamless = follows_directly && passage.text.starts_with(part);
            text.extend([if is_seamless || text.ends_with(OMISSION) { "" } else { OMISSION }, "\n"]);
        }
        text += part;
        follows_directly = !part.is_empty() && passage.text.ends_with(part);
    }
    text
}

/// A passage without the sentences at its ends that give no reason and are not about the code, such as "Good point!".
/// The request is kept whole.
fn relevant_part<'d>(candidate: &PassageCandidate<'d>, topic: &CodeTopic) -> &'d str {
    let text = candidate.passage.text.as_str();
    let sentences = sentences(text);
    let matters = |sentence: &&str| {
        let terms = terms(sentence);
        wording::reason_words(sentence) > 0
            || topic.words_shared(&terms) > 0.0
            || terms.iter().filter(|term| topic.has(term)).nth(1).is_some()
    };
    let (Some(first), Some(last)) = (sentences.iter().position(matters), sentences.iter().rposition(matters)) else {
        return text;
    };
    if candidate.closeness == Closeness::Request {
        return text;
    }
    let offset = |count: usize| sentences[..count].iter().map(|sentence| sentence.len()).sum::<usize>();
    let part = text[offset(first)..offset(last + 1)].trim_end();
    // A colon is never parted from what it introduces.
    if part.ends_with([':', '：']) { &text[offset(first)..] } else { part }
}
