//! One record of a transcript, and what any record can say about itself.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::json::{Json, mend_surrogates};
use super::kind::{Kind, UNTYPED, is_known_block};
use super::record::Record;
use crate::basics::time::Time;

pub struct Event<'a> {
    pub kind: Kind,
    /// Counted from 1.
    pub line: u64,
    pub time: Option<Time>,
    pub(super) source: &'a str,
    pub(super) record: Record<'a>,
}

/// What makes two events, replies or tool calls the same one, wherever a fork copied them.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    /// A hash of the original's id.
    pub key: u64,
    /// Set if the log itself says that this is a copy: a hash of the copy's own id.
    pub alias: Option<u64>,
}

impl Identity {
    /// The identity of one of several things that an event holds.
    pub fn part(self, part: impl Hash + Copy) -> Identity {
        Identity { key: hash((self.key, part)), alias: self.alias.map(|alias| hash((alias, part))) }
    }
}

/// What an event says about its session as a whole.
pub enum Label<'a> {
    CustomTitle(Cow<'a, str>),
    AiTitle(Cow<'a, str>),
    /// It may describe another session: see whether that one has the event `leaf`.
    Summary {
        text: Cow<'a, str>,
        leaf: u64,
    },
    MovedTo(Cow<'a, str>),
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Event<'a> {
    /// Gives `visit` the event, if `source` is exactly one JSON object. An event is too large to return.
    pub(super) fn parse<T>(source: &'a str, line: u64, visit: impl FnOnce(&mut Event<'a>) -> T) -> Option<T> {
        let mut event = Event { kind: Kind::Other, line, time: None, source, record: Record::default() };
        event.record.read(source).then(|| {
            event.kind = event.record.kind.text().map_or(Kind::Other, |name| Kind::named(&name));
            event.time = event.record.timestamp.text().and_then(|text| Time::parse(&text));
            visit(&mut event)
        })
    }

    pub fn type_name(&self) -> Cow<'a, str> {
        self.record.kind.text().unwrap_or(Cow::Borrowed(UNTYPED))
    }

    /// With its line end.
    pub fn bytes(&self) -> u64 {
        self.source.len() as u64 + 1
    }

    pub fn is_message(&self) -> bool {
        matches!(self.kind, Kind::User | Kind::Assistant)
    }

    pub fn is_subagent(&self) -> bool {
        self.record.is_sidechain.is_true()
    }

    pub fn cwd(&self) -> Option<Cow<'a, str>> {
        self.record.cwd.words()
    }

    pub fn branch(&self) -> Option<Cow<'a, str>> {
        self.record.branch.words()
    }

    pub fn version(&self) -> Option<Cow<'a, str>> {
        self.record.version.words()
    }

    pub fn session_id(&self) -> Option<Cow<'a, str>> {
        self.record.session_id.words()
    }

    /// A hash of the event's id within its file.
    pub fn id(&self) -> Option<u64> {
        self.record.uuid.words().map(hash)
    }

    pub fn parent(&self) -> Option<u64> {
        self.record.parent_uuid.words().map(hash)
    }

    /// The session that this event was copied from, where the log names it.
    pub fn forked_from(&self) -> Option<Cow<'a, str>> {
        self.record.forked_from.get("sessionId").words()
    }

    pub fn identity(&self) -> Identity {
        let own = self.id().unwrap_or_else(|| hash(self.source));
        match self.record.forked_from.get("messageUuid").words() {
            Some(original) => Identity { key: hash(original), alias: Some(own) },
            None => Identity { key: own, alias: None },
        }
    }

    /// The identity of something whose `id` a fork leaves as it is.
    pub(super) fn identity_by(&self, id: Option<impl Hash>) -> Identity {
        let Some(key) = id.map(hash) else {
            return self.identity();
        };
        Identity { key, alias: self.record.forked_from.is_object().then_some(key) }
    }

    pub fn label(&self) -> Option<Label<'a>> {
        let record = &self.record;
        match self.kind {
            Kind::CustomTitle => record.custom_title.text().map(Label::CustomTitle),
            Kind::AiTitle => record.ai_title.words().map(Label::AiTitle),
            Kind::Summary => {
                Some(Label::Summary { text: record.summary.words()?, leaf: hash(record.leaf_uuid.words()?) })
            }
            Kind::Relocated => record.relocated_cwd.words().map(Label::MovedTo),
            _ => None,
        }
    }

    /// Gives `visit` the subagent's event that a `progress` event repeats, with the id of the call
    /// that started the subagent. Where its own file is missing, this is the only copy.
    pub fn with_nested<T>(&self, visit: impl FnOnce(&Event, Option<&str>) -> T) -> Option<T> {
        let data = (self.kind == Kind::Progress).then(|| self.record.data.entries())?;
        let source = data.get("type").is("agent_progress").then(|| data.get("message").source())?;
        Event::parse(&mend_surrogates(source), self.line, |event| {
            event.time = event.time.or(self.time);
            visit(event, self.record.parent_tool_use_id.words().as_deref())
        })
    }

    pub fn unknown_blocks(&self) -> impl Iterator<Item = Cow<'a, str>> {
        let names = self.record.message.content.blocks().iter().map(|block| block.kind.text());
        names.map(|name| name.unwrap_or(Cow::Borrowed(UNTYPED))).filter(|name| !is_known_block(name))
    }

    /// Whether the record has `ascii` anywhere.
    pub fn mentions(&self, ascii: &str) -> bool {
        self.source.contains(ascii) || (self.source.contains("\\u00") && self.all_text().contains(ascii))
    }

    /// Every string in the record, known field or not, each after its key.
    pub fn all_text(&self) -> String {
        Json::parsed(self.source).flatten(true)
    }
}
