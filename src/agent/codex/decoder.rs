//! The records of a rollout into events, each with what the earlier ones say about it.

use super::drift;
use super::event::CodexEvent;
use super::kinds::RecordKind;
use super::record::Record;
use super::state::RolloutState;
use crate::agent::{Decoder, FileContext};
use crate::basics::time::Time;
use crate::jsonl;
use crate::model::Event;
use std::path::PathBuf;

/// Reads the records of one rollout in order.
pub struct CodexDecoder {
    thread: RolloutState,
    /// The title in Codex's index, which is newer than any in the rollout.
    title: Option<String>,
    attachments: Option<PathBuf>,
    prompts: drift::PromptWatch,
}

impl CodexDecoder {
    pub fn new(context: FileContext) -> CodexDecoder {
        CodexDecoder {
            thread: RolloutState::new(context.copied),
            title: context.title.map(String::from),
            attachments: context.root.map(|root| root.join("attachments")),
            prompts: drift::PromptWatch::default(),
        }
    }
}

impl Decoder for CodexDecoder {
    fn decode(&mut self, source: &str, line: u64, visit: &mut dyn FnMut(&dyn Event)) -> bool {
        let mut record = Record::default();
        if !jsonl::read_record(source, &mut record) {
            return false;
        }
        let kind = RecordKind::of(&record);
        let time = record.timestamp.text().and_then(|text| Time::parse(&text));
        self.thread.see(&record, kind, time, line);
        let lacks_its_prompt = self.prompts.see(&record.payload, kind, &self.thread);
        let (title, attachments) = (self.title.as_deref(), self.attachments.as_deref());
        visit(&CodexEvent {
            kind,
            record: &record,
            thread: &self.thread,
            time,
            lacks_its_prompt,
            attachments,
            title,
            line,
            source,
        });
        true
    }
}
