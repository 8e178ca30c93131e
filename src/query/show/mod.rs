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
use crate::basics::time::{Clock, Time};
use crate::model::{Concern, Conversation, Detail, Entry, turn};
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
    /// The turn that holds the place, and this many turns on each side. With no line, it is the last turn.
    Turns { context: usize },
    /// Only what is on the place's line.
    Line,
    /// Only what the person typed or accepted, in all of the thread.
    Outline,
    /// The turn that was going on at this time, and all that follows it.
    Since(Option<Time>),
}

/// A conversation, or a part of one.
#[derive(Serialize)]
pub struct ShowResponse {
    pub session: Option<SessionRow>,
    pub messages: Vec<Message>,
    /// The index of the message that the place names.
    #[serde(skip)]
    pub target: Option<usize>,
    #[serde(skip)]
    pub header: Header,
    #[serde(skip)]
    pub resumption: Option<Resumption>,
}

maskable!(ShowResponse { session, messages, header, resumption } except { target });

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
    let line = request.place.line;
    let thread = line.map_or(conversation.entries.as_slice(), |line| conversation.thread_at(line));
    let entries = part_of(thread, request);
    let mut header = Header::new(session, file, &conversation.facts);
    if request.extent == Extent::Whole {
        header.outcomes = Some(Outcomes::of(store, run, file, entries, &conversation.facts));
    }
    let maker = MessageMaker { store, file, project: header.project.as_deref(), clock: request.clock };
    let mut messages = maker.messages(entries);
    let is_on_the_line = |message: &Message| message.reference.place.line == line;
    match request.extent {
        Extent::Outline => messages.retain(Message::is_by_the_person),
        // A call and the person's answer to it are one entry, on two lines.
        Extent::Line if messages.iter().any(is_on_the_line) => messages.retain(is_on_the_line),
        _ => {}
    }
    let target = line.and_then(|line| index_of_target(&messages, entries, line));
    let row = if request.with_row { sessions::rows(store, run, &[session.key])?.pop() } else { None };
    let resumption =
        if request.with_resumption { Some(resume::resume(store, run, session, request.clock.now)) } else { None };
    Ok(ShowResponse { session: row, messages, target, header, resumption })
}

/// The entries of `thread` that the request's extent takes in.
fn part_of<'t>(thread: &'t [Entry], request: &ShowRequest) -> &'t [Entry] {
    let line = request.place.line.unwrap_or(u64::MAX);
    match request.extent {
        Extent::Whole | Extent::Outline => thread,
        Extent::Turns { context } => &thread[turn::around(thread, turn::entry_at(thread, line), context)],
        Extent::Line => {
            let last = turn::entry_at(thread, line);
            let first = thread.iter().position(|entry| entry.is_at(line)).unwrap_or(last);
            thread.get(first..=last).unwrap_or_default()
        }
        Extent::Since(time) => {
            let at = thread.iter().position(|entry| entry.time >= time).unwrap_or(thread.len());
            &thread[turn::around(thread, at, 0).start..]
        }
    }
}

/// The message on `line`, or else the call whose result is there.
fn index_of_target(messages: &[Message], entries: &[Entry], line: u64) -> Option<usize> {
    let on = |line: u64| messages.iter().position(|message| message.reference.place.line == Some(line));
    on(line).or_else(|| on(entries.get(turn::entry_at(entries, line))?.line))
}
