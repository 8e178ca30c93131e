//! Finding every place where a document has a term.

use std::ops::Range;

use rayon::prelude::*;

use super::document::Document;
use super::terms::{Stems, Term};

/// How close what a text says is to what was typed, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The word itself, in any inflection.
    Same,
    /// A longer word that holds it.
    Part,
    /// Another word for the same thing.
    Related,
}

impl Likeness {
    pub fn weight(self) -> f64 {
        match self {
            Likeness::Same => 1.0,
            Likeness::Part => 0.5,
            Likeness::Related => 0.6,
        }
    }
}

/// One place where a document has a term.
#[derive(Clone, Debug)]
pub struct TermHit {
    /// An index into the document's passages.
    pub passage: usize,
    /// Bytes of the passage's folded text.
    pub range: Range<usize>,
    /// An index into the query's terms.
    pub term: usize,
    pub likeness: Likeness,
}

/// The hits of each document, in reading order.
pub fn in_each(documents: &[Document], terms: &[Term]) -> Vec<Vec<TermHit>> {
    documents.par_iter().map_init(Searcher::default, |searcher, document| searcher.hits(document, terms)).collect()
}

/// The hits of one document, found on this thread.
pub fn in_one(document: &Document, terms: &[Term]) -> Vec<TermHit> {
    Searcher::default().hits(document, terms)
}

/// For each term, whether `hits` has the word itself or a word that holds it.
pub fn terms_present<'h>(terms: usize, hits: impl IntoIterator<Item = &'h TermHit>) -> Vec<bool> {
    let mut present = vec![false; terms];
    for hit in hits {
        present[hit.term] |= hit.likeness != Likeness::Related;
    }
    present
}

/// What one thread reuses from document to document.
#[derive(Default)]
struct Searcher {
    /// All the passages in lower case, a line each. One long search is quicker than many short ones.
    lower_case: Vec<u8>,
    /// Where each passage starts in `lower_case`.
    starts: Vec<usize>,
    stems: Stems,
}

impl Searcher {
    fn hits(&mut self, document: &Document, terms: &[Term]) -> Vec<TermHit> {
        if terms.is_empty() {
            return Vec::new();
        }
        self.lower_case.clear();
        self.starts.clear();
        for passage in &document.passages {
            self.starts.push(self.lower_case.len());
            self.lower_case.extend_from_slice(passage.folded().as_bytes());
            self.lower_case.push(b'\n');
        }
        self.lower_case.make_ascii_lowercase();

        let mut hits = Vec::new();
        for (index, term) in terms.iter().enumerate() {
            for spelling in &term.spellings {
                for offset in spelling.finder.find_iter(&self.lower_case) {
                    let passage = self.starts.partition_point(|&start| start <= offset) - 1;
                    let text = document.passages[passage].folded();
                    if let Some(found) = spelling.match_at(text, offset - self.starts[passage], &mut self.stems) {
                        hits.push(TermHit { passage, range: found.range, term: index, likeness: found.likeness });
                    }
                }
            }
        }
        hits.sort_by_key(|hit| (hit.passage, hit.range.start));
        // Two spellings of a term can find the same word. The closer one counts.
        hits.dedup_by(|later, kept| {
            let is_repeat =
                (later.passage, later.range.start, later.term) == (kept.passage, kept.range.start, kept.term);
            if is_repeat && later.likeness < kept.likeness {
                *kept = later.clone();
            }
            is_repeat
        });
        hits
    }
}
