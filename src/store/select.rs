//! `--project`, `--branch`, `--since` and `--until`.

use std::path::Path;

use super::repository::DiskRepository;
use super::{Run, Session, SessionKey, SessionSet, Store};
use crate::agent::{Next, Want};
use crate::basics::path::{self, PathKey};
use crate::basics::time::TimeRange;
use crate::model::Concern;

/// Which sessions and which times a question is about. The default is all of them.
#[derive(Clone, Default)]
pub struct Selection {
    project: Option<ProjectFilter>,
    branch: Option<String>,
    pub range: TimeRange,
}

/// What `--project` asks for.
#[derive(Clone)]
enum ProjectFilter {
    /// A project whose folded path holds this text.
    Containing(String),
    /// A project in or below one of these folders.
    Within(Vec<PathKey>),
    /// A project that belongs to the repository, or lies in one of its checkouts.
    Repository { repository: DiskRepository, checkouts: Vec<PathKey> },
}

impl Selection {
    pub fn new(project: Option<&str>, branch: Option<&str>, range: TimeRange) -> Selection {
        Selection { project: project.map(ProjectFilter::new), branch: branch.map(|name| name.trim().to_owned()), range }
    }

    pub fn is_everything(&self) -> bool {
        self.project.is_none() && self.branch.is_none() && self.range.is_open()
    }

    /// What an answer rests on because of this selection.
    pub fn concerns(&self) -> Vec<Concern> {
        let mut concerns = Vec::new();
        if self.project.is_some() {
            concerns.push(Concern::Projects);
        }
        if self.branch.is_some() {
            concerns.push(Concern::Branches);
        }
        if !self.range.is_open() {
            concerns.push(Concern::Times);
        }
        concerns
    }
}

impl ProjectFilter {
    fn new(typed: &str) -> ProjectFilter {
        if typed.trim_end_matches(['/', '\\']) == "."
            && let Some(repository) = DiskRepository::around(&path::resolve(Path::new(".")).to_string_lossy())
        {
            return ProjectFilter::Repository { checkouts: repository.checkouts(), repository };
        }
        match typed.split(['/', '\\']).next() {
            Some("." | ".." | "~" | "%USERPROFILE%") => ProjectFilter::Within(path::spellings(typed)),
            _ => ProjectFilter::Containing(path::folded(typed)),
        }
    }

    fn admits(&self, project: &str) -> bool {
        match self {
            // The slash is for a name that the shell completed.
            ProjectFilter::Containing(text) => (path::folded(project) + "/").contains(text),
            ProjectFilter::Within(folders) | ProjectFilter::Repository { checkouts: folders, .. } => {
                folders.iter().any(|folder| PathKey::new(project).is_within(folder))
            }
        }
    }
}

impl Store {
    /// The `candidates` that have the selected project and branch, and overlap the selected time.
    pub fn selected(
        &self,
        run: &Run,
        selection: &Selection,
        candidates: impl IntoIterator<Item = SessionKey>,
    ) -> Vec<SessionKey> {
        self.overlapping(run, &selection.range, &self.admitted(run, selection, candidates))
    }

    /// The `candidates` that have the selected project and branch, at whatever time.
    pub fn admitted(
        &self,
        run: &Run,
        selection: &Selection,
        candidates: impl IntoIterator<Item = SessionKey>,
    ) -> SessionSet {
        run.rely_on(&selection.concerns());
        let mut admitted = Vec::from_iter(SessionSet::from_iter(candidates));
        if let Some(filter) = &selection.project {
            let of_repository = match filter {
                ProjectFilter::Repository { repository, .. } => self.sessions_of(run, repository),
                _ => SessionSet::new(),
            };
            admitted = self.filter(run, &admitted, |session| {
                of_repository.contains(&session.key)
                    || self.heading(run, session).folders().any(|project| filter.admits(project))
            });
        }
        if let Some(name) = &selection.branch {
            admitted = self.on_branch(run, &admitted, name);
        }
        SessionSet::from_iter(admitted)
    }

    /// Those of `sessions` that were active at some time in `range`.
    pub fn overlapping(&self, run: &Run, range: &TimeRange, sessions: &SessionSet) -> Vec<SessionKey> {
        let sessions = Vec::from_iter(sessions.iter().copied());
        if range.is_open() {
            return sessions;
        }
        self.filter(run, &sessions, |session| {
            let (started, ended) = (self.started(run, session), self.end(run, session).time);
            range.overlaps(started.min(ended), started.max(ended))
        })
    }

    /// Letter case counts only if some branch, in any session, has the name exactly as it was typed.
    fn on_branch(&self, run: &Run, sessions: &[SessionKey], name: &str) -> Vec<SessionKey> {
        let want = Want::words(&[name.to_owned()]);
        let having = |sessions: &[SessionKey], is_it: &(dyn Fn(&str) -> bool + Sync)| {
            self.filter(run, sessions, |session| self.has_branch(run, session, &want, is_it))
        };
        let in_any_case = having(sessions, &|branch| branch.to_lowercase() == name.to_lowercase());
        let exactly = having(&in_any_case, &|branch| branch == name);
        let case_counts =
            exactly.len() < in_any_case.len() && !having(&self.everything(), &|branch| branch == name).is_empty();
        if case_counts { exactly } else { in_any_case }
    }

    fn has_branch(&self, run: &Run, session: &Session, want: &Want, is_it: impl Fn(&str) -> bool) -> bool {
        session.files.iter().any(|file| {
            let mut is_found = false;
            self.read(run, file, |event| {
                is_found = event.branch().is_some_and(|branch| is_it(&branch));
                if is_found { Next::Stop } else { Next::Wanted(want) }
            });
            is_found
        })
    }
}
