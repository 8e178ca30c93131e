//! The colours. They are the terminal's own named ones, so that they suit light and dark themes alike.

use std::fmt::Write;

use anstyle::{AnsiColor, Effects};

use super::{Meaning, Style, Text};

/// How `style` looks where there is colour.
pub fn look(style: Style) -> anstyle::Style {
    let colour = match style.meaning {
        Meaning::Plain => None,
        Meaning::Id | Meaning::Warning => Some(AnsiColor::Yellow),
        Meaning::Accent => Some(AnsiColor::Cyan),
        Meaning::Good | Meaning::Person => Some(AnsiColor::Green),
        Meaning::Bad | Meaning::Match => Some(AnsiColor::Red),
        Meaning::Assistant => Some(AnsiColor::Magenta),
    };
    let effects = Effects::new()
        .set(Effects::BOLD, style.is_bold)
        .set(Effects::DIMMED, style.is_dim)
        .set(Effects::ITALIC, style.is_italic)
        .set(Effects::UNDERLINE, style.is_underlined)
        .set(Effects::STRIKETHROUGH, style.is_struck_out);
    anstyle::Style::new().fg_color(colour.map(Into::into)).effects(effects)
}

/// `text` with the escape sequences that colour it in a terminal.
pub fn coloured(text: &Text) -> String {
    let mut out = String::new();
    for line in text.lines() {
        for span in line.spans() {
            let look = look(span.style());
            // Writing to a string cannot fail.
            let _ = write!(out, "{look}{}{look:#}", span.text());
        }
        out.push('\n');
    }
    out
}
