//! What did this file hold, as far as the logs know?

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::history::{
    DoubtKind, FileEvent, FileLogs, FileState, FileVersion, GitFiles, LogOrigin, NamedPath, VersionCause, VersionDoubt,
};
use super::{Field, Maskable, Reference, SessionName, maskable};
use crate::basics::error::Result;
use crate::basics::path::{self, PathKey};
use crate::basics::time::Time;
use crate::model::{Keep, Position, Thread};
use crate::store::{Place, Run, SessionKey, Store, ThreadKey};

/// Which file or folder to rebuild, and as of when.
pub struct RecoverRequest {
    pub path: String,
    /// Without it, the answer is the last that the logs know.
    pub at: Option<PointInLogs>,
    /// A folder of the git repository, if that is not the current one.
    pub repo: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum PointInLogs {
    Time(Time),
    /// Just after what is at this line, or at the end of the session if there is no line.
    Place(Place),
}

/// A path that the logs know, ready to be asked for its text, its versions or its files.
pub struct Recovery<'s> {
    store: &'s Store,
    run: &'s Run,
    logs: FileLogs<'s>,
    git: Option<GitFiles<'s>>,
    named: NamedPath,
    until: Option<Time>,
    /// The line that the user pointed at.
    line: Option<(ThreadKey, Position)>,
}

/// One version of one file.
#[derive(Serialize)]
pub struct RecoveredFile {
    /// As the log spells it. In a folder, it starts at the folder.
    pub path: String,
    pub content: String,
    #[serde(flatten)]
    pub source: VersionSource,
    /// The commit that the edits were made again on, if the logs lacked the text.
    pub commit: Option<String>,
    /// The call that later removed or moved the file.
    pub removed: Option<Reference>,
    pub doubts: Vec<DoubtNote>,
}

impl Maskable for RecoveredFile {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        let RecoveredFile { path, content, source, commit: _, removed, doubts } = self;
        visit(Field::FileContent { path, text: content });
        path.each_field(visit);
        source.each_field(visit);
        removed.each_field(visit);
        doubts.each_field(visit);
    }
}

/// Where a version is from.
#[derive(Serialize)]
pub struct VersionSource {
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Option<Time>,
    pub kind: VersionKind,
}

maskable!(VersionSource { session, reference } except { time, kind });

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum VersionKind {
    Edit,
    /// A read or a backup showed a text that no logged edit had made.
    Copy,
    Command,
    Removal,
}

#[derive(Serialize)]
pub struct DoubtNote {
    pub kind: DoubtKind,
    #[serde(rename = "ref")]
    pub reference: Reference,
}

maskable!(DoubtNote { reference } except { kind });

/// Why there is no text to give.
pub struct LostFile {
    pub path: String,
    /// The version that was asked for. It is `None` if the logs had only seen parts of the file by then, or nothing.
    pub version: Option<VersionSource>,
    /// The closest version that can be rebuilt.
    pub nearest: Option<VersionSource>,
    pub has_git: bool,
}

maskable!(LostFile { path, version, nearest } except { has_git });

/// The versions of one file, newest first.
#[derive(Serialize)]
pub struct VersionList {
    pub path: String,
    pub versions: Vec<ListedVersion>,
}

maskable!(VersionList { path, versions });

#[derive(Serialize)]
pub struct ListedVersion {
    #[serde(flatten)]
    pub source: VersionSource,
    pub request: String,
    pub is_known: bool,
    pub lines: Option<usize>,
}

maskable!(ListedVersion { source, request } except { is_known, lines });

/// The files below one folder.
#[derive(Serialize)]
pub struct RecoveredFolder {
    pub path: String,
    pub files: Vec<RecoveredFile>,
    /// The files that cannot be rebuilt, from the folder.
    pub unknown: Vec<String>,
}

maskable!(RecoveredFolder { path, files, unknown });

impl<'s> Recovery<'s> {
    /// It is `None` if no log names the path.
    pub fn find(store: &'s Store, run: &'s Run, request: &RecoverRequest) -> Result<Option<Recovery<'s>>> {
        let git = GitFiles::open(run, request.repo.as_deref(), Some(&request.path))?;
        let Some((mut logs, named)) =
            NamedPath::find(store, run, &request.path, request.repo.as_deref(), git.as_ref())?
        else {
            return Ok(None);
        };
        let files = named.files(&logs);
        let (until, line) = match request.at {
            None => (None, None),
            Some(PointInLogs::Time(time)) => (Some(time), None),
            Some(PointInLogs::Place(Place { file, line: None })) => (store.end(run, &store[file.session]).time, None),
            Some(PointInLogs::Place(Place { file, line: Some(line) })) => {
                let thread = store.thread_of(file);
                let line = (thread, thread.position(file, line));
                let event = files.iter().flat_map(|file| logs.events_of(file)).rfind(|event| is_at(event, line));
                (event.map_or_else(|| time_of_line(store, run, line), |event| Ok(event.time))?, Some(line))
            }
        };
        logs.add_surroundings(&files, until)?;
        Ok(Some(Recovery { store, run, logs, git, named, until, line }))
    }

    pub fn is_folder(&self) -> bool {
        self.named.is_folder
    }

    pub fn file(&self) -> std::result::Result<RecoveredFile, Box<LostFile>> {
        let (path, spelling) = (&self.named.path, &self.named.spelling);
        self.rebuilt(path, spelling).map_err(|version| {
            let asked = version.as_ref().map_or(self.until, |version| version.time);
            let mut known = Vec::new();
            self.logs.replay(path, self.git.as_ref(), None, &|_| true, &mut |version| {
                known.extend(version.state.text().map(|_| self.source_of(&version)));
            });
            let distance =
                |source: &VersionSource| source.time.zip(asked).map_or(i64::MAX, |(own, asked)| own.since(asked).abs());
            let nearest = known.into_iter().rev().min_by_key(distance);
            Box::new(LostFile { path: spelling.clone(), version, nearest, has_git: self.git.is_some() })
        })
    }

    pub fn versions(&self) -> VersionList {
        let mut found = Vec::new();
        self.replay(&self.named.path, &mut |version| {
            let lines = version.state.text().map(|text| text.lines().count());
            found.push((self.source_of(&version), lines, version.origin));
        });
        let sessions: BTreeMap<SessionKey, ThreadKey> =
            found.iter().map(|(.., origin)| (origin.session(), self.store.first_thread(origin.session()))).collect();
        let speech = Keep { speech: true, ..Keep::default() };
        let threads: BTreeMap<ThreadKey, Thread> =
            sessions.into_par_iter().map(|(_, key)| (key, self.store.thread(self.run, key, speech))).collect();
        let listed = found.into_iter().rev().map(|(source, lines, origin)| {
            let key = self.store.first_thread(origin.session());
            let request = request_behind(&origin, key, &threads[&key]).unwrap_or_default();
            ListedVersion { source, request, is_known: lines.is_some(), lines }
        });
        VersionList { path: self.named.spelling.clone(), versions: listed.collect() }
    }

    pub fn folder(&self) -> RecoveredFolder {
        let depth = self.named.path.as_str().trim_end_matches('/').split('/').count();
        let paths = self.logs.paths();
        let mut folder = RecoveredFolder { path: self.named.spelling.clone(), files: Vec::new(), unknown: Vec::new() };
        let rebuild = |file: &PathKey| {
            let name = path::normal(paths[file]).splitn(depth + 1, '/').last().unwrap_or_default().to_owned();
            let had_begun =
                self.logs.events_of(file).iter().any(|event| event.names_the_file() && self.includes(event));
            had_begun.then(|| self.rebuilt(file, &name).ok().filter(|_| is_safe_to_write(&name)).ok_or(name))
        };
        for outcome in self.named.files(&self.logs).par_iter().filter_map(rebuild).collect::<Vec<_>>() {
            match outcome {
                Ok(file) => folder.files.push(file),
                Err(name) => folder.unknown.push(name),
            }
        }
        folder
    }

    /// The last text that the file had. The error is the version that has none.
    fn rebuilt(&self, path: &PathKey, name: &str) -> std::result::Result<RecoveredFile, Option<VersionSource>> {
        let (mut chosen, mut removed): (Option<FileVersion>, _) = (None, None);
        self.replay(path, &mut |mut version| {
            let is_asked_for = self.line == Some((version.origin.thread, version.origin.position));
            if version.state == FileState::Absent {
                removed = Some(Reference::to(self.store, version.origin.place()));
                if matches!(&version.cause, VersionCause::Edit(edit) if edit.before.is_some()) {
                    version.state = version.before.clone();
                    chosen = Some(version);
                }
            } else if let Some(chosen) = &mut chosen
                && matches!(version.cause, VersionCause::UnclearCommand)
                && !is_asked_for
            {
                // The command may have changed nothing, so it is only a doubt about the text before it.
                version.doubts.retain(|doubt| !chosen.has_doubt(doubt.kind));
                chosen.doubts.extend(version.doubts);
            } else {
                (chosen, removed) = (Some(version), None);
            }
        });
        let version = chosen.ok_or(None)?;
        let source = self.source_of(&version);
        let Some(text) = version.state.text() else { return Err(Some(source)) };
        let doubts = version.doubts.iter().map(|doubt| DoubtNote::of(self.store, doubt)).collect();
        Ok(RecoveredFile {
            path: name.to_owned(),
            content: text.to_string(),
            source,
            commit: version.commit,
            removed,
            doubts,
        })
    }

    fn replay(&self, path: &PathKey, visit: &mut dyn FnMut(FileVersion)) {
        self.logs.replay(path, self.git.as_ref(), self.until, &|event| self.includes(event), visit);
    }

    /// Within the thread that the user pointed at, the order of the lines decides, and elsewhere the time.
    fn includes(&self, event: &FileEvent) -> bool {
        match self.line {
            Some((thread, position)) if event.origin.thread == thread => event.origin.position <= position,
            _ => self.until.is_none() || event.time <= self.until,
        }
    }

    fn source_of(&self, version: &FileVersion) -> VersionSource {
        VersionSource {
            session: SessionName::of(&self.store[version.origin.session()]),
            reference: Reference::to(self.store, version.origin.place()),
            time: version.time,
            kind: match version.cause {
                _ if version.state == FileState::Absent => VersionKind::Removal,
                VersionCause::Edit(_) => VersionKind::Edit,
                VersionCause::Command | VersionCause::UnclearCommand => VersionKind::Command,
                VersionCause::Sighting => VersionKind::Copy,
            },
        }
    }
}

impl DoubtNote {
    pub(super) fn of(store: &Store, doubt: &VersionDoubt) -> DoubtNote {
        DoubtNote { kind: doubt.kind, reference: Reference::to(store, doubt.origin.place()) }
    }
}

fn is_at(event: &FileEvent, (thread, position): (ThreadKey, Position)) -> bool {
    event.origin.thread == thread && (event.origin.position == position || event.end == position)
}

fn time_of_line(store: &Store, run: &Run, (key, position): (ThreadKey, Position)) -> Result<Option<Time>> {
    let thread = store.named_thread(run, key, Keep { speech: true, revealed: Some(position), ..Keep::default() })?;
    let time = thread.entries.get(thread.entry_at(position)).and_then(|entry| entry.time);
    Ok(time.or(thread.facts.started))
}

/// What the person asked in the turn of `origin`. `thread` is its session's first, which a subagent's work belongs to.
fn request_behind(origin: &LogOrigin, key: ThreadKey, thread: &Thread) -> Option<String> {
    let position = if origin.thread == key { origin.position } else { thread.position_at(origin.time) };
    let own = thread.turn_of(thread.entry_at(position))?;
    Some(thread.opening_of(&thread.turns[thread.turns[own].request.unwrap_or(own)]).text.clone())
}

/// Whether `name` stays inside the folder that it is written to, and gives git no settings or hooks there.
fn is_safe_to_write(name: &str) -> bool {
    let is_ordinary = |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    Path::new(name).components().all(is_ordinary) && !(cfg!(windows) && name.contains(':'))
}
