//! One edit as sets of squeezed lines.

use std::collections::{HashMap, HashSet};

use super::rewrapping::RunTogether;
use crate::basics::git::Hunk;
use crate::model::{self, DiffLine};
use crate::query::history::lines::{has_words, squeeze, without_comment};

/// What an edit did to a file's lines. A line that it only indented or reordered is neither written nor erased.
#[derive(Default)]
pub struct EditLines {
    pub written: HashSet<String>,
    pub erased: HashSet<String>,
    /// All that the edit shows of the file: what it changes, and the context that it quotes.
    pub seen: HashSet<String>,
    pub(super) added_text: RunTogether,
    pub(super) removed_text: RunTogether,
    pub(super) pieces: Vec<SwappedPiece>,
}

/// Squeezed text that an edit swapped at one end of a change, where it may be only part of a line.
#[derive(Clone)]
pub struct SwappedPiece {
    pub old: String,
    pub new: String,
}

impl EditLines {
    /// `swaps` are the texts that the edit was asked to swap, if the diff is only made from those.
    pub fn of(diff: &[DiffLine], swaps: &[model::Replacement]) -> EditLines {
        let mut lines = EditLines::default();
        let mut gains: HashMap<String, i64> = HashMap::new();
        for line in diff {
            match line {
                DiffLine::Added(text) => {
                    let squeezed = squeeze(text);
                    lines.added_text.push(&squeezed);
                    if let Some(code) = code_before_comment(text) {
                        *gains.entry(code).or_default() += 1;
                    }
                    *gains.entry(squeezed).or_default() += 1;
                }
                DiffLine::Removed(text) => {
                    let squeezed = squeeze(text);
                    lines.removed_text.push(&squeezed);
                    if let Some(code) = code_before_comment(text) {
                        *gains.entry(code).or_default() -= 1;
                    }
                    *gains.entry(squeezed).or_default() -= 1;
                }
                DiffLine::Kept(text) => {
                    lines.seen.insert(squeeze(text));
                }
                DiffLine::Gap => {}
            }
        }
        for (line, gain) in gains {
            if gain > 0 {
                lines.written.insert(line.clone());
            } else if gain < 0 {
                lines.erased.insert(line.clone());
            }
            lines.seen.insert(line);
        }
        for swap in swaps {
            lines.add_piece(swap.old.lines().next(), swap.new.lines().next());
            lines.add_piece(swap.old.lines().last(), swap.new.lines().last());
        }
        lines
    }

    fn add_piece(&mut self, old: Option<&str>, new: Option<&str>) {
        let (Some(old), Some(new)) = (old, new) else { return };
        let piece = SwappedPiece { old: squeeze(old), new: squeeze(new) };
        if has_words(&piece.new) && !piece.old.contains(&piece.new) {
            self.pieces.push(piece);
        }
    }
}

/// The squeezed code of a line that ends in a comment. Whoever wrote the line wrote that too, if the comment is dropped later.
fn code_before_comment(line: &str) -> Option<String> {
    let code = without_comment(line);
    (code.len() < line.len()).then(|| squeeze(code))
}

/// A diff as git would print it without context. The hunks have no line numbers.
pub fn hunks_of(diff: &[DiffLine]) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for changed in diff.split(|line| matches!(line, DiffLine::Kept(_) | DiffLine::Gap)) {
        let mut hunk = Hunk::default();
        for line in changed {
            match line {
                DiffLine::Added(text) => hunk.added.push(text.clone()),
                DiffLine::Removed(text) => hunk.removed.push(text.clone()),
                DiffLine::Kept(_) | DiffLine::Gap => {}
            }
        }
        if !changed.is_empty() {
            hunks.push(hunk);
        }
    }
    hunks
}
