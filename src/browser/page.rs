//! A text to scroll through, over whichever screen it was asked from: the help, or a session's diff or brief.

use cclog::view::Text;
use crossterm::event::KeyCode::{self, Char};
use ratatui::Frame;
use ratatui::layout::Rect;

use super::keys::Gesture;
use super::paint::{Hint, Painter};

/// The text, and how far it is scrolled.
pub struct PageScreen {
    /// It makes the text for a width.
    lay_out: Box<dyn Fn(Option<usize>) -> Text>,
    text: Text,
    /// Where the text was last drawn.
    area: Rect,
    first_line: usize,
}

impl PageScreen {
    pub const HINTS: &[Hint] = &[Hint("↑↓", "scroll"), Hint("Esc", "back")];

    pub fn new(lay_out: impl Fn(Option<usize>) -> Text + 'static) -> PageScreen {
        PageScreen { lay_out: Box::new(lay_out), text: Text::default(), area: Rect::ZERO, first_line: 0 }
    }

    /// It is false for a gesture that does not scroll, which closes the page.
    pub fn scroll(&mut self, gesture: &Gesture) -> bool {
        let page = (self.area.height as isize - 2).max(1);
        let lines = match gesture.as_command() {
            Gesture::Key(KeyCode::Down | Char('j')) => 1,
            Gesture::Key(KeyCode::Up | Char('k')) => -1,
            Gesture::Key(KeyCode::PageDown | Char(' ')) => page,
            Gesture::Key(KeyCode::PageUp | Char('b')) => -page,
            Gesture::Key(KeyCode::End | Char('G')) => isize::MAX,
            Gesture::Key(KeyCode::Home | Char('g')) => isize::MIN,
            Gesture::Wheel(notches) => notches,
            _ => return false,
        };
        self.first_line = self.first_line.saturating_add_signed(lines);
        true
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, painter: Painter) {
        if area.width != self.area.width {
            self.text = (self.lay_out)(Some(area.width.into()));
        }
        self.area = area;
        self.first_line = self.first_line.min(self.text.lines().len().saturating_sub(area.height.into()));
        painter.lines(frame, area, &self.text.lines()[self.first_line..]);
    }
}
