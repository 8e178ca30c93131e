//! One of Codex's records, presented as an event of the model.

use std::borrow::Cow;

use super::kinds::RecordKind;
use super::record::{Record, Usage};
use super::state::{Driver, RolloutState};
use super::{drift, parts};
use crate::agent::Decoder;
use crate::basics::time::Time;
use crate::jsonl::{self, Json};
use crate::model::{Author, Bill, Charge, Drift, Event, Identity, Label, Part, Tokens, UNTYPED};

/// Reads the records of one rollout in order.
pub struct CodexDecoder {
    thread: RolloutState,
    /// The title in Codex's index, which is newer than any in the rollout.
    title: Option<String>,
    prompts: drift::PromptWatch,
}

/// A parsed record, and the state of its thread.
pub struct CodexEvent<'a> {
    pub kind: RecordKind,
    pub record: &'a Record<'a>,
    pub thread: &'a RolloutState,
    pub time: Option<Time>,
    /// Whether the model is answering a prompt that cclog found no record of.
    pub lacks_its_prompt: bool,
    title: Option<&'a str>,
    line: u64,
    source: &'a str,
}

impl CodexDecoder {
    pub fn new(title: Option<&str>) -> CodexDecoder {
        CodexDecoder {
            thread: RolloutState::default(),
            title: title.map(String::from),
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
        self.thread.see(&record, kind, time);
        let lacks_its_prompt = self.prompts.see(&record.payload, kind, &self.thread);
        let title = self.title.as_deref();
        visit(&CodexEvent { kind, record: &record, thread: &self.thread, time, lacks_its_prompt, title, line, source });
        true
    }
}

impl CodexEvent<'_> {
    /// What the record is to this thread. Copied history is nothing to it, since the parent's own file has that.
    pub fn own_kind(&self) -> RecordKind {
        if self.thread.is_in_copied_history() { RecordKind::Other } else { self.kind }
    }

    fn is_new_reply(&self) -> bool {
        self.own_kind() == RecordKind::TokenCount && self.thread.has_new_tokens
    }
}

impl Event for CodexEvent<'_> {
    fn line(&self) -> u64 {
        self.line
    }

    fn time(&self) -> Option<Time> {
        self.time
    }

    fn source(&self) -> &str {
        self.source
    }

    fn type_name(&self) -> Cow<'_, str> {
        match (self.record.kind.text(), self.record.payload.kind.text()) {
            (Some(outer), Some(inner)) => format!("{outer}/{inner}").into(),
            (Some(outer), None) => outer,
            (None, _) => Cow::Borrowed(UNTYPED),
        }
    }

    fn is_message(&self) -> bool {
        use RecordKind::{AgentMessage, Call, CallOutput, Message, Prompt, Reasoning};
        match self.own_kind() {
            Prompt | AgentMessage | Reasoning | Call | CallOutput => true,
            // The client writes its context into a thread even if nobody ever types anything.
            Message => self.record.payload.role.is("assistant"),
            _ => false,
        }
    }

    fn is_by_subagent(&self) -> bool {
        self.thread.driver == Driver::ParentAgent
    }

    fn cwd(&self) -> Option<Cow<'_, str>> {
        self.thread.cwd.as_deref().map(Cow::Borrowed)
    }

    fn branch(&self) -> Option<Cow<'_, str>> {
        self.thread.branch.as_deref().map(Cow::Borrowed)
    }

    fn client_version(&self) -> Option<Cow<'_, str>> {
        self.thread.client_version.as_deref().map(Cow::Borrowed)
    }

    /// Records have no ids. Only another version of the same thread's file can repeat one.
    fn identity(&self) -> Identity {
        Identity::of((&self.thread.id, self.line, self.source))
    }

    fn labels(&self) -> Vec<Label<'_>> {
        let payload = &self.record.payload;
        let mut labels = Vec::new();
        if self.kind == RecordKind::SessionMeta && self.thread.is_own_meta(payload) {
            labels.extend(self.title.map(|title| Label::CustomTitle(title.into())));
            labels.extend(payload.git.get("repository_url").words().map(Label::Remote));
        } else if self.own_kind() == RecordKind::NameUpdated && self.title.is_none() {
            labels.extend(payload.thread_name.text().map(Label::CustomTitle));
        }
        labels
    }

    fn author(&self) -> Option<Author> {
        parts::author(self)
    }

    fn parts(&self) -> Vec<Part<'_>> {
        parts::of(self)
    }

    fn reply(&self) -> Option<Identity> {
        if self.is_new_reply() { Some(self.identity()) } else { None }
    }

    fn bill(&self) -> Option<Bill<Cow<'_, str>>> {
        if !self.is_new_reply() {
            return None;
        }
        let main = Charge {
            model: Cow::Borrowed(self.thread.model.as_deref().unwrap_or("(no model)")),
            tokens: tokens(&self.record.payload.info.last),
            is_fast: self.thread.is_fast,
            ..Charge::default()
        };
        Some(Bill { main, extras: Box::default(), is_final: true })
    }

    fn check(&self, found: &mut dyn FnMut(Drift)) {
        drift::check(self, found);
    }

    fn unknown_blocks(&self) -> Vec<Cow<'_, str>> {
        Vec::new()
    }

    fn turns_taken_back(&self) -> usize {
        if self.own_kind() == RecordKind::RolledBack {
            self.record.payload.turns.count().unwrap_or(0) as usize
        } else {
            0
        }
    }
}

fn tokens(usage: &Usage) -> Tokens {
    let [input, cache_read, cache_write, output] =
        [usage.input, usage.cache_read, usage.cache_write, usage.output].map(|json: Json| json.count().unwrap_or(0));
    Tokens {
        input: input.saturating_sub(cache_read + cache_write),
        output,
        cache_write_5m: cache_write,
        cache_write_1h: 0,
        cache_read,
    }
}
