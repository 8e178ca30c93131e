//! Marking a query's words in any text, such as a title, a masked snippet or a row of a conversation.

use std::ops::Range;

use super::document::{DocumentPassage, PassageKind};
use super::hits::{self, TermHit};
use super::passage_score::{self, HitWindow};
use super::rarity::Rarity;
use super::term::Term;
use super::weights;

/// The terms of a query, as the ranking took them. The default marks nothing.
#[derive(Default)]
pub struct Highlighter {
    pub(super) terms: Vec<Term>,
    /// Of each term, among passages.
    pub(super) rarities: Vec<Rarity>,
}

impl Highlighter {
    /// Whether the query had no words.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The bytes of each word of `text` that matches, in order and without overlap.
    pub fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let passage = DocumentPassage::new(PassageKind::Reply, text);
        let ranges = self.hits_in(&passage).iter().map(TermHit::range).collect();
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
        self.best_window(&DocumentPassage::new(PassageKind::Reply, text)).share
    }

    /// Where the best part of the text of `passage` starts. It is 0 if nothing matches.
    pub fn focus(&self, passage: &DocumentPassage) -> usize {
        let start = self.best_window(passage).start;
        passage.unfolded(Vec::from_iter(Some(start..start)))[0].start
    }

    fn best_window(&self, passage: &DocumentPassage) -> HitWindow {
        passage_score::best_window(passage, &self.hits_in(passage), &self.rarities, weights::SNIPPET_BYTES)
    }

    fn hits_in(&self, passage: &DocumentPassage) -> Vec<TermHit> {
        hits::in_passages(std::slice::from_ref(passage), &self.terms)
    }
}
