//! How can a session be taken up again in its own client?

use std::path::{Path, PathBuf};

use super::{Field, Maskable, maskable};
use crate::agent::RootSource;
use crate::basics::path;
use crate::basics::shell::{Launch, Variable};
use crate::store::{DiskFile, Manifest, Root, Run, Session, Store};

/// What it takes to resume a session.
#[derive(Clone)]
pub enum Resumption {
    Ready(Launch),
    /// The transcript is where the client must not or cannot use it, and has to be copied first.
    AfterCopying(CopyBack, Launch),
    /// Only the files of its subagents are left.
    MainTranscriptGone,
}

/// A copy that puts a transcript where its client looks for it.
#[derive(Clone)]
pub struct CopyBack {
    /// If not, the transcript is a named file that lies in no root.
    pub is_from_archive: bool,
    pub from: String,
    pub to: String,
    /// The folder of its subagents and other files, which goes beside it.
    pub folder: Option<String>,
    /// Whether another version of the transcript is in that place.
    pub is_obstructed: bool,
}

maskable!(CopyBack { from, to, folder } except { is_from_archive, is_obstructed });
maskable!(Launch { folder, variable } except { program, arguments });
maskable!(Variable { value } except { name });

impl Maskable for Resumption {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        match self {
            Resumption::Ready(launch) => launch.each_field(visit),
            Resumption::AfterCopying(copy, launch) => {
                copy.each_field(visit);
                launch.each_field(visit);
            }
            Resumption::MainTranscriptGone => {}
        }
    }
}

pub fn resume(store: &Store, run: &Run, session: &Session) -> Resumption {
    let Some(main) = session.main() else {
        return Resumption::MainTranscriptGone;
    };
    let project = store.heading(run, session).project.as_deref();
    let (root, target) = match store.root_of(&main.disk) {
        Some(root) if !root.is_archive => return Resumption::Ready(launch(store, session, project, &root.path)),
        // The client's cleanup would empty an archive that it was pointed at.
        Some(archive) => place_before_archiving(session, archive, &main.disk),
        None => {
            let root = default_root(session);
            let target = session.agent.place_for(&root, project.unwrap_or_default(), main.path());
            (root, target)
        }
    };
    let copy = CopyBack {
        is_from_archive: main.disk.root.is_some(),
        from: main.path().to_string_lossy().into_owned(),
        to: target.to_string_lossy().into_owned(),
        folder: session.agent.folder_of(main.path()).map(|folder| folder.to_string_lossy().into_owned()),
        is_obstructed: target.exists(),
    };
    Resumption::AfterCopying(copy, launch(store, session, project, &root))
}

/// The root that `file` was archived from, and its path there. The default root stands in for one that is gone.
fn place_before_archiving(session: &Session, archive: &Root, file: &DiskFile) -> (PathBuf, PathBuf) {
    let relative = file.path.strip_prefix(&archive.path).unwrap_or(&file.path);
    let origin = Manifest::read(&archive.path).ok().and_then(|manifest| manifest.origin(relative));
    let root = origin.filter(|root| root.is_dir()).unwrap_or_else(|| default_root(session));
    let target = root.join(path::unnumbered(relative));
    (root, target)
}

/// The root that the session's client uses when its variable is not set.
fn default_root(session: &Session) -> PathBuf {
    path::home().map(|home| path::resolve(&home.join(session.agent.names().default_root))).unwrap_or_default()
}

fn launch(store: &Store, session: &Session, project: Option<&str>, root: &Path) -> Launch {
    let names = session.agent.names();
    let mut agents_roots = store.roots().iter().filter(|other| other.agent.names() == names);
    let variable_points_elsewhere =
        agents_roots.any(|other| other.source == RootSource::AgentVariable && other.path != root);
    let variable = if root != default_root(session) {
        Some(Variable { name: names.root_variable, value: Some(root.to_string_lossy().into_owned()) })
    } else if variable_points_elsewhere {
        Some(Variable { name: names.root_variable, value: None })
    } else {
        None
    };
    Launch {
        folder: project.map(String::from),
        variable,
        program: names.id,
        arguments: session.agent.resume_arguments(&session.id),
    }
}
