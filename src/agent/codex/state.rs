//! What the earlier lines of a rollout say about the later ones.
//!
//! A record seldom repeats the folder, the branch or the model, and nothing marks one as copied history.
//! So every prefilter passes the records named in [`STATE_NAMES`], and [`RolloutState::see`] keeps track.

use std::collections::VecDeque;

use super::execution::{self, PatchEnd};
use super::kinds::{PROMPTS, RecordKind, SESSION_META, SETTINGS_APPLIED, TASK_STARTED, TURN_CONTEXT};
use super::record::{Payload, Record, Usage};
use crate::basics::time::Time;
use crate::jsonl::Json;
use crate::model::CallId;

/// The records that change how later ones are read hold one of these names.
pub const STATE_NAMES: [&str; 6] = [SESSION_META, TURN_CONTEXT, TASK_STARTED, SETTINGS_APPLIED, PROMPTS[0], PROMPTS[1]];

/// Copied history is written in one go. A record that is this many milliseconds later than the first is no part of it.
const COPYING_TIME: i64 = 2000;
/// A note is needed only until its call's output, which follows within a few records.
const NOTES_KEPT: usize = 32;

/// The state of a thread after some line.
#[derive(Default)]
pub struct RolloutState {
    /// It is `None` until the first record has been read, and in a read that starts in the middle.
    pub id: Option<String>,
    pub driver: Driver,
    pub client_version: Option<String>,
    pub cwd: Option<String>,
    pub branch: Option<String>,
    pub model: Option<String>,
    pub is_fast: bool,
    /// Whether the latest record reported an API call that no earlier one had.
    pub has_new_tokens: bool,
    /// How many prompts the running turn has had. It is `None` if no start of a turn has been seen.
    pub prompts_in_turn: Option<u32>,
    pub has_had_a_prompt: bool,
    history: History,
    token_total: Option<[Option<u64>; 3]>,
    notes: VecDeque<CallNote>,
}

/// Who gives a thread its prompts.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Driver {
    #[default]
    Person,
    Script,
    ParentAgent,
}

/// Whose history the records are.
#[derive(Clone, Copy, Default, PartialEq)]
enum History {
    #[default]
    Own,
    /// It is the parent's, which was copied at this time, until the thread starts a turn of its own.
    CopiedUntilOwnTurn(Option<Time>),
    CopiedUntilOrdinal(u64),
}

/// What the client recorded about a call between the call and its output.
pub struct CallNote {
    call: CallId,
    pub patch_end: Option<PatchEnd>,
    pub subagent: Option<String>,
}

impl Driver {
    /// Reads the `source` of a thread. It is an object for a thread that another one started.
    pub fn of(source: Json) -> Driver {
        if source.get("subagent").is_set() || source.get("internal").is_set() {
            Driver::ParentAgent
        } else if source.is("exec") || source.is("mcp") {
            Driver::Script
        } else {
            Driver::Person
        }
    }
}

impl RolloutState {
    /// Whether the latest record is one of the parent's, which a fork or a subagent starts with.
    pub fn is_in_copied_history(&self) -> bool {
        self.history != History::Own
    }

    pub fn note_on(&self, call: CallId) -> Option<&CallNote> {
        self.notes.iter().rfind(|note| note.call == call)
    }

    /// Takes in the next record, before that is presented as an event.
    pub fn see(&mut self, record: &Record, kind: RecordKind, time: Option<Time>) {
        let payload = &record.payload;
        if self.is_in_copied_history() && self.starts_own_history(record, kind, time) {
            self.history = History::Own;
        }
        self.has_new_tokens = false;
        match kind {
            RecordKind::SessionMeta => self.see_session_meta(payload, time),
            RecordKind::TurnContext => {
                self.model = owned(payload.model).or(self.model.take());
                if !self.is_in_copied_history() {
                    self.cwd = owned(payload.cwd).or(self.cwd.take());
                }
            }
            RecordKind::SettingsApplied => {
                let settings = payload.settings.members();
                self.model = self.model.take().or(owned(settings.get("model")));
                self.is_fast = settings.get("service_tier").is("priority");
            }
            RecordKind::TaskStarted => self.prompts_in_turn = Some(0),
            RecordKind::Prompt => {
                self.has_had_a_prompt = true;
                self.prompts_in_turn = self.prompts_in_turn.map(|prompts| prompts.saturating_add(1));
            }
            RecordKind::TokenCount => self.see_token_total(&payload.info.total),
            RecordKind::PatchEnd if !execution::is_in_a_script(payload) => {
                self.note(payload, Some(PatchEnd::of(payload)), None)
            }
            RecordKind::SubagentActivity => self.note(payload, None, owned(payload.item.subagent)),
            _ => {}
        }
    }

    /// The first one gives the thread its id. Later ones with that id bring the branch up to date, and others are a parent's.
    fn see_session_meta(&mut self, meta: &Payload, time: Option<Time>) {
        if self.id.is_none() {
            self.id = Some(owned(meta.id).unwrap_or_default());
            self.driver = Driver::of(meta.source);
            self.cwd = owned(meta.cwd);
            self.history = match meta.first_own_ordinal.count() {
                Some(ordinal) => History::CopiedUntilOrdinal(ordinal),
                None if meta.forked_from.is_string() => History::CopiedUntilOwnTurn(time),
                None => History::Own,
            };
        }
        if self.is_own_meta(meta) {
            self.client_version = owned(meta.client_version);
            self.branch = owned(meta.git.get("branch")).or(self.branch.take());
        }
    }

    pub fn is_own_meta(&self, meta: &Payload) -> bool {
        meta.id.text().unwrap_or_default() == self.id.as_deref().unwrap_or_default()
    }

    fn starts_own_history(&self, record: &Record, kind: RecordKind, time: Option<Time>) -> bool {
        let copied_at = match self.history {
            History::Own => return false,
            History::CopiedUntilOrdinal(first) => {
                return record.ordinal.count().is_some_and(|ordinal| ordinal >= first);
            }
            History::CopiedUntilOwnTurn(copied_at) => copied_at,
        };
        // Both ids begin with the time at which they were made, so the parent's turns sort before the thread.
        if kind == RecordKind::TaskStarted
            && let (Some(turn), Some(thread)) = (record.payload.turn_id.text(), &self.id)
            && begins_with_a_time(&turn)
            && begins_with_a_time(thread)
        {
            return *turn > **thread;
        }
        // Older clients have no such ids.
        let is_later = time.zip(copied_at).is_some_and(|(time, copied_at)| time.since(copied_at) > COPYING_TIME);
        is_later && (kind == RecordKind::TaskStarted || (kind == RecordKind::Prompt && self.prompts_in_turn.is_none()))
    }

    /// The client often writes the same count twice. Only a total that has moved is a new API call.
    fn see_token_total(&mut self, total: &Usage) {
        if total.present {
            let figures = Some([total.input.count(), total.cache_read.count(), total.output.count()]);
            self.has_new_tokens = std::mem::replace(&mut self.token_total, figures) != figures;
        }
    }

    fn note(&mut self, payload: &Payload, patch_end: Option<PatchEnd>, subagent: Option<String>) {
        if self.notes.len() == NOTES_KEPT {
            self.notes.pop_front();
        }
        self.notes.push_back(CallNote { call: CallId::new(&execution::id_of(payload)), patch_end, subagent });
    }
}

/// Whether `id` is a UUID of version 7.
fn begins_with_a_time(id: &str) -> bool {
    id.len() == 36 && id.as_bytes()[14] == b'7'
}

fn owned(json: Json) -> Option<String> {
    json.words().map(String::from)
}
