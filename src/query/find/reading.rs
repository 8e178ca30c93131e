//! A thread as the passages that `find` ranks.

use std::sync::Arc;

use super::ranker::{Passage, PassageKind};
use crate::basics::time::Time;
use crate::basics::{path, text};
use crate::model::{Entry, Identity, Keep, Kind, Position, SessionFacts, SpeechKind, Thread};

pub const KEEP: Keep = Keep::SPEECH_AND_CHANGES;

/// A passage, and where its thread has it.
#[derive(Clone)]
pub struct LoggedPassage {
    pub passage: Arc<Passage>,
    pub position: Position,
    pub time: Option<Time>,
    pub identity: Identity,
}

/// All that `find` keeps of one thread.
pub struct ThreadPassages {
    pub facts: SessionFacts,
    pub passages: Vec<LoggedPassage>,
}

impl ThreadPassages {
    pub fn of(thread: Thread, is_subagents: bool) -> ThreadPassages {
        let inline = thread.inline_subagents.iter().map(|subagent| (&subagent.thread, true));
        let mut passages = Vec::new();
        for (part, is_subagents) in [(&thread, is_subagents)].into_iter().chain(inline) {
            for entry in part.entries.iter().filter(|_| !part.is_probe) {
                let found = passages_of(entry, is_subagents, thread.facts.project.as_deref());
                for (index, passage) in found.into_iter().enumerate().filter(|(_, found)| !found.text().is_empty()) {
                    let identity = entry.identity.part(index);
                    passages.push(LoggedPassage { passage, position: entry.position, time: entry.time, identity });
                }
            }
        }
        ThreadPassages { facts: thread.facts, passages }
    }
}

fn passages_of(entry: &Entry, is_subagents: bool, project: Option<&str>) -> Vec<Arc<Passage>> {
    let mut passages = Vec::new();
    match &entry.kind {
        Kind::Said(speech) => {
            passages.extend(kind_of(speech.kind, is_subagents).map(|kind| passage(kind, &speech.text)))
        }
        Kind::Call(call) => {
            passages.extend(call.plan.iter().map(|plan| passage(PassageKind::Plan, plan)));
            let paths = call.made_edits().iter().map(|edit| path::relative_to(&edit.path, project));
            passages.extend(paths.map(|path| passage(PassageKind::Path, path)));
            let commits = call.shell_run().map(|run| run.commits()).unwrap_or_default();
            passages.extend(commits.iter().map(|commit| passage(PassageKind::Commit, &commit.subject)));
        }
        Kind::PullRequest(request) => {
            passages.push(passage(PassageKind::PullRequest, &format!("PR #{}", request.number)))
        }
        Kind::Marker(_) => {}
    }
    passages
}

fn kind_of(speech: SpeechKind, is_subagents: bool) -> Option<PassageKind> {
    match speech {
        SpeechKind::Input(_) | SpeechKind::Feedback | SpeechKind::Answer => Some(PassageKind::Prompt),
        SpeechKind::HandedPlan => Some(PassageKind::Plan),
        SpeechKind::Reply if !is_subagents => Some(PassageKind::Reply),
        SpeechKind::Reply | SpeechKind::PeerMessage => Some(PassageKind::Report),
        // The call that proposed a plan has its text, whether it was accepted or not.
        SpeechKind::AcceptedPlan
        | SpeechKind::Thinking
        | SpeechKind::Task
        | SpeechKind::Context
        | SpeechKind::Summary => None,
    }
}

pub fn passage(kind: PassageKind, words: &str) -> Arc<Passage> {
    Arc::new(Passage::new(kind, text::clean(words).trim()))
}
