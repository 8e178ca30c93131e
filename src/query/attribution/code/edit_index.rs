//! Looking up which edits wrote a line, without trying every edit on every line.

use std::collections::{BTreeMap, HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::edit_lines::{EditLines, SwappedPiece};
use crate::query::history::lines::is_distinctive;

/// The edits of one file by the squeezed lines that they wrote and erased.
/// An edit is known by its position in the list that the index was made from, and every answer is in that order.
#[derive(Default)]
pub struct EditIndex {
    writers: HashMap<String, Vec<usize>>,
    erasers: HashMap<String, Vec<usize>>,
    part_writers: HashMap<String, Vec<PartWriter>>,
}

/// An edit that may have changed a part of a line.
pub struct PartWriter {
    pub edit: usize,
    pub piece: SwappedPiece,
}

impl EditIndex {
    /// Any line can be looked up as it was written. The `wanted` ones are also found after a formatter has
    /// wrapped them differently, and by their parts.
    pub fn new(edits: &[&EditLines], wanted: &[&str]) -> EditIndex {
        let mut index = EditIndex::default();
        for (position, edit) in edits.iter().enumerate() {
            for line in &edit.written {
                index.writers.entry(line.clone()).or_default().push(position);
            }
            for line in &edit.erased {
                index.erasers.entry(line.clone()).or_default().push(position);
            }
        }
        if !edits.is_empty() {
            let mut wanted = wanted.to_vec();
            wanted.sort_unstable();
            wanted.dedup();
            index.add_rewrapped(edits, &wanted);
            index.add_parts(edits, &wanted);
        }
        index
    }

    pub fn writers(&self, line: &str) -> &[usize] {
        self.writers.get(line).map_or(&[], Vec::as_slice)
    }

    pub fn erasers(&self, line: &str) -> &[usize] {
        self.erasers.get(line).map_or(&[], Vec::as_slice)
    }

    pub fn part_writers(&self, line: &str) -> &[PartWriter] {
        self.part_writers.get(line).map_or(&[], Vec::as_slice)
    }

    fn add_rewrapped(&mut self, edits: &[&EditLines], wanted: &[&str]) {
        let wanted: Vec<&str> = wanted.iter().copied().filter(|line| is_distinctive(line)).collect();
        let searcher = searcher_for(wanted.iter().map(|line| line.replace(',', "")));
        for (position, edit) in edits.iter().enumerate() {
            let were_there: HashSet<usize> = edit.removed_text.could_give(&searcher).collect();
            for found in edit.added_text.could_give(&searcher).filter(|found| !were_there.contains(found)) {
                self.writers.entry(wanted[found].to_owned()).or_default().push(position);
            }
        }
        for writers in self.writers.values_mut() {
            writers.sort_unstable();
            writers.dedup();
        }
    }

    fn add_parts(&mut self, edits: &[&EditLines], wanted: &[&str]) {
        // Only the first and the last edit to make the same swap can be chosen, so the others are left out.
        let mut by_new_text: BTreeMap<&str, BTreeMap<&str, [usize; 2]>> = BTreeMap::new();
        for (position, edit) in edits.iter().enumerate() {
            for piece in &edit.pieces {
                let first_and_last = by_new_text.entry(&piece.new).or_default().entry(&piece.old);
                first_and_last.or_insert([position; 2])[1] = position;
            }
        }
        let new_texts: Vec<&str> = by_new_text.keys().copied().collect();
        let searcher = searcher_for(new_texts.iter());
        for &line in wanted {
            let mut writers = Vec::new();
            for new in found_in(line, &searcher).into_iter().map(|found| new_texts[found]) {
                for (old, positions) in &by_new_text[new] {
                    let piece = SwappedPiece { old: old.to_string(), new: new.to_owned() };
                    writers.extend(positions.map(|edit| PartWriter { edit, piece: piece.clone() }));
                }
            }
            writers.sort_by(|a, b| a.edit.cmp(&b.edit).then_with(|| a.piece.new.cmp(&b.piece.new)));
            self.part_writers.insert(line.to_owned(), writers);
        }
    }
}

/// For the new text of each piece that `edits` swapped, how many of the squeezed `lines` have it.
pub fn count_pieces(edits: &[&EditLines], lines: &[String]) -> HashMap<String, usize> {
    let pieces: HashSet<&str> = edits.iter().flat_map(|edit| &edit.pieces).map(|piece| piece.new.as_str()).collect();
    let pieces = Vec::from_iter(pieces);
    let searcher = searcher_for(pieces.iter());
    let mut counts = HashMap::new();
    for line in lines {
        for found in found_in(line, &searcher) {
            *counts.entry(pieces[found].to_owned()).or_default() += 1;
        }
    }
    counts
}

/// The indexes of the searcher's texts that `line` has.
fn found_in(line: &str, searcher: &AhoCorasick) -> HashSet<usize> {
    searcher.find_overlapping_iter(line).map(|found| found.pattern().as_usize()).collect()
}

/// The kind of automaton that is quickest to build, as each is used only once.
fn searcher_for(texts: impl Iterator<Item = impl AsRef<[u8]>>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).prefilter(false);
    builder.build(texts).expect("the lines of one file are within the automaton's limits")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Edit, Replacement};
    use crate::query::attribution::code::squeeze;

    fn index(old: &str, new: &str, line: &str) -> EditIndex {
        let edit = Edit { replacements: vec![Replacement::new(old, new)], ..Edit::default() };
        EditIndex::new(&[&EditLines::of(&edit.diff(), &edit.replacements)], &[&squeeze(line)])
    }

    fn wrote(old: &str, new: &str, line: &str) -> bool {
        index(old, new, line).writers(&squeeze(line)) == [0]
    }

    #[test]
    fn formatting_does_not_change_who_wrote_a_line() {
        let written = "send('invoice', customer.billing_address, retries)";
        assert!(wrote("", written, "  send(\"invoice\", customer.billing_address, retries);"));
        assert!(wrote("", written, "    customer.billing_address,"));
        assert!(wrote("", "send(\n  invoice,\n  customer,\n)", "send(invoice, customer)"));
    }

    #[test]
    fn context_and_re_indented_lines_were_not_written() {
        let old = "start_the_engine();\nrun_the_engine();";
        let new = "start_the_engine();\nif ready {\n  run_the_engine();\n}";
        assert!(!wrote(old, new, "start_the_engine()"));
        assert!(!wrote(old, new, "run_the_engine()"));
        assert!(wrote(old, new, "if ready {"));
    }

    #[test]
    fn the_start_or_the_end_of_a_line_is_another_line() {
        assert!(!wrote("", "MAX_UPLOAD_MEGABYTES = 1000", "MAX_UPLOAD_MEGABYTES = 10"));
        assert!(!wrote("", "# purge_expired_accounts(db)", "purge_expired_accounts(db)"));
    }

    #[test]
    fn an_edit_inside_a_line_is_found_by_its_new_text() {
        let index = index("floor", "round", "tax = round(net)");
        assert_eq!(index.part_writers("tax=round(net)")[0].piece.old, "floor");
    }
}
