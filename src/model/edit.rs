//! What a tool did to a file.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

/// One change to one file.
#[derive(Clone, Debug, Default)]
pub struct Edit {
    /// The path as the log spells it. It may be relative to the working directory.
    pub path: String,
    /// What the call asked for. Each may start and end inside a line.
    pub replacements: Vec<Replacement>,
    /// The whole lines that changed, if the log records them.
    pub patch: Vec<DiffLine>,
    /// Whether the client only noticed the change after a shell command, which may not have caused it.
    pub is_through_shell: bool,
}

/// Some text of a file, and what was put in its place. Writing a whole file has no old text.
#[derive(Clone, Debug, Default)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

/// One line of a diff, without its sign.
#[derive(Clone, Debug, PartialEq)]
pub enum DiffLine {
    Kept(String),
    Added(String),
    Removed(String),
    /// It stands between two parts of a file.
    Gap,
}

/// Which edits a reader wants, and how much of each. Their text is much of a log, and costs time to decode.
#[derive(Clone, Copy)]
pub enum EditsWanted<'t> {
    All,
    /// Every edit, with its path and nothing else.
    PathsOnly,
    /// The edits whose path, as the log spells it, passes this test.
    ToFiles(&'t (dyn Fn(&str) -> bool + Sync)),
}

impl EditsWanted<'_> {
    pub fn admits(self, path: &str) -> bool {
        match self {
            EditsWanted::All | EditsWanted::PathsOnly => true,
            EditsWanted::ToFiles(test) => test(path),
        }
    }

    pub fn needs_text(self) -> bool {
        !matches!(self, EditsWanted::PathsOnly)
    }
}

impl Edit {
    /// The recorded patch, or else a diff of the replacements.
    pub fn diff(&self) -> Vec<DiffLine> {
        if !self.patch.is_empty() {
            return self.patch.clone();
        }
        let hunks: Vec<Vec<DiffLine>> = self.replacements.iter().map(Replacement::diff).collect();
        hunks.join(&DiffLine::Gap)
    }
}

impl Replacement {
    fn diff(&self) -> Vec<DiffLine> {
        let old: Vec<&str> = self.old.lines().collect();
        let new: Vec<&str> = self.new.lines().collect();
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
        let line = |change: similar::Change<&str>| match change.tag() {
            ChangeTag::Equal => DiffLine::Kept(change.value().into()),
            ChangeTag::Insert => DiffLine::Added(change.value().into()),
            ChangeTag::Delete => DiffLine::Removed(change.value().into()),
        };
        diff.iter_all_changes().map(line).collect()
    }
}

impl DiffLine {
    /// Reads a line of a unified diff's hunk. Any other line gives `None`.
    pub fn parse(line: &str) -> Option<DiffLine> {
        match line.split_at_checked(1)? {
            ("+", text) => Some(DiffLine::Added(text.into())),
            ("-", text) => Some(DiffLine::Removed(text.into())),
            (" ", text) => Some(DiffLine::Kept(text.into())),
            _ => None,
        }
    }
}

/// A diff as one string, so that a secret that spans lines can be masked as one.
pub fn unified(diff: &[DiffLine]) -> String {
    let line = |line: &DiffLine| match line {
        DiffLine::Kept(text) => format!(" {text}\n"),
        DiffLine::Added(text) => format!("+{text}\n"),
        DiffLine::Removed(text) => format!("-{text}\n"),
        DiffLine::Gap => "@@\n".into(),
    };
    diff.iter().map(line).collect()
}
