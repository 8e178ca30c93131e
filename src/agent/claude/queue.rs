//! Prompts that survive only in the input queue.
//!
//! Older clients logged a prompt typed mid-turn as `enqueue` and then `remove`, and nowhere else.
//! `remove` seldom says which item it took, so items are paired first in, first out.

use std::collections::VecDeque;

use super::author::{self, Split};
use super::event::{Event, Identity, hash};
use super::kind::Kind;
use super::part::Part;
use crate::basics::time::Time;

pub struct QueuedPrompt {
    pub line: u64,
    pub time: Option<Time>,
    pub identity: Identity,
    pub text: String,
}

/// Give it every event of one file, in order.
#[derive(Default)]
pub struct Queue {
    waiting: VecDeque<QueuedPrompt>,
    removed: Vec<QueuedPrompt>,
}

impl Event<'_> {
    /// The text that this event adds to the queue, if the person wrote it.
    pub fn enqueued_prompt(&self) -> Option<String> {
        self.enqueued().filter(|text| !author::is_generated(text))
    }

    /// The text that this event adds to the queue, whoever wrote it.
    fn enqueued(&self) -> Option<String> {
        (self.kind == Kind::QueueOperation && self.record.operation.is("enqueue"))
            .then(|| Split::of(&self.record.content).text)
    }
}

impl Queue {
    pub fn see(&mut self, event: &Event) {
        if let Some(text) = event.enqueued() {
            let identity = Identity { key: hash((event.record.timestamp.text(), &text)), alias: None };
            self.waiting.push_back(QueuedPrompt { line: event.line, time: event.time, identity, text });
        } else if event.kind == Kind::QueueOperation {
            let named = Split::of(&event.record.content).text;
            let position = self.waiting.iter().position(|item| item.text == named).unwrap_or(0);
            match event.record.operation.text().as_deref() {
                Some("remove") => self.removed.extend(self.waiting.remove(position)),
                Some("dequeue") => drop(self.waiting.remove(position)),
                Some("popAll") => self.waiting.clear(),
                _ => {}
            }
        } else if !self.removed.is_empty() || !self.waiting.is_empty() {
            event.parts().iter().for_each(|part| self.forget_if_logged(part));
        }
    }

    fn forget_if_logged(&mut self, part: &Part) {
        let (Part::Typed(_, logged) | Part::Injected(_, logged)) = part else { return };
        // Blanked, not dropped: a waiting item still holds its place in the pairing.
        let mut items = self.removed.iter_mut().rev().chain(&mut self.waiting);
        if let Some(item) = items.find(|item| item.text == *logged) {
            item.text.clear();
        }
    }

    /// The person's prompts that no other event holds.
    pub fn finish(mut self) -> Vec<QueuedPrompt> {
        self.removed.retain(|item| !item.text.is_empty() && !author::is_generated(&item.text));
        self.removed
    }
}
