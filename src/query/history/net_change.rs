//! What one session changed in a file, from its first edit to its last, without what others changed meanwhile.

use std::time::Duration;

use similar::{ChangeTag, TextDiff, TextMerge};

use super::committed::GitFiles;
use super::event::FileEvent;
use super::logs::FileLogs;
use super::text;
use super::version::{DoubtKind, FileState, FileVersion, VersionCause, VersionDoubt};
use crate::basics::path::PathKey;
use crate::model::{Operation, Placement, Replacement};
use crate::store::SessionKey;

/// After this long, a diff settles for a patch that is right but may not be the shortest.
const LONGEST_DIFF: Duration = Duration::from_secs(2);

/// The file before a session, and as it would be if only that session had changed it.
#[derive(Default)]
pub struct NetChange {
    pub first: FileState,
    pub last: FileState,
    /// Whether the session began by writing or removing the whole file, so that nothing confirms `first`.
    pub is_first_unchecked: bool,
    /// Whether it began by writing the whole file, and no log had anything of the file before.
    pub may_be_new: bool,
    pub doubts: Vec<VersionDoubt>,
}

/// The hunks of a unified diff, and how many lines they add and remove.
pub struct Hunks {
    pub text: String,
    pub added: usize,
    pub removed: usize,
}

impl FileLogs<'_> {
    /// It is `None` if `session` did not change the file at `path`.
    pub fn net_change(&self, path: &PathKey, session: SessionKey, git: Option<&GitFiles>) -> Option<NetChange> {
        let events = self.events_of(path);
        let first_own = events.iter().position(|event| event.origin.session() == session && event.is_a_change())?;
        let mut sum: Option<NetChange> = None;
        let mut previous: Option<FileVersion> = None;
        self.replay(
            path,
            git,
            events[first_own].time,
            &|event| event.origin.session() == session,
            &mut |mut version| {
                // A text that a command has since edited is no state of the file.
                if version.has_doubt(DoubtKind::ShellEdit) && matches!(version.cause, VersionCause::Edit(_)) {
                    (version.before, version.state) = (FileState::Unknown, FileState::Unknown);
                }
                let is_own = version.origin.session() == session;
                match (&mut sum, &previous) {
                    (Some(sum), Some(previous)) if is_own => sum.add(previous, &version),
                    (None, _) if is_own && version.is_a_change() && version.time.is_some() => {
                        sum = Some(NetChange::starting_with(&version, previous.as_ref()))
                    }
                    _ => {}
                }
                previous = Some(version);
            },
        );
        let mut sum = sum?;
        sum.may_be_new &= !events[..first_own].iter().any(FileEvent::names_the_file);
        sum.doubts.retain(|doubt| doubt.origin.session() == session && doubt.kind != DoubtKind::LaterCommit);
        Some(sum)
    }
}

impl NetChange {
    fn starting_with(version: &FileVersion, previous: Option<&FileVersion>) -> NetChange {
        let edit = if let VersionCause::Edit(edit) = &version.cause { Some(edit) } else { None };
        let was_just_seen = previous.is_some_and(|previous| previous.origin.session() == version.origin.session());
        let is_checked = edit.is_some_and(|edit| edit.before.is_some() || edit.operation == Operation::Replace);
        NetChange {
            first: version.before.clone(),
            last: version.state.clone(),
            is_first_unchecked: !is_checked && !was_just_seen,
            may_be_new: edit.is_some_and(|edit| matches!(edit.operation, Operation::Write { .. })),
            doubts: version.doubts.clone(),
        }
    }

    /// Takes in the session's next `version`. The file may have changed unseen since the `previous` one.
    fn add(&mut self, previous: &FileVersion, version: &FileVersion) {
        let is_by_the_session = |kind: DoubtKind| {
            previous.doubts.iter().any(|doubt| doubt.kind == kind && doubt.origin.session() == version.origin.session())
        };
        let has_run_a_writer = [DoubtKind::Formatter, DoubtKind::Command].into_iter().any(is_by_the_session);
        if self.last == FileState::Unknown || version.before == self.first {
            self.last = version.before.clone();
        } else if has_run_a_writer && !previous.has_doubt(DoubtKind::Git) && version.before != FileState::Unknown {
            self.last = carried_over(&previous.state, &version.before, &self.last).unwrap_or(self.last.clone());
        }
        self.doubts = version.doubts.clone();
        if !version.is_a_change() {
            return;
        }
        let result = carried_over(&version.before, &version.state, &self.last).or_else(|| self.after_edit_of(version));
        self.last = result.unwrap_or_else(|| {
            self.doubts.push(VersionDoubt { kind: DoubtKind::OutsideChange, origin: version.origin.clone() });
            version.state.clone()
        });
    }

    /// The edit of `version` made on the session's own text, wherever its old text is there.
    fn after_edit_of(&self, version: &FileVersion) -> Option<FileState> {
        let VersionCause::Edit(edit) = &version.cause else { return None };
        let anywhere = |replacement: &Replacement| match replacement.placement {
            Placement::AfterLines(_) => Replacement { placement: Placement::Once, ..replacement.clone() },
            _ => replacement.clone(),
        };
        let replacements = Vec::from_iter(edit.replacements.iter().map(anywhere));
        let own = self.last.text().filter(|_| edit.operation == Operation::Replace)?;
        Some(FileState::Text(text::replaced(own, &replacements)?.into()))
    }

    pub fn is_known(&self) -> bool {
        self.first != FileState::Unknown && self.last != FileState::Unknown
    }

    /// It is `None` unless both states are known.
    pub fn hunks(&self) -> Option<Hunks> {
        // git parts lines at line feeds alone, where the library's own splitting also takes a lone carriage return.
        let [old, new] = [&self.first, &self.last].map(|state| match state {
            FileState::Unknown => None,
            FileState::Absent => Some(Vec::new()),
            FileState::Text(text) => Some(Vec::from_iter(text.split_inclusive('\n'))),
        });
        let (old, new) = old.zip(new)?;
        let diff = TextDiff::configure().timeout(LONGEST_DIFF).newline_terminated(true).diff_slices(&old, &new);
        let count = |tag: ChangeTag| diff.iter_all_changes().filter(|change| change.tag() == tag).count();
        Some(Hunks {
            text: diff.unified_diff().to_string(),
            added: count(ChangeTag::Insert),
            removed: count(ChangeTag::Delete),
        })
    }
}

/// `own` with the change from `before` to `after`. It is `None` if that touches lines in which `own` differs.
fn carried_over(before: &FileState, after: &FileState, own: &FileState) -> Option<FileState> {
    match (before, after, own) {
        _ if before == own => Some(after.clone()),
        (FileState::Text(before), FileState::Text(after), FileState::Text(own)) => {
            let merge = TextMerge::from_lines(&**before, &**own, &**after);
            (!merge.is_conflicted()).then(|| FileState::Text(merge.to_string().into()))
        }
        (_, FileState::Unknown, _) => None,
        _ => Some(after.clone()),
    }
}
