//! Choosing the passages that show why a document matched.

use std::ops::Range;

use super::document::{Document, PassageKind};
use super::hits::TermHit;
use super::score::Rarity;

/// About as many bytes as two lines of a snippet hold.
const WINDOW_BYTES: usize = 150;

/// The best gathering of hits in one passage.
pub struct Window {
    passage: usize,
    pub focus: Range<usize>,
    pub worth: f64,
}

pub fn best(document: &Document, hits: &[TermHit], rarities: &[Rarity], limit: usize) -> Vec<usize> {
    let mut windows = Vec::new();
    for hits in hits.chunk_by(|a, b| a.passage == b.passage) {
        let mut window = best_window(hits, rarities);
        window.worth *= appeal(document.passages[hits[0].passage].kind);
        windows.push(window);
    }
    // Among equals the earliest stays first: it is where the subject came up.
    windows.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    windows.iter().take(limit).map(|window| window.passage).collect()
}

/// A person knows their own words again soonest. The title and the branch are on show anyway.
fn appeal(kind: PassageKind) -> f64 {
    match kind {
        PassageKind::Prompt => 1.25,
        PassageKind::Plan | PassageKind::Reply | PassageKind::Commit | PassageKind::PullRequest => 1.0,
        PassageKind::Report | PassageKind::Path => 0.7,
        PassageKind::Branch => 0.3,
        PassageKind::Title | PassageKind::Project => 0.01,
    }
}

/// A window is worth the sum of its different terms. `hits` are those of one passage, and there is at least one.
pub fn best_window(hits: &[TermHit], rarities: &[Rarity]) -> Window {
    let passage = hits[0].passage;
    let mut best = Window { passage, focus: hits[0].range.clone(), worth: 0.0 };
    let mut worths = vec![0.0; rarities.len()];
    for (index, first) in hits.iter().enumerate() {
        worths.fill(0.0);
        let mut end = first.range.end;
        for hit in hits[index..].iter().take_while(|hit| hit.range.start < first.range.start + WINDOW_BYTES) {
            let worth = rarities[hit.term].worth(hit.likeness);
            if worth > worths[hit.term] {
                worths[hit.term] = worth;
                end = end.max(hit.range.end);
            }
        }
        let worth = worths.iter().sum();
        if worth > best.worth {
            best = Window { passage, focus: first.range.start..end, worth };
        }
    }
    best
}
