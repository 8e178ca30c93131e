//! One of Codex's records, parsed. The other files of this folder each read one thing from it.

use std::path::Path;

use super::kinds::RecordKind;
use super::record::Record;
use super::state::RolloutState;
use super::tokens::CallReport;
use crate::basics::time::Time;

/// A parsed record, and the state of its thread.
pub struct CodexEvent<'a> {
    pub kind: RecordKind,
    pub record: &'a Record<'a>,
    pub thread: &'a RolloutState,
    /// When the record was written.
    pub time: Option<Time>,
    /// Whether the model is answering a prompt that cclog found no record of.
    pub lacks_its_prompt: bool,
    /// The root's folder of attachments.
    pub attachments: Option<&'a Path>,
    pub title: Option<&'a str>,
    pub line: u64,
    pub source: &'a str,
}

impl CodexEvent<'_> {
    /// What the record is to this thread. A copy or a repeat of what is read elsewhere is nothing to it.
    pub fn own_kind(&self) -> RecordKind {
        if self.thread.is_read_elsewhere() || self.thread.is_repeat { RecordKind::Other } else { self.kind }
    }

    /// Whether it is a header of this thread, and not a copy of the parent's.
    pub fn is_own_meta(&self) -> bool {
        self.kind == RecordKind::SessionMeta && self.thread.is_own_meta(&self.record.payload)
    }

    pub fn api_call(&self) -> Option<CallReport> {
        self.thread.api_call.filter(|_| self.is_counted())
    }

    pub fn is_counted(&self) -> bool {
        !self.thread.is_in_parents_history() && !self.thread.is_read_elsewhere()
    }
}
