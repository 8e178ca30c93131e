//! What some sessions say about some files, sorted by file.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::committed::{CommittedFile, GitFiles};
use super::edits::LoggedEdit;
use super::event::{FileAct, FileEvent};
use super::origin::LogOrigin;
use super::scan::WantedFiles;
use super::version::DoubtKind;
use crate::basics::error::Result;
use crate::basics::path::{self, PathKey};
use crate::basics::time::{Time, TimeRange};
use crate::model::{
    Call, Concern, FileView, Kind, Operation, Outcome, SideEffectKind, Sighting, WholeText, shows_a_formatting_hook,
};
use crate::store::{Run, SessionKey, SessionSet, Store, ThreadEntry};

/// A file is followed back through this many moves or copies from files of other names.
const MOST_MOVES: usize = 3;
/// Other sessions are searched for formatters and git commands in batches of this many.
const SESSIONS_AT_A_TIME: usize = 8;

/// The events of some files, from one or more scans. A path is one copy of a file: another checkout has its own.
pub struct FileLogs<'s> {
    store: &'s Store,
    run: &'s Run,
    files: BTreeMap<PathKey, LoggedFile>,
    side_effects: Vec<FolderEvent>,
    /// The calls whose side effects are in the list.
    commands_seen: HashSet<u64>,
}

/// One path, under its first spelling, with the events that name it.
#[derive(Default)]
struct LoggedFile {
    spelling: String,
    events: Vec<FileEvent>,
}

/// An event for the file at a path, or for every file below it.
struct FolderEvent {
    path: PathKey,
    spelling: String,
    /// It is only for the files with these extensions, if there are any.
    extensions: &'static [&'static str],
    /// Whether `git rm` did it, so that the files there were no generated ones.
    is_git_rm: bool,
    event: FileEvent,
}

impl<'s> FileLogs<'s> {
    pub fn scan(store: &'s Store, run: &'s Run, sessions: &[SessionKey], wanted: &WantedFiles) -> Result<FileLogs<'s>> {
        run.rely_on(&[Concern::Times, Concern::Projects, Concern::Tools, Concern::Edits]);
        let mut logs =
            FileLogs { store, run, files: BTreeMap::new(), side_effects: Vec::new(), commands_seen: HashSet::new() };
        logs.add(sessions, wanted)?;
        Ok(logs)
    }

    /// Scans `sessions` too. What was known of the `wanted` files is replaced.
    pub fn add(&mut self, sessions: &[SessionKey], wanted: &WantedFiles) -> Result<()> {
        self.files.retain(|path, _| !wanted.admits(path.as_str()));
        for found in wanted.history(self.store, self.run, sessions)? {
            self.add_entry(found, wanted);
        }
        Ok(())
    }

    /// Scans for what can bear on `paths` without naming them: the files that they were moved or copied from, and the
    /// formatters and git commands that ran in their projects since they were last seen whole before `until`.
    pub fn add_surroundings(&mut self, paths: &[PathKey], until: Option<Time>) -> Result<()> {
        let mut followed = paths.to_vec();
        for _ in 0..MOST_MOVES {
            let events = followed.iter().flat_map(|path| self.events_of(path));
            followed = events
                .filter_map(|event| if let FileAct::CopiedFrom(from) = event.act { Some(from) } else { None })
                .collect();
            followed.retain(|from| !self.files.contains_key(from));
            if followed.is_empty() {
                break;
            }
            self.add(&self.store.everything(), &WantedFiles::named_as(&followed))?;
        }

        let (mut starts, mut sessions) = (Vec::new(), SessionSet::new());
        for path in paths {
            let mut events = self.events_of(path);
            events.retain(|event| until.is_none() || event.time <= until);
            let start = events.iter().rposition(FileEvent::is_a_whole_copy).unwrap_or(0);
            let named = events[start..].iter().filter(|event| event.names_the_file());
            starts.extend(named.clone().next().map(|event| event.time));
            sessions.extend(named.map(|event| event.origin.session()));
        }
        let Some(since) = starts.into_iter().min() else { return Ok(()) };
        let active = self.store.overlapping(
            self.run,
            &TimeRange { since, until },
            &self.store.everything().into_iter().collect(),
        );
        let mut others = self.store.filter(self.run, &active, |session| {
            let project = self.store.first_folder(self.run, session).map(|folder| PathKey::new(&folder));
            !sessions.contains(&session.key)
                && project.is_some_and(|project| paths.iter().any(|path| path.is_within(&project)))
        });
        self.add(&Vec::from_iter(sessions), &WantedFiles::None)?;
        // An old file may have hundreds of later sessions. They are read only until they give a reason for doubt.
        others.sort_by_cached_key(|&session| self.store.started(self.run, &self.store[session]));
        for batch in others.chunks(SESSIONS_AT_A_TIME) {
            self.add(batch, &WantedFiles::None)?;
            if paths.iter().all(|path| self.is_disturbed_at_last(path, until)) {
                break;
            }
        }
        Ok(())
    }

    /// Whether a command may have changed the file since a log last named it before `until`.
    fn is_disturbed_at_last(&self, path: &PathKey, until: Option<Time>) -> bool {
        let mut events = self.events_of(path);
        events.retain(|event| until.is_none() || event.time <= until);
        events.last().is_some_and(|last| matches!(last.act, FileAct::Disturbed(_)))
    }

    /// Each path that was edited, seen, or made by a copy or a move, with its spelling.
    pub fn paths(&self) -> BTreeMap<&PathKey, &str> {
        let copies = self.side_effects.iter().filter(|effect| matches!(effect.event.act, FileAct::CopiedFrom(_)));
        let copies = copies.map(|effect| (&effect.path, effect.spelling.as_str()));
        copies.chain(self.files.iter().map(|(path, file)| (path, file.spelling.as_str()))).collect()
    }

    /// Each path that a command removed by name. It may be a folder.
    pub fn removed_paths(&self) -> impl Iterator<Item = (&PathKey, &str)> {
        let removals = self.side_effects.iter().filter(|effect| matches!(effect.event.act, FileAct::Removed));
        removals.map(|effect| (&effect.path, effect.spelling.as_str()))
    }

    pub fn is_removed_from_git(&self, path: &PathKey) -> bool {
        self.side_effects.iter().any(|effect| effect.is_git_rm && effect.path == *path)
    }

    /// All that happened to the file at `path`, oldest first.
    pub fn events_of(&self, path: &PathKey) -> Vec<FileEvent> {
        let named = self.files.get(path).map_or(&[][..], |file| &file.events);
        // An edit tells what its own step did, and the client's notice tells what the whole command did.
        let is_told = |effect: &FileEvent| {
            named.iter().any(|own| {
                let is_whole_notice =
                    own.step == usize::MAX && own.edit().is_some_and(|edit| edit.operation != Operation::Unclear);
                (own.origin.thread, own.end) == (effect.origin.thread, effect.end)
                    && (own.step == effect.step || is_whole_notice)
            })
        };
        let mut events = named.to_vec();
        events.extend(
            self.side_effects.iter().filter_map(|effect| effect.for_file(path)).filter(|event| !is_told(event)),
        );
        events.sort_by_key(FileEvent::order);
        events
    }

    pub fn edits_of(&self, path: &PathKey) -> Vec<LoggedEdit> {
        let events = self.files.get(path).into_iter().flat_map(|file| &file.events);
        events
            .filter_map(|event| Some(LoggedEdit::new(LogOrigin::clone(&event.origin), event.edit()?.clone())))
            .collect()
    }

    pub fn is_edited(&self, path: &PathKey) -> bool {
        self.files.get(path).is_some_and(|file| file.events.iter().any(|event| event.edit().is_some()))
    }

    pub fn is_changed_by(&self, path: &PathKey, session: SessionKey) -> bool {
        self.events_of(path).iter().any(|event| event.origin.session() == session && event.is_a_change())
    }

    pub(super) fn last_named(&self, path: &PathKey) -> Option<Time> {
        self.files.get(path)?.events.iter().filter_map(|event| event.time).max()
    }

    /// The file at `path` as git knows it, if it is one of that repository's.
    pub fn committed_file<'g>(&self, git: &'g GitFiles, path: &PathKey) -> Option<CommittedFile<'g>> {
        if let Some(file) = self.files.get(path) {
            return git.file(&file.spelling, file.events[0].origin.cwd.as_ref());
        }
        let effect = self.side_effects.iter().find(|effect| effect.path == *path);
        git.file(
            effect.map_or(path.as_str(), |effect| &effect.spelling),
            effect.and_then(|effect| effect.event.origin.cwd.as_ref()),
        )
    }

    /// The exact text that the client saved as `name` in the session of `event`. It is `None` if that is gone, and
    /// an error if it is not UTF-8.
    pub(super) fn backup(&self, event: &FileEvent, name: &str) -> Option<std::result::Result<WholeText, DoubtKind>> {
        let session = &self.store[event.origin.session()];
        let roots = self.store.roots().iter();
        let mut folders = roots.filter_map(|root| session.agent.backup_folder(&root.path, &session.id));
        let bytes = folders.find_map(|folder| std::fs::read(folder.join(name)).ok())?;
        Some(
            String::from_utf8(bytes)
                .map(|text| WholeText { text, has_own_line_ends: true })
                .or(Err(DoubtKind::Encoding)),
        )
    }

    fn add_entry(&mut self, found: ThreadEntry, wanted: &WantedFiles) {
        let result = found.entry.call().and_then(|call| call.result.as_ref());
        let event = FileEvent {
            origin: Arc::new(LogOrigin::of(self.store, &found)),
            time: result.and_then(|result| result.time).or(found.entry.time).filter(|_| !found.entry.is_inherited),
            end: result.map_or(found.entry.position, |result| result.position),
            step: 0,
            act: FileAct::Removed,
        };
        match found.entry.kind {
            Kind::Sighted(sighting) => self.add_sighting(*sighting, &event),
            Kind::Call(call) if matches!(call.outcome(), Some(Outcome::Refused { .. })) => {}
            Kind::Call(mut call) => {
                if self.commands_seen.insert(found.entry.identity.original) {
                    self.add_side_effects(&call, &event);
                }
                if let Some(sighting) = call.sighting.take() {
                    self.add_sighting(sighting, &event);
                }
                self.add_edits(*call, &event, wanted);
            }
            _ => {}
        }
    }

    fn add_sighting(&mut self, Sighting { mut path, view }: Sighting, event: &FileEvent) {
        if matches!(&view, FileView::Backup(name) if self.backup(event, name).is_none()) {
            return;
        }
        if !path::is_absolute(&path) {
            let project = self.store.first_folder(self.run, &self.store[event.origin.session()]);
            path = path::joined(&project.unwrap_or_default(), &path);
        }
        self.push(&path, FileEvent { act: FileAct::Saw(view.into()), ..event.clone() });
    }

    fn add_edits(&mut self, call: Call, event: &FileEvent, wanted: &WantedFiles) {
        if call.made_edits().is_empty() {
            // A command can fail after it has written, and a log can end before an edit's result.
            for edit in call.edits.iter().filter(|_| call.command.is_some() || call.result.is_none()) {
                let act = FileAct::Disturbed(DoubtKind::Command);
                self.push(&edit.path, FileEvent { act, step: edit.step, ..event.clone() });
            }
        }
        for edit in call.into_made_edits() {
            let (path, step) = (edit.path.clone(), edit.step);
            if let Some(from) = edit.moved_from.as_ref().filter(|from| wanted.admits(from)) {
                self.push(from, FileEvent { act: FileAct::Removed, step: step + 1, ..event.clone() });
            }
            if !wanted.admits(&path) {
                continue;
            }
            if let Some(from) = &edit.moved_from {
                self.push(&path, FileEvent { act: FileAct::CopiedFrom(PathKey::new(from)), step, ..event.clone() });
            }
            self.push(&path, FileEvent { act: FileAct::Edited(edit.into()), step, ..event.clone() });
        }
    }

    fn add_side_effects(&mut self, call: &Call, event: &FileEvent) {
        let has_succeeded = call.outcome() == Some(&Outcome::Done);
        let runs_a_hook = || call.shell_run().is_some_and(|run| shows_a_formatting_hook(&run.output));
        for effect in &call.side_effects {
            let is_certain = has_succeeded && effect.is_certain;
            let act = match &effect.kind {
                SideEffectKind::Removes if is_certain => FileAct::Removed,
                SideEffectKind::CopiesFrom(from) if is_certain => FileAct::CopiedFrom(PathKey::new(from)),
                SideEffectKind::Commits if !runs_a_hook() => continue,
                SideEffectKind::Formats(_) | SideEffectKind::Commits => FileAct::Disturbed(DoubtKind::Formatter),
                SideEffectKind::RunsGit => FileAct::Disturbed(DoubtKind::Git),
                _ => FileAct::Disturbed(DoubtKind::Command),
            };
            self.side_effects.push(FolderEvent {
                path: PathKey::new(&effect.path),
                spelling: effect.path.clone(),
                extensions: if let SideEffectKind::Formats(extensions) = effect.kind { extensions } else { &[] },
                is_git_rm: matches!(act, FileAct::Removed)
                    && call.shell_run().is_some_and(|run| run.command.contains("git rm ")),
                event: FileEvent { act, step: effect.step, ..event.clone() },
            });
        }
    }

    fn push(&mut self, path: &str, event: FileEvent) {
        let new = || LoggedFile { spelling: path.to_owned(), events: Vec::new() };
        self.files.entry(PathKey::new(path)).or_insert_with(new).events.push(event);
    }
}

impl FolderEvent {
    fn for_file(&self, file: &PathKey) -> Option<FileEvent> {
        let has_the_extension = || file.name().rsplit_once('.').is_some_and(|(_, own)| self.extensions.contains(&own));
        if !file.is_within(&self.path) || !(self.extensions.is_empty() || has_the_extension()) {
            return None;
        }
        let mut event = self.event.clone();
        if let FileAct::CopiedFrom(from) = &mut event.act {
            *from = PathKey::new(&format!("{}/{}", from.as_str(), &file.as_str()[self.path.as_str().len()..]));
        }
        Some(event)
    }
}
