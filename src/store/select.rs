//! `--project`, `--branch`, `--since` and `--until`.

use std::collections::BTreeSet;

use super::Store;
use super::session::Session;
use crate::agent::claude::{Concern, Needles, Next, Sieve};
use crate::basics::path::{self, PathKey};
use crate::basics::time::TimeRange;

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
        let branch = branch.map(str::trim).map(|name| (name.to_owned(), Needles::default().word(name).sieve()));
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
    /// The `candidates` that have the selected project and branch, and overlap the selected time.
    pub fn selected(&self, selection: &Selection, candidates: impl IntoIterator<Item = usize>) -> Vec<usize> {
        self.overlapping(selection, &self.admitted(selection, candidates))
    }

    /// Whether each session has the selected project and branch. Only `candidates` are looked at.
    pub fn admitted(&self, selection: &Selection, candidates: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut chosen: Vec<usize> = candidates.into_iter().collect::<BTreeSet<_>>().into_iter().collect();
        if let Some(wanted) = &selection.project {
            chosen = self.filter(&chosen, |session| {
                self.heading(session).project.as_deref().is_some_and(|project| wanted.admits(project))
            });
        }
        if let Some((name, sieve)) = &selection.branch {
            let on_branch = |sessions: &[usize], is_it: &(dyn Fn(&str) -> bool + Sync)| {
                self.filter(sessions, |session| self.was_on_branch(session, sieve, is_it))
            };
            chosen = on_branch(&chosen, &|branch| branch.to_lowercase() == name.to_lowercase());
            let exact = on_branch(&chosen, &|branch| branch == name);
            // Letter case counts only where a branch has the name exactly as it was typed.
            if exact.len() < chosen.len() && !on_branch(&self.everything(), &|branch| branch == name).is_empty() {
                chosen = exact;
            }
        }
        let mut admitted = vec![false; self.sessions.len()];
        chosen.into_iter().for_each(|session| admitted[session] = true);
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

    fn was_on_branch(&self, session: &Session, sieve: &Sieve, is_it: impl Fn(&str) -> bool) -> bool {
        session.files.iter().any(|file| {
            let mut found = false;
            self.monitor.read(&file.path, sieve, |event| {
                found = event.branch().is_some_and(|branch| is_it(&branch));
                if found { Next::Stop } else { Next::Match }
            });
            found
        })
    }
}
