//! What the earlier lines of a rollout say about the later ones.
//!
//! A record seldom repeats the folder, the branch or the model, and nothing marks one as copied history.
//! So every prefilter passes the records named in [`STATE_NAMES`], and [`RolloutState::see`] keeps track.

use std::collections::VecDeque;

use super::execution::{self, PatchEnd};
use super::kinds::{
    GOAL_UPDATED, PROMPTS, REVIEW_ENDS, REVIEW_STARTS, RecordKind, SESSION_META, SETTINGS_APPLIED, TASK_STARTED,
    TURN_CONTEXT,
};
use super::record::{Payload, Record};
use super::repeats::Repeats;
use super::tokens::{self, ApiCalls, CallReport};
use crate::agent::CopiedHistory;
use crate::basics::time::Time;
use crate::jsonl::Json;
use crate::model::{CallId, Identity, Tier};

/// The records that change how later ones are read hold one of these names.
pub const STATE_NAMES: [&str; 11] = [
    SESSION_META,
    TURN_CONTEXT,
    TASK_STARTED,
    SETTINGS_APPLIED,
    GOAL_UPDATED,
    PROMPTS[0],
    PROMPTS[1],
    REVIEW_STARTS[0],
    REVIEW_STARTS[1],
    REVIEW_ENDS[0],
    REVIEW_ENDS[1],
];

/// How the id starts of a turn that Codex imported from a session of Claude Code.
const IMPORTED_TURN: &str = "external-import-turn-";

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
    pub tier: Tier,
    /// The API call that the latest record reported.
    pub api_call: Option<CallReport>,
    /// Whether the latest record is a prompt or a goal that asks for nothing new.
    pub is_repeat: bool,
    /// How many prompts the running turn has had. It is `None` if no start of a turn has been seen.
    pub prompts_in_turn: Option<u32>,
    pub has_had_a_prompt: bool,
    /// Whether the original of any copied history is among the logs.
    pub copied: CopiedHistory,
    history: History,
    /// The id of the running turn, if no other turn can have that id, and the line on which it started.
    turn: Option<(String, u64)>,
    api_calls: ApiCalls,
    repeats: Repeats,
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
    /// It is the parent's, until the thread starts a turn of its own or reaches `first_own_ordinal`.
    Parents { copied_at: Option<Time>, first_own_ordinal: Option<u64> },
    /// It is a turn of a session of Claude Code.
    Imported { started_at: Option<Time> },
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
    pub fn new(copied: CopiedHistory) -> RolloutState {
        RolloutState { copied, ..RolloutState::default() }
    }

    /// Whether the latest record is one of the parent's, which a fork or a subagent starts with.
    pub fn is_in_parents_history(&self) -> bool {
        matches!(self.history, History::Parents { .. })
    }

    /// Whether the latest record is a copy of something that is read from another file.
    pub fn is_read_elsewhere(&self) -> bool {
        match self.history {
            History::Own => false,
            History::Parents { .. } => self.copied != CopiedHistory::OriginalIsGone,
            History::Imported { .. } => self.copied == CopiedHistory::OriginalIsRead,
        }
    }

    /// When the latest record happened. Copies are `written` under the time of the copying.
    pub fn true_time(&self, written: Option<Time>) -> Option<Time> {
        match self.history {
            History::Own => written,
            History::Parents { .. } => None,
            History::Imported { started_at } => started_at.or(written),
        }
    }

    /// Records have no ids, so one goes by its place in its turn, which a fork's copy keeps.
    pub fn identity(&self, payload: &Payload, line: u64, source: &str) -> Identity {
        let Some((turn, start)) = &self.turn else {
            return Identity::of((&self.id, line, source));
        };
        let telling = [payload.kind, payload.call_id, payload.message, payload.content, payload.item.id];
        let identity = Identity::of((turn, line.saturating_sub(*start), telling.map(Json::source)));
        if self.is_in_parents_history() { identity.copied_from(identity) } else { identity }
    }

    pub fn note_on(&self, call: CallId) -> Option<&CallNote> {
        self.notes.iter().rfind(|note| note.call == call)
    }

    /// Takes in the next record, before that is presented as an event.
    pub fn see(&mut self, record: &Record, kind: RecordKind, time: Option<Time>, line: u64) {
        let payload = &record.payload;
        if self.starts_own_history(record, kind, time) {
            self.history = History::Own;
        }
        self.api_call = None;
        self.is_repeat = self.repeats.see(payload, kind);
        if kind.leads_up_to_a_call() {
            self.api_calls.see_request(line);
        }
        match kind {
            RecordKind::SessionMeta => self.see_session_meta(payload, time),
            RecordKind::TurnContext => {
                self.model = owned(payload.model).or(self.model.take());
                if !self.is_in_parents_history() {
                    self.cwd = owned(payload.cwd).or(self.cwd.take());
                }
            }
            RecordKind::SettingsApplied => {
                let settings = payload.settings.members();
                self.model = self.model.take().or(owned(settings.get("model")));
                self.tier = tokens::tier(settings.get("service_tier"));
            }
            RecordKind::TaskStarted => self.start_turn(payload, line),
            RecordKind::Goal | RecordKind::Delivery => self.has_had_a_prompt = true,
            RecordKind::Prompt => {
                self.has_had_a_prompt = true;
                self.prompts_in_turn = self.prompts_in_turn.map(|prompts| prompts.saturating_add(1));
            }
            RecordKind::TokenCount => self.api_call = self.api_calls.see_count(payload, line, self.place(time, line)),
            RecordKind::UsageRecord => {
                let place = self.place(time, line);
                self.api_call = Some(self.api_calls.see_usage_record(payload, self.id.as_deref(), place));
            }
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
            self.driver = match Driver::of(meta.source) {
                Driver::Person if meta.thread_source.is("automation") => Driver::Script,
                driver => driver,
            };
            self.cwd = owned(meta.cwd);
            if meta.history_base.is_set() {
                self.api_calls.go_on_from_another_file();
            }
            let first_own_ordinal = meta.first_own_ordinal.count();
            if first_own_ordinal.is_some() || meta.forked_from.is_string() {
                self.history = History::Parents { copied_at: time, first_own_ordinal };
            }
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
        let History::Parents { copied_at, first_own_ordinal } = self.history else {
            return false;
        };
        if record.ordinal.count().zip(first_own_ordinal).is_some_and(|(ordinal, first)| ordinal >= first) {
            return true;
        }
        // The ordinal is not enough: Codex's migration of an old subagent sets it to the end of the file.
        // Both ids begin with the time at which they were made, so the parent's turns sort before the thread.
        if kind == RecordKind::TaskStarted
            && let (Some(turn), Some(thread)) = (record.payload.turn_id.text(), &self.id)
            && begins_with_a_time(&turn)
            && begins_with_a_time(thread)
        {
            return *turn > **thread;
        }
        // Older clients have no such ids, and nor have the turns of an import.
        let is_later = time.zip(copied_at).is_some_and(|(time, copied_at)| time.since(copied_at) > COPYING_TIME);
        is_later && (kind == RecordKind::TaskStarted || (kind == RecordKind::Prompt && self.prompts_in_turn.is_none()))
    }

    fn start_turn(&mut self, payload: &Payload, line: u64) {
        self.prompts_in_turn = Some(0);
        self.api_calls.start_turn();
        let id = owned(payload.turn_id).unwrap_or_default();
        if !self.is_in_parents_history() {
            let started_at = payload.started_at.count().map(|seconds| Time::from_seconds(seconds as i64));
            self.history = if id.starts_with(IMPORTED_TURN) { History::Imported { started_at } } else { History::Own };
        }
        self.turn = begins_with_a_time(&id).then_some((id, line));
    }

    /// What tells a record from all others but its copies in another version of this file.
    fn place(&self, time: Option<Time>, line: u64) -> Identity {
        Identity::of((&self.id, time, line))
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
