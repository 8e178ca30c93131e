//! A search for some hundreds of short words at once.
//!
//! `doctor` runs it over every string of every log. aho-corasick takes twice as long for this many words,
//! because they crowd the sixteen buckets of its vector search.

use std::ops::Range;

use foldhash::HashMap;

/// A word is looked up by this many bytes at its start, so none may be shorter.
const START: usize = 3;
const SLOT_BITS: u32 = 15;
/// Only these bits of the byte after the start go into a slot, so that a word of three bytes fills few slots.
const NEXT_BITS: u8 = 0b111;

/// Words that each stand for a `T`.
pub struct WordSearch<T> {
    /// For each hash of four bytes, whether a word may start with them.
    slots: Box<[bool; 1 << SLOT_BITS]>,
    /// By their start in lower case, the longest first.
    words: HashMap<[u8; START], Vec<(String, T)>>,
}

impl<T: Copy> WordSearch<T> {
    /// Of two words that match at one place, the longer is found. Only in ASCII does letter case not matter.
    pub fn new(mut words: Vec<(String, T)>) -> WordSearch<T> {
        words.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        let mut search = WordSearch { slots: Box::new([false; 1 << SLOT_BITS]), words: HashMap::default() };
        for (word, meaning) in words {
            let [a, b, c] = *word.as_bytes().first_chunk().expect("a word has three bytes");
            for next in word.as_bytes().get(START).map_or(0..=NEXT_BITS, |&next| next..=next) {
                search.slots[slot([a, b, c, next])] = true;
            }
            search.words.entry([a, b, c].map(|byte| byte.to_ascii_lowercase())).or_default().push((word, meaning));
        }
        search
    }

    /// The first word at or after `from`, unless it is the last three bytes of `text`.
    pub fn find(&self, text: &str, mut from: usize) -> Option<(Range<usize>, T)> {
        let bytes = text.as_bytes();
        loop {
            from += self.distance_to_candidate(&bytes[from..]);
            if from + START >= bytes.len() {
                return None;
            }
            if let Some((length, meaning)) = self.at_start(&bytes[from..]) {
                return Some((from..from + length, meaning));
            }
            from += 1;
        }
    }

    /// The length and the meaning of the word that `bytes` start with.
    pub fn at_start(&self, bytes: &[u8]) -> Option<(usize, T)> {
        let group = self.words.get(&bytes.first_chunk()?.map(|byte: u8| byte.to_ascii_lowercase()))?;
        let starts =
            |word: &str| bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
        group.iter().find(|(word, _)| starts(word)).map(|(word, meaning)| (word.len(), *meaning))
    }

    /// How many bytes at the start of `bytes` are sure to start no word. It tries eight places at a time.
    fn distance_to_candidate(&self, bytes: &[u8]) -> usize {
        let mut distance = 0;
        while let Some(block) = bytes[distance..].first_chunk::<{ 8 + START }>() {
            for at in 0..8 {
                let start = block[at..at + 4].try_into().expect("these are four bytes");
                if self.slots[slot(start)] {
                    return distance + at;
                }
            }
            distance += 8;
        }
        distance
    }
}

/// A hash of four bytes, without the bit that makes a letter lower-case.
fn slot(start: [u8; START + 1]) -> usize {
    let folded = u32::from_le_bytes(start) & u32::from_le_bytes([0xdf, 0xdf, 0xdf, NEXT_BITS]);
    (folded.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOT_BITS)) as usize
}
