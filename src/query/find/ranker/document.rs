//! What the ranker reads: a session as a list of passages.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::folding::{self, Unfolding};

/// What a passage is. People remember their own words best, so the kinds differ in weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PassageKind {
    Title,
    /// Anything that the person typed, answers and feedback included.
    Prompt,
    Plan,
    Reply,
    /// What a subagent or another session said.
    Report,
    /// The path of an edited file.
    Path,
    /// The subject of a commit.
    Commit,
    Branch,
    PullRequest,
    /// The name of the project's folder.
    Project,
}

impl PassageKind {
    /// Whether it is something that an assistant said.
    pub(super) fn is_reply(self) -> bool {
        matches!(self, PassageKind::Reply | PassageKind::Report)
    }
}

/// One message or label of a session.
#[derive(Debug)]
pub struct Passage {
    pub kind: PassageKind,
    text: Box<str>,
    /// The text in its usual spelling. It is kept only where that differs, which is rare.
    folded: Option<Box<str>>,
}

impl Passage {
    pub fn new(kind: PassageKind, text: &str) -> Passage {
        let folded = folding::is_needed(text).then(|| folding::fold(text).into());
        Passage { kind, text: text.into(), folded }
    }

    /// The text as the log has it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where `ranges` of the folded text are in the text itself.
    pub(super) fn unfolded(&self, ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
        if self.folded.is_none() {
            return ranges;
        }
        let unfolding = Unfolding::of(&self.text);
        ranges.into_iter().map(|range| unfolding.range(range)).collect()
    }

    /// The text that is searched. The offsets of hits count in it.
    pub(super) fn folded(&self) -> &str {
        self.folded.as_deref().unwrap_or(&self.text)
    }
}

/// A first prompt shorter than this, in bytes, is a greeting or a bare command and states no task.
const SHORTEST_OPENING: usize = 24;

/// The passages of one session, in the order in which they were written.
#[derive(Default)]
pub struct Document {
    pub passages: Vec<Arc<Passage>>,
    /// The passage that states the session's task.
    pub opening: Option<usize>,
    /// The size of the replies. They are measured apart, so that a talkative assistant does not
    /// drown what the person said.
    pub(super) reply_bytes: usize,
    /// The size of all the other passages.
    pub(super) other_bytes: usize,
}

impl Document {
    pub fn new(passages: Vec<Arc<Passage>>) -> Document {
        let mut document =
            Document { opening: passages.iter().position(|passage| states_a_task(passage)), ..Document::default() };
        for passage in &passages {
            if passage.kind.is_reply() {
                document.reply_bytes += passage.folded().len();
            } else {
                document.other_bytes += passage.folded().len();
            }
        }
        Document { passages, ..document }
    }
}

fn states_a_task(passage: &Passage) -> bool {
    let text = passage.text().trim();
    let is_bare_command = text.starts_with('/') && !text.contains(char::is_whitespace);
    matches!(passage.kind, PassageKind::Prompt | PassageKind::Plan)
        && text.len() >= SHORTEST_OPENING
        && !is_bare_command
}
