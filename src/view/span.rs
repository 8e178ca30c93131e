//! Styled text. A span is the only way for words to get onto a screen, and it drops their control characters.

use std::fmt::{self, Display};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Style;
use crate::basics::text;

/// Some text in one style. It holds no control character but newline and tab.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    style: Style,
    text: String,
}

impl Span {
    pub fn style(&self) -> Style {
        self.style
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A run of spans. It may hold newlines until it is added to a [`Text`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    spans: Vec<Span>,
}

impl Line {
    pub fn new(style: Style, text: impl AsRef<str>) -> Line {
        Line::default().with(style, text)
    }

    pub fn plain(text: impl AsRef<str>) -> Line {
        Line::new(Style::PLAIN, text)
    }

    /// This line, and then `text`.
    pub fn with(mut self, style: Style, text: impl AsRef<str>) -> Line {
        self.push(style, text);
        self
    }

    /// This line, two spaces, and then `text`. Empty text adds nothing.
    pub fn with_field(self, style: Style, text: impl AsRef<str>) -> Line {
        if text.as_ref().is_empty() { self } else { self.with(Style::PLAIN, "  ").with(style, text) }
    }

    /// This line, and then `other`.
    pub fn followed_by(mut self, other: Line) -> Line {
        self.spans.extend(other.spans);
        self
    }

    pub fn push(&mut self, style: Style, text: impl AsRef<str>) {
        self.push_clean(style, &text::clean(text.as_ref()));
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// How many terminal columns it takes.
    pub fn width(&self) -> usize {
        self.spans.iter().map(|span| span.text.width()).sum()
    }

    /// The line without the spaces at its end.
    pub fn trimmed(mut self) -> Line {
        while let Some(last) = self.spans.last_mut() {
            last.text.truncate(last.text.trim_end_matches(' ').len());
            if !last.text.is_empty() {
                break;
            }
            self.spans.pop();
        }
        self
    }

    /// The line with its bytes `ranges`, which are in order and apart, in `style`.
    pub fn restyled(&self, ranges: &[Range<usize>], style: Style) -> Line {
        let mut cuts = Vec::new();
        let mut end = 0;
        for range in ranges {
            cuts.extend([end..range.start, range.clone()]);
            end = range.end;
        }
        cuts.push(end..usize::MAX);
        let mut line = Line::default();
        for (index, piece) in self.pieces(cuts).into_iter().enumerate() {
            let is_restyled = index % 2 == 1;
            for span in piece.spans {
                line.push_clean(if is_restyled { style } else { span.style }, &span.text);
            }
        }
        line
    }

    /// The parts of the line at the bytes `ranges` of its plain text. The ranges are in order and apart.
    pub(super) fn pieces(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<Line> {
        let mut pieces = Vec::new();
        // The span that the next piece starts in or after, and the offset of that span.
        let (mut index, mut offset) = (0, 0);
        for range in ranges {
            let mut piece = Line::default();
            while let Some(span) = self.spans.get(index) {
                let length = span.text.len();
                let inside =
                    range.start.saturating_sub(offset).min(length)..range.end.saturating_sub(offset).min(length);
                piece.push_clean(span.style, &span.text[inside]);
                if offset + length > range.end {
                    break;
                }
                index += 1;
                offset += length;
            }
            pieces.push(piece);
        }
        pieces
    }

    /// The line with each tab as four spaces, whose width is known.
    pub(super) fn without_tabs(mut self) -> Line {
        for span in self.spans.iter_mut().filter(|span| span.text.contains('\t')) {
            span.text = span.text.replace('\t', "    ");
        }
        self
    }

    fn push_clean(&mut self, style: Style, text: &str) {
        match self.spans.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style => last.text.push_str(text),
            _ => self.spans.push(Span { style, text: text.to_owned() }),
        }
    }
}

/// The plain text, with no styles.
impl Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.spans.iter().try_for_each(|span| formatter.write_str(&span.text))
    }
}

/// Lines, none of which holds a newline. It is what a view gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    lines: Vec<Line>,
}

impl Text {
    /// `parts` one below the other, with a blank line between those that are not empty.
    pub fn paragraphs(parts: impl IntoIterator<Item = Text>) -> Text {
        let mut text = Text::default();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            if !text.is_empty() {
                text.push_blank();
            }
            text.append(part);
        }
        text
    }

    /// Adds `line`, as several lines if it holds newlines.
    pub fn push(&mut self, line: Line) {
        if line.spans.iter().all(|span| !span.text.contains('\n')) {
            return self.lines.push(line);
        }
        let mut current = Line::default();
        for span in &line.spans {
            for (index, piece) in span.text.split('\n').enumerate() {
                if index > 0 {
                    self.lines.push(std::mem::take(&mut current));
                }
                current.push_clean(span.style, piece);
            }
        }
        self.lines.push(current);
    }

    pub fn push_blank(&mut self) {
        self.lines.push(Line::default());
    }

    pub fn append(&mut self, other: Text) {
        self.lines.extend(other.lines);
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn into_lines(self) -> Vec<Line> {
        self.lines
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The text with `first` in front of its first line, and `rest` in front of the others.
    pub fn prefixed(self, first: &Line, rest: &Line) -> Text {
        let mut lines = Vec::with_capacity(self.lines.len());
        for line in self.lines {
            let prefix = if lines.is_empty() { first.clone() } else { rest.clone() };
            lines.push(if line.is_empty() { prefix.trimmed() } else { prefix.followed_by(line) });
        }
        Text { lines }
    }

    /// The text moved right by `columns`.
    pub fn indented(self, columns: usize) -> Text {
        let indent = Line::plain(" ".repeat(columns));
        self.prefixed(&indent, &indent)
    }
}

impl From<Line> for Text {
    fn from(line: Line) -> Text {
        let mut text = Text::default();
        text.push(line);
        text
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(parts: I) -> Text {
        Text { lines: parts.into_iter().flat_map(|part| part.lines).collect() }
    }
}

/// The plain text, with a newline after each line.
impl Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(formatter, "{line}"))
    }
}
