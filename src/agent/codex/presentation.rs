//! One of Codex's records, presented as an event of the model.

use super::event::CodexEvent;
use super::kinds::{RecordKind, WEB_SEARCH};
use super::state::Driver;
use super::wrapping::PLAN_IN_A_FILE;
use super::{drift, parts};
use crate::basics::time::Time;
use crate::model::{Author, Bill, Charge, Drift, Event, Identity, Label, Part, Rewind, UNTYPED};
use std::borrow::Cow;

impl Event for CodexEvent<'_> {
    fn line(&self) -> u64 {
        self.line
    }

    fn time(&self) -> Option<Time> {
        // A fork's own header comes before the history that it copies, and says when it branched off.
        if self.is_own_meta() && self.thread.is_in_parents_history() {
            self.time
        } else {
            self.thread.true_time(self.time)
        }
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
        use RecordKind::{AgentMessage, Call, CallOutput, Delivery, Goal, Message, Prompt, Reasoning};
        match self.own_kind() {
            Prompt | Goal | Delivery | AgentMessage | Reasoning | Call | CallOutput => true,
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

    fn identity(&self) -> Identity {
        self.thread.identity(&self.record.payload, self.line, self.source)
    }

    fn is_inherited(&self) -> bool {
        self.thread.is_in_parents_history()
    }

    fn labels(&self) -> Vec<Label<'_>> {
        let payload = &self.record.payload;
        let mut labels = Vec::new();
        if self.is_own_meta() {
            labels.extend(
                self.title
                    .filter(|title| !title.starts_with(PLAN_IN_A_FILE))
                    .map(|title| Label::CustomTitle(title.into())),
            );
            labels.extend(payload.git.get("repository_url").words().map(Label::Remote));
        } else if self.own_kind() == RecordKind::NameUpdated && self.title.is_none() {
            labels.extend(payload.thread_name.text().map(Label::CustomTitle));
        }
        labels
    }

    fn author(&self) -> Option<Author> {
        parts::author(self).filter(|_| !self.is_inherited())
    }

    fn parts(&self) -> Vec<Part<'_>> {
        parts::of(self)
    }

    fn reply(&self) -> Option<Identity> {
        self.api_call().filter(|call| call.is_count).map(|call| call.identity)
    }

    fn bill(&self) -> Option<(Identity, Bill<Cow<'_, str>>)> {
        let payload = &self.record.payload;
        let model = payload.model.words().or(self.thread.model.as_deref().map(Cow::Borrowed));
        let charge =
            Charge { model: model.unwrap_or("(no model)".into()), tier: self.thread.tier, ..Charge::default() };
        if let Some(call) = self.api_call() {
            return Some((call.identity, Bill::of(Charge { tokens: call.tokens, ..charge })));
        }
        let is_search = payload.kind.is(WEB_SEARCH) && self.is_counted();
        is_search.then(|| (self.identity(), Bill::of(Charge { web_searches: 1, ..charge })))
    }

    fn check(&self, found: &mut dyn FnMut(Drift)) {
        drift::check(self, found);
    }

    fn unknown_blocks(&self) -> Vec<Cow<'_, str>> {
        Vec::new()
    }

    fn ordinal(&self) -> Option<u64> {
        self.record.ordinal.count()
    }

    fn forked_from(&self) -> Option<Cow<'_, str>> {
        self.record.payload.forked_from.words().filter(|_| self.is_own_meta() && !self.is_by_subagent())
    }

    fn rewind(&self) -> Option<Rewind> {
        let payload = &self.record.payload;
        if self.own_kind() == RecordKind::RolledBack {
            return Some(Rewind::ByTurns(payload.turns.count()?.try_into().ok()?));
        }
        // A file that goes on from another opens by saying how much of that it keeps. A later repeat of this takes back nothing.
        let end = payload.history_base.get("end_ordinal_exclusive").count().filter(|_| self.is_own_meta())?;
        if self.ordinal() <= Some(end) { Some(Rewind::ToOrdinal(end)) } else { None }
    }
}
