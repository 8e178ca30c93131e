//! What came of some work.

use indexmap::IndexMap;

use super::entry::{Entry, Kind};
use crate::basics::path::PathKey;
use crate::model::event::PullRequest;
use crate::model::shell::MadeCommit;

/// The edited files, the commits and the pull requests of some entries, each once and in the order of its
/// first appearance. Give it the entries in order of time, without copies.
#[derive(Clone, Default)]
pub struct Changes {
    pub files: IndexMap<PathKey, EditedFile>,
    /// One that was amended or rebased is listed as it ended up.
    pub commits: Vec<MadeCommit>,
    pub pull_requests: Vec<PullRequest>,
}

/// A file, under the first spelling of its path, and how often it was edited.
#[derive(Clone)]
pub struct EditedFile {
    pub path: String,
    pub edits: u64,
}

impl Changes {
    pub fn add(&mut self, entry: &Entry) {
        match &entry.kind {
            Kind::Call(call) => {
                for edit in call.made_edits() {
                    let new = || EditedFile { path: edit.path.clone(), edits: 0 };
                    self.files.entry(PathKey::new(&edit.path)).or_insert_with(new).edits += 1;
                }
                if let Some(run) = call.shell_run() {
                    run.add_commits_to(&mut self.commits);
                }
            }
            Kind::PullRequest(request) if self.pull_requests.iter().all(|known| known.url != request.url) => {
                self.pull_requests.push(PullRequest::clone(request));
            }
            _ => {}
        }
    }
}
