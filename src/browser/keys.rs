//! The terminal's events, reduced to what the screens care about.

use cclog::basics::{spelling, text};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::layout::Position;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};

/// A text field takes no more characters than this. Each one costs a pass over the field, and often a search.
pub const LONGEST_FIELD: usize = 1000;

/// One thing that the user did.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// A key without Ctrl or Alt.
    Key(KeyCode),
    /// A letter with Ctrl.
    Ctrl(char),
    /// Any other key, which only a text field can make sense of.
    Chord(KeyEvent),
    Paste(String),
    /// One notch of the wheel: 1 is down, and -1 is up.
    Wheel(isize),
    Click(Position),
}

impl Gesture {
    /// It is `None` for what changes nothing, such as the release of a key, which Windows reports.
    pub fn of(event: Event) -> Option<Gesture> {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) => Some(match (key.code, key.modifiers - KeyModifiers::SHIFT) {
                (code, KeyModifiers::NONE) => Gesture::Key(code),
                (KeyCode::Char(letter), KeyModifiers::CONTROL) => Gesture::Ctrl(letter.to_ascii_lowercase()),
                _ => Gesture::Chord(key),
            }),
            Event::Paste(pasted) => Some(Gesture::Paste(text::one_line(&pasted))),
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::ScrollDown => Some(Gesture::Wheel(1)),
                MouseEventKind::ScrollUp => Some(Gesture::Wheel(-1)),
                MouseEventKind::Down(MouseButton::Left) => Some(Gesture::Click(Position::new(mouse.column, mouse.row))),
                _ => None,
            },
            _ => None,
        }
    }

    /// Applies the gesture to a text field. It is true if the text changed.
    pub fn edit(self, input: &mut Input) -> bool {
        let room = LONGEST_FIELD.saturating_sub(input.value().chars().count());
        let key = match self {
            Gesture::Key(KeyCode::Char(_)) | Gesture::Paste(_) if room == 0 => return false,
            Gesture::Key(code) => KeyEvent::from(code),
            Gesture::Ctrl(letter) => KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL),
            Gesture::Chord(key) => key,
            Gesture::Paste(pasted) => {
                pasted.chars().take(room).for_each(|c| _ = input.handle(InputRequest::InsertChar(c)));
                return true;
            }
            Gesture::Wheel(_) | Gesture::Click(_) => return false,
        };
        input.handle_event(&Event::Key(key)).is_some_and(|changed| changed.value)
    }

    /// The same gesture with a full-width letter as its ASCII twin, so that commands work while an input method is on.
    pub fn as_command(&self) -> Gesture {
        match self {
            Gesture::Key(KeyCode::Char(c)) => {
                let usual = spelling::usual(&c.to_string());
                Gesture::Key(KeyCode::Char(usual.chars().next().unwrap_or(*c)))
            }
            other => other.clone(),
        }
    }
}
