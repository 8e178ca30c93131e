//! Finding a line in code that a formatter has since broken into other lines.

use aho_corasick::AhoCorasick;

/// Squeezed lines run together, with the places where a formatter might break them.
/// Commas are left out, because they come and go with the breaks.
#[derive(Default)]
pub struct RunTogether {
    text: String,
    /// Offsets into the text, ascending.
    breaks: Vec<usize>,
}

impl RunTogether {
    pub fn push(&mut self, squeezed: &str) {
        self.breaks.push(self.text.len());
        for character in squeezed.chars() {
            if matches!(character, ')' | ']' | '}' | '.' | ',') {
                self.breaks.push(self.text.len());
            }
            if character != ',' {
                self.text.push(character);
            }
            if matches!(character, '(' | '[' | '{') {
                self.breaks.push(self.text.len());
            }
        }
        self.breaks.push(self.text.len());
    }

    /// The indexes of those of `lines` that another wrapping of this text could give. `lines` have no commas.
    pub fn could_give(&self, lines: &AhoCorasick) -> impl Iterator<Item = usize> {
        let is_break = |offset: usize| self.breaks.binary_search(&offset).is_ok();
        lines
            .find_overlapping_iter(&self.text)
            .filter(move |found| is_break(found.start()) && is_break(found.end()))
            .map(|found| found.pattern().as_usize())
    }
}
