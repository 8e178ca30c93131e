//! Finding words in an open conversation.

use std::ops::Range;
use std::sync::Arc;

use cclog::query::ranking::Highlighter;
use cclog::query::search::Matcher;
use cclog::query::show::Content;

use super::sheet::Sheet;
use super::viewport::{Items, Spot};

/// What is marked in a conversation, and what `n` and `N` go to.
#[derive(Clone)]
pub enum Sought {
    /// The words that the list was ranked for, matched as `find` does.
    Remembered(Arc<Highlighter>),
    /// What was typed after `/`, matched as `search` does. It is looked for inside folded calls too.
    Exact(Arc<Matcher>),
}

/// Which way to look from the cursor.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Down,
    Up,
}

impl Direction {
    /// The items after `start` in this direction, up to the end.
    pub fn items_from(self, start: usize, count: usize) -> Vec<usize> {
        match self {
            Direction::Down => (start + 1..count).collect(),
            Direction::Up => (0..start).rev().collect(),
        }
    }
}

impl Sought {
    pub fn marks(&self, text: &str) -> Vec<Range<usize>> {
        match self {
            Sought::Remembered(highlighter) => highlighter.marks(text),
            Sought::Exact(matcher) => matcher.matches(text),
        }
    }

    /// The next row after `from` with a match, going round at the end. A call that hides a match is unfolded.
    pub fn next(&self, sheet: &mut Sheet, from: Spot, direction: Direction) -> Option<Spot> {
        let count = sheet.count();
        // The cursor's own item comes first for its rows beyond the cursor, and last for the others.
        for step in 0..=count {
            let item = if direction == Direction::Down {
                (from.item + step) % count
            } else {
                (from.item + count - step) % count
            };
            let mut rows = self.matching_rows(sheet, item);
            if direction == Direction::Up {
                rows.reverse();
            }
            let is_beyond = |&row: &usize| if direction == Direction::Down { row > from.row } else { row < from.row };
            if let Some(row) = rows.into_iter().find(|row| step > 0 || is_beyond(row)) {
                return Some(Spot { item, row });
            }
        }
        None
    }

    /// The text is tested first, because laying out every item would take far longer.
    fn matching_rows(&self, sheet: &mut Sheet, item: usize) -> Vec<usize> {
        let has = |text: &str| !self.marks(text).is_empty();
        let is_hidden = matches!(self, Sought::Exact(_))
            && sheet.call(item).is_some_and(|call| {
                [&call.input, &call.diff, &call.output].into_iter().flatten().any(|text| has(text))
            });
        let is_in_text = is_hidden
            || sheet.message(item).is_some_and(|message| match &message.content {
                Content::Words(words) => has(&words.text),
                Content::Tool(call) => has(&call.name) || has(&call.short_subject()),
                Content::Marker(marker) => has(&marker.text()),
            });
        if !is_in_text && sheet.message(item).is_some() {
            return Vec::new();
        }
        if is_hidden && !sheet.is_unfolded(item) {
            sheet.set_unfolded(item, true);
        }
        let rows = sheet.rows(item).iter().enumerate().filter(|(_, row)| has(&row.to_string()));
        let rows: Vec<usize> = rows.map(|(index, _)| index).collect();
        // A phrase can be split over two rows, and then the message as a whole is the match.
        if rows.is_empty() && is_in_text { vec![sheet.start_of(item).row] } else { rows }
    }
}

/// The row of `items` where the words that were remembered gather.
pub fn best_spot(sheet: &mut Sheet, items: &[usize], highlighter: &Highlighter) -> Option<Spot> {
    let mut best = sheet.start_of(*items.first()?);
    let mut best_worth = 0.0;
    for &item in items {
        let rows: Vec<String> = sheet.rows(item).iter().map(ToString::to_string).collect();
        for (row, text) in rows.iter().enumerate().filter(|(_, text)| highlighter.worth(text) > 0.0) {
            let worth = highlighter.worth(&format!("{text}{}", rows.get(row + 1).map_or("", String::as_str)));
            if worth > best_worth {
                (best, best_worth) = (Spot { item, row }, worth);
            }
        }
    }
    Some(best)
}
