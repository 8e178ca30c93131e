//! How can a session be taken up again in its own client?

use std::env;
use std::path::{Path, PathBuf};

use super::cleanup_forecast::CleanupForecast;
use super::{Field, Maskable, maskable};
use crate::agent::Agent;
use crate::basics::problems::Problems;
use crate::basics::shell::{Launch, Variable};
use crate::basics::time::Time;
use crate::basics::{file, path};
use crate::store::{DiskFile, Manifest, Root, RootRequest, Run, Session, Store, is_archive};

/// What it takes to resume a session.
#[derive(Clone)]
pub enum Resumption {
    Ready(Launch),
    /// The transcript is where the client must not or cannot use it, and has to be copied first.
    AfterCopying(CopyBack, Launch),
    /// Only the files of its subagents are left.
    MainTranscriptGone,
    /// Only its prompts are left.
    PromptsOnly,
}

/// A copy that puts a transcript where its client looks for it.
#[derive(Clone)]
pub struct CopyBack {
    pub place: UnusablePlace,
    pub from: String,
    pub to: String,
    /// The folder of its subagents and other files, which goes beside it.
    pub folder: Option<String>,
    /// Whether another version of the transcript is in that place.
    pub is_obstructed: bool,
}

/// Why the client cannot be started on a transcript where it lies.
#[derive(Clone, Copy)]
pub enum UnusablePlace {
    /// The client's cleanup would empty an archive that it was pointed at.
    Archive,
    /// The client's cleanup would at once delete sessions that no other root holds.
    Backup { sessions_at_risk: usize },
    /// It is a named file that lies in no root.
    OutsideAnyRoot,
}

maskable!(CopyBack { from, to, folder } except { place, is_obstructed });
maskable!(Launch { folder, variable } except { program, runs });
maskable!(Variable { value } except { name });

impl Maskable for Resumption {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        match self {
            Resumption::Ready(launch) => launch.each_field(visit),
            Resumption::AfterCopying(copy, launch) => {
                copy.each_field(visit);
                launch.each_field(visit);
            }
            Resumption::MainTranscriptGone | Resumption::PromptsOnly => {}
        }
    }
}

/// `now` is the time by which a cleanup would go.
pub fn resume(store: &Store, run: &Run, session: &Session, now: Time) -> Resumption {
    if session.is_prompts_only() {
        return Resumption::PromptsOnly;
    }
    let Some(main) = session.main() else {
        return Resumption::MainTranscriptGone;
    };
    let start = ClientStart { store, session, project: store.heading(run, session).project.as_deref(), now };
    let own_root = store.root_of(&main.disk);
    let place = match own_root {
        None => UnusablePlace::OutsideAnyRoot,
        Some(root) => match start.objection_to(root) {
            Some(place) => place,
            None => return Resumption::Ready(start.launch(&root.path, main.path())),
        },
    };
    let holds_it_all = |copy: &Path| file::is_start_of(main.path(), copy).unwrap_or(false);
    for twin in main.twins.iter().filter(|twin| holds_it_all(&twin.path)) {
        if let Some(root) = store.root_of(twin).filter(|root| start.objection_to(root).is_none()) {
            return Resumption::Ready(start.launch(&root.path, &twin.path));
        }
    }
    let (root, target) = start.place_for_a_copy(&main.disk);
    let launch = start.launch(&root, &target);
    // The store may lack that root, as it does under `--root`.
    if target != main.path() && holds_it_all(&target) {
        return Resumption::Ready(launch);
    }
    let copy = CopyBack {
        place,
        from: main.path().to_string_lossy().into_owned(),
        to: target.to_string_lossy().into_owned(),
        folder: session.agent.folder_of(main.path()).map(|folder| folder.to_string_lossy().into_owned()),
        is_obstructed: target.exists(),
    };
    Resumption::AfterCopying(copy, launch)
}

/// A start of the client on one session, in a root that is still to be chosen.
struct ClientStart<'s> {
    store: &'s Store,
    session: &'s Session,
    project: Option<&'s str>,
    now: Time,
}

impl ClientStart<'_> {
    /// Why the client must not be started on `root`, if it must not.
    fn objection_to(&self, root: &Root) -> Option<UnusablePlace> {
        if root.is_archive {
            return Some(UnusablePlace::Archive);
        }
        let cleanup = root.agent.cleanup()?;
        if root.path == default_root(root.agent) || Some(&root.path) == selected_root(root.agent).as_ref() {
            return None;
        }
        // If its folder is gone, the client starts in the current one.
        let folder = self.project.and_then(path::local).filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let retention = cleanup.retention(&root.path, Some(folder), &Problems::default());
        // The store of a named file holds only that session, but the cleanup takes the whole root.
        let is_partial = self.store.sessions().len() == 1 && self.store.roots().len() == 1;
        let relisted = if is_partial { store_of(&root.path) } else { None };
        let store = relisted.as_ref().unwrap_or(self.store);

        let retentions_of = |other: &Root| Vec::from_iter((other.path == root.path).then(|| retention.clone()));
        let forecast = CleanupForecast::new(store, self.now, retentions_of);
        let is_lost = |session: &&Session| forecast.loss_of(session).is_some();
        if !root.is_named && store.session_with_id(&self.session.id).filter(is_lost).is_none() {
            return None;
        }
        let sessions_at_risk = store.sessions().iter().filter(is_lost).count();
        (sessions_at_risk > 0).then_some(UnusablePlace::Backup { sessions_at_risk })
    }

    /// The root to copy `file` to, and its path there. That is the client's usual root, unless an archive took the
    /// file from another that is still in use.
    fn place_for_a_copy(&self, file: &DiskFile) -> (PathBuf, PathBuf) {
        let agent = self.session.agent;
        let usual = selected_root(agent).filter(|root| !is_archive(root)).unwrap_or_else(|| default_root(agent));
        let Some((own, relative)) =
            self.store.root_of(file).and_then(|own| Some((own, file.path.strip_prefix(&own.path).ok()?)))
        else {
            let target = agent.place_for(&usual, self.project.unwrap_or_default(), &file.path);
            return (usual, target);
        };
        let origin = Manifest::read(&own.path).ok().and_then(|manifest| manifest.origin(relative));
        let root = origin.filter(|origin| origin.is_dir() && self.is_safe_origin(origin)).unwrap_or(usual);
        let target = root.join(path::unnumbered(relative));
        (root, target)
    }

    /// An archive may have been filled from a backup.
    fn is_safe_origin(&self, origin: &Path) -> bool {
        if let Some(root) = self.store.roots().iter().find(|root| root.path == origin) {
            return self.objection_to(root).is_none();
        }
        store_of(origin)
            .is_none_or(|store| ClientStart { store: &store, ..*self }.objection_to(&store.roots()[0]).is_none())
    }

    fn launch(&self, root: &Path, transcript: &Path) -> Launch {
        let (agent, name) = (self.session.agent, self.session.agent.names().root_variable);
        let variable = if root != default_root(agent) {
            Some(Variable { name, value: Some(root.to_string_lossy().into_owned()) })
        } else {
            let points_elsewhere = env::var_os(name).is_some() && selected_root(agent).as_deref() != Some(root);
            points_elsewhere.then_some(Variable { name, value: None })
        };
        let runs = agent.runs_to_resume(&self.session.id, transcript);
        Launch { folder: self.project.map(String::from), variable, program: agent.names().id, runs }
    }
}

/// The root that the client uses when its variable is not set.
fn default_root(agent: &dyn Agent) -> PathBuf {
    path::home().map(|home| path::resolve(&home.join(agent.names().default_root))).unwrap_or_default()
}

/// The root that the client's variable selects. The client heeds it even where cclog's flags make cclog ignore it.
fn selected_root(agent: &dyn Agent) -> Option<PathBuf> {
    let folder = path::expand(Path::new(&env::var_os(agent.names().root_variable)?));
    folder.is_dir().then(|| path::resolve(&folder))
}

/// A store of this root alone. What is wrong with its logs is no concern of a resumption.
fn store_of(root: &Path) -> Option<Store> {
    Store::open(&Run::default(), &RootRequest { roots: vec![root.to_owned()], ..RootRequest::default() }).ok()
}
