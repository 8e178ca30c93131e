//! Marking a query's words in any text, such as a title, a masked snippet or a row of a conversation.

use std::ops::Range;
use std::sync::Arc;

use super::document::{Document, Passage, PassageKind};
use super::hits::{self, TermHit};
use super::score::Rarity;
use super::spotlight;
use super::terms::Term;

/// The terms of a query, as the ranking took them. The default marks nothing.
#[derive(Default)]
pub struct Highlighter {
    pub(super) terms: Vec<Term>,
    pub(super) rarities: Vec<Rarity>,
}

impl Highlighter {
    /// Whether the query had no words.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The bytes of each word of `text` that matches, in order and without overlap.
    pub fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let passage = Arc::new(Passage::new(PassageKind::Reply, text));
        let ranges = self.hits_in(&passage).into_iter().map(|hit| hit.range).collect();
        let mut marks: Vec<Range<usize>> = Vec::new();
        for range in passage.unfolded(ranges) {
            match marks.last_mut() {
                Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
                _ => marks.push(range),
            }
        }
        marks
    }

    /// How well the best part of `text` shows the query. It is 0 if nothing matches.
    pub fn worth(&self, text: &str) -> f64 {
        let hits = self.hits_in(&Arc::new(Passage::new(PassageKind::Reply, text)));
        if hits.is_empty() { 0.0 } else { spotlight::best_window(&hits, &self.rarities).worth }
    }

    /// Where the best part of `text` starts. It is 0 if nothing matches.
    pub fn focus(&self, text: &str) -> usize {
        let passage = Arc::new(Passage::new(PassageKind::Reply, text));
        let hits = self.hits_in(&passage);
        if hits.is_empty() {
            0
        } else {
            passage.unfolded(vec![spotlight::best_window(&hits, &self.rarities).focus])[0].start
        }
    }

    fn hits_in(&self, passage: &Arc<Passage>) -> Vec<TermHit> {
        hits::in_one(&Document::new(vec![passage.clone()]), &self.terms)
    }
}
