//! What was said and done in this session, or in this turn?

mod follow;
mod header;
mod message;
mod messages;

use std::ops::Range;

use serde::Serialize;

pub use follow::{Follower, Update};
pub use header::{Header, Outcomes, Relatives};
pub use message::{Content, MarkerLine, Message, Speaker, ToolLine, Trouble, Words};

use super::maskable;
use super::resume::{self, Resumption};
use super::sessions::{self, SessionRow};
use crate::basics::error::Result;
use crate::basics::time::{Clock, Time};
use crate::model::{CallsKept, Concern, Keep, Position, Thread};
use crate::store::{Place, Run, Store, ThreadKey};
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
    pub session: Option<ShownSession>,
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

/// The session as `sessions` lists it, and the sessions that it goes on from or in.
#[derive(Serialize)]
pub struct ShownSession {
    #[serde(flatten)]
    pub row: SessionRow,
    #[serde(flatten)]
    pub relatives: Relatives,
}

maskable!(ShownSession { row, relatives });

pub fn show(store: &Store, run: &Run, request: &ShowRequest) -> Result<ShowResponse> {
    let key = store.thread_of(request.place.file);
    respond(store, run, request, store.named_thread(run, key, request.keep(key))?)
}

impl ShowRequest {
    fn position(&self, key: ThreadKey) -> Option<Position> {
        self.place.line.map(|line| key.position(self.place.file, line))
    }

    fn keep(&self, key: ThreadKey) -> Keep<'static> {
        let calls = if self.tools { CallsKept::AllInFull } else { CallsKept::All };
        Keep { calls, thinking: self.thinking, revealed: self.position(key), ..Keep::SPEECH_AND_CHANGES }
    }
}

fn respond(store: &Store, run: &Run, request: &ShowRequest, thread: Thread) -> Result<ShowResponse> {
    use Concern::{Branches, Edits, Projects, Text, Times, Titles, Tools};
    run.rely_on(&[Text, Times, Projects, Branches, Titles, Tools, Edits]);

    let key = store.thread_of(request.place.file);
    let whole = store.linked(run, key, thread);
    let position = request.position(key);
    let inline = position.and_then(|position| whole.inline_subagent_at(position));
    let thread = inline.map_or(&whole, |index| &whole.inline_subagents[index].thread);
    let entries = part_of(thread, request.extent, position);

    let mut header = Header::new(store, key, &whole.facts);
    if request.extent == Extent::Whole {
        header.outcomes = Some(Outcomes::of(store, run, key, &whole, &thread.entries));
    }
    let project = header.project.as_deref();
    let mut messages =
        MessageMaker { store, key, thread, revealed: position, project, clock: request.clock }.messages(entries);
    let is_at_the_place = |message: &Message| message.reference.place == request.place;
    match request.extent {
        Extent::Outline => messages.retain(Message::is_by_the_person),
        // The person's answer to a call is on the line of the call's result.
        Extent::Line if messages.iter().any(is_at_the_place) => messages.retain(is_at_the_place),
        _ => {}
    }
    let target = position.and_then(|position| {
        let nearest = key.place(thread.entries.get(thread.entry_at(position))?.position);
        let is_nearest = |message: &Message| message.reference.place == nearest;
        messages.iter().position(is_at_the_place).or_else(|| messages.iter().rposition(is_nearest))
    });

    let row = if request.with_row { sessions::rows(store, run, &[key.session()])?.pop() } else { None };
    let session = row.map(|row| ShownSession { row, relatives: header.relatives.clone() });
    let resumption =
        request.with_resumption.then(|| resume::resume(store, run, &store[key.session()], request.clock.now));
    Ok(ShowResponse { session, messages, target, header, resumption })
}

/// The entries of `thread` that `extent` takes in. With no position, that is the end.
fn part_of(thread: &Thread, extent: Extent, position: Option<Position>) -> Range<usize> {
    let entries = &thread.entries;
    let at = position.map_or(entries.len().saturating_sub(1), |position| thread.entry_at(position));
    match extent {
        Extent::Whole | Extent::Outline => 0..entries.len(),
        Extent::Turns { context } => thread.turns_around(at, context),
        Extent::Line => {
            let first = position.and_then(|position| entries.iter().position(|entry| entry.is_at(position)));
            first.unwrap_or(at)..entries.len().min(at + 1)
        }
        Extent::Since(time) => {
            let at = entries.iter().position(|entry| entry.time >= time).unwrap_or(entries.len());
            thread.turns_around(at, 0).start..entries.len()
        }
    }
}
