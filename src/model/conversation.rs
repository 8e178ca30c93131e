//! A transcript as a conversation: entries in file order, with each result joined to its call.

use super::edit::Edit;
use super::facts::SessionFacts;
use super::identity::CallId;
use super::part::{InputKind, PeerMessage, Plan, Task};
use super::tool::Outcome;
use crate::basics::time::Time;

/// All that was said and done in one file.
#[derive(Default)]
pub struct Conversation {
    pub facts: SessionFacts,
    /// The main thread.
    pub entries: Vec<Entry>,
    /// The threads of the subagents that old clients wrote into the main file. None is empty.
    pub inline_subagents: Vec<Vec<Entry>>,
}

/// One thing that was said or done, and where the log has it.
#[derive(Clone)]
pub struct Entry {
    pub line: u64,
    pub time: Option<Time>,
    pub body: Body,
}

/// What an entry holds. Most kinds are those of [`super::Part`], with their text decoded.
#[derive(Clone)]
pub enum Body {
    Input(InputKind, String),
    Media(String),
    Interrupt,
    Task(Task),
    Plan(Plan),
    PeerMessage(PeerMessage),
    Context(String),
    Reply(String),
    Thinking(String),
    Call(Box<Call>),
    Compaction {
        is_automatic: bool,
    },
    /// The person went back, and the next prompt replaces the one that they had sent at this time.
    Rewind {
        replaced: Option<Time>,
    },
}

/// A tool call with its result.
#[derive(Clone, Default)]
pub struct Call {
    pub id: CallId,
    pub name: String,
    /// The file, command or query that the call is about.
    pub subject: String,
    /// Whether its input and output were kept.
    pub is_in_full: bool,
    /// It is kept only for a call in full, and not for an edit, whose diff says the same.
    pub input: Option<String>,
    /// The edits that it made or, if it made none, those that it asked for.
    pub edits: Vec<Edit>,
    /// The plan that it put to the person.
    pub plan: Option<String>,
    /// What it asked of a subagent.
    pub task: Option<String>,
    pub subagent: Option<SubagentStart>,
    pub result: Option<CallResult>,
}

/// What came of a call.
#[derive(Clone)]
pub struct CallResult {
    pub line: u64,
    pub time: Option<Time>,
    pub outcome: Outcome,
    /// It is kept only for a call in full.
    pub output: Option<String>,
    /// The file in which the client saved output that was too large for the log.
    pub saved_output: Option<String>,
    pub media: Vec<String>,
    pub subagent_id: Option<String>,
}

/// Where a subagent's work starts.
#[derive(Clone, Debug, PartialEq)]
pub struct SubagentStart {
    /// The id of the subagent whose file holds the work. It is `None` for work in the conversation's own file.
    pub subagent: Option<String>,
    pub line: u64,
}

impl Conversation {
    /// The inline subagent's thread that has an entry at `line`, or else the main thread.
    pub fn thread_at(&self, line: u64) -> &[Entry] {
        let has_the_line = |thread: &&Vec<Entry>| thread.iter().any(|entry| entry.is_at(line));
        self.inline_subagents.iter().find(has_the_line).unwrap_or(&self.entries)
    }
}

impl Entry {
    pub fn call(&self) -> Option<&Call> {
        match &self.body {
            Body::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn result(&self) -> Option<&CallResult> {
        self.call()?.result.as_ref()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        Some(&self.result()?.outcome)
    }

    /// Whether the entry, or the result of its call, is on `line`.
    pub fn is_at(&self, line: u64) -> bool {
        self.line == line || self.result().is_some_and(|result| result.line == line)
    }
}

impl Call {
    pub fn succeeded(&self) -> bool {
        self.result.as_ref().is_some_and(|result| result.outcome == Outcome::Done)
    }
}
