//! `--project`, `--branch`, `--since` and `--until`.

use super::Store;
use super::session::Session;
use crate::log::{Concern, Needles, Next, Sieve};
use crate::path::{self, PathKey};
use crate::time::TimeRange;

enum Project {
    Containing(String),
    /// The spellings of one folder.
    Within(Vec<PathKey>),
}

#[derive(Default)]
pub struct Selection {
    project: Option<Project>,
    branch: Option<(String, Sieve)>,
    pub range: TimeRange,
}

impl Selection {
    pub fn new(project: Option<&str>, branch: Option<&str>, range: TimeRange) -> Selection {
        let project = project.map(|typed| match typed.split(['/', '\\']).next() {
            Some("." | ".." | "~" | "%USERPROFILE%") => Project::Within(path::spellings(typed)),
            _ => Project::Containing(path::folded(typed)),
        });
        let branch = branch.map(str::trim).map(|name| (name.to_lowercase(), Needles::default().word(name).sieve()));
        Selection { project, branch, range }
    }

    pub fn is_everything(&self) -> bool {
        self.concerns().is_empty()
    }

    pub fn concerns(&self) -> Vec<Concern> {
        let used = [
            (self.project.is_some(), Concern::Projects),
            (self.branch.is_some(), Concern::Branches),
            (!self.range.is_open(), Concern::Times),
        ];
        used.into_iter().filter_map(|(used, concern)| used.then_some(concern)).collect()
    }
}

impl Project {
    fn admits(&self, project: &str) -> bool {
        match self {
            // The slash is for a name that the shell completed.
            Project::Containing(text) => (path::folded(project) + "/").contains(text),
            Project::Within(folders) => folders.iter().any(|folder| PathKey::new(project).is_within(folder)),
        }
    }
}

impl Store {
    /// Whether each session has the selected project and branch. Only `candidates` are looked at.
    pub fn admitted(&self, selection: &Selection, candidates: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut admitted = vec![false; self.sessions.len()];
        candidates.into_iter().for_each(|session| admitted[session] = true);
        if selection.project.is_some() || selection.branch.is_some() {
            let candidates: Vec<usize> = (0..admitted.len()).filter(|&session| admitted[session]).collect();
            admitted.fill(false);
            self.filter(&candidates, |session| self.admits(selection, session))
                .into_iter()
                .for_each(|session| admitted[session] = true);
        }
        admitted
    }

    /// The `admitted` sessions that overlap the selected time.
    pub fn overlapping(&self, selection: &Selection, admitted: &[bool]) -> Vec<usize> {
        let admitted: Vec<usize> = (0..admitted.len()).filter(|&session| admitted[session]).collect();
        self.filter(&admitted, |session| {
            selection.range.is_open() || {
                let (started, ended) = (self.started(session), self.end(session).time);
                selection.range.overlaps(started.min(ended), started.max(ended))
            }
        })
    }

    fn admits(&self, selection: &Selection, session: &Session) -> bool {
        let in_project =
            |wanted: &Project| self.heading(session).project.as_deref().is_some_and(|project| wanted.admits(project));
        selection.project.as_ref().is_none_or(in_project)
            && selection.branch.as_ref().is_none_or(|(name, sieve)| self.was_on_branch(session, name, sieve))
    }

    fn was_on_branch(&self, session: &Session, name: &str, sieve: &Sieve) -> bool {
        session.files.iter().any(|file| {
            let mut found = false;
            self.monitor.read(&file.path, sieve, |event| {
                found = event.branch().is_some_and(|branch| branch.to_lowercase() == name);
                if found { Next::Stop } else { Next::Match }
            });
            found
        })
    }
}
