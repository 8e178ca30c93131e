//! The spellings that a reader takes for one character: its widths, cases and compositions.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, decompose_canonical};

/// Full-width ASCII and half-width katakana.
const WIDTH_FORMS: RangeInclusive<char> = '\u{ff01}'..='\u{ff9f}';
/// The blocks with characters that normalisation replaces outright, such as the Kelvin sign.
const REPLACED: [RangeInclusive<char>; 5] = [
    '\u{340}'..='\u{387}',
    '\u{900}'..='\u{fff}',
    '\u{1f71}'..='\u{2adc}',
    '\u{f900}'..='\u{fb4f}',
    '\u{2f800}'..='\u{2fa1d}',
];

/// Composed, and at the usual width.
pub fn usual(text: &str) -> String {
    text.chars().map(usual_width).nfc().collect()
}

fn usual_width(c: char) -> char {
    if WIDTH_FORMS.contains(&c) { std::iter::once(c).nfkc().next().unwrap_or(c) } else { c }
}

/// `c` in full width if it is ASCII, in half width if it is katakana.
pub fn other_width(c: char) -> Option<String> {
    let twin = |c: char| WIDTH_FORMS.into_iter().find(|&form| usual_width(form) == c);
    decomposed(c).into_iter().map(twin).collect()
}

/// `c` in each letter case. ASCII stays ASCII: nobody who types `s` is after the long `ſ`.
pub fn cases(c: char) -> Vec<char> {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
    class.case_fold_simple();
    class.iter().flat_map(|range| range.start()..=range.end()).filter(|case| case.is_ascii() == c.is_ascii()).collect()
}

/// Text that spells one of `chars` in any way but as itself holds one of the characters returned.
pub fn signs_of_other_spellings(chars: &BTreeSet<char>) -> BTreeSet<char> {
    let marks: BTreeSet<char> = chars.iter().flat_map(|&c| decomposed(c).into_iter().skip(1)).collect();
    let widths = chars.iter().filter_map(|&c| other_width(c)?.chars().next());
    let replaced = REPLACED.into_iter().flatten().filter(|&c| {
        let mut parts = Vec::new();
        decompose_canonical(c, |part| {
            if part != c {
                parts.push(part)
            }
        });
        let whole = parts.iter().copied().reduce(|base, mark| compose(base, mark).unwrap_or(base));
        whole.is_some_and(|whole| whole != c && (chars.contains(&whole) || marks.contains(&whole)))
    });
    replaced.chain(widths).chain(marks.iter().copied()).collect()
}

fn decomposed(c: char) -> Vec<char> {
    std::iter::once(c).nfd().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths() {
        assert_eq!(usual("ＡＰＩ ｶﾞｲﾄﾞ か\u{3099}"), "API ガイド が");
        assert_eq!(['A', 'ガ', 'が'].map(other_width), [Some("Ａ".into()), Some("ｶﾞ".into()), None]);
    }

    #[test]
    fn signs_cover_marks_widths_and_replaced_characters() {
        let signs = signs_of_other_spellings(&BTreeSet::from(['é', 'K', '神']));
        assert_eq!(signs, BTreeSet::from(['\u{301}', '\u{341}', '\u{212a}', 'Ｋ', '\u{fa19}']));
    }
}
