//! One record of a transcript, as every agent presents it.

use std::borrow::Cow;

use serde::Serialize;

use super::charge::{Bill, RunningTotal};
use super::drift::Drift;
use super::identity::{CallId, EventId, Identity};
use super::part::Part;
use super::position::Position;
use super::sighting::Sighting;
use crate::basics::time::Time;
use crate::jsonl::Json;

/// It stands for the type of a record or block that has none.
pub const UNTYPED: &str = "(no type)";

/// One record of a transcript. It borrows from the line that is being read, and decodes only what it is asked for.
///
/// The methods with a default are about things that not every agent's log has.
pub trait Event {
    /// The number of its line, counted from 1.
    fn line(&self) -> u64;

    fn time(&self) -> Option<Time>;

    /// The record as it is written in the file.
    fn source(&self) -> &str;

    /// The name under which `types` counts it, which is [`UNTYPED`] if the record has no type.
    fn type_name(&self) -> Cow<'_, str>;

    /// Whether it is part of the exchange between the person, the assistant and the tools, and not bookkeeping.
    fn is_message(&self) -> bool;

    fn is_by_subagent(&self) -> bool;

    /// The working directory at the time.
    fn cwd(&self) -> Option<Cow<'_, str>>;

    /// The git branch at the time.
    fn branch(&self) -> Option<Cow<'_, str>>;

    fn client_version(&self) -> Option<Cow<'_, str>>;

    fn identity(&self) -> Identity;

    /// What it says about its session as a whole.
    fn labels(&self) -> Vec<Label<'_>>;

    /// Who wrote it, if it reached the model in the user's name.
    fn author(&self) -> Option<Author>;

    /// Who said and did what in it.
    fn parts(&self) -> Vec<Part<'_>>;

    /// The identity of the API reply that it reports. Several events can report one reply.
    fn reply(&self) -> Option<Identity>;

    /// What was billed, and for which call. The call is its reply, or one that left no reply, such as a web search.
    fn bill(&self) -> Option<(Identity, Bill<Cow<'_, str>>)>;

    /// Calls `found` for each field that cclog relies on and this event lacks.
    fn check(&self, found: &mut dyn FnMut(Drift));

    /// The types of its content blocks that cclog does not know.
    fn unknown_blocks(&self) -> Vec<Cow<'_, str>>;

    /// The client's own total of what it has been billed for.
    fn running_total(&self) -> Option<RunningTotal> {
        None
    }

    /// Whether it is history that a fork copied from a session that is gone, without the times.
    /// Such an event is found and shown, but is in no total.
    fn is_inherited(&self) -> bool {
        false
    }

    fn id(&self) -> Option<EventId> {
        None
    }

    /// The event that it follows in the conversation.
    fn parent(&self) -> Option<EventId> {
        None
    }

    /// The id of the session that it was copied from, where the log names it.
    fn forked_from(&self) -> Option<Cow<'_, str>> {
        None
    }

    /// What it does to the queue of input that was typed while the assistant worked.
    fn queue_step(&self) -> Option<QueueStep> {
        None
    }

    /// What it shows of files, besides what its tool results do. Each sighting has its own time.
    fn sightings(&self) -> Vec<(Option<Time>, Sighting)> {
        Vec::new()
    }

    /// Its number in the client's own count of the thread's records, if the client keeps one.
    fn ordinal(&self) -> Option<u64> {
        None
    }

    /// How far the person goes back in the conversation with it.
    fn rewind(&self) -> Option<Rewind> {
        None
    }

    /// Gives `visit` the subagent's event that this one repeats, with the call that started the subagent.
    /// Where the subagent's own file is missing, this is the only copy. It is false if there is no such event.
    fn visit_nested(&self, _visit: &mut dyn FnMut(&dyn Event, Option<CallId>)) -> bool {
        false
    }
}

impl dyn Event + '_ {
    /// The size of the record, with its line end.
    pub fn bytes(&self) -> u64 {
        self.source().len() as u64 + 1
    }

    /// Every string in the record, known field or not, each on a line after its key.
    pub fn all_text(&self) -> String {
        Json::parsed(self.source()).pairs_as_lines()
    }
}

/// Something that an event says about its session as a whole.
pub enum Label<'e> {
    /// A title that the person set. An empty one takes the earlier one away.
    CustomTitle(Cow<'e, str>),
    GeneratedTitle(Cow<'e, str>),
    /// A title for whichever session has the event `last_event`, which may be another one.
    Summary {
        text: Cow<'e, str>,
        last_event: EventId,
    },
    /// The session goes on in another working directory.
    MovedTo(Cow<'e, str>),
    /// The session works in a worktree that the client made of the repository in this folder.
    WorktreeOf(Cow<'e, str>),
    /// The session's repository has a remote with this URL.
    Remote(Cow<'e, str>),
    PullRequest(PullRequest),
}

/// What an event does to the queue.
pub enum QueueStep {
    Add(QueuedInput),
    /// An item was handed to the assistant mid-turn. The text is that item's, or empty if the log does not say.
    Deliver(String),
    /// An item became an ordinary prompt, which has an event of its own.
    BecomePrompt(String),
    /// The person took everything back.
    Clear,
}

/// Something that waited in the queue.
#[derive(Clone)]
pub struct QueuedInput {
    pub line: u64,
    pub time: Option<Time>,
    pub identity: Identity,
    pub text: String,
    /// The client queues its own notices too.
    pub is_by_person: bool,
}

/// How a log says which turns the person took back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rewind {
    /// The turn of the prompt at this position, and all later ones.
    ToPrompt(Position),
    /// The turns from this [`Event::ordinal`] on.
    ToOrdinal(u64),
    /// So many of the latest turns that still stand.
    ByTurns(usize),
}

/// A pull request that a session opened or worked on.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PullRequest {
    pub number: u64,
    pub url: String,
    /// Its repository on the host, as `owner/name`.
    #[serde(skip)]
    pub repository: Option<String>,
}

/// Who wrote something that reached the model in the user's name. Most of it is not by a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Author {
    Human,
    /// The person, with a slash command or a shell command.
    Command,
    /// The person, by stopping the assistant.
    Interrupt,
    /// A script that started the client.
    Script,
    Tool,
    /// An agent that gave a subagent its task.
    ParentAgent,
    /// The client, or another session.
    Client,
}

impl Author {
    pub const ALL: [Author; 7] = [
        Author::Human,
        Author::Command,
        Author::Interrupt,
        Author::Script,
        Author::Tool,
        Author::ParentAgent,
        Author::Client,
    ];

    /// The key under which `types` and `stats` count it.
    pub fn name(self) -> &'static str {
        match self {
            Author::Human => "human",
            Author::Command => "command",
            Author::Interrupt => "interrupt",
            Author::Script => "scripted",
            Author::Tool => "tool_result",
            Author::ParentAgent => "subagent",
            Author::Client => "injected",
        }
    }
}
