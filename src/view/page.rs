//! What every format shows. All log text is cleaned and masked on its way in here, so no format can leak it.

use rayon::prelude::*;

use crate::agent::claude as log;
use crate::agent::claude::{Injection, Outcome, Typed};
use crate::basics::path;
use crate::basics::secrets::Redactor;
use crate::basics::text::{self, counted};
use crate::basics::time::{Clock, Time};
use crate::query::transcript::{Body, Call, Entry, Outcomes};
use crate::store::{Facts, LogFile, Session};
use crate::view::units;

/// In columns. The rest of a call's subject is in its input.
const LONGEST_SUBJECT: usize = 200;

pub struct Page {
    pub title: String,
    /// Each a label and its lines.
    pub facts: Vec<(&'static str, Vec<String>)>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub reference: String,
    pub time: Option<Time>,
    /// The time as the user's clock shows it.
    pub when: String,
    pub block: Block,
}

pub enum Block {
    Speech {
        speaker: Speaker,
        manner: Option<&'static str>,
        text: String,
    },
    Tool(Tool),
    /// Something that happened, rather than was said.
    Marker(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Person,
    Assistant,
    Thinking,
    /// The client, or another agent.
    Other,
}

#[derive(Default)]
pub struct Tool {
    pub name: String,
    pub subject: String,
    /// Why the call did not go through, if it did not.
    pub trouble: Option<&'static str>,
    /// A subagent's reference, a saved output, an image.
    pub pointers: Vec<String>,
    pub input: Option<String>,
    /// Each line starts with `+`, `-`, a space or `@`.
    pub diff: Option<String>,
    pub output: Option<String>,
}

impl Speaker {
    pub fn name(self) -> &'static str {
        match self {
            Speaker::Person => "You",
            Speaker::Assistant | Speaker::Thinking => "Claude",
            Speaker::Other => "Context",
        }
    }
}

impl Block {
    /// Whose heading the block goes under.
    pub fn speaker(&self) -> Option<Speaker> {
        match self {
            Block::Speech { speaker: Speaker::Thinking, .. } | Block::Tool(_) => Some(Speaker::Assistant),
            Block::Speech { speaker, .. } => Some(*speaker),
            Block::Marker(_) => None,
        }
    }

    pub fn manner(&self) -> Option<&'static str> {
        if let Block::Speech { manner, .. } = self { *manner } else { None }
    }
}

impl Page {
    /// The items in runs that share a heading: all that the assistant does in a row, or one other item.
    pub fn sections(&self) -> Vec<&[Item]> {
        let is_assistant = |item: &Item| item.block.speaker() == Some(Speaker::Assistant);
        self.items.chunk_by(|a, b| is_assistant(a) && is_assistant(b)).collect()
    }
}

pub struct PageBuilder<'a> {
    pub session: &'a Session,
    pub file: &'a LogFile,
    pub facts: &'a Facts,
    pub clock: Clock,
    pub redactor: &'a Redactor,
}

impl PageBuilder<'_> {
    /// `outcomes` are given for a whole session, and not for an excerpt.
    pub fn build(&self, entries: &[Entry], outcomes: Option<&Outcomes>) -> Page {
        let page = self.assemble(entries, outcomes);
        // A password that was known by its name in one place may stand bare in another.
        if self.redactor.remember_secrets() { self.assemble(entries, outcomes) } else { page }
    }

    fn assemble(&self, entries: &[Entry], outcomes: Option<&Outcomes>) -> Page {
        Page {
            title: self.line(self.facts.heading.title.as_deref().unwrap_or("Untitled session"), LONGEST_SUBJECT),
            facts: self.fact_lines(entries, outcomes),
            items: entries.par_iter().flat_map_iter(|entry| self.items(entry)).collect(),
        }
    }

    fn fact_lines(&self, entries: &[Entry], outcomes: Option<&Outcomes>) -> Vec<(&'static str, Vec<String>)> {
        let Facts { heading, branch, started, ended, .. } = self.facts;
        let zone = |time: &Time| {
            format!(
                "{} to {} (UTC{})",
                self.clock.minute(*started),
                self.clock.minute(*ended),
                self.clock.offset(*time)
            )
        };
        let mut facts = vec![
            ("Session", vec![self.session.id.clone()]),
            ("Subagent", self.file.agent.iter().cloned().collect()),
            ("Project", heading.project.iter().cloned().collect()),
            ("Branch", branch.iter().cloned().collect()),
            ("When", ended.iter().map(zone).collect()),
        ];
        if let Some(Outcomes { files, commits }) = outcomes {
            let prompts =
                entries.iter().filter(|entry| matches!(entry.body, Body::Typed(how, _) if how.is_prompt())).count();
            let calls = entries.iter().filter_map(Entry::call).count();
            let shown = format!("{}, {}", counted(prompts, "prompt"), counted(calls, "tool call"));
            let file =
                |(path, &edits): (&String, &u64)| format!("{} ({})", self.relative(path), counted(edits, "edit"));
            facts.extend([
                ("Size", vec![units::size(self.session.bytes())]),
                ("Shown", vec![shown]),
                ("Edited", files.iter().map(file).collect()),
                ("Commits", commits.iter().map(|(hash, subject)| format!("{hash} {subject}")).collect()),
            ]);
        }
        facts.retain(|(_, lines)| !lines.is_empty());
        facts.iter_mut().flat_map(|(_, lines)| lines).for_each(|line| *line = self.line(line, usize::MAX));
        facts
    }

    fn items(&self, entry: &Entry) -> Vec<Item> {
        let speech = |speaker, manner, text: &str| Block::Speech { speaker, manner, text: self.text(text) };
        let block = match &entry.body {
            Body::Typed(how, words) => {
                let manner = match how {
                    Typed::Prompt | Typed::SlashCommand => None,
                    Typed::MidTurn => Some("while Claude worked"),
                    Typed::Scripted => Some("from a script"),
                    Typed::ShellCommand => Some("ran in the shell"),
                };
                speech(Speaker::Person, manner, words)
            }
            Body::Reply(words) => speech(Speaker::Assistant, None, words),
            Body::Thinking(words) => speech(Speaker::Thinking, None, words),
            Body::Brief(words) => speech(Speaker::Other, Some("task for the subagent"), words),
            Body::Injected(Injection::Other, words) => speech(Speaker::Other, Some("added by the client"), words),
            Body::Injected(kind, words) => {
                let label = if *kind == Injection::Plan { "Plan accepted" } else { "Message from another agent" };
                Block::Marker(format!("{label}: {}", self.line(log::gist(*kind, words), LONGEST_SUBJECT)))
            }
            Body::Media(name) => Block::Marker(format!("Attached: {}", self.line(name, LONGEST_SUBJECT))),
            Body::Interrupt => Block::Marker("Interrupted".into()),
            Body::Compaction { automatic } => {
                Block::Marker(format!("Context compacted{}", if *automatic { " automatically" } else { "" }))
            }
            Body::Rewind(to) => {
                Block::Marker(format!("Rewound: the next prompt replaces the one of {}", self.clock.minute(*to)))
            }
            Body::Call(call) => Block::Tool(self.tool(call)),
        };
        let mut items = vec![self.item(entry.line, entry.time, block)];
        if let Some(result) = entry.call().and_then(|call| call.result.as_ref()) {
            let words = match &result.outcome {
                Outcome::Refused { feedback } => {
                    feedback.as_ref().map(|words| speech(Speaker::Person, Some("refused the call"), words))
                }
                Outcome::Answered(answers) => {
                    let pairs: Vec<String> =
                        answers.iter().map(|pair| format!("{}\n→ {}", pair.question, pair.answer)).collect();
                    Some(speech(Speaker::Person, Some("answered"), &pairs.join("\n\n")))
                }
                Outcome::Done | Outcome::Failed => None,
            };
            items.extend(words.map(|words| self.item(result.line, result.time, words)));
        }
        items
    }

    fn item(&self, line: u64, time: Option<Time>, block: Block) -> Item {
        Item { reference: self.reference(self.file, line), time, when: self.clock.minute(time), block }
    }

    fn tool(&self, call: &Call) -> Tool {
        let subject =
            if call.plan.is_some() { log::gist(Injection::Plan, &call.subject) } else { self.relative(&call.subject) };
        let result = call.result.as_ref();
        let subagent = call.subagent.map(|start| {
            format!("subagent: cclog show {}", self.reference(&self.session.files[start.file], start.line))
        });
        let saved = result
            .and_then(|result| result.saved_output.as_ref())
            .map(|path| format!("full output: {}", self.line(path, usize::MAX)));
        let media = result
            .iter()
            .flat_map(|result| &result.media)
            .map(|name| format!("returned {}", self.line(name, LONGEST_SUBJECT)));
        let output = result
            .filter(|result| matches!(result.outcome, Outcome::Done | Outcome::Failed))
            .and_then(|result| result.output.as_ref());
        // An input of one short line says no more than the subject does.
        let adds_to_subject = |input: &&String| input.contains('\n') || input.len() > 60;
        Tool {
            name: self.line(&call.name, LONGEST_SUBJECT),
            subject: self.line(subject, LONGEST_SUBJECT),
            trouble: match result.map(|result| &result.outcome) {
                Some(Outcome::Failed) => Some("failed"),
                Some(Outcome::Refused { .. }) => Some("refused"),
                None if call.subagent.is_none() => Some("no result"),
                _ => None,
            },
            pointers: subagent.into_iter().chain(saved).chain(media).collect(),
            input: call.input.as_ref().filter(adds_to_subject).map(|input| self.text(input)),
            diff: call
                .edit
                .as_ref()
                .filter(|_| call.input.is_some())
                .map(|edit| self.text(&log::unified(&edit.diff()))),
            output: output.map(|output| self.text(output)).filter(|output| !output.is_empty()),
        }
    }

    fn reference(&self, file: &LogFile, line: u64) -> String {
        let reference = self.session.reference(file, line);
        // Only that of a named file holds a path.
        if reference.contains(['/', '\\', '.']) { self.line(&reference, usize::MAX) } else { reference }
    }

    fn relative<'p>(&self, path: &'p str) -> &'p str {
        path::relative_to(path, self.facts.heading.project.as_deref())
    }

    fn text(&self, text: &str) -> String {
        self.redactor.apply(text).trim_end().to_owned()
    }

    fn line(&self, text: &str, columns: usize) -> String {
        text::head(&text::one_line(&self.redactor.apply(text)), columns).into_owned()
    }
}
