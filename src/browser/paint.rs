//! Putting the views' spans on the screen, and the few pieces that every screen has.

use anstyle::{AnsiColor, Effects};
use cclog::basics::text;
use cclog::basics::time::Clock;
use cclog::store::Notice;
use cclog::view::{Line, Meaning, Screen, Style, palette};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use tui_input::Input;

/// What stands beside the chosen session or message, and beside the others.
pub const CHOSEN_GUTTER: &str = "▌ ";
pub const GUTTER: u16 = 2;

/// A key and what it does, for the line of hints.
pub struct Hint(pub &'static str, pub &'static str);

/// Draws styled lines. It sets no background and only the terminal's named colours, so any theme suits it.
#[derive(Clone, Copy)]
pub struct Painter {
    pub clock: Clock,
    pub is_coloured: bool,
}

impl Painter {
    /// What a view needs to know to fit `width` columns.
    pub fn screen(self, width: u16) -> Screen {
        Screen { width: Some(width.into()), clock: self.clock, home: None }
    }

    /// Draws as many of `lines` as fit in `area`, each cut at its right edge.
    pub fn lines<'l>(self, frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = &'l Line>) {
        for (line, row) in lines.into_iter().zip(area.rows()) {
            let spans = line
                .spans()
                .iter()
                .map(|span| ratatui::text::Span::styled(span.text().replace('\t', "    "), self.look(span.style())));
            frame.render_widget(ratatui::text::Line::from_iter(spans), row);
        }
    }

    pub fn line(self, frame: &mut Frame, area: Rect, line: &Line) {
        self.lines(frame, area, [line]);
    }

    /// Draws `line` at the right end of `area`, and gives what is left of the area.
    pub fn at_right(self, frame: &mut Frame, area: Rect, line: &Line) -> Rect {
        let width = (area.width / 2).min(line.width().try_into().unwrap_or(u16::MAX));
        self.line(frame, Rect { x: area.right() - width, width, ..area }, line);
        Rect { width: area.width.saturating_sub(width + 2), ..area }
    }

    pub fn rule(self, frame: &mut Frame, area: Rect) {
        self.line(frame, area, &Line::new(Style::DIM, "─".repeat(area.width.into())));
    }

    /// Draws a field that is being typed in, after `label`. The cursor goes there, and with it an input method's window.
    pub fn input(self, frame: &mut Frame, area: Rect, label: &str, input: &Input) {
        let label = Line::new(Style::ACCENT.bold(), label);
        let room = usize::from(area.width).saturating_sub(label.width() + 1);
        let cursor = input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
        let (before, after) = input.value().split_at(cursor);
        let line = label.with(Style::BOLD, text::tail(before, room));
        let column = line.width().try_into().unwrap_or(u16::MAX).min(area.width.saturating_sub(1));
        frame.set_cursor_position((area.x + column, area.y));
        self.line(frame, area, &line.with(Style::BOLD, after));
    }

    fn look(self, style: Style) -> ratatui::style::Style {
        let look = palette::look(style);
        let mut converted = ratatui::style::Style::new();
        for (effect, modifier) in [
            (Effects::BOLD, Modifier::BOLD),
            (Effects::DIMMED, Modifier::DIM),
            (Effects::ITALIC, Modifier::ITALIC),
            (Effects::UNDERLINE, Modifier::UNDERLINED),
            (Effects::STRIKETHROUGH, Modifier::CROSSED_OUT),
        ] {
            if look.get_effects().contains(effect) {
                converted = converted.add_modifier(modifier);
            }
        }
        match look.get_fg_color() {
            Some(anstyle::Color::Ansi(colour)) if self.is_coloured => converted.fg(named(colour)),
            _ if style.meaning == Meaning::Match => converted.add_modifier(Modifier::REVERSED),
            _ => converted,
        }
    }
}

fn named(colour: AnsiColor) -> Color {
    Color::Indexed(anstyle::Ansi256Color::from_ansi(colour).index())
}

/// As many of `hints` as fit in `width`. The last one, which leads to the help, is always kept.
pub fn hints(hints: &[Hint], width: u16) -> Line {
    let shown = |Hint(key, action): &Hint| Line::new(Style::BOLD, key).with(Style::DIM, format!(" {action}  "));
    let Some((last, others)) = hints.split_last() else { return Line::default() };
    let last = shown(last).trimmed();
    let mut line = Line::default();
    for hint in others.iter().map(shown) {
        if line.width() + hint.width() + last.width() <= width.into() {
            line = line.followed_by(hint);
        }
    }
    line.followed_by(last)
}

/// A warning or a failure, as the commands word it.
pub fn notice(notice: &Notice) -> Line {
    match notice {
        Notice::Warning(message) => Line::new(Style::WARNING, "warning: ").with(Style::PLAIN, text::one_line(message)),
        Notice::Failure(error) => problem(&error.message),
    }
}

pub fn problem(message: &str) -> Line {
    Line::new(Style::BAD, "error: ").with(Style::PLAIN, text::one_line(message))
}
