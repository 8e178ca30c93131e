//! One spelling for text that a reader takes to be the same, and the way back to the original.
//!
//! ASCII keeps its case here, because capitals tell where the words of `maxBytes` begin.

use std::ops::Range;

use unicode_normalization::char::{canonical_combining_class, decompose_canonical, is_combining_mark};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::basics::spelling;

/// `text` composed, at the usual width, without accents, and in lower case outside ASCII.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for c in spelling::usual(text).nfd().filter(|&c| !is_an_accent(c)).nfc() {
        match c {
            _ if c.is_ascii() => folded.push(c),
            // Greek has a second small sigma for the end of a word.
            'ς' => folded.push('σ'),
            // Unicode does not count these strokes as accents, but people leave them off all the same.
            'ø' | 'Ø' => folded.push('o'),
            'ł' | 'Ł' => folded.push('l'),
            'đ' | 'Đ' => folded.push('d'),
            'ı' => folded.push('i'),
            _ => folded.extend(c.to_lowercase()),
        }
    }
    folded
}

/// Whether [`fold`] would change a word of `text`. Wide punctuation is in most Japanese text and
/// in no word, so it does not count.
pub fn is_needed(text: &str) -> bool {
    !text.is_ascii() && text.split('\n').any(|line| !line.is_ascii() && line.chars().any(is_unusual))
}

fn is_unusual(c: char) -> bool {
    match c {
        '\0'..='\x7f' | 'ぁ'..='ゖ' | 'ァ'..='ヿ' | '\u{4e00}'..='\u{9fff}' | '、' | '。' => false,
        '\u{ff01}'..='\u{ff9f}' => c.is_alphanumeric(),
        'ς' | 'ø' | 'ł' | 'đ' | 'ı' => true,
        // Arrows, lines and signs, of which output is full.
        '\u{2010}'..='\u{2027}' | '\u{2190}'..='\u{21ff}' | '\u{2500}'..='\u{27bf}' => false,
        _ => {
            let mut has_an_accent = false;
            decompose_canonical(c, |part| has_an_accent |= is_an_accent(part));
            has_an_accent || c.is_uppercase() || is_nfc_quick(std::iter::once(c)) != IsNormalized::Yes
        }
    }
}

/// Whether `c` is a mark that people often leave off: an accent, or a vowel mark of Arabic or Hebrew. The voicing
/// marks of Japanese, and the vowels of Indic scripts and Thai, are of other classes and stay.
fn is_an_accent(c: char) -> bool {
    matches!(canonical_combining_class(c), 10..=36 | 200..)
}

/// Turns offsets in folded text into offsets in the text that it was made from.
pub struct Unfolding {
    /// Each place at which the two texts are in step, in order.
    steps: Vec<OffsetPair>,
}

/// One place in a text, as an offset before and after folding.
struct OffsetPair {
    original: usize,
    folded: usize,
}

impl Unfolding {
    pub fn of(original: &str) -> Unfolding {
        let mut steps = vec![OffsetPair { original: 0, folded: 0 }];
        let starts = original.char_indices().filter(|(_, c)| !joins_the_previous(*c)).map(|(offset, _)| offset);
        let (mut start, mut folded) = (0, 0);
        for end in starts.chain([original.len()]) {
            folded += fold(&original[start..end]).len();
            steps.push(OffsetPair { original: end, folded });
            start = end;
        }
        Unfolding { steps }
    }

    pub fn range(&self, folded: Range<usize>) -> Range<usize> {
        self.offset(folded.start)..self.offset(folded.end)
    }

    fn offset(&self, folded: usize) -> usize {
        let step = self.steps.partition_point(|step| step.folded < folded);
        self.steps[step.min(self.steps.len() - 1)].original
    }
}

/// Accents, half-width voicing marks, and the vowels and finals of decomposed Hangul.
fn joins_the_previous(c: char) -> bool {
    is_combining_mark(c) || matches!(c, 'ﾞ' | 'ﾟ' | '\u{1160}'..='\u{11ff}')
}
