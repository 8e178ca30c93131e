//! Breaking styled text to a width.

use textwrap::core::Word;
use textwrap::{Options, WordSeparator};

use super::{Line, Text};

/// Text is never squeezed into fewer columns than this, however deeply it is indented.
const NARROWEST: usize = 10;

impl Line {
    /// The line broken to `width`. With no width, it is broken only at its own newlines.
    pub fn wrapped(self, width: Option<usize>) -> Text {
        let Some(width) = width else {
            return Text::from(self);
        };
        let options = Options::new(width.max(NARROWEST)).word_separator(WordSeparator::Custom(words));
        let mut wrapped = Text::default();
        for line in Text::from(self.without_tabs()).into_lines() {
            if line.width() <= options.width {
                wrapped.push(line);
                continue;
            }
            let plain = line.to_string();
            let mut end = 0;
            let ranges = textwrap::wrap(&plain, &options).into_iter().map(|piece| {
                // Only spaces are dropped between two pieces.
                let start = end + plain[end..].find(&*piece).unwrap_or(0);
                end = start + piece.len();
                start..end
            });
            line.pieces(ranges).into_iter().for_each(|piece| wrapped.push(piece));
        }
        wrapped
    }

    /// The line broken to `width`, with `label` in front of it and its further lines indented to match.
    pub fn hanging_from(self, label: Line, width: Option<usize>) -> Text {
        let indent = Line::plain(" ".repeat(label.width()));
        self.wrapped(narrower(width, label.width())).prefixed(&label, &indent)
    }

    /// The line broken to `width`, with all of it indented by `columns`.
    pub fn wrapped_at(self, columns: usize, width: Option<usize>) -> Text {
        self.wrapped(narrower(width, columns)).indented(columns)
    }
}

/// What is left of `width` beside `columns`.
pub(super) fn narrower(width: Option<usize>, columns: usize) -> Option<usize> {
    width.map(|width| width.saturating_sub(columns))
}

/// Splits where Unicode allows a break: at spaces, and between most Japanese characters but not before `。`.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut start = 0;
    // textwrap has its own rule for hyphens, which keeps a flag such as `--root` whole.
    let breaks = unicode_linebreak::linebreaks(line).filter(|&(at, _)| at == line.len() || !line[..at].ends_with('-'));
    Box::new(breaks.map(move |(end, _)| Word::from(&line[std::mem::replace(&mut start, end)..end])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::{Style, palette};

    #[test]
    fn japanese_wraps_by_columns_and_keeps_its_style() {
        let wrapped = Line::new(Style::BOLD, "請求書の端数処理を直す").hanging_from(Line::plain("> "), Some(14));
        assert_eq!(palette::coloured(&wrapped), "> \x1b[1m請求書の端数\x1b[0m\n  \x1b[1m処理を直す\x1b[0m\n");
    }

    #[test]
    fn no_line_starts_with_japanese_punctuation() {
        assert_eq!(Line::plain("端数を直す。次へ").wrapped(Some(10)).to_string(), "端数を直\nす。次へ\n");
    }

    #[test]
    fn a_break_falls_inside_a_span_or_between_two() {
        let line = Line::plain("one two ").with(Style::ID, "three four five").with(Style::PLAIN, " six");
        let wrapped = line.wrapped(Some(14));
        let spans: Vec<Vec<&str>> =
            wrapped.lines().iter().map(|line| line.spans().iter().map(|span| span.text()).collect()).collect();
        assert_eq!(spans, [["one two ", "three"], ["four five", " six"]]);
    }

    #[test]
    fn a_pipe_gets_whole_lines() {
        assert_eq!(Line::plain("a long\tline\n\nend").wrapped_at(2, None).to_string(), "  a long\tline\n\n  end\n");
    }
}
