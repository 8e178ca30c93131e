//! One of Claude Code's records, presented as an event of the model.

use std::borrow::Cow;
use std::hash::Hash;

use super::author::{self, MessageText};
use super::kinds::{self, EventKind};
use super::record::Record;
use super::{drift, parts, queue, reply, sighting};
use crate::basics::time::Time;
use crate::jsonl::{self, Json, Members, mend_surrogates};
use crate::model::{
    Author, Bill, CallId, Drift, Event, EventId, Identity, Label, Part, PullRequest, QueueStep, RunningTotal, Sighting,
    UNTYPED,
};

/// A parsed record, with the few things that every reader asks of it already worked out.
pub struct ClaudeEvent<'a> {
    pub kind: EventKind,
    pub line: u64,
    pub time: Option<Time>,
    pub record: Record<'a>,
    /// A title that the client keeps outside the transcript. Only a file's first event has it.
    pub title_from_elsewhere: Option<String>,
    source: &'a str,
}

/// Lends `visit` the event in `source`. It is false unless `source` is exactly one JSON object.
pub fn parse<'a>(source: &'a str, line: u64, visit: impl FnOnce(&mut ClaudeEvent<'a>)) -> bool {
    let mut event = ClaudeEvent {
        kind: EventKind::Other,
        line,
        time: None,
        record: Record::default(),
        title_from_elsewhere: None,
        source,
    };
    if !jsonl::read_record(source, &mut event.record) {
        return false;
    }
    event.kind = event.record.kind.text().map_or(EventKind::Other, |name| EventKind::named(&name));
    event.time = event.record.timestamp.text().and_then(|text| Time::parse(&text));
    visit(&mut event);
    true
}

impl ClaudeEvent<'_> {
    /// Whether this is a line of an API reply. The client also writes notices in the assistant's name.
    pub fn is_reply(&self) -> bool {
        self.kind == EventKind::Assistant && !self.record.message.model.is("<synthetic>")
    }

    /// The identity of a reply or a call, whose `id` a fork leaves as it is. With no id, it is the event's.
    pub fn identity_of(&self, id: Option<impl Hash>) -> Identity {
        let Some(identity) = id.map(Identity::of) else {
            return self.identity();
        };
        if self.record.forked_from.is_object() || self.is_in_a_background_fork() {
            identity.copied_from(identity)
        } else {
            identity
        }
    }

    /// Whether a client older than `version` wrote it. An event with no version counts as new.
    pub fn is_older_than(&self, version: [u32; 3]) -> bool {
        let own = self.record.version.words().unwrap_or_default();
        let own: Vec<u32> = own.split('.').map_while(|part| part.parse().ok()).collect();
        !own.is_empty() && own.as_slice() < version.as_slice()
    }

    /// Such a fork marks all its lines, copied or not. The same line without the mark is the original.
    fn is_in_a_background_fork(&self) -> bool {
        self.record.session_kind.is("bg")
    }

    /// What every copy of the event has too: its words, or else the id of its call.
    fn likeness(&self) -> Option<Cow<'_, str>> {
        let record = &self.record;
        let call =
            || record.message.content.blocks().iter().find_map(|block| block.id.words().or(block.tool_use_id.words()));
        let words = record.message.content.texts().chain(record.attachment.prompt.texts()).next();
        words.or_else(call).or_else(|| record.message.id.words())
    }

    /// Whether it is from the history of the session, with which a forked subagent's file starts.
    pub fn is_from_before_the_subagent(&self) -> bool {
        let original = self.record.forked_from.get("sessionId").words();
        original.is_some() && original == self.record.session_id.words()
    }

    fn label(&self) -> Option<Label<'_>> {
        let record = &self.record;
        Some(match self.kind {
            EventKind::CustomTitle => Label::CustomTitle(record.custom_title.text()?),
            EventKind::AiTitle => Label::GeneratedTitle(record.ai_title.words()?),
            EventKind::Summary => {
                Label::Summary { text: record.summary.words()?, last_event: EventId::new(&record.leaf_uuid.words()?) }
            }
            EventKind::Relocated => Label::MovedTo(record.relocated_cwd.words()?),
            // These two are rare enough to be parsed again, which keeps their fields out of every other record.
            EventKind::PullRequestLink => Label::PullRequest(pull_request(&Json::parsed(self.source).members())?),
            EventKind::WorktreeState => {
                Label::WorktreeOf(Json::parsed(self.source).get("worktreeSession").get("originalCwd").words()?)
            }
            _ => return None,
        })
    }
}

fn pull_request(link: &Members) -> Option<PullRequest> {
    Some(PullRequest {
        number: link.get("prNumber").count()?,
        url: link.get("prUrl").words()?.into_owned(),
        repository: link.get("prRepository").words().map(String::from),
    })
}

impl Event for ClaudeEvent<'_> {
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
        self.record.kind.text().unwrap_or(Cow::Borrowed(UNTYPED))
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
        Some(
            author::classify(self, &MessageText::of(&self.record.message.content).text, self.is_by_subagent()).author(),
        )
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
        sighting::of_event(self.source, &self.record, self.time)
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
        parse(&mend_surrogates(data.get("message").source()), self.line, |nested| {
            nested.time = nested.time.or(self.time);
            visit(nested, within_call);
        })
    }
}
