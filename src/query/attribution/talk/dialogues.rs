//! The dialogues of the sessions that an answer draws on, and the place of each edit in them.

use std::collections::{BTreeSet, HashMap};

use rayon::prelude::*;

use super::dialogue::{Dialogue, DialogueKey, InheritedTurns, Utterance};
use super::reviews;
use crate::basics::time::Time;
use crate::model::{EditsWanted, Entry, Heading, Keep, Position, SpeechKind, Thread, ToolCall};
use crate::query::history::LogOrigin;
use crate::store::{Place, Run, Store, ThreadKey};

/// A longer chain of forks is taken for a cycle.
const MOST_ANCESTORS: usize = 16;

/// Each thread is read once, however many of its edits are asked about.
pub struct Dialogues<'s> {
    pub(super) store: &'s Store,
    run: &'s Run,
    known: HashMap<ThreadKey, LoadedThread>,
}

/// The point in a dialogue at which an edit was made or a command was run.
#[derive(Clone, Copy)]
pub struct Moment<'d> {
    pub dialogue: &'d Dialogue,
    /// How many utterances had been made.
    pub said_so_far: usize,
    /// Where the edit is, or the call that started the subagent that made it.
    pub position: Position,
}

/// A thread, with its own dialogue and that of each inline subagent.
struct LoadedThread {
    thread: Thread,
    heading: Heading,
    dialogue: Dialogue,
    inline_dialogues: Vec<Dialogue>,
}

impl<'s> Dialogues<'s> {
    pub fn new(store: &'s Store, run: &'s Run) -> Dialogues<'s> {
        Dialogues { store, run, known: HashMap::new() }
    }

    /// Reads what is needed to ask about `origins`. No other origin may be asked about.
    pub fn load<'o>(&mut self, origins: impl IntoIterator<Item = &'o LogOrigin>) {
        let keys: BTreeSet<ThreadKey> =
            origins.into_iter().flat_map(|origin| [origin.thread, self.main_thread_of(origin)]).collect();
        self.read_all(&keys);
        self.read_all(&keys.iter().filter_map(|&key| self.planning_thread(key)).collect());
    }

    fn read_all(&mut self, keys: &BTreeSet<ThreadKey>) {
        let unread: Vec<ThreadKey> = keys.iter().copied().filter(|key| !self.known.contains_key(key)).collect();
        let read: Vec<_> = unread.into_par_iter().with_max_len(1).map(|key| (key, self.read(key))).collect();
        self.known.extend(read);
    }

    fn read(&self, key: ThreadKey) -> LoadedThread {
        let Dialogues { store, run, .. } = *self;
        let thread = store.with_subagents(run, key, store.with_planner(run, key, self.speech(key)));
        let ancestors = self.ancestors(&thread);
        let children = [&thread].into_iter().chain(ancestors.iter().map(|(_, ancestor)| ancestor));
        let mut inherited = Vec::new();
        for (fork, (key, thread)) in children.filter_map(|child| child.facts.fork.as_ref()).zip(&ancestors) {
            let turns = thread.turns_standing_at(fork.time, fork.end_ordinal);
            inherited.insert(0, InheritedTurns { key: *key, thread, turns });
        }
        let inline_dialogues = thread.inline_subagents.iter().enumerate().map(|(index, inline)| {
            Dialogue::new(DialogueKey { thread: key, inline_subagent: Some(index) }, &inline.thread, &[])
        });
        LoadedThread {
            heading: store.heading_with(run, &store[key.session()], &thread.facts),
            dialogue: Dialogue::new(DialogueKey { thread: key, inline_subagent: None }, &thread, &inherited),
            inline_dialogues: inline_dialogues.collect(),
            thread,
        }
    }

    fn speech(&self, key: ThreadKey) -> Thread {
        let holds_words = |call: &dyn ToolCall| {
            call.task().is_some() || call.shell_command().is_some_and(|command| reviews::prints_reviews(&command))
        };
        let keep =
            Keep { speech: true, edits: Some(EditsWanted::PathsOnly), outputs: Some(&holds_words), ..Keep::default() };
        self.store.thread(self.run, key, keep)
    }

    /// The threads that `thread` was forked from and has no copy of, its parent first.
    fn ancestors(&self, thread: &Thread) -> Vec<(ThreadKey, Thread)> {
        let parent_of = |child: &Thread| {
            let fork = child.facts.fork.as_ref().filter(|fork| fork.time.is_some())?;
            let key = self.store.first_thread(self.store.session_with_id(&fork.parent)?.key);
            Some((key, self.speech(key)))
        };
        std::iter::successors(parent_of(thread), |(_, child)| parent_of(child)).take(MOST_ANCESTORS).collect()
    }

    /// The thread that drew up the plan with which the thread `key` opens, if its log is there.
    fn planning_thread(&self, key: ThreadKey) -> Option<ThreadKey> {
        let session = self.store.session_with_id(self.known[&key].thread.facts.planned_in.as_ref()?)?;
        Some(self.store.first_thread(session.key)).filter(|&planning| planning != key)
    }

    fn main_thread_of(&self, origin: &LogOrigin) -> ThreadKey {
        let is_subagents = self.store[origin.thread.first_file].subagent.is_some();
        if is_subagents { self.store.first_thread(origin.session()) } else { origin.thread }
    }

    pub fn project_of(&self, origin: &LogOrigin) -> Option<&str> {
        self.known[&self.main_thread_of(origin)].heading.project.as_deref()
    }

    pub fn title_of(&self, origin: &LogOrigin) -> Option<&str> {
        self.known[&self.main_thread_of(origin)].heading.title.as_deref()
    }

    /// The git branch of `origin`. A line that has none of its own takes that of the last entry before it.
    pub fn branch_of<'a>(&'a self, origin: &'a LogOrigin) -> Option<&'a str> {
        let mut earlier =
            self.known[&origin.thread].thread.entries.iter().rev().filter(|entry| entry.position <= origin.position);
        origin.branch.as_deref().or_else(|| earlier.find_map(|entry| entry.branch.as_deref()))
    }

    /// Where the turn of `origin` starts. A subagent's work belongs to the turn that gave it its task.
    pub fn turn_of(&self, origin: &LogOrigin) -> Place {
        let Moment { dialogue, said_so_far, .. } = self.in_main_thread(origin);
        let start = || dialogue.key.thread.place(Position { file: 0, line: 1 });
        dialogue.context_at(said_so_far).turn.map_or_else(start, |turn| dialogue.utterances[turn].place)
    }

    /// The moment of `origin` in its session's main thread.
    pub fn in_main_thread(&self, origin: &LogOrigin) -> Moment<'_> {
        let main_key = self.main_thread_of(origin);
        let main = &self.known[&main_key];
        let position = if origin.thread == main_key {
            let inline = main.thread.inline_subagent_at(origin.position);
            inline.and_then(|index| main.thread.inline_subagents[index].started_at).unwrap_or(origin.position)
        } else {
            self.task_of(origin, &main.thread)
        };
        Moment::at(&main.dialogue, position)
    }

    /// Where `main` gave the subagent of `origin` the task that it was working on. A subagent can be given another.
    fn task_of(&self, origin: &LogOrigin, main: &Thread) -> Position {
        let earlier =
            self.known[&origin.thread].thread.entries.iter().take_while(|entry| entry.position <= origin.position);
        let tasks = earlier.filter(|entry| entry.speech().is_some_and(|speech| speech.kind == SpeechKind::Task));
        if let Some(later_task) = tasks.skip(1).last() {
            return main.position_at(later_task.time);
        }
        let id = &self.store[origin.thread.first_file].subagent;
        let starts_it = |entry: &&Entry| {
            entry.call().and_then(|call| call.subagent.as_ref()).is_some_and(|start| start.subagent == *id)
        };
        main.entries.iter().find(starts_it).map_or_else(|| main.position_at(origin.time), |call| call.position)
    }

    /// The last call before `time`, in the session of `origin`, that started a subagent whose log is missing, and whose
    /// task or report names `file`.
    pub fn unlogged_subagent(&self, origin: &LogOrigin, file: &str, time: Time) -> Option<Place> {
        let key = self.main_thread_of(origin);
        let is_the_call = |entry: &&Entry| {
            let Some((call, task)) = entry.call().and_then(|call| Some((call, call.task.as_ref()?))) else {
                return false;
            };
            let report = call.result.as_ref().and_then(|result| result.output.as_deref()).unwrap_or_default();
            call.subagent.is_none() && entry.time <= Some(time) && (task.contains(file) || report.contains(file))
        };
        self.known[&key].thread.entries.iter().rfind(is_the_call).map(|entry| key.place(entry.position))
    }

    /// The moment of `origin` in the thread of the subagent that it is by, if it is by one.
    pub fn in_subagents_thread(&self, origin: &LogOrigin) -> Option<Moment<'_>> {
        let own = &self.known[&origin.thread];
        let dialogue = if origin.thread == self.main_thread_of(origin) {
            &own.inline_dialogues[own.thread.inline_subagent_at(origin.position)?]
        } else {
            &own.dialogue
        };
        Some(Moment::at(dialogue, origin.position))
    }

    /// The end of the session that drew up the plan in force at `moment`, if that was another session.
    pub fn in_planning_thread(&self, moment: Moment) -> Option<Moment<'_>> {
        let dialogue = moment.dialogue;
        let plan = &dialogue.utterances[dialogue.context_at(moment.said_so_far).plan?];
        let key = self.planning_thread(dialogue.key.thread).filter(|_| plan.kind == Some(SpeechKind::HandedPlan))?;
        let planning = self.known.get(&key)?;
        Some(Moment::at(&planning.dialogue, planning.thread.position_at(plan.time)))
    }

    /// Every moment from which the reason for `origin` may have been given.
    pub fn moments_of(&self, origin: &LogOrigin) -> Vec<Moment<'_>> {
        let main = self.in_main_thread(origin);
        [Some(main), self.in_subagents_thread(origin), self.in_planning_thread(main)].into_iter().flatten().collect()
    }
}

impl<'d> Moment<'d> {
    fn at(dialogue: &'d Dialogue, position: Position) -> Moment<'d> {
        Moment { dialogue, said_so_far: dialogue.count_until(position), position }
    }

    /// The last thing that the person asked for in more than a yes or a no.
    pub fn request(self) -> Option<&'d Utterance> {
        Some(&self.dialogue.utterances[self.dialogue.context_at(self.said_so_far).request?])
    }
}
