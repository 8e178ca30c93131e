//! Reading threads: one by one, or those of many sessions at a time.

use std::sync::LazyLock;

use super::{FileKey, LogFile, Occurrence, Place, Run, SessionKey, Store};
use crate::agent::{Next, Report, Topic, Want};
use crate::basics::error::{Error, Result};
use crate::model::{CallsKept, CommitsKept, EditsWanted, Entry, Event, Keep, Position, Thread, ThreadBuilder};

/// Names one thread of a store: a session's main one, a subagent's, or a version of either that was set aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadKey {
    pub first_file: FileKey,
    /// The further files follow the first in their session.
    file_count: u32,
}

/// An entry, and the thread that has it.
#[derive(Clone)]
pub struct ThreadEntry {
    pub thread: ThreadKey,
    pub entry: Entry,
}

impl ThreadKey {
    pub fn session(self) -> SessionKey {
        self.first_file.session
    }

    /// The file and the line of `position` in this thread.
    pub fn place(self, position: Position) -> Place {
        let file = FileKey::new(self.session(), self.first_file.index() + position.file);
        Place { file, line: Some(position.line) }
    }

    /// The position of `line` in `file`, which must be one of this thread's.
    pub fn position(self, file: FileKey, line: u64) -> Position {
        Position { file: file.index() - self.first_file.index(), line }
    }
}

impl ThreadEntry {
    pub fn place(&self) -> Place {
        self.thread.place(self.entry.position)
    }

    /// The entry in the form in which copies are dropped.
    pub fn into_occurrence(self) -> Occurrence<ThreadEntry> {
        Occurrence { session: self.thread.session(), identity: self.entry.identity, time: self.entry.time, item: self }
    }
}

impl Store {
    /// The thread that `file` holds, or holds a part of.
    pub fn thread_of(&self, file: FileKey) -> ThreadKey {
        let session = &self[file.session];
        if !session.agent.goes_on_in_further_files() {
            return ThreadKey { first_file: file, file_count: 1 };
        }
        let subagent = &self[file].subagent;
        let start = session.files.partition_point(|other| other.subagent < *subagent);
        let end = session.files.partition_point(|other| other.subagent <= *subagent);
        ThreadKey { first_file: FileKey::new(file.session, start), file_count: (end - start) as u32 }
    }

    /// The thread that stands for `session`: its main one, or else that of a subagent.
    pub fn first_thread(&self, session: SessionKey) -> ThreadKey {
        self.thread_of(self[session].first_file().key)
    }

    /// Every thread of `session`, the one that stands for it first.
    pub fn threads_of(&self, session: SessionKey) -> Vec<ThreadKey> {
        let mut threads: Vec<ThreadKey> = self[session].files.iter().map(|file| self.thread_of(file.key)).collect();
        threads.dedup();
        threads
    }

    pub fn files_of(&self, thread: ThreadKey) -> &[LogFile] {
        &self[thread.session()].files[thread.first_file.index()..][..thread.file_count as usize]
    }

    /// Reads a thread, and parses only the lines that `keep` may need.
    pub fn thread(&self, run: &Run, key: ThreadKey, keep: Keep) -> Thread {
        self.read_thread(run, key, keep, want_for(&keep), &mut |_, _| {}).0
    }

    /// The entries of a thread that are on lines which `want` passes. It is for a question that starts from rare
    /// words. The thread's turns mean nothing, as most of them are missing.
    pub fn thread_in_part(&self, run: &Run, key: ThreadKey, keep: Keep, want: &Want) -> Thread {
        self.read_thread(run, key, keep, Some(want), &mut |_, _| {}).0
    }

    /// Reads a thread, and gives `visit` every event too, for a question that needs both in one pass.
    pub fn thread_and_events(
        &self,
        run: &Run,
        key: ThreadKey,
        keep: Keep,
        visit: &mut dyn FnMut(&dyn Event),
    ) -> Thread {
        self.read_thread(run, key, keep, None, &mut |_, event| visit(event)).0
    }

    /// Reads a thread that the user named. It is an error if that is no JSON Lines, or lacks the line to reveal.
    pub fn named_thread(&self, run: &Run, key: ThreadKey, keep: Keep) -> Result<Thread> {
        let mut last_lines = vec![0; self.files_of(key).len()];
        let (thread, reports) =
            self.read_thread(run, key, keep, None, &mut |file, event| last_lines[file] = event.line());
        run.stop_if_cancelled()?;
        run.require_json_lines(self[key.first_file].path(), &reports[0])?;
        if let Some(Position { file, line }) = keep.revealed
            && !(1..=last_lines[file]).contains(&line)
        {
            return Err(Error::not_found(format!("no such line: that log has lines 1 to {}", last_lines[file])));
        }
        Ok(thread)
    }

    /// Runs `fold` on each thread of `sessions`, on all cores. The results are in the order of the threads' keys.
    pub fn scan_threads<T: Send>(
        &self,
        run: &Run,
        sessions: &[SessionKey],
        fold: impl Fn(ThreadKey) -> T + Sync,
    ) -> Result<Vec<T>> {
        let scanned = self.scan(run, sessions, |file| {
            let thread = self.thread_of(file.key);
            if thread.first_file == file.key { Some(fold(thread)) } else { None }
        })?;
        Ok(scanned.into_iter().filter_map(|scanned| scanned.value).collect())
    }

    /// The entries of all the threads of `sessions`, oldest first. Copied history is there once, in its original.
    pub fn entries(&self, run: &Run, sessions: &[SessionKey], keep: Keep) -> Result<Vec<ThreadEntry>> {
        self.entries_within(run, sessions, keep, want_for(&keep))
    }

    /// The same, for a question about files with these `names`. A call that has none of them may be missing.
    pub fn entries_naming(
        &self,
        run: &Run,
        sessions: &[SessionKey],
        keep: Keep,
        names: &[String],
    ) -> Result<Vec<ThreadEntry>> {
        /// With more names than this, looking for them takes longer than parsing every call.
        const MOST_NAMES: usize = 8;
        if names.len() > MOST_NAMES {
            return self.entries(run, sessions, keep);
        }
        self.entries_within(run, sessions, keep, Some(&Want::file_names(names)))
    }

    /// The same, for a question about shell commands alone. Any other call may be missing.
    pub fn entries_of_commands(&self, run: &Run, sessions: &[SessionKey], keep: Keep) -> Result<Vec<ThreadEntry>> {
        static COMMANDS: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::ShellCalls]));
        self.entries_within(run, sessions, keep, Some(&COMMANDS))
    }

    fn entries_within(
        &self,
        run: &Run,
        sessions: &[SessionKey],
        keep: Keep,
        want: Option<&Want>,
    ) -> Result<Vec<ThreadEntry>> {
        let of_each = self.scan_threads(run, sessions, |thread| {
            let entries = self.read_thread(run, thread, keep, want, &mut |_, _| {}).0.into_all_entries();
            entries.map(|entry| ThreadEntry { thread, entry }.into_occurrence()).collect::<Vec<_>>()
        })?;
        let mut occurrences: Vec<_> = of_each.into_iter().flatten().collect();
        self.drop_copies(run, &mut occurrences);
        occurrences.sort_by_key(|occurrence| (occurrence.time, occurrence.item.thread, occurrence.item.entry.position));
        Ok(occurrences.into_iter().map(|occurrence| occurrence.item).collect())
    }

    /// With no `want` it parses every line. `visit` is given each event, after the number of its file in the thread.
    fn read_thread(
        &self,
        run: &Run,
        key: ThreadKey,
        keep: Keep,
        want: Option<&Want>,
        visit: &mut dyn FnMut(usize, &dyn Event),
    ) -> (Thread, Vec<Report>) {
        let mut builder = self.builder(key, keep);
        let mut reports = Vec::new();
        for (index, file) in self.files_of(key).iter().enumerate() {
            reports.push(self.read_on(run, file, &mut self.cursor(file), |event| {
                visit(index, event);
                feed(&mut builder, index, event, want, run)
            }));
        }
        (builder.finish(), reports)
    }

    pub(super) fn builder<'t>(&self, key: ThreadKey, keep: Keep<'t>) -> ThreadBuilder<'t> {
        ThreadBuilder::new(keep, self[key.first_file].subagent.is_some())
    }
}

/// Gives `event` to `builder`, and says which line to parse next.
pub(super) fn feed<'w>(
    builder: &mut ThreadBuilder,
    file: usize,
    event: &dyn Event,
    want: Option<&'w Want>,
    run: &Run,
) -> Next<'w> {
    builder.see(file, event);
    match want {
        _ if run.is_cancelled() => Next::Stop,
        Some(want) if !builder.needs_every_line() => Next::Wanted(want),
        _ => Next::EveryLine,
    }
}

/// The lines that `keep` may need. It is `None` if that is all of them. Results are not among them, since
/// the builder asks for every line while it awaits one.
pub(super) fn want_for(keep: &Keep) -> Option<&'static Want> {
    const SPOKEN: [Topic; 2] = [Topic::Conversation, Topic::Labels];
    static SPEECH: LazyLock<Want> = LazyLock::new(|| Want::topics(&SPOKEN).without_tool_traffic());
    static SPEECH_AND_CALLS: LazyLock<Want> = LazyLock::new(|| Want::topics(&SPOKEN));
    static HISTORY: LazyLock<Want> =
        LazyLock::new(|| Want::topics(&[Topic::Edits, Topic::ShellCalls, Topic::Sightings]));
    static CHANGES: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::Edits, Topic::ShellCalls, Topic::Labels]));

    if keep.calls != CallsKept::None || keep.thinking || keep.revealed.is_some() {
        return None;
    }
    if keep.edits.is_some_and(EditsWanted::needs_copies) {
        return if keep.speech || keep.commits != CommitsKept::None { None } else { Some(&HISTORY) };
    }
    Some(match (keep.speech, keep.commits) {
        _ if keep.outputs.is_some() => &SPEECH_AND_CALLS,
        (true, CommitsKept::None) if keep.edits.is_none() => &SPEECH,
        (true, _) => &SPEECH_AND_CALLS,
        (false, _) => &CHANGES,
    })
}
