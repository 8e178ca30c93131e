//! Events into entries.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};

use super::{Body, Call, CallResult, Entry, Transcript, subagents};
use crate::agent::claude::{Event, Injection, Needles, Next, Part, Queue, Sieve, ToolCall, ToolResult, Typed};
use crate::basics::time::Time;
use crate::store::{Facts, Place, Store};

/// What to keep besides the conversation. All of the line that the place names is kept anyway, so
/// that a search hit can always be seen.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    pub tools: bool,
    pub thinking: bool,
}

pub fn load(store: &Store, place: Place, detail: Detail) -> Result<Transcript> {
    build(store, place, detail, &Sieve::EVERY_LINE, |_| Next::Line)
}

/// What was said and thought, and only those calls that bear on it: plans, subagents, questions and refusals.
pub fn load_speech(store: &Store, place: Place) -> Transcript {
    static SPEECH: LazyLock<Sieve> = LazyLock::new(|| Needles::default().conversation().labels().sieve());
    let next = |builder: &Builder| {
        let is_awaited = |&(thread, index): &(usize, usize)| {
            builder.threads[thread][index].call().is_some_and(|call| call.plan.is_some() || call.brief.is_some())
        };
        // An inline subagent's lines are told apart by their parents, so none may be missed.
        let needs_all = builder.threads.len() > 1 || builder.facts.heading.project.is_none();
        if needs_all || builder.open_calls.values().any(is_awaited) { Next::Line } else { Next::MatchInSpeech }
    };
    build(store, place, Detail { tools: false, thinking: true }, &SPEECH, next).unwrap_or_default()
}

fn build(
    store: &Store,
    place: Place,
    detail: Detail,
    sieve: &Sieve,
    next: impl Fn(&Builder) -> Next,
) -> Result<Transcript> {
    let file = store.file(place);
    let mut builder =
        Builder { detail, revealed: place.line, is_subagent_file: file.agent.is_some(), ..Builder::default() };
    builder.threads.push(Vec::new());
    let report = store.monitor.read(&file.path, sieve, |event| {
        builder.see(event);
        next(&builder)
    });
    if let Some(cause) = report.not_json_lines() {
        store.monitor.findings().reports.remove(&file.path);
        bail!("{} is not JSON Lines: {cause}", file.path.display());
    }
    let last_line = builder.last_line;
    ensure!(
        place.line.is_none_or(|line| (1..=last_line).contains(&line)),
        "no such line: that log has lines 1 to {last_line}"
    );
    let mut transcript = builder.finish();
    subagents::link(&mut transcript, store, place);
    Ok(transcript)
}

#[derive(Default)]
struct Builder {
    detail: Detail,
    revealed: Option<u64>,
    is_subagent_file: bool,
    facts: Facts,
    queue: Queue,
    /// The main thread, then each inline subagent.
    threads: Vec<Vec<Entry>>,
    thread_of_event: HashMap<u64, usize>,
    /// The thread and the entry of each call that awaits its result.
    open_calls: HashMap<String, (usize, usize)>,
    seen: HashSet<u64>,
    /// When the latest prompt that follows each event was sent.
    prompt_after: HashMap<u64, Option<Time>>,
    last_line: u64,
}

impl Builder {
    fn see(&mut self, event: &Event) {
        self.facts.see(event);
        self.queue.see(event);
        self.last_line = event.line;
        let revealed = self.revealed == Some(event.line);
        let thread = self.thread_of(event);
        let mut parts = event.parts();
        // `doctor` refers to lines of every type.
        if revealed && parts.is_empty() && event.enqueued_prompt().is_none() {
            parts.push(Part::Injected(Injection::Other, event.all_text()));
        }
        if parts.is_empty() || (event.id().is_some_and(|id| !self.seen.insert(id)) && !revealed) {
            return;
        }
        for part in parts {
            if let (Part::Typed(Typed::Prompt, _), Some(parent)) = (&part, event.parent())
                && let Some(replaced) = self.prompt_after.insert(parent, event.time)
            {
                self.threads[thread].push(Entry { line: event.line, time: event.time, body: Body::Rewind(replaced) });
            }
            let body = match part {
                Part::Typed(how, words) => Body::Typed(how, words),
                Part::Media(media) => Body::Media(media.name()),
                Part::Interrupt => Body::Interrupt,
                Part::Brief(words) => Body::Brief(words),
                Part::Injected(kind, words) if revealed || kind != Injection::Other => Body::Injected(kind, words),
                Part::Reply(words) => Body::Reply(words.get().into_owned()),
                Part::Thinking(words) if revealed || self.detail.thinking => Body::Thinking(words.get().into_owned()),
                Part::Compaction { automatic } => Body::Compaction { automatic },
                Part::Call(call) => Body::Call(Box::new(self.open(&call, thread, revealed))),
                Part::Result(result) => match self.close(&result, event, revealed) {
                    Some(orphan) => Body::Call(Box::new(orphan)),
                    None => continue,
                },
                Part::Injected(..) | Part::Thinking(_) => continue,
            };
            if !matches!(&body, Body::Reply(words) | Body::Thinking(words) if words.trim().is_empty()) {
                self.threads[thread].push(Entry { line: event.line, time: event.time, body });
            }
        }
    }

    fn thread_of(&mut self, event: &Event) -> usize {
        if self.is_subagent_file || !event.is_subagent() {
            return 0;
        }
        let thread =
            event.parent().and_then(|parent| self.thread_of_event.get(&parent).copied()).unwrap_or(self.threads.len());
        self.threads.resize_with(self.threads.len().max(thread + 1), Vec::new);
        self.thread_of_event.extend(event.id().map(|id| (id, thread)));
        thread
    }

    fn open(&mut self, call: &ToolCall, thread: usize, revealed: bool) -> Call {
        let in_full = revealed || self.detail.tools;
        let id = call.id().into_owned();
        self.open_calls.insert(id.clone(), (thread, self.threads[thread].len()));
        let edit = call.edit(|_| true);
        Call {
            id,
            name: call.name().into_owned(),
            subject: edit.as_ref().map_or_else(|| call.subject(), |edit| edit.path.clone()),
            input: in_full.then(|| if edit.is_some() { String::new() } else { call.input() }),
            edit,
            plan: call.plan().map(String::from),
            brief: call.brief().map(|brief| brief.trim().to_owned()),
            commit_subject: call.commit_command().map(|_| call.commit_subject()),
            ..Call::default()
        }
    }

    /// Joins `result` to its call. If the log has lost that, gives a call to hold the result.
    fn close(&mut self, result: &ToolResult, event: &Event, revealed: bool) -> Option<Call> {
        let mut orphan = Call { name: "(call not in the log)".into(), ..Call::default() };
        let open = self.open_calls.remove(&*result.call_id());
        let call = match open.map(|(thread, index)| &mut self.threads[thread][index].body) {
            Some(Body::Call(call)) => call,
            _ => &mut orphan,
        };
        let in_full = revealed || self.detail.tools || call.input.is_some();
        if let Some(edit) = call.edit.as_mut().filter(|_| in_full) {
            edit.patch = result.patch();
        }
        call.plan = result.accepted_plan().map(String::from).or(call.plan.take());
        call.result = Some(CallResult {
            line: event.line,
            time: event.time,
            outcome: result.outcome(),
            // What a successful edit prints only repeats its diff.
            output: (in_full && (revealed || call.edit.is_none() || result.is_error()))
                .then(|| result.output().into_owned()),
            saved_output: result.saved_output(),
            media: result.media(),
            commits: call.commit_subject.as_ref().map_or(Vec::new(), |subject| commits(result, subject.as_deref())),
            agent_id: result.agent_id().map(String::from),
        });
        open.is_none().then_some(orphan)
    }

    fn finish(mut self) -> Transcript {
        let mut entries = self.threads.remove(0);
        self.threads.retain(|thread| !thread.is_empty());
        // A subagent's file under another name has no main thread.
        if entries.is_empty() {
            entries = self.threads.drain(..).flatten().collect();
        }
        let queued = self.queue.finish().into_iter();
        entries.extend(queued.map(|prompt| Entry {
            line: prompt.line,
            time: prompt.time,
            body: Body::Typed(Typed::MidTurn, prompt.text),
        }));
        entries.sort_by_key(|entry| entry.line);
        Transcript { facts: self.facts.finish(), entries, inline: self.threads }
    }
}

/// `git commit --quiet` prints no hash, but its subject is in the command.
fn commits(result: &ToolResult, subject: Option<&str>) -> Vec<(String, String)> {
    match (result.commits(), subject) {
        (printed, Some(subject)) if printed.is_empty() && !result.is_error() => {
            vec![("(no hash)".into(), subject.into())]
        }
        (printed, _) => printed,
    }
}
