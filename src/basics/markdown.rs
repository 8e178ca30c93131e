//! Markdown as it is quoted: the writer's own lines, without the marks for bold and headings.
//!
//! Everything else stays as it was typed, because backticks, bullets and links read well in plain text.

use comrak::nodes::{LineColumn, NodeValue};
use comrak::{Arena, Options};

/// One line of a Markdown text.
pub struct MarkdownLine {
    pub text: String,
    pub role: LineRole,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineRole {
    /// A line of a fenced block, or its fence.
    Code,
    Heading {
        level: u8,
    },
    Other,
}

/// `markdown` without its marks. Stars in code, as in `src/**/*.rs` or `2 ** 8`, stay.
pub fn plain(markdown: &str) -> String {
    lines(markdown).into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// Each line of `markdown`, without its marks.
pub fn lines(markdown: &str) -> Vec<MarkdownLine> {
    let as_written = |text: &str| MarkdownLine { text: text.to_owned(), role: LineRole::Other };
    let mut lines: Vec<MarkdownLine> = markdown.lines().map(as_written).collect();
    let mut options = Options::default();
    options.extension.cjk_friendly_emphasis = true;
    let arena = Arena::new();
    let mut bold_marks = Vec::new();
    for node in comrak::parse_document(&arena, markdown, &options).descendants() {
        let data = node.data();
        let (start, end) = (data.sourcepos.start, data.sourcepos.end);
        let role = match &data.value {
            NodeValue::CodeBlock(code) if code.fenced => LineRole::Code,
            NodeValue::Heading(heading) if !heading.setext => LineRole::Heading { level: heading.level },
            NodeValue::Strong(_) => {
                let closing = LineColumn { column: end.column.saturating_sub(1), ..end };
                // The stars of a pattern such as `a/**/b/**/c` are no marks, even without backticks.
                if before_stars(&lines, start).is_some()
                    && before_stars(&lines, closing).is_some_and(|before| !before.ends_with('/'))
                {
                    bold_marks.extend([start, closing]);
                }
                continue;
            }
            _ => continue,
        };
        lines.iter_mut().take(end.line).skip(start.line - 1).for_each(|line| line.role = role);
    }

    bold_marks.sort();
    for mark in bold_marks.into_iter().rev() {
        if let Some(at) = before_stars(&lines, mark).map(str::len) {
            lines[mark.line - 1].text.replace_range(at..at + 2, "");
        }
    }
    for line in lines.iter_mut().filter(|line| matches!(line.role, LineRole::Heading { .. })) {
        line.text = line.text.trim_start_matches(['#', '>', ' ']).to_owned();
    }
    lines
}

/// The start of the line up to `place`, if two stars stand there. Bold can also be written as in `__init__`.
fn before_stars(lines: &[MarkdownLine], place: LineColumn) -> Option<&str> {
    let (before, rest) = lines.get(place.line - 1)?.text.split_at_checked(place.column.checked_sub(1)?)?;
    rest.starts_with("**").then_some(before)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn bold_and_heading_marks_go_and_other_stars_stay() {
        let text =
            "## 原因\n- **Why:** `a**b**c`, src/**/x/**/y, __init__ and 2 ** 8 ** 2 are **`kept`**\n```\n# **\n```";
        let expected = "原因\n- Why: `a**b**c`, src/**/x/**/y, __init__ and 2 ** 8 ** 2 are `kept`\n```\n# **\n```";
        assert_eq!(plain(text), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn no_word_is_lost(text in r"(\*\*|\*\*|[a梅*`#> \t\r\n\x00\u{feff}-]){0,24}") {
            prop_assert_eq!(crate::basics::text::letters(&plain(&text)), crate::basics::text::letters(&text));
        }
    }
}
