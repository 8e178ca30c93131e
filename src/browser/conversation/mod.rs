//! The second screen: one conversation, and the keys that move through it.

mod draw;
mod field;
mod search;
mod sheet;
mod viewport;

use std::sync::Arc;

use cclog::query::ranking::Highlighter;
use cclog::query::show::Message;
use cclog::store::{Notice, Place};
use crossterm::event::KeyCode::{self, Char};
use ratatui::layout::{Position, Rect};

use super::Exit;
use super::keys::Gesture;
use super::messages::Reaction;
use super::messages::{ConversationPlace, Remark, Transcript, WorkerRequest};
use super::paint::{GUTTER, Painter};
use field::OpenField;
use search::{Direction, Sought};
use sheet::Sheet;
use viewport::{Items, Spot, Viewport};

const ROWS_PER_NOTCH: isize = 3;

/// An open conversation.
pub struct ConversationScreen {
    sheet: Sheet,
    viewport: Viewport,
    sought: Sought,
    /// The field at the bottom, while something is being typed in it.
    field: Option<OpenField>,
    /// Where the messages are on screen.
    body: Rect,
    painter: Painter,
}

impl ConversationScreen {
    /// It opens at the transcript's place. A place with no line is the end, or the facts if words matched there.
    pub fn new(
        transcript: Transcript,
        highlighter: Arc<Highlighter>,
        body: Rect,
        painter: Painter,
    ) -> ConversationScreen {
        let line = transcript.target.place.line;
        let mut sheet = Sheet::new(transcript, painter.screen(body.width.saturating_sub(GUTTER)));
        let mut viewport = Viewport::default();
        viewport.resize(body.height, &mut sheet);

        let items = line.map(|line| sheet.items_on(line)).unwrap_or_default();
        items.iter().for_each(|&item| sheet.set_unfolded(item, true));
        if let Some(spot) = search::best_spot(&mut sheet, &items, &highlighter) {
            // The start of the message stays on screen, unless that would push its words too far down.
            let lead = (spot.row.cast_signed() + viewport.height() / 5).min(viewport.height() / 2);
            viewport.jump(spot, lead, &mut sheet);
        } else if highlighter.is_empty() {
            viewport.jump(Spot::LAST, 0, &mut sheet);
        }
        ConversationScreen { sheet, viewport, sought: Sought::Remembered(highlighter), field: None, body, painter }
    }

    /// Takes the conversation as it is now. If its end was on screen, it stays there.
    pub fn update(&mut self, transcript: Transcript) {
        let was_at_end = self.viewport.is_at_end(&mut self.sheet) && self.field.is_none();
        let was_cursor_at_end = self.viewport.is_cursor_at_end(&mut self.sheet);
        self.sheet.replace(transcript);
        self.viewport.resize(self.body.height, &mut self.sheet);
        if was_at_end && was_cursor_at_end {
            self.viewport.jump(Spot::LAST, 0, &mut self.sheet);
        } else if was_at_end {
            self.viewport.show_end(&mut self.sheet);
        }
    }

    pub fn notices(&self) -> &[Notice] {
        &self.sheet.transcript().notices
    }

    pub fn handle(&mut self, gesture: Gesture) -> Reaction {
        if let Some(field) = self.field.take() {
            return self.type_in(field, gesture);
        }
        let page = (self.viewport.height() - 2).max(1);
        match gesture.as_command() {
            Gesture::Key(KeyCode::Down | Char('j')) | Gesture::Ctrl('n') => self.scroll(1),
            Gesture::Key(KeyCode::Up | Char('k')) | Gesture::Ctrl('p') => self.scroll(-1),
            Gesture::Key(KeyCode::PageDown | Char(' ')) | Gesture::Ctrl('f') => self.scroll(page),
            Gesture::Key(KeyCode::PageUp | Char('b')) | Gesture::Ctrl('b') => self.scroll(-page),
            Gesture::Ctrl('d') => self.scroll(page / 2),
            Gesture::Ctrl('u') => self.scroll(-page / 2),
            Gesture::Wheel(notches) => self.scroll(notches * ROWS_PER_NOTCH),
            Gesture::Key(KeyCode::Home | Char('g')) => self.jump(Spot::default()),
            Gesture::Key(KeyCode::End | Char('G')) => self.jump(Spot::LAST),
            Gesture::Key(KeyCode::Right | Char(']')) => self.go_to_prompt(Direction::Down),
            Gesture::Key(KeyCode::Left | Char('[')) => self.go_to_prompt(Direction::Up),
            Gesture::Key(KeyCode::Tab) => self.go_to_call(Direction::Down),
            Gesture::Key(KeyCode::BackTab) => self.go_to_call(Direction::Up),
            Gesture::Key(Char('n')) => self.go_to_match(Direction::Down),
            Gesture::Key(Char('N')) => self.go_to_match(Direction::Up),
            Gesture::Key(KeyCode::Enter) => self.enter(),
            Gesture::Key(Char('m')) => self.open_main_thread(),
            Gesture::Key(Char('o')) => self.toggle_call(),
            Gesture::Key(Char('t')) => self.toggle_all_calls(),
            Gesture::Click(position) => self.click(position),
            Gesture::Key(Char('/')) => self.start_search(),
            Gesture::Key(Char('d')) => Reaction::AskAndWait(WorkerRequest::Diff),
            Gesture::Key(Char('s')) => Reaction::AskAndWait(WorkerRequest::Brief),
            Gesture::Key(Char('e')) => self.start_export(),
            Gesture::Key(Char('y' | 'c')) => Reaction::Copy(self.reference()),
            Gesture::Ctrl('r') => Reaction::Leave(Exit::Resume(self.sheet.transcript().target.clone())),
            Gesture::Key(KeyCode::F(1) | Char('?')) => Reaction::Help,
            Gesture::Key(KeyCode::Esc | Char('q')) => Reaction::Back,
            _ => Reaction::None,
        }
    }

    /// The reference of the message at the cursor, or else of the session.
    fn reference(&self) -> String {
        let ConversationPlace { store, place } = &self.sheet.transcript().target;
        match self.sheet.message(self.viewport.cursor.item) {
            Some(message) => message.reference.to_string(),
            None => store[place.file.session].short_id.clone(),
        }
    }

    fn scroll(&mut self, rows: isize) -> Reaction {
        self.viewport.scroll(rows, &mut self.sheet);
        Reaction::None
    }

    fn jump(&mut self, spot: Spot) -> Reaction {
        self.viewport.jump(spot, 1, &mut self.sheet);
        Reaction::None
    }

    /// The start of the nearest message in `direction` that passes `test`.
    fn nearest(&mut self, direction: Direction, test: fn(&Message) -> bool) -> Option<Spot> {
        let items = direction.items_from(self.viewport.cursor.item, self.sheet.count());
        let item = items.into_iter().find(|&item| self.sheet.message(item).is_some_and(test))?;
        Some(self.sheet.start_of(item))
    }

    fn go_to_prompt(&mut self, direction: Direction) -> Reaction {
        match self.nearest(direction, Message::is_by_the_person) {
            Some(spot) => self.jump(spot),
            None => no_further("prompt", direction),
        }
    }

    fn go_to_call(&mut self, direction: Direction) -> Reaction {
        let Some(spot) = self.nearest(direction, |message| message.tool().is_some()) else {
            return no_further("tool call", direction);
        };
        self.viewport.visit(spot, &mut self.sheet);
        self.viewport.reveal_item(&mut self.sheet);
        Reaction::None
    }

    fn go_to_match(&mut self, direction: Direction) -> Reaction {
        let from = self.viewport.cursor;
        let Some(spot) = self.sought.next(&mut self.sheet, from, direction) else {
            return note("No match. / starts a search");
        };
        self.viewport.visit(spot, &mut self.sheet);
        match direction {
            Direction::Down if spot <= from => note("Went round to the first match"),
            Direction::Up if spot >= from => note("Went round to the last match"),
            _ => Reaction::None,
        }
    }

    /// Moves the cursor to the call that a key should act on: its own, or else the nearest on screen.
    fn choose_call(&mut self) -> Option<usize> {
        let cursor = self.viewport.cursor.item;
        let on_screen = self.viewport.spots(&mut self.sheet).into_iter().map(|spot| spot.item);
        let calls: Vec<usize> = on_screen.filter(|&item| self.sheet.call(item).is_some()).collect();
        let item = *calls.iter().find(|&&item| item >= cursor).or(calls.last())?;
        let start = self.sheet.start_of(item);
        self.viewport.visit(start, &mut self.sheet);
        Some(item)
    }

    fn enter(&mut self) -> Reaction {
        let subagent = self.choose_call().and_then(|item| self.sheet.call(item)?.subagent.as_ref());
        match subagent.map(|start| start.place) {
            Some(place) => Reaction::AskAndWait(WorkerRequest::Open(ConversationPlace {
                place,
                ..self.sheet.transcript().target.clone()
            })),
            None => self.toggle_call(),
        }
    }

    /// The list opens a subagent's work directly if the best passage is there. This leads on to its session.
    fn open_main_thread(&self) -> Reaction {
        let ConversationPlace { store, place } = self.sheet.transcript().target.clone();
        let file = store[place.file.session].first_file().key;
        if file == place.file {
            return note("This is the main conversation");
        }
        Reaction::AskAndWait(WorkerRequest::Open(ConversationPlace { store, place: Place { file, line: None } }))
    }

    fn toggle_call(&mut self) -> Reaction {
        let Some(item) = self.choose_call() else {
            return note("No tool call is on screen. Tab goes to the next");
        };
        let height = self.sheet.height(item);
        self.sheet.set_unfolded(item, !self.sheet.is_unfolded(item));
        self.viewport.reveal_item(&mut self.sheet);
        if self.sheet.height(item) == height { note("The log has no more of this call") } else { Reaction::None }
    }

    fn toggle_all_calls(&mut self) -> Reaction {
        let start = self.sheet.start_of(self.viewport.cursor.item);
        let lead = self.viewport.spots(&mut self.sheet).iter().position(|&spot| spot == start).unwrap_or(0);
        self.sheet.toggle_all();
        self.viewport.jump(start, lead.cast_signed(), &mut self.sheet);
        Reaction::None
    }

    /// A click marks a message, and on a call it does what Enter does.
    fn click(&mut self, position: Position) -> Reaction {
        let spots = self.viewport.spots(&mut self.sheet);
        let Some(&spot) = position.y.checked_sub(self.body.y).and_then(|row| spots.get(usize::from(row))) else {
            return Reaction::None;
        };
        self.viewport.cursor = spot;
        if self.sheet.call(spot.item).is_some() { self.enter() } else { Reaction::None }
    }
}

fn note(words: &str) -> Reaction {
    Reaction::Tell(Remark::Note(words.to_owned()))
}

fn no_further(thing: &str, direction: Direction) -> Reaction {
    note(&format!("No {} {thing}", if direction == Direction::Down { "later" } else { "earlier" }))
}
