//! The entries of a session as rows.

use serde::Serialize;

use crate::basics::time::Time;
use crate::model::{Call, CallsKept, Changes, Entry, InputKind, Keep, Kind, Marker, Outcome, SpeechKind, Thread};
use crate::query::{Reference, SessionName, maskable};
use crate::store::{Occurrence, Store, ThreadKey};

pub const KEEP: Keep = Keep { calls: CallsKept::All, ..Keep::SPEECH_AND_CHANGES };

/// One thing that was said or done. The order of the fields is that of the CSV columns.
#[derive(Serialize)]
pub struct Row {
    pub agent: &'static str,
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Option<Time>,
    pub repository: Option<String>,
    pub branch: Option<String>,
    #[serde(flatten)]
    pub deed: Deed,
}

/// The part of a row that says what happened.
#[derive(Default, Serialize)]
pub struct Deed {
    pub kind: &'static str,
    pub text: Option<String>,
    pub tool: Option<String>,
    pub path: Option<String>,
    pub status: Option<&'static str>,
    /// The hash of a commit, where the log has it.
    pub hash: Option<String>,
}

maskable!(Row { session, reference, repository, branch, deed } except { agent, time });
maskable!(Deed { text, tool, path } except { kind, status, hash });

/// The rows of a session's `threads`, oldest first. They have not been linked, so each call's status is as it was logged.
pub fn of_session(store: &Store, threads: &[(ThreadKey, Thread)], repository: Option<&str>) -> Vec<Occurrence<Row>> {
    let mut entries: Vec<(ThreadKey, &Entry, bool)> = Vec::new();
    for (key, thread) in threads {
        entries.extend(thread.entries.iter().map(|entry| (*key, entry, false)));
        for inline in &thread.inline_subagents {
            entries.extend(inline.thread.entries.iter().map(|entry| (*key, entry, inline.is_repetition)));
        }
    }
    entries.retain(|(_, entry, _)| !entry.is_inherited);
    entries.sort_by_key(|&(_, entry, is_repetition)| (entry.time, is_repetition));
    // A commit that was amended or rebased has one row, as it ended up.
    let mut changes = Changes::default();
    entries.iter().for_each(|(_, entry, _)| changes.add(entry));

    let mut rows = Vec::new();
    for (key, entry, is_repetition) in entries {
        let session = &store[key.session()];
        let mut deeds = Vec::from_iter(deed_of(entry).filter(|_| !is_repetition));
        deeds.extend(entry.call().into_iter().flat_map(|call| effects_of(call, &mut changes)));
        for deed in deeds {
            let identity = entry.identity.part((
                deed.kind,
                &deed.path,
                &deed.hash,
                deed.text.as_ref().filter(|_| deed.kind == "commit"),
            ));
            let item = Row {
                agent: session.agent.names().id,
                session: SessionName::of(session),
                reference: Reference::to(store, key.place(entry.position)),
                time: entry.time,
                repository: repository.map(String::from),
                branch: entry.branch.as_deref().map(String::from),
                deed,
            };
            rows.push(Occurrence { session: session.key, identity, time: entry.time, item });
        }
    }
    rows
}

fn deed_of(entry: &Entry) -> Option<Deed> {
    let with_text = |kind, text: &str| Deed { kind, text: Some(text.to_owned()), ..Deed::default() };
    match &entry.kind {
        Kind::Said(speech) => Some(with_text(kind_of(speech.kind)?, &speech.text)),
        Kind::Call(call) if call.is_lost() || (call.is_step && call.command.is_none()) => None,
        Kind::Call(call) => Some(Deed {
            tool: Some(call.name.clone()),
            path: call.edits.first().map(|edit| edit.path.clone()),
            status: call.outcome().map(|outcome| match outcome {
                Outcome::Done | Outcome::Answered(_) => "ok",
                Outcome::Failed => "failed",
                Outcome::Refused { .. } => "refused",
            }),
            ..with_text(if call.is_step { "step" } else { "call" }, call.command.as_ref().unwrap_or(&call.subject))
        }),
        Kind::PullRequest(request) => Some(with_text("pull_request", &request.url)),
        Kind::Marker(Marker::Interrupt) => Some(Deed { kind: "interrupt", ..Deed::default() }),
        Kind::Marker(_) | Kind::Sighted(_) => None,
    }
}

fn kind_of(speech: SpeechKind) -> Option<&'static str> {
    Some(match speech {
        _ if speech.is_prompt() => "prompt",
        SpeechKind::Input(InputKind::Scripted) => "scripted",
        SpeechKind::Input(kind) if kind.is_command() => "command",
        SpeechKind::Input(_) => "queued",
        SpeechKind::Feedback => "feedback",
        SpeechKind::Answer => "answer",
        SpeechKind::AcceptedPlan | SpeechKind::HandedPlan => "plan",
        SpeechKind::Reply => "reply",
        _ => return None,
    })
}

/// The edits and the commits of `call`. Its commits are taken out of `unlisted`.
fn effects_of(call: &Call, unlisted: &mut Changes) -> Vec<Deed> {
    let effect = |kind| Deed { kind, tool: Some(call.name.clone()), status: Some("ok"), ..Deed::default() };
    let mut deeds =
        Vec::from_iter(call.made_edits().iter().map(|edit| Deed { path: Some(edit.path.clone()), ..effect("edit") }));
    for commit in call.shell_run().iter().flat_map(|run| run.commits()) {
        if let Some(place) = unlisted.commits.iter().position(|standing| *standing == commit) {
            unlisted.commits.remove(place);
            deeds.push(Deed { text: Some(commit.subject), hash: commit.hash, ..effect("commit") });
        }
    }
    deeds
}
