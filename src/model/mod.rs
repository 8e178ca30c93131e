//! What every agent's log comes down to. Nothing here names a field or a tag of any format.
//!
//! An agent turns each record into an [`Event`], whose [`Part`]s say who said and did what.
//! The events of a conversation make a [`Thread`], and `shell` reads what each of its commands did.

mod charge;
mod drift;
mod edit;
mod event;
mod facts;
mod identity;
mod part;
mod position;
mod queue;
mod shell;
mod sighting;
mod stance;
mod thread;
mod tool;

pub use charge::{Bill, Charge, RunningTotal, Tier, Tokens};
pub use drift::{Concern, Drift};
pub use edit::{DiffLine, Edit, EditBasis, EditsWanted, Operation, Placement, Replacement, unified};
pub use event::{Author, Event, Label, PullRequest, QueueStep, QueuedInput, Rewind, UNTYPED};
pub use facts::{Fork, Heading, SessionFacts, Workplace};
pub use identity::{CallId, EventId, FastMap, FastSet, Identity};
pub use part::{InputKind, LateText, Part, PeerMessage, Plan, Role, Task};
pub use position::Position;
pub use queue::InputQueue;
pub use shell::{
    Check, CheckKind, MadeCommit, ShellRun, SideEffect, SideEffectKind, edits_in, has_a_check, shows_a_formatting_hook,
    unescaped,
};
pub use sighting::{FileView, NumberedLines, ReadRequest, Sighting, WholeText};
pub use stance::{Stance, is_bare_command, leans_back};
pub use thread::{
    Call, CallResult, CallTest, CallsKept, Changes, CommitsKept, Correction, EditedFile, Entry, InlineSubagent, Keep,
    Kind, Marker, Speech, SpeechKind, SubagentStart, Thread, ThreadBuilder, Turn, open_todos,
};
pub use tool::{Answer, OpenCalls, Outcome, TodoChange, ToolCall, ToolResult};
