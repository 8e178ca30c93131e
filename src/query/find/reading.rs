//! A thread as the passages that `find` ranks.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::basics::time::Time;
use crate::basics::{path, text};
use crate::model::{
    Call, Entry, Identity, InputKind, Keep, Kind, Position, SessionFacts, SpeechKind, Stance, Thread, ToolCall,
};
use crate::query::ranking::{DocumentPassage, PassageKind, Query};

pub const KEEP: Keep = Keep { outputs: Some(&is_a_command), ..Keep::SPEECH_AND_CHANGES };

/// Of a long command or output, about this many bytes are kept at each end. The middle is seldom what was seen.
const BYTES_AT_EACH_END: usize = 2000;
/// A failure is read more closely, and there are few.
const BYTES_AT_EACH_END_OF_AN_ERROR: usize = 8000;

/// A passage, and where its thread has it.
#[derive(Clone)]
pub struct LoggedPassage {
    pub passage: DocumentPassage,
    pub position: Position,
    pub time: Option<Time>,
    pub identity: Identity,
}

/// All that `find` keeps of one thread.
pub struct ThreadPassages {
    pub facts: SessionFacts,
    pub passages: Vec<LoggedPassage>,
    /// Whether a person gave the assistant work in it, and not only a script or another agent.
    pub is_driven_by_a_person: bool,
}

impl ThreadPassages {
    /// With a `query`, only those lines of commands and output are kept that can matter to it.
    pub fn of(thread: Thread, is_subagents: bool, query: Option<&Query>) -> ThreadPassages {
        let inline = thread.inline_subagents.iter().map(|subagent| (&subagent.thread, true));
        let mut passages = Vec::new();
        for (part, is_subagents) in [(&thread, is_subagents)].into_iter().chain(inline) {
            for entry in part.entries.iter().filter(|_| !part.is_probe) {
                let found = passages_of(entry, is_subagents, thread.facts.project.as_deref());
                for (index, passage) in found.into_iter().enumerate() {
                    let kept = if let Some(query) = query { query.narrow(passage) } else { Some(passage) };
                    let Some(passage) = kept.filter(|passage| !passage.text().is_empty()) else { continue };
                    let is_printed = matches!(passage.kind, PassageKind::Output | PassageKind::Error);
                    let result = entry.call().and_then(|call| call.result.as_ref()).filter(|_| is_printed);
                    let position = result.map_or(entry.position, |result| result.position);
                    passages.push(LoggedPassage {
                        passage,
                        position,
                        time: entry.time,
                        identity: entry.identity.part(index),
                    });
                }
            }
        }
        passages.shrink_to_fit();
        let is_driven_by_a_person = thread.turns.iter().any(|turn| {
            turn.stance != Stance::Aside && thread.opening_of(turn).kind != SpeechKind::Input(InputKind::Scripted)
        });
        ThreadPassages { facts: thread.facts, passages, is_driven_by_a_person }
    }
}

fn passages_of(entry: &Entry, is_subagents: bool, project: Option<&str>) -> Vec<DocumentPassage> {
    let mut passages = Vec::new();
    match &entry.kind {
        Kind::Said(speech) => {
            passages.extend(kind_of(speech.kind, is_subagents).map(|kind| passage(kind, &speech.text)))
        }
        Kind::Call(call) => {
            passages.extend(call.plan.iter().map(|plan| passage(PassageKind::Plan, plan)));
            let paths = call.made_edits().iter().map(|edit| path::relative_to(&edit.path, project));
            passages.extend(paths.map(|path| passage(PassageKind::Path, path)));
            passages.extend(passages_of_command(call));
        }
        Kind::PullRequest(request) => {
            passages.push(passage(PassageKind::PullRequest, &format!("PR #{}", request.number)))
        }
        Kind::Marker(_) | Kind::Sighted(_) => {}
    }
    passages
}

/// The command, what it printed, and the subjects of the commits that it made.
fn passages_of_command(call: &Call) -> Vec<DocumentPassage> {
    let Some(run) = call.shell_run() else { return Vec::new() };
    let commits = run.commits();
    let mut passages = Vec::new();
    if !runs_cclog(run.command) {
        let (kind, bytes) = if run.failed {
            (PassageKind::Error, BYTES_AT_EACH_END_OF_AN_ERROR)
        } else {
            (PassageKind::Output, BYTES_AT_EACH_END)
        };
        passages.push(passage(PassageKind::Command, &both_ends(run.command, BYTES_AT_EACH_END)));
        let mut output = both_ends(&run.output, bytes);
        // Git repeats a new commit's subject after its hash.
        for commit in commits.iter().filter(|commit| !commit.subject.is_empty()) {
            output = output.replace(&format!("] {}", commit.subject), "]").into();
        }
        passages.push(passage(kind, &output));
    }
    passages.extend(commits.iter().map(|commit| passage(PassageKind::Commit, &commit.subject)));
    passages
}

fn is_a_command(call: &dyn ToolCall) -> bool {
    call.shell_command().is_some()
}

/// An assistant that asks cclog has the very words in its own log by then, and afterwards other sessions' text.
fn runs_cclog(command: &str) -> bool {
    static CCLOG: LazyLock<Regex> = LazyLock::new(|| text::pattern(r#"cclog(?:\.exe)?["']? +[a-z-]"#));
    CCLOG.is_match(command)
}

/// About `bytes` from each end of `text`. It cuts between words, because half a secret would not be masked.
fn both_ends(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= 2 * bytes {
        return text.into();
    }
    let head_end = text.as_bytes()[..bytes].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
    let tail_bytes = text.as_bytes()[text.len() - bytes..].iter().skip_while(|&&byte| byte != b'\n').count();
    [&text[..head_end], &text[text.len() - tail_bytes..]].concat().into()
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

pub fn passage(kind: PassageKind, words: &str) -> DocumentPassage {
    DocumentPassage::new(kind, text::clean(words).trim())
}
