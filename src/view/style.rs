//! The palette, and the one way that foreign text gets into styled output.

use anstyle::{AnsiColor, Style};

use crate::basics::text;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ID: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const MATCH: Style = AnsiColor::Red.on_default().bold();
pub const PERSON: Style = AnsiColor::Green.on_default().bold();
pub const ASSISTANT: Style = AnsiColor::Magenta.on_default().bold();

/// `text`, cleaned of control characters and then styled.
pub fn paint(style: Style, text: &str) -> String {
    match text.is_empty() {
        true => String::new(),
        false => format!("{style}{}{style:#}", text::clean(text)),
    }
}

pub fn strip(styled: &str) -> String {
    anstream::adapter::strip_str(styled).collect()
}

/// Styled text broken to `width`, with `first` before its first line and `rest` before the others.
/// Pagers drop a style at the end of a line, so each line opens its own.
pub fn wrap(styled: &str, width: Option<usize>, first: &str, rest: &str) -> String {
    let room = width.map(|width| width.saturating_sub(textwrap::core::display_width(first)).max(10));
    let mut out = String::with_capacity(styled.len() + first.len() + 1);
    let mut open = String::new();
    for line in styled.split('\n') {
        let line = if room.is_some() { line.replace('\t', "    ") } else { line.to_owned() };
        let pieces = match room {
            Some(room) if line.len() > room => textwrap::wrap(&line, room),
            _ => vec![line.as_str().into()],
        };
        for piece in pieces {
            let prefix = if out.is_empty() { first } else { rest };
            out.extend([if piece.is_empty() { prefix.trim_end() } else { prefix }, &open, &piece]);
            open = styles_left_open(&open, &piece);
            out.push_str(if open.is_empty() { "\n" } else { "\x1b[0m\n" });
        }
    }
    out
}

fn styles_left_open(before: &str, line: &str) -> String {
    let (before, line) = line.rsplit_once("\x1b[0m").map_or((before, line), |(_, after_reset)| ("", after_reset));
    let opened = line.split('\x1b').skip(1).filter_map(|code| Some(format!("\x1b{}m", code.split_once('m')?.0)));
    std::iter::once(before.to_owned()).chain(opened).collect()
}

/// A sentence of cclog's own, dimmed and wrapped.
pub fn footnote(text: &str, width: Option<usize>) -> String {
    wrap(&paint(DIM, text), width, "", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn japanese_wraps_by_columns_and_keeps_its_style() {
        let wrapped = wrap(&paint(BOLD, "請求書の端数処理を直す"), Some(14), "> ", "  ");
        assert_eq!(wrapped, "> \x1b[1m請求書の端数\x1b[0m\n  \x1b[1m処理を直す\x1b[0m\n");
    }

    #[test]
    fn a_pipe_gets_whole_lines() {
        assert_eq!(wrap("a long\tline\n\nend", None, "  ", "  "), "  a long\tline\n\n  end\n");
    }
}
