//! Which logs there are, which of them are meant, and reading them on all cores.
//!
//! A [`Store`] is the inventory of some roots at one moment. It knows no agent's format.
//! Each read of it belongs to a [`Run`], which keeps what went wrong.

mod archives;
mod copies;
mod growing_thread;
mod growth;
mod heading;
mod inventory;
mod links;
mod pieces;
mod read;
mod reference;
pub mod repository;
mod roots;
mod run;
mod scan;
mod select;
mod session;
mod span;
mod threads;

use std::ops::Index;
use std::path::Path;

pub use archives::{ARCHIVE_LOCK, ARCHIVE_MARKER, Manifest, is_archive};
pub use copies::Occurrence;
pub use growing_thread::GrowingThread;
pub use growth::Change;
pub use read::{StreamReport, read_stream};
pub use reference::{Place, TypedReference, means_last};
pub use roots::{AgentChoice, Root, RootRequest};
pub use run::{Notice, Progress, Run};
pub use scan::Scanned;
pub use select::Selection;
pub use session::{DiskFile, FileKey, LogFile, RootKey, Session, SessionKey, SessionSet};
pub use span::End;
pub use threads::{ThreadEntry, ThreadKey};

use crate::agent::{self, RootSource};
use crate::basics::error::{Error, ErrorKind, Result};
use crate::basics::path;

/// Some roots and the sessions in them. The keys that it hands out are valid only for this store.
#[derive(Default)]
pub struct Store {
    roots: Vec<Root>,
    /// They are in order of id.
    sessions: Vec<Session>,
}

impl Store {
    /// Finds the roots that `request` asks for, and lists their sessions.
    pub fn open(run: &Run, request: &RootRequest) -> Result<Store> {
        let roots = request.discover(run)?;
        let sessions = inventory::sessions(run, &roots, request.has_prompts_only);
        log::debug!("found {} sessions", sessions.len());
        Ok(Store { roots, sessions })
    }

    /// Opens a store that holds what the user typed: an id, a reference or the path of a transcript.
    /// An existing file wins over an id. `among` is where `last` is looked for.
    pub fn open_at(run: &Run, request: &RootRequest, typed: &str, among: &Selection) -> Result<(Store, Place)> {
        let is_file = |name: &str| path::expand(Path::new(name)).is_file();
        let reference = if is_file(typed) { TypedReference::whole(typed) } else { TypedReference::parse(typed.trim()) };
        let name = reference.session;
        let (store, file) = if is_file(name) {
            Store::open_with_file(run, request, &path::expand(Path::new(name)))?
        } else if name.contains(['/', '\\']) {
            return Err(Error::not_found(format!("{name}: no such file")));
        } else {
            Store::open_with_id(run, request, name, among)?
        };
        let file = match reference.file {
            Some(tag) => store[file.session].file_tagged(tag)?.key,
            None => file,
        };
        Ok((store, Place { file, line: reference.line }))
    }

    /// The usual store if that holds the session `id`. Only if it does not are other agents' logs and prompts-only
    /// sessions looked at.
    fn open_with_id(run: &Run, request: &RootRequest, id: &str, among: &Selection) -> Result<(Store, FileKey)> {
        let open = |request: &RootRequest| {
            let store = Store::open(run, request)?;
            let file = store[store.session_named(run, id, among)?].first_file().key;
            Ok((store, file))
        };
        let is_widest = matches!(request.agents, AgentChoice::All) && !request.has_prompts_only;
        match open(&request.with_prompts_only(false)) {
            Err(Error { kind: ErrorKind::NotFound, .. }) if !is_widest && !reference::means_last(id) => {
                open(&request.with_agents(AgentChoice::All))
            }
            opened => opened,
        }
    }

    /// The usual store if that holds the transcript at `named`, or else a store of that file alone.
    fn open_with_file(run: &Run, request: &RootRequest, named: &Path) -> Result<(Store, FileKey)> {
        let agent = agent::of_file(named)
            .map_err(|error| Error::system(format!("could not read {}", named.display()), error))?;
        // What is wrong with other logs is no concern of someone who named a file.
        if let Ok(usual) =
            Store::open(&Run::default(), &request.with_agents(AgentChoice::Only(agent)).with_prompts_only(false))
            && let Some(file) = usual.file_at(named)
        {
            return Ok((usual, file));
        }
        let real = path::resolve(named);
        let roots = Vec::from_iter(agent.root_holding(&real).map(|root| Root::new(agent, root, RootSource::Flag)));
        let session = inventory::lone_session(run, agent, named, !roots.is_empty())?;
        let file = session.first_file().key;
        Ok((Store { roots, sessions: vec![session] }, file))
    }

    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    /// The key of each root, in the order of [`Store::roots`].
    pub fn root_keys(&self) -> impl Iterator<Item = RootKey> {
        (0..self.roots.len()).map(RootKey::new)
    }

    /// It is `None` for a named file that lies in no root.
    pub fn root_of(&self, file: &DiskFile) -> Option<&Root> {
        file.root.map(|root| &self[root])
    }

    pub fn sessions(&self) -> &[Session] {
        &self.sessions
    }

    /// The session that has exactly this id.
    pub fn session_with_id(&self, id: &str) -> Option<&Session> {
        let index = self.sessions.binary_search_by(|session| session.id.as_str().cmp(id)).ok()?;
        Some(&self.sessions[index])
    }

    /// The key of every session.
    pub fn everything(&self) -> Vec<SessionKey> {
        self.sessions.iter().map(|session| session.key).collect()
    }
}

impl Index<RootKey> for Store {
    type Output = Root;

    fn index(&self, key: RootKey) -> &Root {
        &self.roots[key.index()]
    }
}

impl Index<SessionKey> for Store {
    type Output = Session;

    fn index(&self, key: SessionKey) -> &Session {
        &self.sessions[key.index()]
    }
}

impl Index<FileKey> for Store {
    type Output = LogFile;

    fn index(&self, key: FileKey) -> &LogFile {
        &self[key.session].files[key.index()]
    }
}
