//! The transcript format. No other module names a field or a tag of it.
//!
//! [`read`] turns bytes into [`Event`]s, and [`Event::parts`] says who wrote what in each.

mod author;
mod drift;
mod edit;
mod event;
mod json;
mod kind;
mod lines;
mod part;
mod queue;
mod reader;
mod record;
mod recover;
mod reply;
mod shape;
mod sieve;
mod tool;
mod traffic;

pub use author::{Injection, UserClass, gist, is_warmup, planning_session};
pub use drift::Concern;
pub use edit::{DiffLine, Edit, unified};
pub use event::{Event, Identity, Label};
pub use kind::{describe_type, is_known_type};
pub use lines::LINE_LIMIT_MIB;
pub use part::{Part, Role, Typed};
pub use queue::Queue;
pub use reader::{Next, Report, read};
pub use reply::{Charge, Reply, Tokens};
pub use sieve::{Needles, Sieve};
pub use tool::{Outcome, ToolCall, ToolResult};

#[cfg(test)]
mod tests;
