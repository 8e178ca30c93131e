//! The entries of a conversation into messages.

use rayon::prelude::*;

use std::ops::Range;

use super::message::{Content, MarkerLine, Message, ToolLine, Trouble, Words};
use crate::basics::time::Clock;
use crate::basics::{path, text};
use crate::model::{
    self, Call, CallResult, EditBasis, Kind, Marker, Outcome, Plan, Position, Speech, SpeechKind, SubagentStart, Thread,
};
use crate::query::Reference;
use crate::store::{Store, ThreadKey};

/// An input of one line that is no longer than this says no more than the call's subject does.
const SHORT_INPUT: usize = 60;

/// What is needed to make messages of the entries of one thread.
pub struct MessageMaker<'a> {
    pub store: &'a Store,
    pub key: ThreadKey,
    pub thread: &'a Thread,
    /// All that is at this position is shown.
    pub revealed: Option<Position>,
    /// Paths below this folder are shown from there on.
    pub project: Option<&'a str>,
    pub clock: Clock,
}

impl MessageMaker<'_> {
    pub fn messages(&self, entries: Range<usize>) -> Vec<Message> {
        entries.into_par_iter().filter_map(|index| self.message(index)).collect()
    }

    fn message(&self, index: usize) -> Option<Message> {
        let entry = &self.thread.entries[index];
        let content = match &entry.kind {
            Kind::Said(speech) if speech.kind == SpeechKind::Summary && self.revealed != Some(entry.position) => {
                return None;
            }
            Kind::Said(speech) => Content::Words(words(speech)),
            Kind::Call(call) if self.is_shown_by_its_script(call, index) || self.is_shown_by_its_patch(call, index) => {
                return None;
            }
            Kind::Call(call) => Content::Tool(Box::new(self.tool_line(call))),
            // The header lists these.
            Kind::PullRequest(_) => return None,
            Kind::Sighted(_) => return None,
            Kind::Marker(marker) => Content::Marker(self.marker_line(marker, index)?),
        };
        let reference = Reference::to(self.store, self.key.place(entry.position));
        Some(Message { reference, time: entry.time, content })
    }

    /// A script is shown with its commands in it. But it does not fail when one of them does.
    fn is_shown_by_its_script(&self, call: &Call, index: usize) -> bool {
        let is_revealed = call.result.as_ref().is_some_and(|result| Some(result.position) == self.revealed);
        let before = index.checked_sub(1).and_then(|before| self.thread.entries[before].call());
        let has_failed_with_it =
            before.is_some_and(|script| !script.is_step && script.outcome() == Some(&Outcome::Failed));
        let says_no_more = call.outcome() == Some(&Outcome::Done) || has_failed_with_it;
        call.is_step && call.command.is_some() && says_no_more && !is_revealed
    }

    /// A script that only applies a patch says no more than the step that follows it.
    fn is_shown_by_its_patch(&self, call: &Call, index: usize) -> bool {
        let next = self.thread.entries.get(index + 1).and_then(|next| next.call());
        let is_plain =
            !call.is_step && !call.is_in_full && call.command.is_none() && call.outcome() == Some(&Outcome::Done);
        is_plain && self.revealed.is_none() && next.is_some_and(|next| next.is_step && next.command.is_none())
    }

    fn marker_line(&self, marker: &Marker, index: usize) -> Option<MarkerLine> {
        let (event, detail) = match marker {
            Marker::Media(name) => ("Attached".into(), Some(name.clone())),
            Marker::Interrupt => ("Interrupted".into(), None),
            Marker::Compaction { is_automatic: true } => ("Context compacted automatically".into(), None),
            Marker::Compaction { is_automatic: false } => ("Context compacted".into(), None),
            Marker::Rewind(_) => {
                let replaced = self.thread.entries[self.thread.first_taken_back_by(index)?.opening].time;
                (format!("Rewound: the next prompt replaces the one of {}", self.clock.minute(replaced)), None)
            }
        };
        Some(MarkerLine { event, detail })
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
            output: result
                .filter(|result| call.is_in_full || Some(result.position) == self.revealed)
                .and_then(tools_output),
        }
    }

    /// The diffs of the call's edits. Each is under its file's name, unless the subject gives that already.
    fn diff(&self, call: &Call) -> Option<String> {
        if call.edits.is_empty() {
            return None;
        }
        let mut diff = String::new();
        for edit in &call.edits {
            // A script's texts are good enough to match lines by, but are no diff.
            if edit.basis == EditBasis::Script {
                diff += &format!("@@ {}: the command may have edited it\n", self.relative(&edit.path));
                continue;
            }
            if call.edits.len() > 1 || edit.path != call.subject {
                diff += &format!("@@ {}\n", self.relative(&edit.path));
            }
            diff += &model::unified(&edit.diff());
        }
        Some(printable(&diff))
    }

    fn subagent_reference(&self, start: &SubagentStart) -> Option<Reference> {
        let thread = match &start.subagent {
            Some(id) => self.store.thread_of(self.store[self.key.session()].subagent(id)?.key),
            None => self.key,
        };
        Some(Reference::to(self.store, thread.place(start.position)))
    }

    fn relative<'p>(&self, path: &'p str) -> &'p str {
        path::relative_to(path, self.project)
    }
}

fn words(speech: &Speech) -> Words {
    let pairs: Vec<String> =
        speech.answers.iter().map(|pair| format!("{}\n→ {}", pair.question, pair.answer)).collect();
    let text = if pairs.is_empty() { printable(&speech.text) } else { printable(&pairs.join("\n\n")) };
    Words { kind: speech.kind, text }
}

fn trouble(call: &Call) -> Option<Trouble> {
    match call.outcome() {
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

fn printable(words: &str) -> String {
    text::clean(words).trim_end().to_owned()
}
