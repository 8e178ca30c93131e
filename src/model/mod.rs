//! What every agent's log comes down to. Nothing here names a field or a tag of any format.
//!
//! An agent turns each record into an [`Event`], whose [`Part`]s say who said and did what.
//! The rest of this layer folds events into larger things: facts, conversations and actions.

mod action;
mod charge;
mod commit;
mod conversation;
mod conversation_builder;
mod drift;
mod edit;
mod event;
mod facts;
mod identity;
mod part;
mod queue;
mod tool;
pub mod turn;

pub use action::{Action, ActionKind, ActionReader, CommandsWanted, ShellRun};
pub use charge::{Bill, Charge, RunningTotal, Tier, Tokens};
pub use commit::MadeCommit;
pub use conversation::{Body, Call, CallResult, Conversation, Entry, SubagentStart};
pub use conversation_builder::{ConversationBuilder, Detail};
pub use drift::{Concern, Drift};
pub use edit::{DiffLine, Edit, EditsWanted, Replacement, unified};
pub use event::{Author, Event, Label, PullRequest, UNTYPED};
pub use facts::{Heading, SessionFacts, Workplace};
pub use identity::{CallId, EventId, FastMap, FastSet, Identity};
pub use part::{InputKind, LateText, Part, PeerMessage, Plan, Role, Task};
pub use queue::{InputQueue, QueueStep, QueuedInput};
pub use tool::{Answer, OpenCalls, Outcome, ToolCall, ToolResult};
