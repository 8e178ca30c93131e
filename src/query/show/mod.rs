//! What was said and done in this session, or in this turn?

mod follow;
mod header;
mod message;
mod messages;

use serde::Serialize;

pub use follow::{Follower, Update};
pub use header::{EditedFile, Header, Outcomes};
pub use message::{Content, Manner, Marker, Message, Speaker, Speech, ToolLine, Trouble};

use super::maskable;
use super::resume::{self, Resumption};
use super::sessions::{self, SessionRow};
use crate::basics::error::Result;
use crate::basics::time::Clock;
use crate::model::{Concern, Conversation, Detail, turn};
use crate::store::{Place, Run, Store};
use messages::MessageMaker;

/// Which part of a conversation to show, and in how much detail.
#[derive(Clone, Copy)]
pub struct ShowRequest {
    /// With a line, all that is on that line is shown, whatever it is.
    pub place: Place,
    pub extent: Extent,
    /// Add each call's input, output and diff.
    pub tools: bool,
    pub thinking: bool,
    /// Add the session's row, as `sessions` gives it. That costs another read.
    pub with_row: bool,
    /// Add how to resume the session.
    pub with_resumption: bool,
    pub clock: Clock,
}

/// How much of a conversation is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of the thread that holds the place, with what came of it in the header.
    Whole,
    /// The turn that holds the place, and this many turns on each side.
    Turns { context: usize },
}

/// A conversation, or a part of one.
#[derive(Serialize)]
pub struct ShowResponse {
    pub session: Option<SessionRow>,
    pub messages: Vec<Message>,
    #[serde(skip)]
    pub header: Header,
    #[serde(skip)]
    pub resumption: Option<Resumption>,
}

maskable!(ShowResponse { session, messages, header, resumption });

pub fn show(store: &Store, run: &Run, request: &ShowRequest) -> Result<ShowResponse> {
    let conversation = store.conversation(run, &store[request.place.file], request.detail())?;
    respond(store, run, request, &conversation)
}

impl ShowRequest {
    fn detail(&self) -> Detail {
        Detail { tools: self.tools, thinking: self.thinking, revealed_line: self.place.line, ..Detail::default() }
    }
}

fn respond(store: &Store, run: &Run, request: &ShowRequest, conversation: &Conversation) -> Result<ShowResponse> {
    use Concern::{Branches, Edits, Projects, Text, Times, Titles, Tools};
    run.rely_on(&[Text, Times, Projects, Branches, Titles, Tools, Edits]);
    let file = &store[request.place.file];
    let session = &store[file.key.session];
    let mut entries = request.place.line.map_or(conversation.entries.as_slice(), |line| conversation.thread_at(line));
    let mut header = Header::new(session, file, &conversation.facts);
    match request.extent {
        Extent::Whole => header.outcomes = Some(Outcomes::of(store, run, file, entries, &conversation.facts)),
        Extent::Turns { context } => {
            let at = turn::entry_at(entries, request.place.line.unwrap_or(u64::MAX));
            entries = &entries[turn::around(entries, at, context)];
        }
    }
    let maker = MessageMaker { store, file, project: header.project.as_deref(), clock: request.clock };
    let messages = maker.messages(entries);
    let row = if request.with_row { sessions::rows(store, run, &[session.key])?.pop() } else { None };
    let resumption = if request.with_resumption { Some(resume::resume(store, run, session)) } else { None };
    Ok(ShowResponse { session: row, messages, header, resumption })
}
