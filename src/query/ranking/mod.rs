//! Ranks documents for words as people remember them. It knows nothing about logs.
//!
//! A [`Document`] is a list of passages. There is no index: each query looks through the text again, which takes
//! milliseconds, because what was said is a small part of a log. [`rank`] takes these steps:
//!
//! | Step | Files |
//! |---|---|
//! | Turn the words into terms, each with all its spellings | `query`, `term`, `related`, `folding` |
//! | Find every hit of every term | `hits` |
//! | Take a word that nothing has for a slip, and look again | `repair` |
//! | Score each document as a whole, and add the score of its best passages | `rarity`, `document_score`, `passage_score` |
//!
//! The first score finds what a session was about, and the second what was said or seen once in it. Both are
//! shares of the most that the query could score, so their sum also tells a close match from a poor one.
//! Every number that decides the order is in `weights`.

mod document;
mod document_score;
mod folding;
mod highlighter;
mod hits;
mod passage_score;
mod query;
mod rarity;
mod related;
mod repair;
mod term;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

pub use document::{Document, DocumentPassage, PassageKind};
pub use highlighter::Highlighter;
pub use query::Query;
use rayon::prelude::*;
pub use repair::RepairedWord;

use hits::TermHit;
use term::Likeness;

/// A document that has some of the words.
pub struct RankedDocument {
    /// An index into the documents that were ranked.
    pub document: usize,
    /// Higher is better.
    pub score: f64,
    hits: Vec<TermHit>,
}

/// The outcome of one query. It can also say why each document matched, which costs more and so is
/// worked out only for those that are shown.
pub struct Ranking {
    /// The best first. Documents with equal scores keep their order.
    pub ranked: Vec<RankedDocument>,
    /// The words that no document has, and that were taken for others.
    pub corrections: Vec<RepairedWord>,
    pub highlighter: Arc<Highlighter>,
    query: Query,
}

/// A query with no words keeps every document, in its order.
pub fn rank(documents: &[Document], words: &str) -> Ranking {
    let mut query = Query::parse(words);
    let mut hits = hits::in_each(documents, &query.terms);
    let corrections = repair::absent_words(&mut query, documents, &hits);
    if query.terms.iter().any(|term| term.is_a_guess) {
        drop(hits);
        hits = hits::in_each(documents, &query.terms);
    }

    let rarities = rarity::among_passages(&query.terms, documents, &hits);
    let whole_scores = document_score::of_each(&query.terms, documents, &hits);
    let scored = hits.into_par_iter().enumerate().filter_map(|(index, hits)| {
        let document = &documents[index];
        let is_named = query.names(&document.id);
        // Related words can raise a document, but they alone do not make it a match.
        let is_a_match = query.terms.is_empty() || is_named || hits.iter().any(|hit| hit.likeness != Likeness::Related);
        let for_its_id = if is_named { weights::NAMED_BY_ID } else { 0.0 };
        let score = whole_scores[index] + passage_score::of(document, &hits, &rarities) + for_its_id;
        is_a_match.then_some(RankedDocument { document: index, score, hits })
    });
    let mut ranked: Vec<RankedDocument> = scored.collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let highlighter = Arc::new(Highlighter { terms: query.terms.clone(), rarities });
    Ranking { ranked, corrections, highlighter, query }
}

impl Ranking {
    /// Whether `document` is likely to be what the words describe, and not just the nearest thing there is.
    pub fn is_close(&self, ranked: &RankedDocument, document: &Document) -> bool {
        self.query.terms.is_empty()
            || ranked.score >= weights::CLOSE_SCORE
            || passage_score::has_all_together(document, &ranked.hits, &self.highlighter.rarities)
    }

    /// The words of the query that `document` lacks, as they were typed.
    pub fn missing(&self, ranked: &RankedDocument, document: &Document) -> Vec<String> {
        self.query.missing(&hits::terms_present(self.query.terms.len(), &ranked.hits), &document.id)
    }

    /// The indices of the passages of `document` that show why it matched, the best first.
    /// There are none if its id was typed.
    pub fn best_passages(&self, ranked: &RankedDocument, document: &Document) -> Vec<usize> {
        if self.query.names(&document.id) {
            return Vec::new();
        }
        passage_score::to_quote(document, &ranked.hits, &self.highlighter.rarities)
    }
}
