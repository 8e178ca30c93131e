//! The things that a thread is made of.

use std::sync::Arc;

use super::call::{Call, CallResult};
use crate::basics::time::Time;
use crate::model::event::{PullRequest, Rewind};
use crate::model::identity::Identity;
use crate::model::part::InputKind;
use crate::model::position::Position;
use crate::model::sighting::Sighting;
use crate::model::tool::Answer;

/// One thing that was said or done, and where and when.
#[derive(Clone)]
pub struct Entry {
    pub position: Position,
    pub time: Option<Time>,
    /// It is the same for the entry's copy in a fork.
    pub identity: Identity,
    /// Whether a fork copied it from a session that is gone. Its time is then false, so it is in no total.
    pub is_inherited: bool,
    /// Its number in the client's own count, where the client keeps one. Rewinds and forks point to it.
    pub ordinal: Option<u64>,
    /// The working directory at the time.
    pub cwd: Option<Arc<str>>,
    /// The git branch at the time.
    pub branch: Option<Arc<str>>,
    pub kind: Kind,
}

/// What an entry holds. Edits and commits are what came of a call, and so are part of that.
#[derive(Clone)]
pub enum Kind {
    Said(Speech),
    Call(Box<Call>),
    /// The thread first linked to this pull request, or opened it.
    PullRequest(Box<PullRequest>),
    Marker(Marker),
    /// The client looked at a file by itself. Only a file's history asks for these.
    Sighted(Box<Sighting>),
}

/// Something that somebody said.
#[derive(Clone)]
pub struct Speech {
    pub kind: SpeechKind,
    pub text: String,
    /// For the person's answers, each with its question. `text` has the answers alone.
    pub answers: Box<[Answer]>,
}

/// Who said something, and on what occasion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpeechKind {
    /// The person typed it.
    Input(InputKind),
    /// The person said it on refusing a call.
    Feedback,
    /// The person answered the assistant's questions.
    Answer,
    /// The assistant proposed this plan, and the person accepted it.
    AcceptedPlan,
    /// The person accepted this plan, and the client gave it to a fresh context as a prompt.
    HandedPlan,
    Reply,
    Thinking,
    /// An agent asked it of the subagent whose thread this is.
    Task,
    /// Another session sent it.
    PeerMessage,
    /// The client added it in the person's name.
    Context,
    /// The client summed up the conversation so far, to compact it or for a person who was away.
    Summary,
}

/// Something that happened, rather than was said.
#[derive(Clone)]
pub enum Marker {
    /// The person attached an image or a document of this media type.
    Media(String),
    Interrupt,
    Compaction {
        is_automatic: bool,
    },
    /// The person went back in the conversation. The turns say what that took back.
    Rewind(Rewind),
}

impl Speech {
    pub fn new(kind: SpeechKind, text: String) -> Speech {
        Speech { kind, text, answers: Box::default() }
    }
}

impl SpeechKind {
    /// Whether the words are the person's own.
    pub fn is_typed(self) -> bool {
        matches!(self, SpeechKind::Input(_) | SpeechKind::Feedback | SpeechKind::Answer)
    }

    pub fn is_plan(self) -> bool {
        matches!(self, SpeechKind::AcceptedPlan | SpeechKind::HandedPlan)
    }

    /// Whether it counts as a prompt, in every command that counts them.
    pub fn is_prompt(self) -> bool {
        matches!(self, SpeechKind::Input(kind) if kind.is_prompt())
    }

    pub fn opens_a_turn(self) -> bool {
        matches!(self, SpeechKind::Input(_) | SpeechKind::HandedPlan)
    }
}

impl Entry {
    /// An entry that no one event stands behind, and so has no more than a place and a time.
    pub fn new(position: Position, time: Option<Time>, identity: Identity, kind: Kind) -> Entry {
        Entry { position, time, identity, is_inherited: false, ordinal: None, cwd: None, branch: None, kind }
    }

    pub fn speech(&self) -> Option<&Speech> {
        match &self.kind {
            Kind::Said(speech) => Some(speech),
            _ => None,
        }
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn is_prompt(&self) -> bool {
        self.speech().is_some_and(|speech| speech.kind.is_prompt())
    }

    /// An entry for something that came of this entry's call, at its `result`.
    pub fn at_result(&self, result: &CallResult, kind: Kind) -> Entry {
        let (cwd, branch) = (self.cwd.clone(), self.branch.clone());
        let identity = self.identity.part("result");
        Entry { position: result.position, time: result.time, identity, cwd, branch, kind, ..*self }
    }

    /// Whether the entry, or the result of its call, is at `position`.
    pub fn is_at(&self, position: Position) -> bool {
        let result = self.call().and_then(|call| call.result.as_ref());
        self.position == position || result.is_some_and(|result| result.position == position)
    }
}
