//! The entries of a conversation into messages.

use rayon::prelude::*;

use super::message::{Content, Manner, Marker, Message, Speaker, Speech, ToolLine, Trouble};
use crate::basics::time::{Clock, Time};
use crate::basics::{path, text};
use crate::model::{self, Body, Call, CallResult, Entry, InputKind, Outcome, Plan, SubagentStart};
use crate::query::Reference;
use crate::store::{LogFile, Store};

/// An input of one line that is no longer than this says no more than the call's subject does.
const SHORT_INPUT: usize = 60;

/// What is needed to make messages of the entries of one file.
pub struct MessageMaker<'a> {
    pub store: &'a Store,
    pub file: &'a LogFile,
    /// Paths below this folder are shown from there on.
    pub project: Option<&'a str>,
    pub clock: Clock,
}

impl MessageMaker<'_> {
    pub fn messages(&self, entries: &[Entry]) -> Vec<Message> {
        entries.par_iter().flat_map_iter(|entry| self.messages_of(entry)).collect()
    }

    /// An entry makes one message, and a call makes a second if the person answered or refused it, or accepted its plan.
    fn messages_of(&self, entry: &Entry) -> Vec<Message> {
        let mut messages = vec![self.message(entry.line, entry.time, self.content(&entry.body))];
        if let Some(call) = entry.call()
            && let Some(result) = &call.result
            && let Some(words) = persons_reply(call, &result.outcome)
        {
            messages.push(self.message(result.line, result.time, words));
        }
        messages
    }

    fn message(&self, line: u64, time: Option<Time>, content: Content) -> Message {
        Message { reference: Reference::to_line(self.store, self.file.key, line), time, content }
    }

    fn content(&self, body: &Body) -> Content {
        match body {
            Body::Input(kind, words) => speech(Speaker::Person, manner_of(*kind), words),
            Body::Reply(words) => speech(Speaker::Assistant, None, words),
            Body::Thinking(words) => speech(Speaker::Thinking, None, words),
            Body::Task(task) => speech(Speaker::Other, Some(Manner::SubagentTask), &task.text),
            Body::Context(words) => speech(Speaker::Other, Some(Manner::ClientText), words),
            Body::Plan(plan) => speech(Speaker::Other, Some(Manner::Plan), &plan.text),
            Body::PeerMessage(message) => speech(Speaker::Other, Some(Manner::PeerMessage), &message.body),
            Body::Media(name) => marker("Attached", Some(name)),
            Body::Interrupt => marker("Interrupted", None),
            Body::Compaction { is_automatic: true } => marker("Context compacted automatically", None),
            Body::Compaction { is_automatic: false } => marker("Context compacted", None),
            Body::Rewind { replaced } => {
                marker(&format!("Rewound: the next prompt replaces the one of {}", self.clock.minute(*replaced)), None)
            }
            Body::Call(call) => Content::Tool(Box::new(self.tool_line(call))),
        }
    }

    fn tool_line(&self, call: &Call) -> ToolLine {
        let subject = if call.plan.is_some() { Plan::title_of(&call.subject) } else { self.relative(&call.subject) };
        let input = call.input.as_deref().filter(|input| input.contains('\n') || input.len() > SHORT_INPUT);
        let result = call.result.as_ref();
        ToolLine {
            name: call.name.clone(),
            subject: subject.to_owned(),
            trouble: trouble(call),
            subagent: call.subagent.as_ref().and_then(|start| self.subagent_reference(start)),
            saved_output: result.and_then(|result| result.saved_output.clone()),
            media: result.map(|result| result.media.clone()).unwrap_or_default(),
            input: input.map(printable),
            diff: if call.is_in_full { self.diff(call) } else { None },
            output: result.and_then(tools_output),
        }
    }

    /// The diffs of the call's edits. Each is under its file's name, unless the subject gives that already.
    fn diff(&self, call: &Call) -> Option<String> {
        if call.edits.is_empty() {
            return None;
        }
        let mut diff = String::new();
        for edit in &call.edits {
            if call.edits.len() > 1 || edit.path != call.subject {
                diff += &format!("@@ {}\n", self.relative(&edit.path));
            }
            diff += &model::unified(&edit.diff());
        }
        Some(printable(&diff))
    }

    fn subagent_reference(&self, start: &SubagentStart) -> Option<Reference> {
        let file = match &start.subagent {
            Some(id) => self.store[self.file.key.session].subagent(id)?,
            None => self.file,
        };
        Some(Reference::to_line(self.store, file.key, start.line))
    }

    fn relative<'p>(&self, path: &'p str) -> &'p str {
        path::relative_to(path, self.project)
    }
}

fn manner_of(kind: InputKind) -> Option<Manner> {
    match kind {
        InputKind::Prompt | InputKind::SlashCommand => None,
        InputKind::MidTurn => Some(Manner::MidTurn),
        InputKind::Scripted => Some(Manner::Scripted),
        InputKind::ShellCommand => Some(Manner::ShellCommand),
    }
}

fn persons_reply(call: &Call, outcome: &Outcome) -> Option<Content> {
    match outcome {
        Outcome::Done => call.plan.as_deref().map(|plan| speech(Speaker::Other, Some(Manner::Plan), plan)),
        Outcome::Refused { feedback: Some(words) } => Some(speech(Speaker::Person, Some(Manner::Refusal), words)),
        Outcome::Answered(answers) => {
            let pairs: Vec<String> =
                answers.iter().map(|pair| format!("{}\n→ {}", pair.question, pair.answer)).collect();
            Some(speech(Speaker::Person, Some(Manner::Answer), &pairs.join("\n\n")))
        }
        _ => None,
    }
}

fn trouble(call: &Call) -> Option<Trouble> {
    match call.result.as_ref().map(|result| &result.outcome) {
        Some(Outcome::Failed) => Some(Trouble::Failed),
        Some(Outcome::Refused { .. }) => Some(Trouble::Refused),
        None if call.subagent.is_none() => Some(Trouble::NoResult),
        _ => None,
    }
}

/// The output of a refused or answered call is only the client's wording of what the person said.
fn tools_output(result: &CallResult) -> Option<String> {
    match result.outcome {
        Outcome::Done | Outcome::Failed => result.output.as_deref().map(printable).filter(|output| !output.is_empty()),
        Outcome::Refused { .. } | Outcome::Answered(_) => None,
    }
}

fn speech(speaker: Speaker, manner: Option<Manner>, words: &str) -> Content {
    Content::Speech(Speech { speaker, manner, text: printable(words) })
}

fn marker(event: &str, detail: Option<&str>) -> Content {
    Content::Marker(Marker { event: event.to_owned(), detail: detail.map(String::from) })
}

fn printable(words: &str) -> String {
    text::clean(words).trim_end().to_owned()
}
