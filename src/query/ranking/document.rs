//! What the ranker reads: a session as a list of passages.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::folding::{self, Unfolding};
use crate::model::is_bare_command;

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
    /// What the assistant ran in a shell.
    Command,
    /// What a command printed.
    Output,
    /// What a command printed that failed.
    Error,
}

impl PassageKind {
    /// Whether it is a command or what one printed. Such text is matched line by line, and only by the words as typed.
    pub fn is_from_a_shell(self) -> bool {
        matches!(self, PassageKind::Command | PassageKind::Output | PassageKind::Error)
    }

    /// Whether it is something that an assistant said.
    pub(super) fn is_reply(self) -> bool {
        matches!(self, PassageKind::Reply | PassageKind::Report)
    }
}

/// One message, label, command or output of a session. A clone shares its text.
#[derive(Clone, Debug)]
pub struct DocumentPassage {
    pub kind: PassageKind,
    /// The text, and after it the text in its usual spelling where that differs, which is rare.
    spellings: Arc<str>,
    text_bytes: u32,
}

impl DocumentPassage {
    pub fn new(kind: PassageKind, text: &str) -> DocumentPassage {
        let spellings =
            if folding::is_needed(text) { [text, &folding::fold(text)].concat().into() } else { text.into() };
        // A line of a log is under 4 GiB.
        DocumentPassage { kind, spellings, text_bytes: text.len() as u32 }
    }

    /// The text as the log has it.
    pub fn text(&self) -> &str {
        &self.spellings[..self.text_bytes as usize]
    }

    /// Where `ranges` of the folded text are in the text itself.
    pub(super) fn unfolded(&self, ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
        if self.text().len() == self.spellings.len() {
            return ranges;
        }
        let unfolding = Unfolding::of(self.text());
        ranges.into_iter().map(|range| unfolding.range(range)).collect()
    }

    /// The text that is searched. The offsets of hits count in it.
    pub(super) fn folded(&self) -> &str {
        match &self.spellings[self.text_bytes as usize..] {
            "" => self.text(),
            folded => folded,
        }
    }
}

/// A first prompt shorter than this, in bytes, is a greeting or a bare command and states no task.
const SHORTEST_OPENING: usize = 24;

/// The passages of one session, in the order in which they were written.
#[derive(Default)]
pub struct Document {
    /// A query that has it, or the start of it, means this document.
    pub(super) id: String,
    pub passages: Vec<DocumentPassage>,
    /// The passage that states the session's task.
    pub opening: Option<usize>,
    /// The size of the replies. They are measured apart, so that a talkative assistant does not
    /// drown what the person said.
    pub(super) reply_bytes: usize,
    /// The size of all the other passages that are not from a shell.
    pub(super) other_bytes: usize,
}

impl Document {
    pub fn new(id: &str, passages: Vec<DocumentPassage>) -> Document {
        let mut document =
            Document { id: id.to_lowercase(), opening: passages.iter().position(states_a_task), ..Document::default() };
        for passage in &passages {
            if passage.kind.is_reply() {
                document.reply_bytes += passage.folded().len();
            } else if !passage.kind.is_from_a_shell() {
                document.other_bytes += passage.folded().len();
            }
        }
        Document { passages, ..document }
    }
}

fn states_a_task(passage: &DocumentPassage) -> bool {
    let text = passage.text().trim();
    matches!(passage.kind, PassageKind::Prompt | PassageKind::Plan)
        && text.len() >= SHORTEST_OPENING
        && !is_bare_command(text)
}
