//! Events into the entries of a conversation.

use super::conversation::{Body, Call, CallResult, Conversation, Entry};
use super::edit::EditsWanted;
use super::event::Event;
use super::facts::SessionFacts;
use super::identity::{CallId, EventId, FastMap, FastSet};
use super::part::{InputKind, Part};
use super::queue::{InputQueue, QueueStep};
use super::tool::{OpenCalls, ToolCall, ToolResult};
use crate::basics::time::Time;

const MAIN_THREAD: usize = 0;

/// What to keep besides the conversation itself.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// Keep the input and output of every call.
    pub tools: bool,
    /// Keep the input and output of the shell commands that pass this test.
    pub commands: Option<fn(&str) -> bool>,
    /// Keep the output of the calls that started subagents, which is their report.
    pub reports: bool,
    pub thinking: bool,
    /// Keep all that is on this line, whatever it is, so that a reference can always be seen.
    pub revealed_line: Option<u64>,
}

/// Builds a conversation. Give it the events of one file, in order.
#[derive(Clone, Default)]
pub struct ConversationBuilder {
    detail: Detail,
    is_subagents_file: bool,
    facts: SessionFacts,
    queue: InputQueue,
    /// The main thread, and then one for each inline subagent.
    threads: Vec<Vec<Entry>>,
    thread_of_event: FastMap<EventId, usize>,
    open_calls: OpenCalls<EntryPlace>,
    /// The open calls whose results are kept, and so must not be skipped.
    awaited: FastSet<CallId>,
    /// Clients have written the same event twice into one file.
    seen: FastSet<EventId>,
    /// When the latest prompt that follows each event was sent. A second one there is a rewind.
    prompt_after: FastMap<EventId, Option<Time>>,
    last_line: u64,
}

/// Where an entry is among the builder's threads.
#[derive(Clone, Copy)]
struct EntryPlace {
    thread: usize,
    index: usize,
}

impl ConversationBuilder {
    pub fn new(detail: Detail, is_subagents_file: bool) -> ConversationBuilder {
        ConversationBuilder { detail, is_subagents_file, threads: vec![Vec::new()], ..ConversationBuilder::default() }
    }

    pub fn see(&mut self, event: &dyn Event) {
        self.facts.see(event);
        self.queue.see(event);
        self.last_line = event.line();
        let thread = self.thread_of(event);
        let is_revealed = self.is_revealed(event);
        self.note_turns_taken_back(event, thread);
        let mut parts = event.parts();
        // A script is shown with its commands in it, so they get no entries of their own.
        if !is_revealed && parts.first().is_some_and(is_command_of_a_script) {
            return;
        }
        // `doctor` refers to lines of every type, and those must be visible too.
        if is_revealed && parts.is_empty() && !queues_a_prompt(event) {
            parts.push(Part::Context(event.all_text()));
        }
        if parts.is_empty() {
            return;
        }
        let is_repeat = event.id().is_some_and(|id| !self.seen.insert(id));
        if is_repeat && !is_revealed {
            return;
        }
        for part in parts {
            if matches!(part, Part::Input(InputKind::Prompt, _)) {
                self.note_rewind(event, thread);
            }
            if let Some(body) = self.body_for(part, event, thread) {
                self.threads[thread].push(Entry { line: event.line(), time: event.time(), body });
            }
        }
    }

    /// The number of the last line that held an event.
    pub fn last_line(&self) -> u64 {
        self.last_line
    }

    /// Whether a reader that otherwise skips tool traffic must not skip the next line.
    pub fn needs_every_line(&self) -> bool {
        // An inline subagent's lines are told apart by their parents, so none may be missed.
        self.threads.len() > 1 || self.facts.project.is_none() || !self.awaited.is_empty()
    }

    pub fn finish(mut self) -> Conversation {
        let mut entries = self.threads.remove(MAIN_THREAD);
        self.threads.retain(|thread| !thread.is_empty());
        // A subagent's file under another name has no main thread.
        if entries.is_empty() {
            entries = self.threads.drain(..).flatten().collect();
        }
        for input in self.queue.into_lost_prompts() {
            entries.push(Entry {
                line: input.line,
                time: input.time,
                body: Body::Input(InputKind::MidTurn, input.text),
            });
        }
        entries.sort_by_key(|entry| entry.line);
        Conversation { facts: self.facts, entries, inline_subagents: self.threads }
    }

    fn is_revealed(&self, event: &dyn Event) -> bool {
        self.detail.revealed_line == Some(event.line())
    }

    /// An inline subagent's event joins its parent's thread, or else starts a new one.
    fn thread_of(&mut self, event: &dyn Event) -> usize {
        if self.is_subagents_file || !event.is_by_subagent() {
            return MAIN_THREAD;
        }
        let parents_thread = event.parent().and_then(|parent| self.thread_of_event.get(&parent).copied());
        let thread = parents_thread.unwrap_or_else(|| {
            self.threads.push(Vec::new());
            self.threads.len() - 1
        });
        if let Some(id) = event.id() {
            self.thread_of_event.insert(id, thread);
        }
        thread
    }

    fn note_rewind(&mut self, prompt: &dyn Event, thread: usize) {
        if let Some(parent) = prompt.parent()
            && let Some(replaced) = self.prompt_after.insert(parent, prompt.time())
        {
            self.threads[thread].push(Entry {
                line: prompt.line(),
                time: prompt.time(),
                body: Body::Rewind { replaced },
            });
        }
    }

    fn note_turns_taken_back(&mut self, event: &dyn Event, thread: usize) {
        let Some(turns_before_last) = event.turns_taken_back().checked_sub(1) else { return };
        let entries = &mut self.threads[thread];
        let mut prompts = entries.iter().rev().filter(|entry| matches!(entry.body, Body::Input(InputKind::Prompt, _)));
        let replaced = prompts.nth(turns_before_last).and_then(|prompt| prompt.time);
        entries.push(Entry { line: event.line(), time: event.time(), body: Body::Rewind { replaced } });
    }

    /// The entry that `part` makes, if it makes one.
    fn body_for(&mut self, part: Part, event: &dyn Event, thread: usize) -> Option<Body> {
        let is_revealed = self.is_revealed(event);
        let body = match part {
            Part::Input(kind, words) => Body::Input(kind, words),
            Part::Media(name) => Body::Media(name),
            Part::Interrupt => Body::Interrupt,
            Part::Task(task) => Body::Task(task),
            Part::Plan(plan) => Body::Plan(plan),
            Part::PeerMessage(message) => Body::PeerMessage(message),
            Part::Context(words) if is_revealed => Body::Context(words),
            Part::Reply(words) => Body::Reply(words.get().into_owned()),
            Part::Thinking(words) if is_revealed || self.detail.thinking => Body::Thinking(words.get().into_owned()),
            Part::Context(_) | Part::Thinking(_) => return None,
            Part::Compaction { is_automatic } => Body::Compaction { is_automatic },
            Part::Call(call) => Body::Call(Box::new(self.open(&*call, thread, is_revealed))),
            Part::Result(result) => Body::Call(Box::new(self.close(&*result, event)?)),
        };
        match &body {
            Body::Reply(words) | Body::Thinking(words) if words.trim().is_empty() => None,
            _ => Some(body),
        }
    }

    fn open(&mut self, call: &dyn ToolCall, thread: usize, is_revealed: bool) -> Call {
        self.open_calls.open(call, EntryPlace { thread, index: self.threads[thread].len() });
        let is_chosen = self.detail.commands.is_some_and(|test| call.shell_command().is_some_and(|text| test(&text)));
        let is_in_full =
            is_revealed || self.detail.tools || is_chosen || (self.detail.reports && call.task().is_some());
        if is_in_full || call.plan().is_some() || call.task().is_some() {
            self.awaited.insert(call.id());
        }
        let edits = call.edits(if is_in_full { EditsWanted::All } else { EditsWanted::PathsOnly });
        Call {
            id: call.id(),
            name: call.name().into_owned(),
            subject: edits.first().map_or_else(|| call.subject(), |edit| edit.path.clone()),
            is_in_full,
            input: if is_in_full && edits.is_empty() { Some(call.input()) } else { None },
            edits,
            plan: call.plan().map(String::from),
            task: call.task().map(|task| task.trim().to_owned()),
            subagent: None,
            result: None,
        }
    }

    /// Joins `result` to its call. If the log has lost that call, it gives a new one to hold the result.
    fn close(&mut self, result: &dyn ToolResult, event: &dyn Event) -> Option<Call> {
        let is_revealed = self.is_revealed(event);
        self.awaited.remove(&result.call_id());
        if let Some(place) = self.open_calls.close(result)
            && let Body::Call(call) = &mut self.threads[place.thread][place.index].body
        {
            complete(call, result, event, is_revealed);
            return None;
        }
        let mut call = Call { name: "(call not in the log)".into(), is_in_full: self.detail.tools, ..Call::default() };
        complete(&mut call, result, event, is_revealed);
        Some(call)
    }
}

fn is_command_of_a_script(part: &Part) -> bool {
    matches!(part, Part::Call(call) if call.is_step_of_a_script() && call.shell_command().is_some())
}

fn queues_a_prompt(event: &dyn Event) -> bool {
    matches!(event.queue_step(), Some(QueueStep::Add(input)) if input.is_by_person)
}

fn complete(call: &mut Call, result: &dyn ToolResult, event: &dyn Event, is_revealed: bool) {
    // What a successful edit prints only repeats its diff.
    let output_says_more = call.edits.is_empty() || result.is_error();
    let keeps_output = is_revealed || (call.is_in_full && output_says_more);
    let wanted = if call.is_in_full { EditsWanted::All } else { EditsWanted::PathsOnly };
    let made = result.edits(call.edits.clone(), wanted);
    if !made.is_empty() {
        call.edits = made;
    }
    if let Some(plan) = result.accepted_plan() {
        call.plan = Some(plan.into_owned());
    }
    call.result = Some(CallResult {
        line: event.line(),
        time: event.time(),
        outcome: result.outcome(),
        output: if keeps_output { Some(result.output().into_owned()) } else { None },
        saved_output: result.saved_output(),
        media: result.media(),
        subagent_id: result.subagent_id(),
    });
}
