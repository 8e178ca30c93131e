//! A file as it was at one time, and what speaks against that.

use std::sync::Arc;

use serde::Serialize;

use super::origin::LogOrigin;
use crate::basics::time::Time;
use crate::model::{Edit, Position};

/// What is known of a file's content.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum FileState {
    #[default]
    Unknown,
    Absent,
    Text(Arc<str>),
}

/// The file after one change, or when a log first showed it with another text.
#[derive(Clone)]
pub struct FileVersion {
    pub origin: Arc<LogOrigin>,
    pub time: Option<Time>,
    /// Where its call ended.
    pub end: Position,
    pub cause: VersionCause,
    pub before: FileState,
    pub state: FileState,
    /// The hash of the commit that the edits were made again on, if the logs lacked the text.
    pub commit: Option<String>,
    /// What may have changed the file, from the last whole copy until the next version. Each kind is there once.
    pub doubts: Vec<VersionDoubt>,
}

/// What a version came of.
#[derive(Clone)]
pub enum VersionCause {
    Edit(Arc<Edit>),
    /// A command copied, moved or removed the file.
    Command,
    /// A command changed the file in a way that the log does not show.
    UnclearCommand,
    Sighting,
}

/// A reason to think that the file differed from a version.
#[derive(Clone)]
pub struct VersionDoubt {
    pub kind: DoubtKind,
    pub origin: Arc<LogOrigin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// A command edited the file, and the log does not show how.
    ShellEdit,
    /// A command may have written to it.
    Command,
    Formatter,
    /// git changed the working tree.
    Git,
    /// The client noticed a change that none of its tools had made.
    OutsideChange,
    /// A part of the file was seen, and is not as the version has it.
    Mismatch,
    /// The logs and git have different texts, or git's could not be checked, and the edits fit either.
    Base,
    /// git has a later commit with another text.
    LaterCommit,
    /// It is a Windows file, and nothing says whether its lines ended in CRLF.
    LineEnds,
    /// The file is not UTF-8, and the logs have only its decoded text.
    Encoding,
    /// It rests on history that a fork copied without its times.
    Undated,
}

impl FileState {
    pub fn text(&self) -> Option<&Arc<str>> {
        match self {
            FileState::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl FileVersion {
    pub fn has_doubt(&self, kind: DoubtKind) -> bool {
        self.doubts.iter().any(|doubt| doubt.kind == kind)
    }

    pub fn is_a_change(&self) -> bool {
        !matches!(self.cause, VersionCause::Sighting)
    }
}
