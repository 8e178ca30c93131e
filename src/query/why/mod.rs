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
mod question;
mod story;

pub use question::{Labelled, Target, WhyMatch, WhyRequest, WhyResponse, why};
use story::Story;

use crate::basics::time::Time;
use crate::model::DiffLine;
use crate::store::{Run, Selection, SessionKey, Store};

/// The store that is asked, and the run that its reads report to.
pub struct Logs<'a> {
    store: &'a Store,
    run: &'a Run,
}

impl std::ops::Deref for Logs<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.store
    }
}

#[derive(Default)]
pub struct Answer {
    pub matches: Vec<Match>,
    /// Edits that were left out, because they are to a file of the same name in another project.
    pub namesakes: usize,
}

impl Answer {
    /// Applied last: leaving a session out must not hand its lines to another.
    fn select(&mut self, store: &Logs, selection: &Selection) {
        let admitted = store.admitted(store.run, selection, self.matches.iter().map(|found| found.session));
        self.matches.retain(|found| admitted.contains(&found.session) && selection.range.contains(found.time));
    }
}

pub struct Match {
    pub session: SessionKey,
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
