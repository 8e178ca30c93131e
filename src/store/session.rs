//! A session, its files, and the keys by which a store knows them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::span::End;
use crate::agent::{Agent, CopiedHistory, RebuiltTranscript};
use crate::basics::time::Time;
use crate::model::{FastSet, Heading};

/// Names one root of a store. Keys sort in the order in which the roots were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RootKey(u32);

/// Names one session of a store. Keys sort as the sessions' ids do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionKey(u32);

/// Names one file of a store. Within a session, the main transcript sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileKey {
    pub session: SessionKey,
    position: u32,
}

/// Some sessions of a store, in order of id.
pub type SessionSet = BTreeSet<SessionKey>;

impl RootKey {
    pub(super) fn new(index: usize) -> RootKey {
        RootKey(index as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl SessionKey {
    pub(super) fn new(index: usize) -> SessionKey {
        SessionKey(index as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl FileKey {
    pub(super) fn new(session: SessionKey, index: usize) -> FileKey {
        FileKey { session, position: index as u32 }
    }

    pub(super) fn index(self) -> usize {
        self.position as usize
    }
}

/// One main transcript, with the transcripts of its subagents and any other versions of them.
pub struct Session {
    pub key: SessionKey,
    pub agent: &'static dyn Agent,
    pub id: String,
    /// The start of the id, long enough to be unique in the store.
    pub short_id: String,
    /// It is never empty. The main transcript comes first, unless the cleanup has taken it.
    pub files: Vec<LogFile>,
    pub(super) remembered: Remembered,
}

/// Facts that take time to find, and so are worked out once and only when they are needed.
#[derive(Default)]
pub(super) struct Remembered {
    pub heading: OnceLock<Heading>,
    pub started: OnceLock<Option<Time>>,
    pub end: OnceLock<End>,
    pub ancestors: OnceLock<FastSet<String>>,
    /// One for each file.
    pub short_tags: OnceLock<Vec<String>>,
}

/// One transcript of a session, however many roots hold a copy of it.
#[derive(Debug)]
pub struct LogFile {
    pub key: FileKey,
    /// The subagent's id. It is `None` for a main transcript.
    pub subagent: Option<String>,
    /// What tells it from the current file of the same thread, if it is an earlier or a set-aside one.
    pub version: Option<String>,
    /// A title for the session that the client keeps outside the transcript.
    pub(super) title: Option<String>,
    pub(super) copied: CopiedHistory,
    /// It is set for the transcript of a prompts-only session, which is on no disk. Its path is then only a name.
    pub(super) rebuilt: Option<Box<RebuiltTranscript>>,
    /// The copy that is read.
    pub disk: DiskFile,
    /// The other copies, which are not read.
    pub twins: Vec<DiskFile>,
}

/// A file as it was on disk when the store was opened.
#[derive(Clone, Debug)]
pub struct DiskFile {
    pub path: PathBuf,
    /// It is `None` for a named file that lies in no root.
    pub root: Option<RootKey>,
    pub bytes: u64,
    pub modified: Option<Time>,
}

impl Session {
    /// The main transcript, unless the cleanup has taken it.
    pub fn main(&self) -> Option<&LogFile> {
        self.files.first().filter(|file| file.is_main())
    }

    /// The file that stands for the session: its main transcript, or else that of a subagent.
    pub fn first_file(&self) -> &LogFile {
        &self.files[0]
    }

    /// The transcript of the subagent `id`.
    pub fn subagent(&self, id: &str) -> Option<&LogFile> {
        self.files.iter().find(|file| file.subagent.as_deref() == Some(id))
    }

    /// Whether its transcript is gone, and only its prompts are known. Such a session is in no total.
    pub fn is_prompts_only(&self) -> bool {
        self.first_file().rebuilt.is_some()
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.disk.bytes).sum()
    }
}

impl LogFile {
    /// Whether it is the session's current main transcript.
    pub fn is_main(&self) -> bool {
        self.subagent.is_none() && self.version.is_none()
    }

    pub fn path(&self) -> &Path {
        &self.disk.path
    }

    /// The file that its words come from.
    pub fn source(&self) -> &Path {
        self.rebuilt.as_ref().map_or(self.path(), |rebuilt| &rebuilt.source)
    }

    /// The copy that is read, and then the others.
    pub fn copies(&self) -> impl Iterator<Item = &DiskFile> {
        std::iter::once(&self.disk).chain(&self.twins)
    }
}

impl DiskFile {
    pub(super) fn at(path: &Path, root: Option<RootKey>) -> io::Result<DiskFile> {
        let metadata = path.metadata()?;
        Ok(DiskFile {
            path: path.to_owned(),
            root,
            bytes: metadata.len(),
            modified: metadata.modified().ok().map(Time::from),
        })
    }
}
