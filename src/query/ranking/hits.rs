//! Finding every place where a document has a term.

use std::cell::RefCell;
use std::ops::Range;

use rayon::prelude::*;

use super::document::{Document, DocumentPassage};
use super::term::{Likeness, Stems, Term};
use super::weights;

/// One place where a document has a term. A common word has millions, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub struct TermHit {
    passage: u32,
    start: u32,
    end: u32,
    term: u16,
    pub likeness: Likeness,
}

impl TermHit {
    /// An index into the document's passages.
    pub fn passage(&self) -> usize {
        self.passage as usize
    }

    /// Bytes of the passage's folded text.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// An index into the query's terms.
    pub fn term(&self) -> usize {
        self.term.into()
    }

    pub fn shares_a_passage(&self, other: &TermHit) -> bool {
        self.passage == other.passage
    }

    /// Whether `later` stands together with this hit.
    pub fn is_just_before(&self, later: &TermHit) -> bool {
        self.shares_a_passage(later) && later.range().start <= self.range().end + weights::NEAR_BYTES
    }
}

/// The hits of each document, in reading order.
pub fn in_each(documents: &[Document], terms: &[Term]) -> Vec<Vec<TermHit>> {
    documents.par_iter().map(|document| in_passages(&document.passages, terms)).collect()
}

/// The hits of some passages, in reading order.
pub fn in_passages(passages: &[DocumentPassage], terms: &[Term]) -> Vec<TermHit> {
    thread_local!(static SEARCHER: RefCell<TermSearcher> = RefCell::default());
    if terms.is_empty() {
        return Vec::new();
    }
    let mut hits = Vec::new();
    SEARCHER.with_borrow_mut(|searcher| {
        searcher.search(passages, false, terms, &mut hits);
        searcher.search(passages, true, terms, &mut hits);
    });
    hits.sort_by_key(|hit| (hit.passage, hit.start, hit.term, hit.likeness));
    // Two spellings of a term can find the same word. The closer one counts.
    hits.dedup_by_key(|hit| (hit.passage, hit.start, hit.term));
    hits.shrink_to_fit();
    hits
}

/// For each term, whether `hits` has the word itself or a word that holds it.
pub fn terms_present<'h>(terms: usize, hits: impl IntoIterator<Item = &'h TermHit>) -> Vec<bool> {
    let mut present = vec![false; terms];
    for hit in hits {
        present[hit.term()] |= hit.likeness != Likeness::Related;
    }
    present
}

/// What one thread reuses from document to document.
#[derive(Default)]
struct TermSearcher {
    /// The passages in lower case, a line each. One long search is quicker than many short ones.
    lower_case: Vec<u8>,
    /// Where each passage starts in `lower_case`. One that is left out is empty there.
    starts: Vec<usize>,
    stems: Stems,
}

impl TermSearcher {
    /// Adds the hits of the passages that are from a shell, or else of the others.
    fn search(&mut self, passages: &[DocumentPassage], in_shell: bool, terms: &[Term], hits: &mut Vec<TermHit>) {
        self.lower_case.clear();
        self.starts.clear();
        for passage in passages {
            self.starts.push(self.lower_case.len());
            if passage.kind.is_from_a_shell() == in_shell {
                self.lower_case.extend(passage.folded().bytes().map(|byte| byte.to_ascii_lowercase()));
                self.lower_case.push(b'\n');
            }
        }
        if self.lower_case.is_empty() {
            return;
        }
        for (index, term) in terms.iter().enumerate() {
            for spelling in term.spellings(in_shell) {
                for offset in spelling.finder.find_iter(&self.lower_case) {
                    let passage = self.starts.partition_point(|&start| start <= offset) - 1;
                    let text = passages[passage].folded();
                    if let Some((range, likeness)) =
                        spelling.match_at(text, offset - self.starts[passage], &mut self.stems)
                    {
                        // A line of a log is under 4 GiB, and a query has few terms.
                        let (start, end) = (range.start as u32, range.end as u32);
                        hits.push(TermHit { passage: passage as u32, start, end, term: index as u16, likeness });
                    }
                }
            }
        }
    }
}
