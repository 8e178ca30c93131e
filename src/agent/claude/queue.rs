//! `queue-operation` events: input that was typed while the assistant worked.

use super::author::{self, MessageText};
use super::event::ClaudeEvent;
use super::wrapping;
use crate::model::{Event, Identity, QueueStep, QueuedInput};

pub fn step(event: &ClaudeEvent) -> Option<QueueStep> {
    let record = &event.record;
    let text = MessageText::of(&record.content).text;
    match &*record.operation.text()? {
        "enqueue" => Some(QueueStep::Add(QueuedInput {
            line: event.line,
            time: event.time(),
            // These events have no id, but a fork copies their times.
            identity: Identity::of((record.timestamp.text(), &text)),
            is_by_person: !author::is_generated(&text) && !author::is_interrupt(&text) && !author::is_command(&text),
            text: wrapping::without_paste_tags(text),
        })),
        "remove" => Some(QueueStep::Deliver(wrapping::without_paste_tags(text))),
        "dequeue" => Some(QueueStep::BecomePrompt(wrapping::without_paste_tags(text))),
        "popAll" => Some(QueueStep::Clear),
        _ => None,
    }
}
