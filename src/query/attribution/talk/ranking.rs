//! Ranking passages by how well they say why some code is as it is. Every choice of words goes through here.

use std::collections::HashMap;

use super::dialogue::{Reception, Utterance};
use super::passages::ProsePassage;
use super::quotation::{Quotation, SaidBy};
use super::topic::CodeTopic;
use super::wording::SectionKind;
use crate::query::{Reference, SessionName};
use crate::store::Store;

/// A passage with this many terms is of the usual length.
const USUAL_TERMS: f64 = 30.0;

/// A passage that may be quoted. `Tag` is whatever the caller needs to say where it is from.
pub struct PassageCandidate<'d, Tag> {
    pub source: Tag,
    pub utterance: &'d Utterance,
    pub passage: &'d ProsePassage,
    /// How close to the edit it was said: 1 for just before it.
    pub nearness: f64,
}

impl<Tag> PassageCandidate<'_, Tag> {
    /// The passage as a response gives it.
    pub fn quote(&self, store: &Store) -> Quotation {
        let session = &store[self.utterance.place.file.session];
        Quotation {
            session: SessionName::of(session),
            reference: Reference::to(store, self.utterance.place),
            time: self.utterance.time,
            role: self.utterance.speaker,
            text: self.passage.text.clone(),
            assistant: session.agent.names().assistant,
        }
    }
}

/// A candidate with its score, which means something only beside the others of the same ranking.
pub struct ScoredPassage<'d, Tag> {
    pub candidate: PassageCandidate<'d, Tag>,
    pub score: f64,
}

/// The nearness of an utterance at `position` to an edit at `moment`. What is said afterwards tends to say what, not why.
pub fn nearness(position: usize, moment: usize) -> f64 {
    /// This many utterances away, the part of the nearness that fades is halved.
    const HALVING_DISTANCE: f64 = 10.0;
    const FAR: f64 = 0.2;
    const AFTERWARDS: f64 = 0.4;
    let distance = if position < moment { moment - 1 - position } else { position - moment };
    let closeness = FAR + (1.0 - FAR) / (1.0 + distance as f64 / HALVING_DISTANCE);
    if position < moment { closeness } else { closeness * AFTERWARDS }
}

/// Best first. Of two equals, the one that was given first.
pub fn rank<'d, Tag>(candidates: Vec<PassageCandidate<'d, Tag>>, topic: &CodeTopic) -> Vec<ScoredPassage<'d, Tag>> {
    let rarities = rarities(&candidates, topic);
    let score = |candidate: PassageCandidate<'d, Tag>| {
        let passage = candidate.passage;
        // A long passage shares more words by chance. The 1 lets one that shares none be ranked by the rest.
        let length = 0.5 + 0.5 * passage.terms.len() as f64 / USUAL_TERMS;
        let relevance = (1.0 + shared_with(topic, passage, &rarities)) / length.powf(0.75);
        let score = relevance * candidate.nearness * wording(passage) * authority(candidate.utterance);
        ScoredPassage { candidate, score }
    };
    let mut ranked: Vec<ScoredPassage<Tag>> = candidates.into_iter().map(score).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// The rarity of the terms that `passage` shares with the topic. A setting can be as long as a commit's message,
/// so its terms count half, and less the more there are.
fn shared_with(topic: &CodeTopic, passage: &ProsePassage, rarities: &HashMap<&str, f64>) -> f64 {
    let (mut with_code, mut with_setting) = (0.0, 0.0_f64);
    for term in &passage.terms {
        match rarities.get(term.as_str()) {
            Some(rarity) if topic.is_in_code(term) => with_code += rarity,
            Some(rarity) => with_setting += rarity,
            None => {}
        }
    }
    with_code + 0.5 * with_setting.powf(0.7)
}

/// For each of the topic's terms that some candidate has, how few of them have it.
fn rarities<'d, Tag>(candidates: &[PassageCandidate<'d, Tag>], topic: &CodeTopic) -> HashMap<&'d str, f64> {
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
fn wording(passage: &ProsePassage) -> f64 {
    let for_its_words = 1.0 + 0.4 * passage.reason_words.min(3) as f64;
    match passage.purpose {
        SectionKind::Motive => for_its_words * 1.6,
        SectionKind::Account => for_its_words * 0.6,
        SectionKind::Unknown => for_its_words,
    }
}

/// The person knows best why. A subagent's report is long, and mostly describes code.
fn authority(utterance: &Utterance) -> f64 {
    match (utterance.speaker, utterance.reception) {
        (SaidBy::Human, _) => 1.6,
        (SaidBy::Subagent, _) => 0.6,
        (_, Reception::Approved) => 1.2,
        (_, Reception::Overruled | Reception::Refused) => 0.5,
        (_, Reception::Unanswered) => 1.0,
    }
}
