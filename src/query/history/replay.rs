//! From a file's events to its versions.

use std::sync::Arc;

use super::committed::{self, CommittedFile, GitFiles};
use super::event::{FileAct, FileEvent};
use super::logs::FileLogs;
use super::text;
use super::version::{DoubtKind, FileState, FileVersion, VersionCause, VersionDoubt};
use crate::basics::git::Commit;
use crate::basics::path::{self, PathKey};
use crate::basics::time::{MINUTE, SECOND, Time};
use crate::model::{Edit, FileView, NumberedLines, Operation, WholeText};

/// A session that goes on with a file within this time, with nothing in between, still has the text that it left.
const SHORT_PAUSE: i64 = MINUTE;
/// Of two texts that an edit fits, the better is the one that more of this many next events fit.
const EVENTS_AHEAD: usize = 20;
/// A copy is followed back through this many others.
const DEEPEST_COPY: usize = 4;

/// One pass through the events of one file.
struct Replay<'r> {
    logs: &'r FileLogs<'r>,
    git: Option<&'r GitFiles<'r>>,
    committed: Option<CommittedFile<'r>>,
    is_on_windows: bool,
    /// How many copies lead from this file to the one that was asked about.
    depth: usize,
    events: &'r [FileEvent],
    /// The text that the next edit is made on. It becomes unknown where a sighting contradicts it, while the
    /// latest version stays what the logs last knew.
    state: FileState,
    commit: Option<String>,
    doubts: Vec<VersionDoubt>,
    /// The last text whose line ends are the file's own.
    line_ends_from: Option<Arc<str>>,
    /// The texts that a sighting has contradicted since the last change.
    contradicted: Vec<Arc<str>>,
    /// The last event that set the text or agreed with it, and the last edit.
    confirmed_by: Option<&'r FileEvent>,
    last_edit: Option<&'r FileEvent>,
    latest: Option<FileVersion>,
    visit: &'r mut dyn FnMut(FileVersion),
}

impl FileLogs<'_> {
    /// Gives `visit` each version of the file at `path`, oldest first, up to the last event that `is_included`.
    /// `until` is the time that the answer is for, if that is not now.
    pub fn replay(
        &self,
        path: &PathKey,
        git: Option<&GitFiles>,
        until: Option<Time>,
        is_included: &dyn Fn(&FileEvent) -> bool,
        visit: &mut dyn FnMut(FileVersion),
    ) {
        let events = self.events_of(path);
        let mut replay = Replay::new(self, path, git, &events, visit);
        replay.run(events.iter().rposition(is_included).map_or(0, |last| last + 1));
        replay.note_later_commit(until);
        replay.close_version();
    }
}

impl<'r> Replay<'r> {
    fn new(
        logs: &'r FileLogs,
        path: &PathKey,
        git: Option<&'r GitFiles>,
        events: &'r [FileEvent],
        visit: &'r mut dyn FnMut(FileVersion),
    ) -> Replay<'r> {
        Replay {
            logs,
            git,
            committed: git.and_then(|git| logs.committed_file(git, path)),
            is_on_windows: path::is_windows(path.as_str()),
            depth: 0,
            events,
            state: FileState::Unknown,
            commit: None,
            doubts: Vec::new(),
            line_ends_from: None,
            contradicted: Vec::new(),
            confirmed_by: None,
            last_edit: None,
            latest: None,
            visit,
        }
    }

    /// Goes through the first `count` events. Later ones only help to choose between two texts.
    fn run(&mut self, count: usize) {
        for (index, event) in self.events[..count].iter().enumerate() {
            match &event.act {
                FileAct::Edited(edit) => self.edit(index, edit),
                FileAct::Saw(view) => self.see(index, view),
                FileAct::CopiedFrom(source) => self.copy(event, source),
                FileAct::Removed => self.overwrite(event, VersionCause::Command, FileState::Absent),
                FileAct::Disturbed(kind) => self.doubt(*kind, event),
            }
        }
    }

    fn edit(&mut self, index: usize, edit: &Arc<Edit>) {
        let event = &self.events[index];
        let cause = VersionCause::Edit(edit.clone());
        match &edit.before {
            Some(FileView::Whole(whole)) => self.take_whole(event, whole),
            Some(FileView::Absent) => self.reset(event, FileState::Absent),
            _ => {}
        }
        match edit.operation {
            Operation::Unclear => self.change_unclearly(event),
            Operation::Delete => self.overwrite(event, cause, FileState::Absent),
            Operation::Write { has_own_line_ends } => {
                let text = edit.replacements.first().map(|whole| whole.new.clone()).unwrap_or_default();
                let (text, doubt) = self.with_line_ends(&WholeText { text, has_own_line_ends });
                self.overwrite(event, cause, FileState::Text(text));
                self.doubt_text(event, doubt);
            }
            Operation::Replace | Operation::ReplaceWithoutTabs | Operation::Append => {
                self.choose_text(index);
                let result = self.text_to_edit().and_then(|text| text::edited(text, edit));
                if result.is_none() && edit.operation != Operation::Replace {
                    self.change_unclearly(event);
                } else {
                    let before = if result.is_some() { self.state.clone() } else { FileState::Unknown };
                    self.state = result.map_or(FileState::Unknown, |text| FileState::Text(text.into()));
                    self.confirmed_by = Some(event);
                    self.open_version(event, cause, before);
                }
            }
        }
        self.contradicted.clear();
        self.last_edit = Some(event);
    }

    /// An edit can make a file that was not there.
    fn text_to_edit(&self) -> Option<&str> {
        if self.state == FileState::Absent { Some("") } else { self.state.text().map(|text| &**text) }
    }

    fn see(&mut self, index: usize, view: &FileView) {
        let event = &self.events[index];
        match view {
            FileView::Whole(whole) => self.take_whole(event, whole),
            FileView::Absent => self.reset(event, FileState::Absent),
            FileView::Backup(name) => match self.logs.backup(event, name) {
                Some(Ok(whole)) => self.take_whole(event, &whole),
                Some(Err(kind)) => self.doubt(kind, event),
                None => {}
            },
            FileView::Part(lines) => self.check(index, std::slice::from_ref(lines)),
            FileView::Changed(parts) => {
                self.doubt(DoubtKind::OutsideChange, event);
                self.check(index, parts);
            }
        }
        let is_whole = self.commit.is_none() && self.confirmed_by.is_some_and(|by| std::ptr::eq(by, event));
        let is_news = self.latest.as_ref().map_or(is_whole, |latest| latest.state != self.state);
        match &mut self.latest {
            _ if is_news && self.state.text().is_some() => {
                self.open_version(event, VersionCause::Sighting, self.state.clone())
            }
            Some(latest) if latest.state == self.state => latest.doubts = self.doubts.clone(),
            _ => {}
        }
    }

    /// Holds the text to some lines that were seen.
    fn check(&mut self, index: usize, parts: &[NumberedLines]) {
        let event = &self.events[index];
        self.choose_text(index);
        let Some(text) = self.state.text().cloned() else { return };
        if parts.iter().all(|lines| text::has_lines(&text, lines)) {
            return;
        }
        match parts.iter().try_fold(text.to_string(), |text, lines| text::respaced(&text, lines)) {
            Some(respaced) => {
                self.doubt(DoubtKind::Formatter, event);
                self.state = FileState::Text(respaced.into());
            }
            None => {
                self.doubt(DoubtKind::Mismatch, event);
                self.contradicted.push(text);
                self.state = FileState::Unknown;
            }
        }
    }

    fn copy(&mut self, event: &'r FileEvent, source: &PathKey) {
        if self.depth == DEEPEST_COPY {
            return self.change_unclearly(event);
        }
        let mut events = self.logs.events_of(source);
        events.retain(|earlier| earlier.order() < event.order());
        let ignore = &mut drop;
        let mut replay = Replay { depth: self.depth + 1, ..Replay::new(self.logs, source, self.git, &events, ignore) };
        replay.run(events.len());
        let state = replay.unchecked_state(event);
        if state.text().is_none() {
            return self.change_unclearly(event);
        }
        if state != replay.state {
            replay.doubt(DoubtKind::Base, event);
        }
        self.line_ends_from = replay.line_ends_from;
        self.overwrite(event, VersionCause::Command, state);
        replay.doubts.iter().for_each(|doubt| self.add_doubt(doubt.clone()));
    }

    /// The text stays, since the command may have changed nothing, and later edits may fit it.
    fn change_unclearly(&mut self, event: &'r FileEvent) {
        let before = self.unchecked_state(event);
        let kept = std::mem::take(&mut self.state);
        self.open_version(event, VersionCause::UnclearCommand, before);
        self.state = kept;
        self.doubt(DoubtKind::ShellEdit, event);
    }

    /// A change that does not depend on what the file held.
    fn overwrite(&mut self, event: &'r FileEvent, cause: VersionCause, state: FileState) {
        let before = self.unchecked_state(event);
        self.reset(event, state);
        self.open_version(event, cause, before);
    }

    /// The file just before an event that gives nothing to check it by: as git has it, unless the logs know better.
    fn unchecked_state(&self, event: &FileEvent) -> FileState {
        let Some(file) = self.committed.as_ref().filter(|file| file.is_sure && self.may_be_outdated(event)) else {
            return self.state.clone();
        };
        let commits = file.commits_before(&event.origin, event.time);
        let is_gits_turn = match commits.first() {
            Some(commit) => self.is_newer(commit) && (self.state == FileState::Unknown || self.prefers(commit, event)),
            None => self.confirmed_by.is_none() && self.last_edit.is_none() && !self.has_been_seen(event),
        };
        if is_gits_turn { file.state_before(&event.origin, event.time) } else { self.state.clone() }
    }

    fn has_been_seen(&self, event: &FileEvent) -> bool {
        self.events.iter().any(|other| other.order() < event.order() && matches!(other.act, FileAct::Saw(_)))
    }

    fn take_whole(&mut self, event: &'r FileEvent, whole: &WholeText) {
        let (text, doubt) = self.with_line_ends(whole);
        let known = std::mem::take(&mut self.state);
        let is_the_same =
            !whole.has_own_line_ends && known.text().is_some_and(|known| text::plain(known) == text::plain(&text));
        self.reset(event, if is_the_same { known } else { FileState::Text(text) });
        // This only says that the file had the text, so it is no doubt about an earlier version that differs.
        self.doubts.extend(doubt.map(|kind| VersionDoubt { kind, origin: event.origin.clone() }));
    }

    /// `whole` with the file's own line ends, and a doubt if those or its encoding are not known.
    fn with_line_ends(&mut self, whole: &WholeText) -> (Arc<str>, Option<DoubtKind>) {
        let is_garbled = whole.text.contains(char::REPLACEMENT_CHARACTER).then_some(DoubtKind::Encoding);
        if whole.has_own_line_ends || whole.text.contains("\r\n") {
            return (self.line_ends_from.insert(whole.text.as_str().into()).clone(), is_garbled);
        }
        let committed = || self.committed.as_ref()?.state_in("HEAD").text().cloned();
        match self.line_ends_from.clone().or_else(committed) {
            Some(model) => (text::in_style_of(&model, &whole.text).into(), is_garbled),
            None => (whole.text.as_str().into(), is_garbled.or(self.is_on_windows.then_some(DoubtKind::LineEnds))),
        }
    }

    fn doubt_text(&mut self, event: &FileEvent, doubt: Option<DoubtKind>) {
        doubt.into_iter().for_each(|kind| self.doubt(kind, event));
    }

    /// The file is known for certain, so the doubts are over. Only its encoding stays what it was.
    fn reset(&mut self, event: &'r FileEvent, state: FileState) {
        self.doubts.retain(|doubt| doubt.kind == DoubtKind::Encoding);
        self.doubts.extend(
            event.time.is_none().then(|| VersionDoubt { kind: DoubtKind::Undated, origin: event.origin.clone() }),
        );
        (self.state, self.commit, self.confirmed_by) = (state, None, Some(event));
        self.contradicted.clear();
    }

    /// Takes git's text for the event at `index`, if the events fit it better than the text from the logs.
    fn choose_text(&mut self, index: usize) {
        let event = &self.events[index];
        let Some(file) = &self.committed else { return };
        let ahead = &self.events[index..];
        let own_fit = self.text_to_edit().map_or(0, |text| events_that_fit(text, ahead, 1));
        if own_fit > 0 && !self.may_be_outdated(event) {
            return;
        }
        let mut best: Option<(usize, Commit, Arc<str>)> = None;
        for commit in
            file.commits_before(&event.origin, event.time).into_iter().take(if own_fit > 0 { 1 } else { usize::MAX })
        {
            let Some(text) = file.state_in(&commit.hash).text().cloned() else { continue };
            let fit = events_that_fit(&text, ahead, EVENTS_AHEAD);
            if fit > best.as_ref().map_or(0, |best| best.0)
                && !self.contradicted.contains(&text)
                && !self.is_too_old(&commit, event)
            {
                best = Some((fit, commit, text));
            }
        }
        let Some((fit, commit, text)) = best else { return };
        if own_fit > 0 {
            let own = self.text_to_edit().unwrap_or_default();
            let own_fit = events_that_fit(own, ahead, EVENTS_AHEAD);
            if text::plain(own) == text::plain(&text)
                || fit < own_fit
                || (fit == own_fit && !self.prefers(&commit, event))
            {
                return;
            }
        }
        let is_unchecked = event.edit().is_some_and(|edit| edit.operation == Operation::Append);
        let is_in_doubt = is_unchecked || (own_fit > 0 && !self.has_last_edit(&commit));
        self.doubts.retain(|doubt| doubt.kind == DoubtKind::ShellEdit && doubt.origin.time > Some(commit.committed));
        self.doubts.extend(is_in_doubt.then(|| VersionDoubt { kind: DoubtKind::Base, origin: event.origin.clone() }));
        (self.state, self.commit, self.confirmed_by) = (FileState::Text(text.clone()), Some(commit.hash), Some(event));
        self.line_ends_from = Some(text);
    }

    fn may_be_outdated(&self, event: &FileEvent) -> bool {
        self.confirmed_by.is_none_or(|by| {
            let is_recent = event.time <= by.time.map(|time| time.plus(SHORT_PAUSE));
            self.state == FileState::Unknown
                || !is_recent
                || !self.doubts.is_empty()
                || by.origin.session() != event.origin.session()
        })
    }

    /// Whether `commit` was made after the logs last knew the file.
    fn is_newer(&self, commit: &Commit) -> bool {
        let last_known = self.confirmed_by.into_iter().chain(self.last_edit).map(|event| event.time).max().flatten();
        Some(commit.committed.plus(SECOND)) > last_known
    }

    /// A commit from before the session's own last edit lacks that edit, unless git has since undone it.
    fn is_too_old(&self, commit: &Commit, event: &FileEvent) -> bool {
        let is_the_sessions = |edit: &FileEvent| edit.origin.session() == event.origin.session();
        let has_git_run = self.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Git);
        !has_git_run
            && self.last_edit.is_some_and(|edit| is_the_sessions(edit) && committed::is_before(commit, edit.time))
    }

    /// Whether `commit` is likelier than the text from the logs, where nothing else tells them apart.
    fn prefers(&self, commit: &Commit, event: &FileEvent) -> bool {
        let Some(by) = self.confirmed_by else { return true };
        let is_another_session = by.origin.session() != event.origin.session();
        if !self.is_newer(commit) {
            return is_another_session && by.origin.branch != event.origin.branch;
        }
        is_another_session || self.has_last_edit(commit) || self.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Git)
    }

    /// Whether `commit` goes on from what the logs last did to the file.
    fn has_last_edit(&self, commit: &Commit) -> bool {
        let text = self.committed.as_ref().and_then(|file| file.state_in(&commit.hash).text().cloned());
        let has_it = |edit: &Edit| text.is_some_and(|text| text::has_work_of(&text, edit));
        self.is_newer(commit) && self.last_edit.and_then(FileEvent::edit).is_none_or(has_it)
    }

    fn note_later_commit(&mut self, until: Option<Time>) {
        let (Some(file), Some(by), Some(text)) = (&self.committed, self.confirmed_by, self.state.text()) else {
            return;
        };
        let commits = file.commits_before(&by.origin, until.or(Some(Time::from_millis(i64::MAX))));
        let differs = |commit: &Commit| {
            file.state_in(&commit.hash).text().is_some_and(|other| text::plain(other) != text::plain(text))
        };
        if file.is_sure && commits.first().is_some_and(|commit| self.is_newer(commit) && differs(commit)) {
            self.doubt(DoubtKind::LaterCommit, by);
        }
    }

    fn doubt(&mut self, kind: DoubtKind, event: &FileEvent) {
        self.add_doubt(VersionDoubt { kind, origin: event.origin.clone() });
    }

    fn add_doubt(&mut self, doubt: VersionDoubt) {
        for doubts in [&mut self.doubts].into_iter().chain(self.latest.as_mut().map(|latest| &mut latest.doubts)) {
            if doubts.iter().all(|known| known.kind != doubt.kind) {
                doubts.push(doubt.clone());
            }
        }
    }

    fn open_version(&mut self, event: &FileEvent, cause: VersionCause, before: FileState) {
        self.close_version();
        let FileEvent { origin, time, end, .. } = event.clone();
        let (state, commit, doubts) = (self.state.clone(), self.commit.clone(), self.doubts.clone());
        self.latest = Some(FileVersion { origin, time, end, cause, before, state, commit, doubts });
    }

    fn close_version(&mut self) {
        self.latest.take().into_iter().for_each(&mut *self.visit);
    }
}

/// How many of the first `most` of `events` agree with `text`, as the edits among them change it.
/// The count ends at an event that does not depend on the text.
fn events_that_fit(text: &str, events: &[FileEvent], most: usize) -> usize {
    let mut text = text.to_owned();
    let mut count = 0;
    for event in events.iter().filter(|event| !matches!(event.act, FileAct::Disturbed(_))).take(most) {
        let view = match &event.act {
            FileAct::Saw(view) => Some(&**view),
            _ => event.edit().and_then(|edit| edit.before.as_ref()),
        };
        let agrees = match view {
            Some(FileView::Part(lines)) => text::has_lines(&text, lines),
            Some(FileView::Changed(parts)) => parts.iter().all(|lines| text::has_lines(&text, lines)),
            Some(FileView::Whole(whole)) => return count + usize::from(text::plain(&text) == text::plain(&whole.text)),
            Some(FileView::Absent) => return count + usize::from(text.is_empty()),
            Some(FileView::Backup(_)) => true,
            None => event.edit().and_then(|edit| text::edited(&text, edit)).map(|edited| text = edited).is_some(),
        };
        if !agrees {
            break;
        }
        count += 1;
    }
    count
}
