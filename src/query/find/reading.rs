//! The passages of one file, read once and then only as far as the file has grown.

use std::sync::{Arc, LazyLock};

use super::ranker::{Passage, PassageKind};
use crate::agent::{Cursor, Next, ToolTraffic, Topic, Want};
use crate::basics::time::Time;
use crate::basics::{path, text};
use crate::model::{
    Action, ActionKind, ActionReader, CommandsWanted, EditsWanted, Event, FastSet, Identity, InputQueue, Label, Part,
    SessionFacts,
};
use crate::store::{LogFile, Run, Store};

static SPEECH_AND_CHANGES: LazyLock<Want> =
    LazyLock::new(|| Want::topics(&[Topic::Conversation, Topic::Labels]).with_tool_traffic(ToolTraffic::Changes));

/// A passage, and where its file has it.
#[derive(Clone)]
pub struct LoggedPassage {
    pub passage: Arc<Passage>,
    pub line: u64,
    pub time: Option<Time>,
    pub identity: Identity,
}

/// All that `find` keeps of one file, with what it needs to read on.
pub struct FileReading {
    cursor: Cursor,
    gatherer: Gatherer,
    /// Edits, commits and prompts that only the queue holds. Later lines can change these, so each
    /// read works them out anew.
    deduced: Vec<LoggedPassage>,
}

/// What has been gathered from the events so far.
pub struct Gatherer {
    pub facts: SessionFacts,
    /// Every branch that the file was on.
    pub branches: Vec<String>,
    /// Every title that a label gave, as opposed to one that stands in for a missing label.
    pub given_titles: Vec<String>,
    speech: Vec<LoggedPassage>,
    queue: InputQueue,
    actions: ActionReader<'static>,
    /// The paths that were edited since the last call that failed, and the further edits of those paths.
    /// Their results are taken for granted, because they repeat the whole file and are slow to read.
    edited_paths: FastSet<String>,
    further_edits: Vec<LoggedPassage>,
    is_subagents_file: bool,
    /// Whether the latest subagent was started with nothing to do, so that its answer is about nothing.
    is_probe: bool,
}

impl FileReading {
    pub fn new(store: &Store, file: &LogFile) -> FileReading {
        let gatherer = Gatherer {
            facts: SessionFacts::default(),
            branches: Vec::new(),
            given_titles: Vec::new(),
            speech: Vec::new(),
            queue: InputQueue::default(),
            actions: ActionReader::new(EditsWanted::PathsOnly, CommandsWanted::Committing),
            edited_paths: FastSet::default(),
            further_edits: Vec::new(),
            is_subagents_file: file.subagent.is_some(),
            is_probe: false,
        };
        FileReading { cursor: store.cursor(file), gatherer, deduced: Vec::new() }
    }

    pub fn read_on(&mut self, store: &Store, run: &Run, file: &LogFile) {
        let gatherer = &mut self.gatherer;
        store.read_on(run, file, &mut self.cursor, |event| {
            gatherer.see(event);
            if gatherer.needs_every_line() { Next::EveryLine } else { Next::Wanted(&SPEECH_AND_CHANGES) }
        });
        self.deduced = gatherer.deduce();
    }

    pub fn gathered(&self) -> &Gatherer {
        &self.gatherer
    }

    /// What was said, in order, and then what was done.
    pub fn passages(&self) -> impl Iterator<Item = &LoggedPassage> {
        self.gatherer.speech.iter().chain(&self.deduced)
    }
}

impl Gatherer {
    fn see(&mut self, event: &dyn Event) {
        self.facts.see(event);
        self.queue.see(event);
        let parts = event.parts();
        self.see_actions(event, &parts);
        if let Some(branch) = &self.facts.branch
            && !self.branches.contains(branch)
        {
            self.branches.push(branch.clone());
        }
        if !event.is_message() {
            event.labels().iter().for_each(|label| self.see_label(label));
        }
        for (index, part) in parts.iter().enumerate() {
            if let Some(passage) = self.passage_of(part, event).filter(|passage| !passage.text().is_empty()) {
                let identity = event.identity().part(index);
                self.speech.push(LoggedPassage { passage, line: event.line(), time: event.time(), identity });
            }
        }
    }

    fn see_actions(&mut self, event: &dyn Event, parts: &[Part]) {
        if let [Part::Call(call)] = parts
            && let [edit] = call.edits(EditsWanted::PathsOnly).as_slice()
            && !self.edited_paths.insert(edit.path.clone())
        {
            let (passage, identity) = (self.path_passage(&edit.path), call.identity().part(edit.path.as_str()));
            self.further_edits.push(LoggedPassage { passage, line: event.line(), time: event.time(), identity });
            return;
        }
        if parts.iter().any(|part| matches!(part, Part::Result(result) if result.is_error())) {
            self.edited_paths.clear();
        }
        self.actions.see(event);
    }

    fn path_passage(&self, path: &str) -> Arc<Passage> {
        passage(PassageKind::Path, path::relative_to(path, self.facts.project.as_deref()))
    }

    fn needs_every_line(&self) -> bool {
        self.facts.project.is_none() || self.actions.awaits_a_result()
    }

    fn see_label(&mut self, label: &Label) {
        if let Label::CustomTitle(title) | Label::GeneratedTitle(title) | Label::Summary { text: title, .. } = label {
            let title = text::one_line(title);
            if !self.given_titles.contains(&title) {
                self.given_titles.push(title);
            }
        }
    }

    fn passage_of(&mut self, part: &Part, event: &dyn Event) -> Option<Arc<Passage>> {
        let is_by_subagent = self.is_subagents_file || event.is_by_subagent();
        match part {
            Part::Input(_, words) => Some(passage(PassageKind::Prompt, words)),
            Part::Result(result) => Some(passage(PassageKind::Prompt, &result.outcome().persons_words()?)),
            Part::Plan(plan) => Some(passage(PassageKind::Plan, &plan.text)),
            Part::Call(call) => Some(passage(PassageKind::Plan, &call.plan()?)),
            Part::PeerMessage(message) => Some(passage(PassageKind::Report, &message.body)),
            Part::Reply(words) if !is_by_subagent => Some(passage(PassageKind::Reply, &words.get())),
            Part::Reply(words) if !self.is_probe => Some(passage(PassageKind::Report, &words.get())),
            Part::Task(task) => {
                self.is_probe = task.is_probe;
                None
            }
            _ => None,
        }
    }

    fn deduce(&self) -> Vec<LoggedPassage> {
        let mut deduced = self.further_edits.clone();
        for input in self.queue.clone().into_lost_prompts() {
            let passage = passage(PassageKind::Prompt, &input.text);
            deduced.push(LoggedPassage { passage, line: input.line, time: input.time, identity: input.identity });
        }
        for action in self.actions.clone().finish() {
            for passage in self.passages_of_action(&action) {
                let identity = if passage.kind == PassageKind::Path {
                    action.identity
                } else {
                    action.identity.part(passage.text())
                };
                deduced.push(LoggedPassage { passage, line: action.line, time: action.time, identity });
            }
        }
        deduced
    }

    fn passages_of_action(&self, action: &Action) -> Vec<Arc<Passage>> {
        match &action.kind {
            ActionKind::Edit(edit) => vec![self.path_passage(&edit.path)],
            ActionKind::Command(command) => {
                let commits = command.commits().into_iter().filter(|commit| !commit.subject.is_empty());
                commits.map(|commit| passage(PassageKind::Commit, &commit.subject)).collect()
            }
        }
    }
}

pub fn passage(kind: PassageKind, words: &str) -> Arc<Passage> {
    Arc::new(Passage::new(kind, text::clean(words).trim()))
}
