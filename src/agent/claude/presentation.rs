//! One of Claude Code's records, presented as an event of the model.

use super::author;
use super::event::{ClaudeEvent, parse};
use super::kinds::{self, EventKind};
use super::{drift, parts, queue, reply, sighting};
use crate::basics::time::Time;
use crate::model::{
    Author, Bill, CallId, Drift, Event, EventId, Identity, Label, Part, QueueStep, RunningTotal, Sighting, UNTYPED,
};
use std::borrow::Cow;

impl Event for ClaudeEvent<'_> {
    fn line(&self) -> u64 {
        self.line
    }

    fn time(&self) -> Option<Time> {
        *self.time.get_or_init(|| Time::parse(&self.record.timestamp.text()?))
    }

    fn source(&self) -> &str {
        self.source
    }

    fn type_name(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.type_name)
    }

    fn is_message(&self) -> bool {
        matches!(self.kind, EventKind::User | EventKind::Assistant)
    }

    fn is_by_subagent(&self) -> bool {
        self.record.is_sidechain.is_true()
    }

    fn cwd(&self) -> Option<Cow<'_, str>> {
        self.record.cwd.words()
    }

    fn branch(&self) -> Option<Cow<'_, str>> {
        self.record.branch.words()
    }

    fn client_version(&self) -> Option<Cow<'_, str>> {
        self.record.version.words()
    }

    fn identity(&self) -> Identity {
        let own = Identity::of(self.record.uuid.words().unwrap_or(Cow::Borrowed(self.source)));
        let own = self.likeness().map_or(own, |likeness| own.with_likeness(likeness));
        match self.record.forked_from.get("messageUuid").words() {
            Some(original) => own.copied_from(Identity::of(original)),
            None if self.is_in_a_background_fork() => own.copied_from(own),
            None => own,
        }
    }

    fn labels(&self) -> Vec<Label<'_>> {
        let title = self.title_from_elsewhere.as_deref().map(|title| Label::CustomTitle(title.into()));
        title.into_iter().chain(self.label()).collect()
    }

    fn author(&self) -> Option<Author> {
        if self.kind != EventKind::User {
            return None;
        }
        Some(author::classify(self, &self.message_text().text, self.is_by_subagent()).author())
    }

    fn parts(&self) -> Vec<Part<'_>> {
        parts::of(self)
    }

    fn reply(&self) -> Option<Identity> {
        if self.is_reply() { Some(reply::identity(self)) } else { None }
    }

    fn bill(&self) -> Option<(Identity, Bill<Cow<'_, str>>)> {
        match self.kind {
            EventKind::Assistant => Some((self.reply()?, reply::bill(&self.record.message))),
            EventKind::User => reply::web_searches(self),
            _ => None,
        }
    }

    fn running_total(&self) -> Option<RunningTotal> {
        if self.kind == EventKind::CostState { reply::running_total(self) } else { None }
    }

    fn check(&self, found: &mut dyn FnMut(Drift)) {
        drift::check(self, found);
    }

    fn unknown_blocks(&self) -> Vec<Cow<'_, str>> {
        if !self.is_message() {
            return Vec::new();
        }
        let blocks = self.record.message.content.blocks().iter();
        let names = blocks.map(|block| block.kind.text().unwrap_or(Cow::Borrowed(UNTYPED)));
        names.filter(|name| !kinds::is_known_block(name)).collect()
    }

    fn id(&self) -> Option<EventId> {
        self.record.uuid.words().map(|id| EventId::new(&id))
    }

    fn parent(&self) -> Option<EventId> {
        self.record.parent_uuid.words().map(|id| EventId::new(&id))
    }

    fn forked_from(&self) -> Option<Cow<'_, str>> {
        // A copy made by `--fork-session` keeps its ids. Only its replies say in which session they were asked for.
        let record = &self.record;
        let asked_in =
            || record.request_session.words().filter(|id| !record.session_id.is(id) && !self.is_by_subagent());
        record.forked_from.get("sessionId").words().or_else(asked_in)
    }

    fn queue_step(&self) -> Option<QueueStep> {
        if self.kind == EventKind::QueueOperation { queue::step(self) } else { None }
    }

    fn sightings(&self) -> Vec<(Option<Time>, Sighting)> {
        sighting::of_event(self.source, &self.record, self.time())
    }

    fn visit_nested(&self, visit: &mut dyn FnMut(&dyn Event, Option<CallId>)) -> bool {
        if self.kind != EventKind::Progress {
            return false;
        }
        let data = self.record.data.members();
        if !data.get("type").is("agent_progress") {
            return false;
        }
        let within_call = self.record.parent_tool_use_id.words().map(|id| CallId::new(&id));
        parse(data.get("message").source(), self.line, |nested| {
            nested.time = nested.time().or_else(|| self.time()).into();
            visit(nested, within_call);
        })
    }
}
