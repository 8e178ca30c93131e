//! A short piece of a long text, which can still be masked after it has been cut out.

use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::basics::text;

/// How many characters are kept on each side of the part that is shown.
const MARGIN: usize = 128;

/// A snippet. It keeps a margin of its surroundings that is never shown, because half a secret no longer looks like one.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    text: String,
    /// The part of `text` that is shown.
    window: Range<usize>,
    is_cut_at_start: bool,
    is_cut_at_end: bool,
}

impl Excerpt {
    /// The bytes `window` of `whole`, which must already have been through [`text::clean`].
    pub fn new(whole: &str, window: Range<usize>) -> Excerpt {
        let kept = widened(whole, window.clone(), MARGIN, MARGIN);
        Excerpt {
            window: window.start - kept.start..window.end - kept.start,
            is_cut_at_start: window.start > 0,
            is_cut_at_end: window.end < whole.len(),
            text: whole[kept].to_owned(),
        }
    }

    /// The `before` characters in front of the byte `at` of `whole`, and the `after` characters from there on.
    pub fn around(whole: &str, at: usize, before: usize, after: usize) -> Excerpt {
        Excerpt::new(whole, widened(whole, at..at, before, after))
    }

    /// The excerpt on one line, with `…` where it was cut.
    pub fn shown(&self) -> String {
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        let words = text::one_line(&self.text[self.window.clone()]);
        format!("{}{words}{}", dots(self.is_cut_at_start), dots(self.is_cut_at_end))
    }

    /// Replaces the excerpt with what `mask` makes of its window, given the text with its margins.
    pub(super) fn mask_with(&mut self, mask: impl FnOnce(&str, Range<usize>) -> String) {
        self.text = mask(&self.text, self.window.clone());
        self.window = 0..self.text.len();
    }
}

/// The bytes `range` of `text`, with up to `before` more characters in front and `after` more behind.
fn widened(text: &str, range: Range<usize>, before: usize, after: usize) -> Range<usize> {
    let start = text[..range.start].char_indices().rev().take(before).last().map_or(range.start, |(at, _)| at);
    let end = text[range.end..].char_indices().nth(after).map_or(text.len(), |(at, _)| range.end + at);
    start..end
}

impl Serialize for Excerpt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.shown())
    }
}
