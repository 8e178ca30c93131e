//! Which turns lie behind a file, a line or a commit, and what was said in them. `docs/why.md` has the method.

mod acts;
mod assent;
mod by_commit;
mod by_file;
mod by_line;
mod checkouts;
mod committing;
mod explanation;
mod lines;
mod story;

pub use by_commit::explain_commit;
pub use by_file::{FileTarget, explain_file};
pub use by_line::explain_line;
use story::Story;

use crate::agent::claude::DiffLine;
use crate::basics::time::Time;
use crate::store::{Selection, Store};

#[derive(Default)]
pub struct Answer {
    pub matches: Vec<Match>,
    /// Edits that were left out, because they are to a file of the same name in another project.
    pub namesakes: usize,
}

impl Answer {
    /// Applied last: leaving a session out must not hand its lines to another.
    pub fn select(&mut self, store: &Store, selection: &Selection) {
        let admitted = store.admitted(selection, self.matches.iter().map(|found| found.session));
        self.matches.retain(|found| admitted[found.session] && selection.range.contains(found.time));
    }
}

pub struct Match {
    /// An index into the store's sessions.
    pub session: usize,
    pub time: Option<Time>,
    pub branch: Option<String>,
    pub story: Story,
    pub is_strong: bool,
    pub evidence: Vec<Evidence>,
    /// The file and the diff of the edit that says most.
    pub edit: Option<(String, Vec<DiffLine>)>,
}

#[derive(Clone)]
pub struct Evidence {
    pub kind: &'static str,
    pub detail: String,
}
