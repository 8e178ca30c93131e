//! What the browser's parts say to each other.

use std::path::PathBuf;
use std::sync::Arc;

use cclog::query::Masked;
use cclog::query::diff::DiffResponse;
use cclog::query::find::{Catalogue, FindResponse};
use cclog::query::ranking::Highlighter;
use cclog::query::show::ShowResponse;
use cclog::store::{Notice, Place, Store};

use super::Exit;

/// Something that a key has asked for, and that only the main loop can do.
pub enum Effect {
    Ask(WorkerRequest),
    /// Put this text on the clipboard.
    Copy(String),
    /// Draw everything again, as after another program has written to the terminal.
    Redraw,
    /// Stop, as Ctrl-Z stops any program.
    Suspend,
    Leave(Exit),
}

/// Work for the worker.
pub enum WorkerRequest {
    /// The logs have been read further.
    Restock(Stock),
    List(ListChange),
    OpenChosen,
    ResumeChosen,
    /// Open a conversation over the one that is open.
    Open(ConversationPlace),
    /// Close the conversation that was opened last.
    Close,
    /// Write the open conversation to this file, masked.
    ExportToFile(PathBuf),
    /// Add up what the session of the open conversation changed.
    Diff,
    /// Sum the open conversation up.
    Brief,
    Stop,
}

/// A change to what the list shows.
pub enum ListChange {
    Words(String),
    /// Choose the session this many places further down.
    Step(isize),
    /// Choose the session at this position.
    Choose(usize),
    /// The list has room for this many sessions.
    Room(usize),
    /// Narrow the list to a project, or widen it again if it is narrowed.
    Narrow(WhichProject),
}

/// The project that the list is narrowed to.
#[derive(Clone, Copy, PartialEq)]
pub enum WhichProject {
    OfCurrentFolder,
    OfChosenSession,
}

/// What the worker has to say. Each request to open, to resume or for a page gets exactly one answer.
pub enum WorkerAnswer {
    List(Box<ListPage>),
    Opened(Box<Transcript>, Arc<Highlighter>),
    /// The conversation at this depth has changed. The first one opened has depth 1.
    Changed(Box<Transcript>, usize),
    Diff(Box<Masked<DiffResponse>>),
    /// A brief, in Markdown.
    Brief(String),
    Resume(ConversationPlace),
    /// There is nothing to open or resume, for this reason.
    Refused(String),
    Told(Remark),
}

/// A line for the user, which stays until the next key.
pub enum Remark {
    Note(String),
    Problem(String),
}

/// The logs, as far as they have been read.
#[derive(Clone, Default)]
pub struct Stock {
    pub store: Arc<Store>,
    pub catalogue: Arc<Catalogue>,
    /// The share that has been read, in percent, until the first reading is complete.
    pub loading: Option<u64>,
    pub notices: Vec<Notice>,
}

/// A place in the logs, with the store in which its keys are valid.
#[derive(Clone)]
pub struct ConversationPlace {
    pub store: Arc<Store>,
    pub place: Place,
}

/// The part of the list that is on screen.
pub struct ListPage {
    pub response: Masked<FindResponse>,
    /// The positions of the response's first session, and of the chosen one.
    pub first: usize,
    pub chosen: usize,
    pub has_words: bool,
    /// The name of the project that the list is narrowed to.
    pub project: Option<String>,
    pub loading: Option<u64>,
    pub notices: Vec<Notice>,
}

/// A whole conversation, and the place that it was opened at.
pub struct Transcript {
    pub target: ConversationPlace,
    pub response: Masked<ShowResponse>,
    pub notices: Vec<Notice>,
}

/// What a screen wants done about a gesture, beyond what it did to itself.
pub enum Reaction {
    None,
    Ask(WorkerRequest),
    /// Ask, and keep further keys until the answer comes, since they are meant for the screen that it brings.
    AskAndWait(WorkerRequest),
    Copy(String),
    Tell(Remark),
    Help,
    Back,
    Leave(Exit),
}
