//! What of a journal is worth a reader's time. The busier the period, the less is told of each session.

use std::cmp::Reverse;

use unicode_width::UnicodeWidthStr;

use crate::basics::text::counted;
use crate::model::{FastMap, FastSet, MadeCommit};
use crate::query::journal::{JournalResponse, RepositoryDay, SessionDay};

/// A request narrower than this seldom makes sense without the conversation around it.
const NARROWEST_TELLING_REQUEST: usize = 24;
/// Requests that open with this many of the same characters are one request, sent again after an edit.
const SAME_OPENING: usize = 40;
/// Many folders have a file with one of these names, so its folder is named too.
const COMMON_NAMES: [&str; 8] = ["__init__", "index", "lib", "main", "mod", "page", "route", "skill"];

/// How much of each session the reader wants.
#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Brief,
    Full,
}

/// How many of each thing are listed for one session on one day.
#[derive(Clone, Copy)]
pub struct Limits {
    pub requests: usize,
    pub commits: usize,
    pub files: usize,
}

impl Limits {
    pub fn new(response: &JournalResponse, length: Length) -> Limits {
        let projects = response.days.iter().flat_map(|day| &day.projects);
        match projects.map(|project| Digest::of(project, length).sessions.len()).sum() {
            _ if length == Length::Full => Limits { requests: usize::MAX, commits: usize::MAX, files: usize::MAX },
            ..=8_usize => Limits { requests: 5, commits: 12, files: 6 },
            9..=30 => Limits { requests: 2, commits: 6, files: 5 },
            _ => Limits { requests: 1, commits: 4, files: 4 },
        }
    }
}

/// The sessions of one repository on one day, but for those that have nothing to tell.
pub struct Digest<'r> {
    pub sessions: Vec<&'r SessionDay>,
    /// Those that only an agent or a script drove. They take one line together.
    pub unattended: Vec<&'r SessionDay>,
}

impl<'r> Digest<'r> {
    pub fn of(project: &'r RepositoryDay, length: Length) -> Digest<'r> {
        let mut digest = Digest { sessions: Vec::new(), unattended: Vec::new() };
        for session in &project.sessions {
            let has_outcome =
                !session.commits.is_empty() || !session.pull_requests.is_empty() || !files(session).is_empty();
            let is_telling = has_outcome || !session.requests.is_empty();
            if session.is_unattended && length == Length::Brief {
                digest.unattended.push(session);
            } else if is_telling || length == Length::Full {
                digest.sessions.push(session);
            }
        }
        digest
    }

    /// `3 sessions that an agent drove: 2 commits, 14 files`.
    pub fn unattended_summary(&self) -> Option<String> {
        if self.unattended.is_empty() {
            return None;
        }
        let commits: usize = self.unattended.iter().map(|session| session.commits.len()).sum();
        let pull_requests: usize = self.unattended.iter().map(|session| session.pull_requests.len()).sum();
        let files: FastSet<&str> = self.unattended.iter().flat_map(|session| files(session)).collect();
        let mut summary = format!("{} that an agent drove", counted(self.unattended.len(), "session"));
        let mut separator = ": ";
        for (count, noun) in [(commits, "commit"), (pull_requests, "pull request"), (files.len(), "file")] {
            if count > 0 {
                summary += &format!("{separator}{}", counted(count, noun));
                separator = ", ";
            }
        }
        Some(summary)
    }
}

/// The requests that led to the most changes, in the order in which they were made. The title is not repeated.
pub fn main_requests(session: &SessionDay, limits: Limits) -> Vec<String> {
    let mut candidates = Vec::new();
    let mut seen = FastSet::default();
    for (position, request) in session.requests.iter().enumerate() {
        let words = request.text.shown();
        // A session's opening request says what the rest are about.
        let is_opening = position == 0 && !session.is_continued;
        let is_repeated = !seen.insert(words.chars().take(SAME_OPENING).collect::<String>());
        let is_telling = !is_repeated && (is_opening || words.width() >= NARROWEST_TELLING_REQUEST);
        if !request.is_title && (is_telling || limits.requests == usize::MAX) {
            let weight = if is_opening { u64::MAX } else { request.changes };
            candidates.push(Candidate { position, weight, words });
        }
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.weight));
    candidates.truncate(limits.requests);
    candidates.sort_by_key(|candidate| candidate.position);
    candidates.into_iter().map(|candidate| candidate.words).collect()
}

/// A request that may be listed.
struct Candidate {
    position: usize,
    weight: u64,
    words: String,
}

/// The first commits. A line that only counts one more would take the room of that commit, so it is listed.
pub fn main_commits(session: &SessionDay, limits: Limits) -> &[MadeCommit] {
    if session.commits.len().saturating_sub(1) > limits.commits {
        &session.commits[..limits.commits]
    } else {
        &session.commits
    }
}

/// The session's branch, unless it is the usual one, whose name says nothing of the work.
pub fn telling_branch(session: &SessionDay) -> Option<&str> {
    session.branch.as_deref().filter(|branch| !matches!(*branch, "main" | "master" | "HEAD"))
}

/// A short name for each file that is part of the work, the most edited first.
pub fn file_names(session: &SessionDay) -> Vec<&str> {
    let paths = files(session);
    let mut namesakes: FastMap<&str, usize> = FastMap::default();
    for path in &paths {
        *namesakes.entry(last_components(path, 1)).or_default() += 1;
    }
    let short_name = |path| {
        let name = last_components(path, 1);
        let stem = name.split('.').next().unwrap_or(name).to_lowercase();
        if namesakes[name] > 1 || COMMON_NAMES.contains(&stem.as_str()) { last_components(path, 2) } else { name }
    };
    paths.iter().copied().map(short_name).collect()
}

/// `a, b and 3 more`, with the first `shown` of `names`.
pub fn some_of(names: &[impl AsRef<str>], shown: usize) -> String {
    let listed = names.iter().take(shown).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > shown { format!("{listed} and {} more", names.len() - shown) } else { listed }
}

/// The last `count` names in a path of any system.
pub fn last_components(path: &str, count: usize) -> &str {
    let path = path.trim_end_matches(['/', '\\']);
    path.rmatch_indices(['/', '\\']).nth(count - 1).map_or(path, |(slash, _)| &path[slash + 1..])
}

fn files(session: &SessionDay) -> Vec<&str> {
    session.files.iter().filter(|file| !file.is_scratch).map(|file| file.path.as_str()).collect()
}
