//! How much a document as a whole is about the query: BM25 over weighted passages, with a bonus for words that
//! stand together.
//!
//! A term counts for more the rarer it is, the more often the document has it, and the shorter the document is.

use super::document::Document;
use super::hits::TermHit;
use super::rarity::{self, inverse_frequency};
use super::term::{Likeness, Term};
use super::weights::{self, LENGTH_PENALTY, SATURATION};

/// How often a document has one term, by weight, and as if the document were of average length.
#[derive(Clone, Copy, Default)]
struct Frequency {
    /// Of the word itself.
    same: f64,
    /// Of the word and all that is like it.
    alike: f64,
    /// Of the places where it stands together with the next term.
    pairs: f64,
}

/// The mean sizes of the documents' two parts.
struct AverageSize {
    reply_bytes: f64,
    other_bytes: f64,
}

/// The score of each document. One that repeats every term without end would have about 1.
pub fn of_each(terms: &[Term], documents: &[Document], hits: &[Vec<TermHit>]) -> Vec<f64> {
    let mean = |total: usize| (total as f64 / documents.len().max(1) as f64).max(1.0);
    let average = AverageSize {
        reply_bytes: mean(documents.iter().map(|document| document.reply_bytes).sum()),
        other_bytes: mean(documents.iter().map(|document| document.other_bytes).sum()),
    };
    let counted = documents.iter().zip(hits).map(|(document, hits)| count(document, hits, terms.len(), &average));
    let counted: Vec<Vec<Frequency>> = counted.collect();
    let rarities = rarity::among_documents(terms, documents, hits);
    let highest: f64 = rarities.iter().map(|rarity| rarity.same).sum();

    let mut scores = vec![0.0; documents.len()];
    for (term, rarity) in rarities.iter().enumerate() {
        let with_pair = counted.iter().filter(|frequencies| frequencies[term].pairs > 0.0).count();
        let pair_worth = weights::PAIR_IN_A_DOCUMENT * inverse_frequency(with_pair, documents.len());
        for (score, frequencies) in scores.iter_mut().zip(&counted) {
            let Frequency { same, alike, pairs } = frequencies[term];
            let word = (rarity.same * saturated(same)).max(rarity.alike * saturated(alike));
            *score += (word + pair_worth * saturated(pairs)) / highest;
        }
    }
    scores
}

/// Grows with the frequency towards 1, ever more slowly.
fn saturated(frequency: f64) -> f64 {
    frequency / (frequency + SATURATION)
}

fn count(document: &Document, hits: &[TermHit], terms: usize, average: &AverageSize) -> Vec<Frequency> {
    let dilution = |bytes: usize, average: f64| 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * bytes as f64 / average;
    let reply_dilution = dilution(document.reply_bytes, average.reply_bytes);
    let other_dilution = dilution(document.other_bytes, average.other_bytes);

    let mut counts = vec![Frequency::default(); terms];
    for (index, hit) in hits.iter().enumerate() {
        let kind = document.passages[hit.passage()].kind;
        let dilution = if kind.is_reply() { reply_dilution } else { other_dilution };
        let place = weights::in_a_document(kind, document.opening == Some(hit.passage()), hit.range().start);
        let weight = place * hit.likeness.weight() / dilution;
        counts[hit.term()].alike += weight;
        if hit.likeness == Likeness::Same {
            counts[hit.term()].same += weight;
        }
        for next in hits[index + 1..].iter().take_while(|next| hit.is_just_before(next)) {
            // One word that matches two terms is no pair, unless it is the two joined.
            let is_one_word = next.range() == hit.range() && next.likeness.max(hit.likeness) != Likeness::Same;
            if next.term().abs_diff(hit.term()) == 1 && !is_one_word {
                counts[hit.term().min(next.term())].pairs += weight * next.likeness.weight();
            }
        }
    }
    counts
}
