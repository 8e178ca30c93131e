//! A session and its files.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::facts::Heading;
use super::span::End;
use crate::basics::time::Time;

#[derive(Debug)]
pub struct LogFile {
    pub path: PathBuf,
    /// An index into the store's roots.
    pub root: usize,
    pub bytes: u64,
    pub modified: Option<Time>,
    /// The subagent's id. `None` for a main transcript.
    pub agent: Option<String>,
    /// The same transcript elsewhere. These are not read.
    pub twins: Vec<LogFile>,
}

impl LogFile {
    pub fn with_twins(&self) -> impl Iterator<Item = &LogFile> {
        std::iter::once(self).chain(&self.twins)
    }
}

#[derive(Default)]
pub struct Session {
    pub id: String,
    /// The start of the id, long enough to be unique.
    pub short_id: String,
    /// Never empty. The main transcript comes first, unless the cleanup has taken it.
    pub files: Vec<LogFile>,
    pub(super) heading: OnceLock<Heading>,
    pub(super) started: OnceLock<Option<Time>>,
    pub(super) end: OnceLock<End>,
}

impl Session {
    pub fn main(&self) -> Option<&LogFile> {
        self.files.first().filter(|file| file.agent.is_none())
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}
