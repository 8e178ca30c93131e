//! The score of a document: BM25 over weighted fields, with a bonus for words that stand together.
//!
//! A term counts for more the rarer it is, the more often the document has it, and the shorter the
//! document is.

use super::document::{Document, PassageKind};
use super::hits::{Likeness, TermHit};

/// BM25's `k1`. It is high, because a session repeats what it is about many times.
const SATURATION: f64 = 6.0;
/// BM25's `b`: how fully a long document is made to pay for its length.
const LENGTH_PENALTY: f64 = 0.85;
/// The start of the opening request says what the session is for, as a title does.
const OPENING_BYTES: usize = 300;
const OPENING_WEIGHT: f64 = 6.0;
/// What a prompt has beyond this is mostly pasted, and so is not the person's own wording.
const TYPED_BYTES: usize = 600;
/// Two terms stand together if at most this many bytes part them: about two words.
const NEAR_BYTES: usize = 14;
/// What two neighbours of the query that stand together are worth, beside one term.
const PAIR_WEIGHT: f64 = 0.3;

fn weight_of(document: &Document, hit: &TermHit) -> f64 {
    if document.opening == Some(hit.passage) && hit.range.start < OPENING_BYTES {
        return OPENING_WEIGHT;
    }
    match document.passages[hit.passage].kind {
        PassageKind::Title | PassageKind::PullRequest => 6.0,
        PassageKind::Prompt if hit.range.start < TYPED_BYTES => 2.0,
        PassageKind::Commit | PassageKind::Branch | PassageKind::Project => 2.0,
        PassageKind::Prompt | PassageKind::Plan | PassageKind::Path => 1.0,
        PassageKind::Reply => 0.8,
        PassageKind::Report => 0.5,
    }
}

/// How well a term tells documents apart: its inverse document frequency.
#[derive(Clone, Copy)]
pub struct Rarity {
    /// Of the word itself.
    same: f64,
    /// Of the word together with all that is like it. A rare word must not lend its weight to a
    /// common one that means the same.
    alike: f64,
}

impl Rarity {
    /// What a hit of this likeness is worth.
    pub fn worth(self, likeness: Likeness) -> f64 {
        if likeness == Likeness::Same { self.same } else { self.alike * likeness.weight() }
    }
}

fn inverse_frequency(having: usize, documents: usize) -> f64 {
    (1.0 + ((documents - having) as f64 + 0.5) / (having as f64 + 0.5)).ln()
}

pub fn rarities(terms: usize, hits: &[Vec<TermHit>]) -> Vec<Rarity> {
    let (mut with_same, mut with_alike) = (vec![0; terms], vec![0; terms]);
    for hits in hits {
        for (term, closest) in closest_hits(terms, hits).into_iter().enumerate() {
            with_same[term] += usize::from(closest == Some(Likeness::Same));
            with_alike[term] += usize::from(closest.is_some());
        }
    }
    let rarity = |(same, alike)| Rarity {
        same: inverse_frequency(same, hits.len()),
        alike: inverse_frequency(alike, hits.len()),
    };
    with_same.into_iter().zip(with_alike).map(rarity).collect()
}

/// For each term, the likeness of its closest hit.
fn closest_hits(terms: usize, hits: &[TermHit]) -> Vec<Option<Likeness>> {
    let mut closest: Vec<Option<Likeness>> = vec![None; terms];
    for hit in hits {
        if closest[hit.term].is_none_or(|known| hit.likeness < known) {
            closest[hit.term] = Some(hit.likeness);
        }
    }
    closest
}

/// How often a document has each thing, by weight, and as if the document were of average length.
struct Frequencies {
    /// For each term, the word itself.
    same: Vec<f64>,
    /// For each term, the word and all that is like it.
    alike: Vec<f64>,
    /// For each term, the places where it stands together with the next one.
    pairs: Vec<f64>,
}

/// The mean sizes of the documents' two parts.
struct AverageSize {
    reply_bytes: f64,
    other_bytes: f64,
}

pub fn of_each(documents: &[Document], hits: &[Vec<TermHit>], rarities: &[Rarity]) -> Vec<f64> {
    let mean = |total: usize| (total as f64 / documents.len().max(1) as f64).max(1.0);
    let average = AverageSize {
        reply_bytes: mean(documents.iter().map(|document| document.reply_bytes).sum()),
        other_bytes: mean(documents.iter().map(|document| document.other_bytes).sum()),
    };
    let counted = documents.iter().zip(hits).map(|(document, hits)| count(document, hits, rarities.len(), &average));
    let counted: Vec<Frequencies> = counted.collect();

    let mut scores = vec![0.0; documents.len()];
    for (term, rarity) in rarities.iter().enumerate() {
        let with_pair = counted.iter().filter(|frequencies| frequencies.pairs[term] > 0.0).count();
        let pair_worth = PAIR_WEIGHT * inverse_frequency(with_pair, documents.len());
        for (score, frequencies) in scores.iter_mut().zip(&counted) {
            let as_typed = rarity.same * saturated(frequencies.same[term]);
            let loosely = rarity.alike * saturated(frequencies.alike[term]);
            *score += as_typed.max(loosely) + pair_worth * saturated(frequencies.pairs[term]);
        }
    }
    scores
}

/// Grows with the frequency, but ever more slowly.
fn saturated(frequency: f64) -> f64 {
    frequency * (SATURATION + 1.0) / (frequency + SATURATION)
}

fn count(document: &Document, hits: &[TermHit], terms: usize, average: &AverageSize) -> Frequencies {
    let dilution = |bytes: usize, average: f64| 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * bytes as f64 / average;
    let reply_dilution = dilution(document.reply_bytes, average.reply_bytes);
    let other_dilution = dilution(document.other_bytes, average.other_bytes);

    let mut counts = Frequencies { same: vec![0.0; terms], alike: vec![0.0; terms], pairs: vec![0.0; terms] };
    for (index, hit) in hits.iter().enumerate() {
        let is_reply = document.passages[hit.passage].kind.is_reply();
        let dilution = if is_reply { reply_dilution } else { other_dilution };
        let weight = weight_of(document, hit) * hit.likeness.weight() / dilution;
        counts.alike[hit.term] += weight;
        if hit.likeness == Likeness::Same {
            counts.same[hit.term] += weight;
        }
        let is_near = |next: &&TermHit| next.passage == hit.passage && next.range.start <= hit.range.end + NEAR_BYTES;
        for next in hits[index + 1..].iter().take_while(is_near) {
            // One word that matches two terms is no pair, unless it is the two joined.
            let is_one_word = next.range == hit.range && next.likeness.max(hit.likeness) != Likeness::Same;
            if next.term.abs_diff(hit.term) == 1 && !is_one_word {
                counts.pairs[hit.term.min(next.term)] += weight * next.likeness.weight();
            }
        }
    }
    counts
}
