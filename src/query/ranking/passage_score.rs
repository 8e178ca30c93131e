//! How much of the query stands together in one place. It finds what was said or seen only once in a long session,
//! and it chooses the passages to quote.

use super::document::{Document, DocumentPassage};
use super::hits::TermHit;
use super::rarity::Rarity;
use super::term::Likeness;
use super::weights;

/// The stretch of a passage that has most of the query.
#[derive(Clone, Copy, Default)]
pub struct HitWindow {
    /// The offset of its first hit in the passage's folded text.
    pub start: usize,
    /// How much of the query it has, by rarity. It is 1 for every word, side by side and in order.
    pub share: f64,
    /// How many of the terms it has, related words aside.
    pub terms: usize,
}

/// What the best passages of a document add to its score.
pub fn of(document: &Document, hits: &[TermHit], rarities: &[Rarity]) -> f64 {
    let windows = windows(document, hits, rarities, weights::WINDOW_BYTES);
    let worth = |(passage, window): (usize, HitWindow)| {
        weights::of_a_passage(document.passages[passage].kind, window.share, window.terms)
    };
    let mut worths: Vec<f64> = windows.map(worth).collect();
    worths.sort_unstable_by(|a, b| b.total_cmp(a));
    worths.iter().zip(weights::BEST_PASSAGES).map(|(worth, weight)| worth * weight).sum()
}

/// Whether one window of the document has every term.
pub fn has_all_together(document: &Document, hits: &[TermHit], rarities: &[Rarity]) -> bool {
    windows(document, hits, rarities, weights::WINDOW_BYTES).any(|(_, window)| window.terms == rarities.len())
}

/// The indices of the passages that have a hit, the one that best shows the query first.
pub fn to_quote(document: &Document, hits: &[TermHit], rarities: &[Rarity]) -> Vec<usize> {
    let worth = |(passage, window): &(usize, HitWindow)| {
        weights::as_a_quotation(document.passages[*passage].kind, window.share)
    };
    let mut windows: Vec<_> = windows(document, hits, rarities, weights::SNIPPET_BYTES).collect();
    // Among equals the earliest stays first: it is where the subject came up.
    windows.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    windows.into_iter().map(|(passage, _)| passage).collect()
}

/// The index and the best window of each passage that has a hit.
fn windows(
    document: &Document,
    hits: &[TermHit],
    rarities: &[Rarity],
    bytes: usize,
) -> impl Iterator<Item = (usize, HitWindow)> {
    hits.chunk_by(TermHit::shares_a_passage).map(move |hits| {
        let index = hits[0].passage();
        (index, best_window(&document.passages[index], hits, rarities, bytes))
    })
}

/// The best stretch of at most `bytes` of `passage`, given its hits.
pub fn best_window(passage: &DocumentPassage, hits: &[TermHit], rarities: &[Rarity], bytes: usize) -> HitWindow {
    let pair_worth = |later: usize| weights::PAIR_IN_A_WINDOW * rarities[later - 1].same.min(rarities[later].same);
    let highest = rarities.iter().map(|rarity| rarity.same).chain((1..rarities.len()).map(pair_worth)).sum::<f64>();
    let mut best = HitWindow::default();
    let mut found = vec![FoundTerm::default(); rarities.len()];
    for (index, first) in hits.iter().enumerate() {
        found.fill(FoundTerm::default());
        let mut previous: Option<&TermHit> = None;
        let start = first.range().start;
        let mut stretch = &passage.folded().as_bytes()[start..];
        stretch = &stretch[..bytes.min(stretch.len())];
        // In a shell, one line has nothing to do with the next.
        let line_end = if passage.kind.is_from_a_shell() { memchr::memchr(b'\n', stretch) } else { None };
        let end = start + line_end.unwrap_or(stretch.len());
        for hit in hits[index..].iter().take_while(|hit| hit.range().start < end) {
            let term = &mut found[hit.term()];
            term.worth = term.worth.max(rarities[hit.term()].worth(hit.likeness));
            term.is_present |= hit.likeness != Likeness::Related;
            if hit.likeness == Likeness::Same {
                if previous.is_some_and(|previous| previous.term() + 1 == hit.term() && previous.is_just_before(hit)) {
                    term.pair_worth = pair_worth(hit.term());
                }
                previous = Some(hit);
            }
        }
        let share = found.iter().map(|term| term.worth + term.pair_worth).sum::<f64>() / highest;
        let terms = found.iter().filter(|term| term.is_present).count();
        if share > best.share {
            best = HitWindow { start, share, terms };
        }
    }
    best
}

/// What a window has of one term.
#[derive(Clone, Copy, Default)]
struct FoundTerm {
    worth: f64,
    /// What it adds by following the term before it in the query.
    pair_worth: f64,
    is_present: bool,
}
