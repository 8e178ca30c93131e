//! A search for some dozens of short words at once, whatever their letter case.
//!
//! `doctor` runs it over every string of every log. aho-corasick takes twice as long for this many words,
//! because they crowd the sixteen buckets of its vector search.

use std::ops::Range;

/// A word is looked up by this many bytes at its start, so none may be shorter.
const START: usize = 3;
const SLOT_BITS: u32 = 14;

/// Words that each stand for a `T`.
pub struct WordSearch<T: 'static> {
    /// For each hash of a start, the index of its group. Group 0 is empty.
    slots: Box<[u8; 1 << SLOT_BITS]>,
    groups: Vec<Vec<&'static (&'static str, T)>>,
}

impl<T: Copy> WordSearch<T> {
    /// Of two words that match at one place, the one that comes first in `words` is found.
    pub fn new(words: &'static [(&'static str, T)]) -> WordSearch<T> {
        let mut search = WordSearch { slots: Box::new([0; 1 << SLOT_BITS]), groups: vec![Vec::new()] };
        for entry in words {
            let mut start = [0; START + 1];
            start[..START].copy_from_slice(&entry.0.as_bytes()[..START]);
            let group = &mut search.slots[slot(start)];
            if *group == 0 {
                *group = u8::try_from(search.groups.len()).expect("there are fewer than 256 words");
                search.groups.push(Vec::new());
            }
            search.groups[usize::from(*group)].push(entry);
        }
        search
    }

    /// The first word at or after `from`, unless it is the last three bytes of `text`.
    pub fn find(&self, text: &str, mut from: usize) -> Option<(Range<usize>, T)> {
        let bytes = text.as_bytes();
        loop {
            from += self.distance_to_candidate(&bytes[from..]);
            let rest = &bytes[from..];
            for (word, meaning) in &self.groups[usize::from(self.slots[slot(*rest.first_chunk()?)])] {
                if rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes())) {
                    return Some((from..from + word.len(), *meaning));
                }
            }
            from += 1;
        }
    }

    /// How many bytes at the start of `bytes` are sure to start no word. It tries eight places at a time.
    fn distance_to_candidate(&self, bytes: &[u8]) -> usize {
        let mut distance = 0;
        while let Some(block) = bytes[distance..].first_chunk::<{ 8 + START }>() {
            for at in 0..8 {
                let start = block[at..at + 4].try_into().expect("these are four bytes");
                if self.slots[slot(start)] != 0 {
                    return distance + at;
                }
            }
            distance += 8;
        }
        distance
    }
}

/// A hash of the first three bytes, without the bit that makes a letter lower-case. Four bytes are quicker to load.
fn slot(start: [u8; START + 1]) -> usize {
    let folded = u32::from_le_bytes(start) & 0x00df_dfdf;
    (folded.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize
}
