//! Events into a thread.

use std::sync::Arc;

use super::conversation::{InlineSubagent, Thread};
use super::entry::{Entry, Kind, Marker, Speech, SpeechKind};
use super::keep::{CallsKept, CommitsKept, Keep};
use super::pairing::{Draft, Pairing};
use crate::basics::time::Time;
use crate::model::event::{Event, Label, PullRequest, QueueStep, Rewind};
use crate::model::facts::SessionFacts;
use crate::model::identity::{CallId, EventId, FastMap, FastSet, Identity};
use crate::model::part::{InputKind, Part};
use crate::model::position::Position;
use crate::model::queue::InputQueue;
use crate::model::tool::{Outcome, ToolResult};

const OWN_THREAD: usize = 0;

/// Builds a [`Thread`]. Give it the events of the thread's files, in order.
///
/// It can be given more events at any time, so a log that grows is never read twice: finish a clone of it.
/// It need not see the lines that its [`Keep`] has no use for, except while [`ThreadBuilder::needs_every_line`].
#[derive(Clone)]
pub struct ThreadBuilder<'t> {
    keep: Keep<'t>,
    is_subagents_thread: bool,
    facts: SessionFacts,
    queue: InputQueue,
    pairing: Pairing,
    drafts: Vec<Draft>,
    /// The thread itself, and then each inline subagent, all without their entries.
    threads: Vec<InlineSubagent>,
    thread_of_event: FastMap<EventId, usize>,
    thread_of_call: FastMap<Option<CallId>, usize>,
    /// Clients have written the same event twice into one file.
    seen: FastSet<EventId>,
    /// The latest prompt that follows each event. A second one there is a rewind.
    prompt_after: FastMap<EventId, Position>,
    /// The words of the latest question with each id.
    questions: FastMap<String, String>,
    stamp: Stamp,
}

/// What each entry of the current event is given.
#[derive(Clone, Default)]
struct Stamp {
    position: Position,
    time: Option<Time>,
    thread: usize,
    serial: u64,
    cwd: Option<Arc<str>>,
    branch: Option<Arc<str>>,
}

impl<'t> ThreadBuilder<'t> {
    pub fn new(keep: Keep<'t>, is_subagents_thread: bool) -> ThreadBuilder<'t> {
        ThreadBuilder {
            keep,
            is_subagents_thread,
            facts: SessionFacts::default(),
            queue: InputQueue::default(),
            pairing: Pairing::default(),
            drafts: Vec::new(),
            threads: vec![InlineSubagent { thread: Thread::default(), started_at: None, is_repetition: false }],
            thread_of_event: FastMap::default(),
            thread_of_call: FastMap::default(),
            seen: FastSet::default(),
            prompt_after: FastMap::default(),
            questions: FastMap::default(),
            stamp: Stamp::default(),
        }
    }

    /// Takes in the next event, which is in the thread's file number `file`.
    pub fn see(&mut self, file: usize, event: &dyn Event) {
        self.stamp.position = Position { file, line: event.line() };
        self.stamp.time = event.time().or(self.stamp.time);
        let is_revealed = self.keep.revealed == Some(self.stamp.position);
        let mut parts = event.parts();
        if self.keep.speech {
            self.facts.see(event);
            self.queue.see(event);
            self.stamp.thread = self.thread_of(event);
            if let Some(rewind) = event.rewind() {
                self.push(event, event.identity(), Kind::Marker(Marker::Rewind(rewind)));
            }
        }
        if !event.is_message() {
            self.see_links(event);
            self.see_sightings(event);
            if !is_revealed {
                event.visit_nested(&mut |nested, call| self.see_repeated(event, nested, call));
            }
        }

        // `doctor` refers to lines of every type, and those must be visible too.
        if is_revealed && parts.is_empty() && !queues_a_prompt(event) {
            parts.push(Part::Context(event.all_text()));
        }
        if parts.is_empty() || (event.id().is_some_and(|id| !self.seen.insert(id)) && !is_revealed) {
            return;
        }
        for (index, part) in parts.into_iter().enumerate() {
            self.see_tool_traffic(&part, event, self.keep);
            if self.keep.speech
                && let Some(kind) = self.kind_of(part, event, is_revealed)
            {
                self.push(event, event.identity().part(index), kind);
            }
        }
    }

    /// Whether a reader that otherwise skips lines must not skip the next one.
    pub fn needs_every_line(&self) -> bool {
        // An inline subagent's lines are told apart by their parents, so none may be missed.
        let follows_parents = !self.thread_of_event.is_empty();
        self.pairing.is_waiting() || follows_parents || (self.keep.speech && self.facts.project.is_none())
    }

    pub fn finish(mut self) -> Thread {
        for draft in std::mem::take(&mut self.pairing).into_unfinished() {
            self.add_call(draft);
        }
        self.add_lost_prompts();
        self.drafts.sort_by_key(|draft| (draft.entry.position, draft.serial));

        let mut entries = vec![Vec::new(); self.threads.len()];
        // A subagent's file under another name has no thread but the subagent's.
        let has_own_entries = self.drafts.iter().any(|draft| draft.thread == OWN_THREAD);
        // The client repeats its link to a pull request for as long as the session lasts.
        let mut linked = FastSet::default();
        for Draft { thread, entry, .. } in self.drafts {
            if !matches!(&entry.kind, Kind::PullRequest(request) if !linked.insert(request.url.clone())) {
                entries[if has_own_entries { thread } else { OWN_THREAD }].push(entry);
            }
        }
        for (subagent, entries) in self.threads.iter_mut().zip(entries) {
            subagent.thread.set_entries(entries);
        }
        let own = self.threads.remove(OWN_THREAD).thread;
        self.threads.retain(|subagent| !subagent.thread.entries.is_empty());
        Thread { facts: self.facts.settled(), inline_subagents: self.threads, ..own }
    }

    /// An inline subagent's event joins its parent's thread, or else starts a new one.
    fn thread_of(&mut self, event: &dyn Event) -> usize {
        if self.is_subagents_thread || !event.is_by_subagent() {
            return OWN_THREAD;
        }
        let parents_thread = event.parent().and_then(|parent| self.thread_of_event.get(&parent).copied());
        let thread = parents_thread.unwrap_or_else(|| self.add_thread(None, false));
        self.thread_of_event.extend(event.id().map(|id| (id, thread)));
        thread
    }

    fn add_thread(&mut self, started_at: Option<Position>, is_repetition: bool) -> usize {
        self.threads.push(InlineSubagent { thread: Thread::default(), started_at, is_repetition });
        self.threads.len() - 1
    }

    /// Takes in the changes in a subagent's event that `holder` repeats. `call` started the subagent.
    fn see_repeated(&mut self, holder: &dyn Event, nested: &dyn Event, call: Option<CallId>) {
        if !self.thread_of_call.contains_key(&call) {
            let thread = self.add_thread(call.and_then(|call| self.pairing.position_of_task(call)), true);
            self.thread_of_call.insert(call, thread);
        }
        (self.stamp.thread, self.stamp.time) = (self.thread_of_call[&call], nested.time());
        let changes = Keep { speech: false, calls: CallsKept::None, ..self.keep };
        for part in nested.parts() {
            self.see_tool_traffic(&part, holder, changes);
        }
        self.stamp.thread = OWN_THREAD;
    }

    fn see_links(&mut self, event: &dyn Event) {
        if self.keep.commits == CommitsKept::None {
            return;
        }
        for label in event.labels() {
            if let Label::PullRequest(request) = label {
                // A link has no id. Its copy in a fork has the same time.
                self.push(event, Identity::of((&request.url, self.stamp.time)), Kind::PullRequest(request.into()));
            }
        }
    }

    fn see_sightings(&mut self, event: &dyn Event) {
        let Some(wanted) = self.keep.edits.filter(|wanted| wanted.needs_copies()) else { return };
        for (time, sighting) in event.sightings().into_iter().filter(|(_, sighting)| wanted.admits(&sighting.path)) {
            // A client lists the same backup at every prompt, and a fork copies the list.
            let identity = Identity::of((&sighting.path, time));
            let mut draft = self.stamp.draft(event, identity, Kind::Sighted(sighting.into()));
            draft.entry.time = time;
            self.drafts.push(draft);
        }
    }

    fn see_tool_traffic(&mut self, part: &Part, event: &dyn Event, keep: Keep) {
        let at = (self.stamp.position, self.stamp.time);
        // The pairing fills in the identity and the kind.
        let draft = || self.stamp.draft(event, Identity::of(()), Kind::Marker(Marker::Interrupt));
        match part {
            Part::Call(call) => self.pairing.open(&**call, &keep, event.cwd().as_deref(), draft, at),
            Part::Result(result) => {
                for call in self.pairing.close(&**result, &keep, draft, at) {
                    self.add_call(call);
                }
            }
            _ => {}
        }
    }

    /// Adds a call that has ended, and at its result the plan that was accepted or the pull request that it opened.
    fn add_call(&mut self, draft: Draft) {
        if let Some(call) = draft.entry.call()
            && let Some(result) = &call.result
        {
            let accepted = call.plan.clone().filter(|_| result.outcome == Outcome::Done);
            let opened: Option<PullRequest> = call.shell_run().and_then(|run| run.opened_pull_request());
            let plan = accepted.map(|plan| Kind::Said(Speech::new(SpeechKind::AcceptedPlan, plan)));
            if let Some(kind) = plan.or(opened.map(|request| Kind::PullRequest(request.into()))) {
                let entry = draft.entry.at_result(result, kind);
                self.drafts.push(Draft { thread: draft.thread, serial: draft.serial + 1, entry });
            }
        }
        self.drafts.push(draft);
    }

    fn add_lost_prompts(&mut self) {
        for input in std::mem::take(&mut self.queue).into_lost_prompts() {
            // The clients that lose such prompts keep a thread in one file.
            let position = Position { file: 0, line: input.line };
            let kind = Kind::Said(Speech::new(SpeechKind::Input(InputKind::Queued), input.text));
            let entry = Entry::new(position, input.time, input.identity, kind);
            self.drafts.push(Draft { thread: OWN_THREAD, serial: 0, entry });
        }
    }

    /// What `part` says or marks, if that is kept.
    fn kind_of(&mut self, part: Part, event: &dyn Event, is_revealed: bool) -> Option<Kind> {
        let keep = self.keep;
        let said = |kind: SpeechKind, text: String| Some(Kind::Said(Speech::new(kind, text)));
        let unless_blank =
            |kind: SpeechKind, text: String| if text.trim().is_empty() { None } else { said(kind, text) };
        match part {
            Part::Input(kind, words) => {
                if kind == InputKind::Prompt {
                    self.note_rewind(event);
                }
                said(SpeechKind::Input(kind), words)
            }
            Part::Call(call) => {
                self.questions.extend(call.questions());
                None
            }
            Part::Result(result) => self.persons_words_in(&*result).map(Kind::Said),
            Part::Plan(plan) if plan.text.is_empty() => {
                let mut speeches = self.drafts.iter().rev().filter_map(|draft| draft.entry.speech());
                said(SpeechKind::AcceptedPlan, speeches.find(|speech| speech.kind == SpeechKind::Reply)?.text.clone())
            }
            Part::Plan(plan) => {
                self.facts.planned_in = self.facts.planned_in.take().or(plan.drawn_up_in);
                said(SpeechKind::HandedPlan, plan.text)
            }
            Part::Task(task) => {
                self.threads[self.stamp.thread].thread.is_probe = task.is_probe;
                said(SpeechKind::Task, task.text)
            }
            Part::PeerMessage(message) => said(SpeechKind::PeerMessage, message.body),
            Part::Reply(words) => unless_blank(SpeechKind::Reply, words.get().into_owned()),
            Part::Thinking(words) if keep.thinking || is_revealed => {
                unless_blank(SpeechKind::Thinking, words.get().into_owned())
            }
            Part::Context(words) if is_revealed => said(SpeechKind::Context, words),
            Part::Summary(words) if self.mark_reply_as_summary(&words) => None,
            Part::Summary(words) => unless_blank(SpeechKind::Summary, words),
            Part::Media(name) => Some(Kind::Marker(Marker::Media(name))),
            Part::Interrupt => Some(Kind::Marker(Marker::Interrupt)),
            Part::Compaction { is_automatic } => Some(Kind::Marker(Marker::Compaction { is_automatic })),
            Part::Thinking(_) | Part::Context(_) => None,
        }
    }

    fn persons_words_in(&self, result: &dyn ToolResult) -> Option<Speech> {
        let outcome = result.outcome();
        let text = outcome.clone().persons_words()?;
        let Outcome::Answered(mut answers) = outcome else {
            return Some(Speech::new(SpeechKind::Feedback, text));
        };
        for answer in &mut answers {
            if let Some(words) = self.questions.get(&answer.question) {
                answer.question = words.clone();
            }
        }
        Some(Speech { kind: SpeechKind::Answer, text, answers: answers.into() })
    }

    /// A client may log a summary as the model's reply first. It is false if the last entry is no such reply.
    fn mark_reply_as_summary(&mut self, summary: &str) -> bool {
        match self.drafts.last_mut().map(|draft| &mut draft.entry.kind) {
            Some(Kind::Said(last)) if last.kind == SpeechKind::Reply && last.text.trim() == summary.trim() => {
                last.kind = SpeechKind::Summary;
                true
            }
            _ => false,
        }
    }

    fn note_rewind(&mut self, prompt: &dyn Event) {
        if let Some(parent) = prompt.parent()
            && let Some(replaced) = self.prompt_after.insert(parent, self.stamp.position)
        {
            self.push(prompt, prompt.identity(), Kind::Marker(Marker::Rewind(Rewind::ToPrompt(replaced))));
        }
    }

    fn push(&mut self, event: &dyn Event, identity: Identity, kind: Kind) {
        let draft = self.stamp.draft(event, identity, kind);
        self.drafts.push(draft);
    }
}

impl Stamp {
    fn draft(&mut self, event: &dyn Event, identity: Identity, kind: Kind) -> Draft {
        // The folder and the branch seldom change, so entries share them.
        for (known, now) in [(&mut self.cwd, event.cwd()), (&mut self.branch, event.branch())] {
            if let Some(now) = now.filter(|now| known.as_deref() != Some(now)) {
                *known = Some(now.into());
            }
        }
        self.serial += 1;
        let (cwd, branch) = (self.cwd.clone(), self.branch.clone());
        let (ordinal, is_inherited) = (event.ordinal(), event.is_inherited());
        let entry =
            Entry { position: self.position, time: self.time, identity, is_inherited, ordinal, cwd, branch, kind };
        Draft { thread: self.thread, serial: self.serial, entry }
    }
}

fn queues_a_prompt(event: &dyn Event) -> bool {
    matches!(event.queue_step(), Some(QueueStep::Add(input)) if input.is_by_person)
}
