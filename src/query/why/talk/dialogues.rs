//! The dialogues of the sessions that an answer draws on, and the place of each edit in them.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::dialogue::{Dialogue, Remark, RemarkKind};
use super::reading;
use crate::basics::time::Time;
use crate::model::{CallId, Conversation, Detail, Entry, Heading};
use crate::query::why::work::Origin;
use crate::store::{FileKey, Run, Store};

/// Each file is read once, however many of its edits are asked about.
pub struct Dialogues<'s> {
    pub(super) store: &'s Store,
    run: &'s Run,
    transcripts: HashMap<FileKey, Transcript>,
    /// A subagent's own file is read only if its story is told.
    subagents: HashMap<FileKey, OnceLock<Thread>>,
    /// The transcript in which a plan was drawn up, by the id that the plan gives.
    planning_files: HashMap<String, FileKey>,
}

/// One line of conversation: a session's main one, or a subagent's.
pub struct Thread {
    pub key: ThreadKey,
    pub dialogue: Dialogue,
    /// The path of each edit that was asked for, with its line.
    edits: Vec<(u64, String)>,
}

/// Names a thread. Old clients wrote several into one file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadKey {
    pub file: FileKey,
    first_line: u64,
}

/// Names a turn of a main thread, by the line that starts it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TurnKey {
    pub file: FileKey,
    pub line: u64,
}

/// A moment in a thread.
#[derive(Clone, Copy)]
pub struct Scene<'d> {
    pub thread: &'d Thread,
    /// How many remarks had been made.
    pub moment: usize,
    /// The line of the edit, or of the call that started the subagent that made it.
    pub line: u64,
}

/// A main transcript, with what ties its subagents' work to its turns.
struct Transcript {
    main: Thread,
    heading: Heading,
    inline_threads: Vec<Thread>,
    inline_thread_of_line: HashMap<u64, usize>,
    /// The line of the call that started each subagent.
    starts: HashMap<Subagent, u64>,
}

/// The ways in which a log says which subagent did something.
#[derive(PartialEq, Eq, Hash)]
enum Subagent {
    WithId(String),
    StartedBy(CallId),
    InlineFromLine(u64),
}

impl<'s> Dialogues<'s> {
    pub fn new(store: &'s Store, run: &'s Run) -> Dialogues<'s> {
        Dialogues { store, run, transcripts: HashMap::new(), subagents: HashMap::new(), planning_files: HashMap::new() }
    }

    /// Reads what is needed to ask about `origins`. No other origin may be asked about.
    pub fn load<'o>(&mut self, origins: impl IntoIterator<Item = &'o Origin>) {
        let mut files = BTreeSet::new();
        for origin in origins {
            files.insert(self.main_file_of(origin));
            self.subagents.entry(origin.file).or_default();
        }
        self.read_transcripts(&files);

        let remarks = files.iter().flat_map(|file| &self.transcripts[file].main.dialogue.remarks);
        for remark in remarks {
            if let RemarkKind::Plan { drawn_up_in: Some(id), .. } = &remark.kind {
                match self.store.find_session(self.run, id) {
                    Ok(session) => drop(self.planning_files.insert(id.clone(), self.store[session].first_file().key)),
                    Err(_) => log::debug!("the session {id}, which drew up a plan, has no log"),
                }
            }
        }
        self.read_transcripts(&self.planning_files.values().copied().collect());
    }

    fn read_transcripts(&mut self, files: &BTreeSet<FileKey>) {
        let unread: Vec<FileKey> = files.iter().copied().filter(|file| !self.transcripts.contains_key(file)).collect();
        let read = |file: FileKey| (file, Transcript::new(file, &self.speech(file)));
        let transcripts: Vec<(FileKey, Transcript)> = unread.into_par_iter().with_max_len(1).map(read).collect();
        self.transcripts.extend(transcripts);
    }

    fn speech(&self, file: FileKey) -> Conversation {
        let detail = Detail { commands: Some(reading::prints_reviews), reports: true, ..Detail::default() };
        self.store.speech(self.run, &self.store[file], detail)
    }

    fn main_file_of(&self, origin: &Origin) -> FileKey {
        if self.store[origin.file].subagent.is_none() {
            origin.file
        } else {
            self.store[origin.session()].first_file().key
        }
    }

    pub fn project_of(&self, origin: &Origin) -> Option<&str> {
        self.transcripts[&self.main_file_of(origin)].heading.project.as_deref()
    }

    pub fn title_of(&self, origin: &Origin) -> Option<&str> {
        self.transcripts[&self.main_file_of(origin)].heading.title.as_deref()
    }

    /// A subagent's work belongs to the turn that started the subagent.
    pub fn turn_of(&self, origin: &Origin) -> TurnKey {
        let scene = self.main_scene(origin);
        let dialogue = &scene.thread.dialogue;
        let line = dialogue.context_at(scene.moment).turn.map_or(1, |turn| dialogue.remarks[turn].line);
        TurnKey { file: scene.thread.key.file, line }
    }

    /// The place of `origin` in its session's main thread.
    pub fn main_scene(&self, origin: &Origin) -> Scene<'_> {
        let transcript = &self.transcripts[&self.main_file_of(origin)];
        let is_in_another_file = origin.file != transcript.main.key.file;
        let subagent = if let Some(call) = origin.within_call.filter(|_| !is_in_another_file) {
            Some(Subagent::StartedBy(call))
        } else if is_in_another_file {
            self.store[origin.file].subagent.clone().map(Subagent::WithId)
        } else {
            transcript.inline_thread_at(origin.line).map(|thread| Subagent::InlineFromLine(thread.key.first_line))
        };
        match subagent.and_then(|subagent| transcript.starts.get(&subagent)) {
            Some(&line) => transcript.main.scene_at(line),
            None if is_in_another_file => transcript.main.scene_at_time(origin.time),
            None => transcript.main.scene_at(origin.line),
        }
    }

    /// The place of `origin` in the thread of the subagent that it is by, if it is by one.
    pub fn subagent_scene(&self, origin: &Origin) -> Option<Scene<'_>> {
        let main_file = self.main_file_of(origin);
        let thread = if origin.file == main_file {
            self.transcripts[&main_file].inline_thread_at(origin.line)?
        } else {
            self.subagents[&origin.file].get_or_init(|| Thread::new(origin.file, &self.speech(origin.file).entries))
        };
        Some(thread.scene_at(origin.line))
    }

    /// The end of the session that drew up the plan in force at `scene`, if that was another session.
    pub fn planning_scene(&self, scene: Scene) -> Option<Scene<'_>> {
        let dialogue = &scene.thread.dialogue;
        let plan = &dialogue.remarks[dialogue.context_at(scene.moment).plan?];
        let RemarkKind::Plan { drawn_up_in: Some(id), .. } = &plan.kind else { return None };
        let planning = &self.transcripts.get(self.planning_files.get(id)?)?.main;
        if planning.key == scene.thread.key { None } else { Some(planning.scene_at_time(plan.time)) }
    }

    /// Every place from which the reason for `origin` may be heard.
    pub fn scenes_of(&self, origin: &Origin) -> Vec<Scene<'_>> {
        let main = self.main_scene(origin);
        [Some(main), self.subagent_scene(origin), self.planning_scene(main)].into_iter().flatten().collect()
    }
}

impl Transcript {
    fn new(file: FileKey, conversation: &Conversation) -> Transcript {
        let mut starts = HashMap::new();
        for entry in &conversation.entries {
            let Some(call) = entry.call() else { continue };
            starts.insert(Subagent::StartedBy(call.id), entry.line);
            if let Some(start) = &call.subagent {
                let subagent = start.subagent.clone().map_or(Subagent::InlineFromLine(start.line), Subagent::WithId);
                starts.insert(subagent, entry.line);
            }
        }
        let mut inline_thread_of_line = HashMap::new();
        for (position, entries) in conversation.inline_subagents.iter().enumerate() {
            inline_thread_of_line.extend(entries.iter().map(|entry| (entry.line, position)));
        }
        Transcript {
            main: Thread::new(file, &conversation.entries),
            heading: conversation.facts.heading(),
            inline_threads: conversation.inline_subagents.iter().map(|entries| Thread::new(file, entries)).collect(),
            inline_thread_of_line,
            starts,
        }
    }

    fn inline_thread_at(&self, line: u64) -> Option<&Thread> {
        Some(&self.inline_threads[*self.inline_thread_of_line.get(&line)?])
    }
}

impl Thread {
    fn new(file: FileKey, entries: &[Entry]) -> Thread {
        let mut edits = Vec::new();
        for entry in entries {
            let asked_for = entry.call().into_iter().flat_map(|call| &call.edits);
            edits.extend(asked_for.map(|edit| (entry.line, edit.path.clone())));
        }
        let key = ThreadKey { file, first_line: entries.first().map_or(0, |entry| entry.line) };
        Thread { key, dialogue: reading::dialogue_of(entries), edits }
    }

    fn scene_at(&self, line: u64) -> Scene<'_> {
        Scene { thread: self, moment: self.dialogue.moment_of_line(line), line }
    }

    fn scene_at_time(&self, time: Option<Time>) -> Scene<'_> {
        let moment = self.dialogue.remarks.partition_point(|remark| time.is_none() || remark.time <= time);
        Scene { thread: self, moment, line: self.dialogue.remarks[..moment].last().map_or(1, |remark| remark.line) }
    }
}

impl<'d> Scene<'d> {
    /// The last thing that the person asked for in more than a yes or a no.
    pub fn request(self) -> Option<&'d Remark> {
        let dialogue = &self.thread.dialogue;
        Some(&dialogue.remarks[dialogue.context_at(self.moment).request?])
    }

    /// Whether more than one file was edited from `line` to this scene, or from this scene to `line`.
    pub fn has_other_work_since(self, line: u64) -> bool {
        /// So many edits in a row are other work, whatever they are of.
        const MOST_EDITS: usize = 20;
        let edits = &self.thread.edits;
        let first = edits.partition_point(|(at, _)| *at < line.min(self.line));
        let between = &edits[first..edits.partition_point(|(at, _)| *at <= line.max(self.line))];
        between.len() > MOST_EDITS || between.windows(2).any(|pair| pair[0].1 != pair[1].1)
    }
}
