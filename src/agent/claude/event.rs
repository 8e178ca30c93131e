//! One of Claude Code's records, parsed. The other files of this folder each read one thing from it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::Hash;

use super::author::MessageText;
use super::kinds::EventKind;
use super::record::Record;
use crate::basics::time::Time;
use crate::jsonl::{self, Json, Members};
use crate::model::{Event, EventId, Identity, Label, PullRequest, UNTYPED};

/// A parsed record, with the few things that every reader asks of it already worked out.
pub struct ClaudeEvent<'a> {
    pub kind: EventKind,
    pub line: u64,
    /// It is [`UNTYPED`] if the record has no type.
    pub type_name: Cow<'a, str>,
    pub record: Record<'a>,
    /// Most events are bookkeeping, whose time few readers ask for.
    pub time: OnceCell<Option<Time>>,
    message_text: OnceCell<MessageText>,
    /// A title that the client keeps outside the transcript. Only a file's first event has it.
    pub title_from_elsewhere: Option<String>,
    pub source: &'a str,
}

/// Lends `visit` the event in `source`. It is false unless `source` is exactly one JSON object.
pub fn parse<'a>(source: &'a str, line: u64, visit: impl FnOnce(&mut ClaudeEvent<'a>)) -> bool {
    let mut event = ClaudeEvent {
        kind: EventKind::Other,
        line,
        type_name: Cow::Borrowed(UNTYPED),
        record: Record::default(),
        time: OnceCell::new(),
        message_text: OnceCell::new(),
        title_from_elsewhere: None,
        source,
    };
    if !jsonl::read_record(source, &mut event.record) {
        return false;
    }
    if let Some(name) = event.record.kind.text() {
        (event.kind, event.type_name) = (EventKind::named(&name), name);
    }
    visit(&mut event);
    true
}

impl ClaudeEvent<'_> {
    /// Whether this is a line of an API reply. The client also writes notices in the assistant's name.
    pub fn is_reply(&self) -> bool {
        self.kind == EventKind::Assistant && !self.record.message.model.is("<synthetic>")
    }

    pub fn message_text(&self) -> &MessageText {
        self.message_text.get_or_init(|| MessageText::of(&self.record.message.content))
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
    pub fn is_in_a_background_fork(&self) -> bool {
        self.record.session_kind.is("bg")
    }

    /// What every copy of the event has too: its words, or else the id of its call.
    pub fn likeness(&self) -> Option<Cow<'_, str>> {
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

    pub fn label(&self) -> Option<Label<'_>> {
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
