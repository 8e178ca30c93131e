//! Prompts that survive only in the input queue.
//!
//! Some clients logged a prompt typed mid-turn as it entered and left their queue, and nowhere else.
//! A step out of the queue seldom says which item it took, so items are paired first in, first out.

use std::collections::VecDeque;

use super::event::{Event, QueueStep, QueuedInput};
use super::part::Part;

/// A replay of one file's queue. Give it every event of the file, in order.
#[derive(Clone, Default)]
pub struct InputQueue {
    waiting: VecDeque<QueuedInput>,
    delivered: Vec<QueuedInput>,
}

impl InputQueue {
    pub fn see(&mut self, event: &dyn Event) {
        match event.queue_step() {
            Some(QueueStep::Add(input)) => self.waiting.push_back(input),
            Some(QueueStep::Deliver(text)) => {
                let input = self.take(&text);
                self.delivered.extend(input.filter(|input| input.is_by_person));
            }
            Some(QueueStep::BecomePrompt(text)) => drop(self.take(&text)),
            Some(QueueStep::Clear) => self.waiting.clear(),
            None if self.waiting.is_empty() && self.delivered.is_empty() => {}
            None => event.parts().iter().for_each(|part| self.forget_if_logged(part)),
        }
    }

    /// The person's prompts that no other event holds.
    pub fn into_lost_prompts(mut self) -> Vec<QueuedInput> {
        self.delivered.retain(|input| !input.text.is_empty());
        self.delivered
    }

    /// Takes out the item that has `text`, or else the oldest.
    fn take(&mut self, text: &str) -> Option<QueuedInput> {
        let position = self.waiting.iter().position(|input| input.text == text);
        self.waiting.remove(position.unwrap_or(0))
    }

    fn forget_if_logged(&mut self, part: &Part) {
        let logged = match part {
            Part::Input(_, text) | Part::Context(text) => text,
            Part::PeerMessage(message) => &message.text,
            _ => return,
        };
        if let Some(position) = self.delivered.iter().rposition(|input| input.text == *logged) {
            self.delivered.remove(position);
        } else if let Some(input) = self.waiting.iter_mut().find(|input| input.text == *logged) {
            // A waiting item is blanked and not dropped, because it still holds its place in the pairing.
            input.text.clear();
        }
    }
}
