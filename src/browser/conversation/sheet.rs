//! A conversation as items to scroll through: its facts, and then each message. They are laid out on demand.

use std::collections::{HashMap, HashSet};

use cclog::query::show::{Message, ToolLine};
use cclog::view::show::{self, Fold};
use cclog::view::{Line, Screen};

use super::viewport::{Items, Spot};
use crate::browser::messages::Transcript;

/// The layouts are dropped when there are more than this, which is many screens.
const MOST_LAYOUTS: usize = 500;

/// A transcript, which of its calls are unfolded, and the items that have been laid out.
pub struct Sheet {
    transcript: Transcript,
    screen: Screen,
    folds: Folds,
    layouts: HashMap<usize, Vec<Line>>,
}

/// Which calls show their input, diff and output.
#[derive(Clone, Default, PartialEq)]
pub struct Folds {
    are_all_unfolded: bool,
    /// The items that are the other way.
    exceptions: HashSet<usize>,
}

impl Sheet {
    pub fn new(transcript: Transcript, screen: Screen) -> Sheet {
        Sheet { transcript, screen, folds: Folds::default(), layouts: HashMap::new() }
    }

    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    pub fn replace(&mut self, transcript: Transcript) {
        self.transcript = transcript;
        self.layouts.clear();
    }

    pub fn fit(&mut self, screen: Screen) {
        if screen.width != self.screen.width {
            self.screen = screen;
            self.layouts.clear();
        }
    }

    /// It is `None` for the first item, which is the facts.
    pub fn message(&self, item: usize) -> Option<&Message> {
        self.transcript.response.messages.get(item.checked_sub(1)?)
    }

    pub fn call(&self, item: usize) -> Option<&ToolLine> {
        self.message(item)?.tool()
    }

    /// The items of the messages on `line` of the log.
    pub fn items_on(&self, line: u64) -> Vec<usize> {
        let is_on_it =
            |&item: &usize| self.message(item).is_some_and(|message| message.reference.place.line == Some(line));
        (0..self.count()).filter(is_on_it).collect()
    }

    pub fn is_unfolded(&self, item: usize) -> bool {
        self.folds.are_all_unfolded != self.folds.exceptions.contains(&item)
    }

    pub fn set_unfolded(&mut self, item: usize, is_unfolded: bool) {
        if is_unfolded == self.folds.are_all_unfolded {
            self.folds.exceptions.remove(&item);
        } else {
            self.folds.exceptions.insert(item);
        }
        self.layouts.remove(&item);
    }

    pub fn toggle_all(&mut self) {
        self.set_folds(Folds { are_all_unfolded: !self.folds.are_all_unfolded, exceptions: HashSet::new() });
    }

    pub fn folds(&self) -> Folds {
        self.folds.clone()
    }

    pub fn set_folds(&mut self, folds: Folds) {
        if folds != self.folds {
            self.folds = folds;
            self.layouts.clear();
        }
    }

    pub fn rows(&mut self, item: usize) -> &[Line] {
        if self.layouts.len() > MOST_LAYOUTS {
            self.layouts.clear();
        }
        let fold = if self.is_unfolded(item) { Fold::Open } else { Fold::Closed };
        self.layouts.entry(item).or_insert_with(|| {
            let response = &self.transcript.response;
            let text = match item.checked_sub(1) {
                Some(index) => show::message(response, index, fold, &self.screen),
                None => show::header(response, &self.screen),
            };
            if text.is_empty() { vec![Line::default()] } else { text.into_lines() }
        })
    }

    /// The first row of `item` that is not the blank one above it.
    pub fn start_of(&mut self, item: usize) -> Spot {
        Spot { item, row: self.rows(item).iter().position(|row| !row.is_empty()).unwrap_or(0) }
    }
}

impl Items for Sheet {
    fn count(&self) -> usize {
        self.transcript.response.messages.len() + 1
    }

    fn height(&mut self, item: usize) -> usize {
        self.rows(item).len()
    }
}
