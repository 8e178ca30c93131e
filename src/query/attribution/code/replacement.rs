//! Which old line a new line replaces, and whether that changed its meaning.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::basics::git::Hunk;
use crate::basics::text::pattern;
use crate::basics::words;
use crate::query::history::lines::{has_words, is_distinctive, squeeze, without_comment};

/// How many lines from its own place in a hunk a line's earlier version is looked for.
const REACH: usize = 20;
/// The share of letter pairs that two versions of a line have in common.
const LEAST_LIKENESS: f64 = 0.6;
/// The same where one line replaces one other, or where only one name differs.
const LEAST_LIKENESS_BEYOND_DOUBT: f64 = 0.4;
/// A line this long is not typed twice by chance, so it has moved even if it moved alone.
const LONG_LINE_BYTES: usize = 40;

/// What one step in a line's history did to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineChange {
    /// The line had no earlier version.
    Wrote,
    /// It says something else than before.
    Changed,
    /// Only names differ. That is a rename, or else a call of another function: the line cannot tell.
    SwappedNames,
    /// Only names differ, and other lines had the same swap.
    Renamed,
    /// It was only moved, indented or wrapped.
    Moved,
    /// Only the comment at its end differs.
    Commented,
}

/// The earlier version of a line.
#[derive(Clone, Debug, PartialEq)]
pub struct EarlierLine {
    /// The old line, squeezed.
    pub earlier: String,
    pub change: LineChange,
}

/// For each added line of each hunk, the line that it replaces. All the hunks are of one change to one file.
pub fn replacements(hunks: &[Hunk]) -> Vec<Vec<Option<EarlierLine>>> {
    let mut removed_in: HashMap<String, usize> = HashMap::new();
    for (position, hunk) in hunks.iter().enumerate() {
        removed_in.extend(hunk.removed.iter().map(|line| (squeeze(line), position)));
    }
    let mut pairs: Vec<Vec<Option<PairedLine>>> = hunks.iter().map(|hunk| pair_lines(hunk, &removed_in)).collect();
    recognise_renames(&mut pairs);
    let without_swaps =
        |pairs: Vec<Option<PairedLine>>| pairs.into_iter().map(|pair| Some(pair?.replacement)).collect();
    pairs.into_iter().map(without_swaps).collect()
}

/// A replacement, with the names that it swapped.
struct PairedLine {
    replacement: EarlierLine,
    swaps: Vec<NameSwap>,
}

/// One name in place of another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct NameSwap {
    old: String,
    new: String,
}

fn pair_lines(hunk: &Hunk, removed_in: &HashMap<String, usize>) -> Vec<Option<PairedLine>> {
    let old: Vec<ComparedLine> = hunk.removed.iter().map(|text| ComparedLine::new(text)).collect();
    let new: Vec<ComparedLine> = hunk.added.iter().map(|text| ComparedLine::new(text)).collect();
    let is_rewrapped = run_together(&old) == run_together(&new);
    let moved = |earlier: &ComparedLine| {
        Some(PairedLine {
            replacement: EarlierLine { earlier: earlier.squeezed.clone(), change: LineChange::Moved },
            swaps: vec![],
        })
    };

    let pair = |(position, line): (usize, &ComparedLine)| {
        if !has_words(&line.squeezed) {
            return None;
        }
        if has_moved(&new, position, removed_in) {
            return moved(line);
        }
        let has_its_code = |earlier: &&ComparedLine| earlier.code == line.code && earlier.squeezed != line.squeezed;
        let near = &old[within_reach(position, new.len(), old.len())];
        if let Some(earlier) = near.iter().find(has_its_code).filter(|_| !removed_in.contains_key(&line.squeezed)) {
            let replacement = EarlierLine { earlier: earlier.squeezed.clone(), change: LineChange::Commented };
            return Some(PairedLine { replacement, swaps: vec![] });
        }
        let closest = most_alike(line, position, new.len(), &old)?;
        let earlier = &old[closest];
        if is_rewrapped || earlier.squeezed == line.squeezed {
            return moved(earlier);
        }
        // Of several new lines that look like one old line, only the most alike replaces it.
        let is_mutual = most_alike(earlier, closest, old.len(), &new) == Some(position);
        if !is_mutual {
            return None;
        }
        let swaps = swapped_names(earlier.text, line.text).unwrap_or_default();
        let is_beyond_doubt = swaps.len() == 1 || (old.len() == 1 && new.len() == 1);
        if line.likeness(earlier) < if is_beyond_doubt { LEAST_LIKENESS_BEYOND_DOUBT } else { LEAST_LIKENESS } {
            return None;
        }
        let change = if swaps.is_empty() { LineChange::Changed } else { LineChange::SwappedNames };
        Some(PairedLine { replacement: EarlierLine { earlier: earlier.squeezed.clone(), change }, swaps })
    };
    new.iter().enumerate().map(pair).collect()
}

/// Whether the line at `position` was taken out elsewhere, and is either long or came with a neighbour.
fn has_moved(new: &[ComparedLine], position: usize, removed_in: &HashMap<String, usize>) -> bool {
    let line = &new[position].squeezed;
    let Some(source) = removed_in.get(line).filter(|_| is_distinctive(line)) else {
        return false;
    };
    let came_along = |other: &ComparedLine| {
        other.squeezed != *line && is_distinctive(&other.squeezed) && removed_in.get(&other.squeezed) == Some(source)
    };
    line.len() >= LONG_LINE_BYTES
        || new.len() == 1
        || new.iter().skip(position.saturating_sub(2)).take(5).any(came_along)
}

/// The one of `others` that is most like `line`, which is at `position` of `count` lines on its own side.
fn most_alike(line: &ComparedLine, position: usize, count: usize, others: &[ComparedLine]) -> Option<usize> {
    let scored = within_reach(position, count, others.len()).map(|other| (other, line.likeness(&others[other])));
    scored.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(other, _)| other)
}

/// Which of `others` lines on the opposite side of a hunk are near the one at `position` of `count`.
fn within_reach(position: usize, count: usize, others: usize) -> Range<usize> {
    let opposite = position * others / count;
    opposite.saturating_sub(REACH)..others.min(opposite + REACH + 1)
}

fn run_together(lines: &[ComparedLine]) -> String {
    lines.iter().flat_map(|line| line.squeezed.chars()).filter(|&character| character != ',').collect()
}

/// The names that differ, if nothing else does. Numbers, strings and words like `true` are no names.
fn swapped_names(old: &str, new: &str) -> Option<Vec<NameSwap>> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""[^"]*"|'[^']*'|[0-9A-Za-z_]+(?:(?:\.|::)[A-Za-z_][0-9A-Za-z_]*)*|[^ \t\r]"#));
    const VALUES: [&str; 8] = ["true", "false", "nil", "null", "none", "and", "or", "not"];
    let is_name = |token: &str| {
        token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && !VALUES.contains(&token.to_lowercase().as_str())
    };
    let old: Vec<&str> = TOKEN.find_iter(old).map(|token| token.as_str()).collect();
    let new: Vec<&str> = TOKEN.find_iter(new).map(|token| token.as_str()).collect();
    if old.len() != new.len() {
        return None;
    }
    let mut swaps = Vec::new();
    for (old, new) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
        if !is_name(old) || !is_name(new) {
            return None;
        }
        swaps.push(NameSwap { old: old.into(), new: new.into() });
    }
    Some(swaps)
}

/// A swap is a rename if it only respells the name, or if the names are related and it was made more than once.
fn recognise_renames(pairs: &mut [Vec<Option<PairedLine>>]) {
    let mut counts: HashMap<NameSwap, usize> = HashMap::new();
    for swap in pairs.iter().flatten().flatten().flat_map(|pair| &pair.swaps) {
        *counts.entry(swap.clone()).or_default() += 1;
    }
    let is_rename = |swap: &NameSwap| {
        let (old, new) = (words::terms(&swap.old), words::terms(&swap.new));
        old == new || (counts[swap] > 1 && old.iter().any(|word| new.contains(word)))
    };
    for pair in pairs.iter_mut().flatten().flatten() {
        if !pair.swaps.is_empty() && pair.swaps.iter().all(is_rename) {
            pair.replacement.change = LineChange::Renamed;
        }
    }
}

/// A line of a hunk, ready to be compared many times.
struct ComparedLine<'h> {
    text: &'h str,
    squeezed: String,
    /// The same without a comment at its end.
    code: String,
    /// Each two bytes in a row, sorted.
    byte_pairs: Vec<[u8; 2]>,
}

impl ComparedLine<'_> {
    fn new(text: &str) -> ComparedLine<'_> {
        let squeezed = squeeze(text);
        let mut byte_pairs: Vec<[u8; 2]> = squeezed.as_bytes().windows(2).map(|pair| [pair[0], pair[1]]).collect();
        byte_pairs.sort_unstable();
        byte_pairs.dedup();
        ComparedLine { text, squeezed, code: squeeze(without_comment(text)), byte_pairs }
    }

    /// Dice's coefficient: 0 for nothing in common, 1 for the same line.
    fn likeness(&self, other: &ComparedLine) -> f64 {
        let shared = self.byte_pairs.iter().filter(|pair| other.byte_pairs.binary_search(pair).is_ok()).count();
        2.0 * shared as f64 / (self.byte_pairs.len() + other.byte_pairs.len()).max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(old: &str, new: &str) -> Vec<LineChange> {
        let lines = |text: &str| text.lines().map(String::from).collect();
        let hunk = Hunk { removed: lines(old), added: lines(new), ..Hunk::default() };
        let change = |replacement: Option<EarlierLine>| replacement.map_or(LineChange::Wrote, |found| found.change);
        replacements(&[hunk]).remove(0).into_iter().map(change).collect()
    }

    #[test]
    fn another_value_changes_the_meaning() {
        assert_eq!(changes("timeout = 30", "timeout = 60"), [LineChange::Changed]);
        assert_eq!(changes("verify_peer = true", "verify_peer = false"), [LineChange::Changed]);
        assert_eq!(changes("digest(data, 'crc32')", "digest(data, 'sha1')"), [LineChange::Changed]);
    }

    #[test]
    fn a_swap_is_a_rename_if_it_recurs_or_only_respells() {
        assert_eq!(changes("tax = floor(net_price)", "tax = round(net_price)"), [LineChange::SwappedNames]);
        assert_eq!(changes("tax = net_price(a)", "tax = netPrice(a)"), [LineChange::Renamed]);
        let renamed = changes("a = get_chunk(1)\nsend(get_chunk)", "a = get_part(1)\nsend(get_part)");
        assert_eq!(renamed, [LineChange::Renamed, LineChange::Renamed]);
    }

    #[test]
    fn a_comment_at_the_end_leaves_the_meaning_alone() {
        assert_eq!(changes("tries = 3", "tries = 3  # The bank locks a card after four."), [LineChange::Commented]);
        assert_eq!(changes("say(\"a // b\")", "say(\"a // c\")"), [LineChange::Changed]);
    }

    #[test]
    fn wrapping_a_line_only_moves_it() {
        assert_eq!(changes("send(invoice, customer)", "send(\n  invoice,\n  customer,\n)")[1], LineChange::Moved);
    }

    #[test]
    fn an_unlike_line_and_a_second_lookalike_are_new() {
        assert_eq!(changes("open_the_door()", "x = 1 + 2"), [LineChange::Wrote]);
        let added = changes("retry(order, 3)", "retry(order, 30)\nretry(orders, 55)");
        assert_eq!(added, [LineChange::Changed, LineChange::Wrote]);
    }
}
