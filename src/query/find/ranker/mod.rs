//! Ranks documents for words as people remember them. It knows nothing about logs.
//!
//! There is no index. Each query looks through the text again, which takes milliseconds, because
//! what was said is a small part of a log. `docs/find.md` explains the method and gives its scores.

mod document;
mod folding;
mod highlighter;
mod hits;
mod related;
mod repair;
mod score;
mod spotlight;
mod terms;
#[cfg(test)]
mod tests;
mod wording;

use std::sync::Arc;

pub use document::{Document, Passage, PassageKind};
pub use highlighter::Highlighter;
pub use repair::Correction;

use hits::{Likeness, TermHit};
use repair::Repairs;
use wording::Wording;

/// A document that has some of the words.
pub struct Ranked {
    /// An index into the documents that were ranked.
    pub document: usize,
    /// Higher is better. Scores compare only within one ranking.
    pub score: f64,
    hits: Vec<TermHit>,
}

/// The outcome of one query. It can also say why each document matched, which costs more and so is
/// worked out only for those that are shown.
pub struct Ranking {
    /// The best first. Documents with equal scores keep their order.
    pub ranked: Vec<Ranked>,
    /// The words that no document has, and that were taken for others.
    pub corrections: Vec<Correction>,
    pub highlighter: Arc<Highlighter>,
    wording: Wording,
}

/// A query with no words keeps every document, in its order.
pub fn rank(documents: &[Document], query: &str) -> Ranking {
    let mut wording = Wording::parse(query);
    let mut hits = hits::in_each(documents, &wording.terms);
    let Repairs { corrections, changed_terms } = repair::absent_words(&mut wording, documents, &hits);
    if changed_terms {
        hits = hits::in_each(documents, &wording.terms);
    }

    let rarities = score::rarities(wording.terms.len(), &hits);
    let scores = score::of_each(documents, &hits, &rarities);
    let mut ranked = Vec::new();
    for (document, (hits, score)) in hits.into_iter().zip(scores).enumerate() {
        // Related words can raise a document, but they alone do not make it a match.
        if wording.terms.is_empty() || hits.iter().any(|hit| hit.likeness != Likeness::Related) {
            ranked.push(Ranked { document, score, hits });
        }
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let highlighter = Arc::new(Highlighter { terms: wording.terms.clone(), rarities });
    Ranking { ranked, corrections, highlighter, wording }
}

impl Ranking {
    /// The words of the query that a document lacks, as they were typed.
    pub fn missing(&self, ranked: &Ranked) -> Vec<String> {
        self.wording.missing(&hits::terms_present(self.wording.terms.len(), &ranked.hits))
    }

    /// The passages of `document` that best show why it matched: at most `limit`, the best first.
    pub fn best_passages(&self, ranked: &Ranked, document: &Document, limit: usize) -> Vec<usize> {
        spotlight::best(document, &ranked.hits, &self.highlighter.rarities, limit)
    }
}
