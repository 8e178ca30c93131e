//! The coding agents whose logs cclog reads. All that is one agent's lies in its folder, behind [`Agent`].

pub mod claude;
pub mod codex;
mod cursor;
mod recognise;
#[cfg(test)]
pub mod testing;
mod traits;
mod walk;
mod want;

pub use cursor::{Cursor, DriftSighting, Next, Report, holds_messages, peek};
pub use recognise::{of_file, of_text};
pub use traits::{
    Agent, Cleanup, Client, CopiedHistory, Decoder, FileContext, FoundTranscript, Home, Layout, LogFormat, ModelKey,
    Names, RebuiltTranscript, Retention, RootSource, UsualRoot, Worktree,
};
pub use want::{Topic, Want};

/// Every agent, in the order in which their roots are looked for.
pub const ALL: [&dyn Agent; 2] = [&claude::Claude, &codex::Codex];

/// The agent whose layout an archive has, and to which input belongs that no agent claims.
pub const DEFAULT: &dyn Agent = ALL[0];

/// Where `agent` stands in [`ALL`].
pub fn position(agent: &dyn Agent) -> usize {
    ALL.iter().position(|other| other.names().id == agent.names().id).unwrap_or_default()
}
