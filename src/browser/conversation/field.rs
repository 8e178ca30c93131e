//! The field at the bottom of a conversation, in which a search or the name of an export is typed.

use std::sync::Arc;

use cclog::query::search::Matcher;
use crossterm::event::KeyCode;
use tui_input::Input;

use super::search::{Direction, Sought};
use super::sheet::Folds;
use super::viewport::{Spot, Viewport};
use super::{ConversationScreen, note};
use crate::browser::keys::Gesture;
use crate::browser::messages::Reaction;
use crate::browser::messages::WorkerRequest;

/// A field that is being typed in.
pub struct OpenField {
    pub input: Input,
    pub purpose: Purpose,
}

/// What a field is for.
pub enum Purpose {
    /// A search moves the screen as it is typed, each time from how things were before it.
    Search {
        before: Before,
        has_match: bool,
    },
    ExportToFile,
}

/// What a search that is given up has to put back.
pub struct Before {
    viewport: Viewport,
    folds: Folds,
    sought: Sought,
}

impl ConversationScreen {
    pub(super) fn start_search(&mut self) -> Reaction {
        let before = Before { viewport: self.viewport, folds: self.sheet.folds(), sought: self.sought.clone() };
        self.field = Some(OpenField { input: Input::default(), purpose: Purpose::Search { before, has_match: true } });
        Reaction::None
    }

    pub(super) fn start_export(&mut self) -> Reaction {
        let target = &self.sheet.transcript().target;
        let name = format!("cclog-{}.md", target.store[target.place.file.session].short_id);
        self.field = Some(OpenField { input: Input::new(name), purpose: Purpose::ExportToFile });
        Reaction::None
    }

    /// Gives `gesture` to `field`, which stays open unless the gesture ends it.
    pub(super) fn type_in(&mut self, mut field: OpenField, gesture: Gesture) -> Reaction {
        let earlier = field.input.value().to_owned();
        let typed = earlier.trim();
        match (gesture, &mut field.purpose) {
            (Gesture::Key(KeyCode::Esc), Purpose::Search { before, .. }) => self.put_back(before),
            (Gesture::Key(KeyCode::Esc), Purpose::ExportToFile) => {}
            (Gesture::Key(KeyCode::Enter), Purpose::ExportToFile) => {
                return Reaction::Ask(WorkerRequest::ExportToFile(typed.into()));
            }
            (Gesture::Key(KeyCode::Enter), Purpose::Search { has_match: false, .. }) => {
                return note(&format!("No match for {typed}"));
            }
            (Gesture::Key(KeyCode::Enter), Purpose::Search { .. }) => {}
            (gesture, purpose) => {
                if gesture.edit(&mut field.input)
                    && let Purpose::Search { before, has_match } = purpose
                    // More letters cannot find what fewer did not, and a burst of keys must not search for each.
                    && (*has_match || !field.input.value().starts_with(&earlier))
                {
                    self.put_back(before);
                    *has_match = self.search_for(field.input.value());
                }
                self.field = Some(field);
            }
        }
        Reaction::None
    }

    fn put_back(&mut self, before: &Before) {
        self.sheet.set_folds(before.folds.clone());
        self.sought = before.sought.clone();
        self.viewport = before.viewport;
        self.viewport.resize(self.body.height, &mut self.sheet);
    }

    /// Goes to the first match from the top of the screen on. It is false if there is none.
    fn search_for(&mut self, typed: &str) -> bool {
        // Only blank text makes no matcher, and that is no search yet.
        let Ok(matcher) = Matcher::new(&[typed.to_owned()], false) else { return true };
        self.sought = Sought::Exact(Arc::new(matcher));
        let top = self.viewport.spots(&mut self.sheet)[0];
        let from = Spot { row: top.row.saturating_sub(1), ..top };
        let Some(spot) = self.sought.next(&mut self.sheet, from, Direction::Down) else { return false };
        self.viewport.visit(spot, &mut self.sheet);
        true
    }
}
