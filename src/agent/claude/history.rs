//! `history.jsonl`, which has all that the person typed, and which the cleanup leaves alone.
//!
//! The entries of a session whose transcript is gone are turned into the records that the transcript had for
//! them. So everything else reads such a session like any other.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::{Captures, Regex};
use serde::Serialize;

use super::record::time_in_millis;
use super::wrapping::is_setup_command;
use crate::agent::{RebuiltTranscript, walk};
use crate::basics::problems::Problems;
use crate::basics::text::{counted, pattern};
use crate::basics::time::Time;
use crate::jsonl::{self, mend_surrogates, object};
use crate::model::FastMap;

const HISTORY: &str = "history.jsonl";

object! {
    /// One thing that was typed.
    HistoryEntry {
        "display" => typed,
        "pastedContents" => pastes,
        "timestamp" => timestamp,
        "project" => project,
        "sessionId" => session,
    }
}

/// As much of a `user` record as an entry tells.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TypedRecord<'a> {
    r#type: &'static str,
    uuid: String,
    timestamp: Option<Time>,
    cwd: Option<&'a str>,
    prompt_source: &'static str,
    message: TypedMessage,
}

#[derive(Serialize)]
struct TypedMessage {
    content: String,
}

/// A transcript for each session in the history of `root` that `is_known` denies, and in which something was asked.
pub fn rebuilt(root: &Path, is_known: &dyn Fn(&str) -> bool, problems: &Problems) -> Vec<RebuiltTranscript> {
    let path = root.join(HISTORY);
    let text = walk::text_if_any(&path, problems);
    let text = mend_surrogates(&text);
    let mut by_session: FastMap<_, Vec<HistoryEntry>> = FastMap::default();
    let mut unreadable = 0;
    for line in text.split_inclusive('\n').filter(|line| !line.trim().is_empty()) {
        let mut entry = HistoryEntry::default();
        if !jsonl::read_record(line.trim(), &mut entry) || !entry.typed.is_string() {
            // A last line with no end is still being written.
            unreadable += usize::from(line.ends_with('\n'));
        } else if let Some(session) = entry.session.words().filter(|session| !is_known(session)) {
            by_session.entry(session).or_default().push(entry);
        }
    }
    if unreadable > 0 {
        problems.warn(format!("skipped {} of {}", counted(unreadable, "unreadable line"), path.display()));
    }
    let asking =
        Vec::from_iter(by_session).into_par_iter().filter(|(_, entries)| entries.iter().any(asks_for_something));
    let rebuild = |(session, entries): (Cow<str>, Vec<HistoryEntry>)| RebuiltTranscript {
        source: path.clone(),
        text: transcript(&session, &entries),
        session: session.into_owned(),
    };
    asking.map(rebuild).collect()
}

/// A launch in which the person only typed `/resume` or `/exit` never had a transcript.
fn asks_for_something(entry: &HistoryEntry) -> bool {
    let typed = entry.typed.text().unwrap_or_default();
    slash_command(&typed).is_none_or(|(name, _)| !is_setup_command(name))
}

fn transcript(session: &str, entries: &[HistoryEntry]) -> String {
    let mut text = String::new();
    for (index, entry) in entries.iter().enumerate() {
        let project = entry.project.words();
        let record = TypedRecord {
            r#type: "user",
            uuid: format!("{session}-{index}"),
            timestamp: time_in_millis(entry.timestamp).or_else(|| Time::parse(&entry.timestamp.text()?)),
            cwd: project.as_deref(),
            prompt_source: "typed",
            message: TypedMessage { content: with_command_tags(with_pastes(entry)) },
        };
        text += &serde_json::to_string(&record).expect("a record is plain data");
        text.push('\n');
    }
    text
}

/// What was typed, with each paste in the place of its label. Of a long paste the history has only the label.
fn with_pastes(entry: &HistoryEntry) -> String {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[Pasted text #([0-9]+)[^\]\n]*\]"));
    let paste = |label: &Captures| {
        let content = entry.pastes.get(&label[1]).get("content");
        content.text().map_or_else(|| label[0].to_owned(), String::from)
    };
    LABEL.replace_all(&entry.typed.text().unwrap_or_default(), paste).into_owned()
}

fn with_command_tags(typed: String) -> String {
    if let Some((name, arguments)) = slash_command(&typed) {
        return format!("<command-name>/{name}</command-name><command-args>{arguments}</command-args>");
    }
    match typed.strip_prefix('!') {
        Some(command) => format!("<bash-input>{command}</bash-input>"),
        None => typed,
    }
}

/// The name and the arguments of a slash command. A prompt can start with a slash too, as part of a path.
fn slash_command(typed: &str) -> Option<(&str, &str)> {
    let command = typed.strip_prefix('/')?;
    let (name, arguments) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:".contains(&byte));
    is_name.then_some((name, arguments))
}
