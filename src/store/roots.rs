//! Finding the roots: the folders in which agents keep their logs.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::{Run, is_archive};
use crate::agent::{self, Agent, Home, RootSource};
use crate::basics::error::{Error, ErrorKind, Result};
use crate::basics::path;

const ROOTS_VARIABLE: &str = "CCLOG_ROOTS";

/// A folder in which one agent keeps its logs, or an archive that is laid out like one.
#[derive(Clone)]
pub struct Root {
    pub agent: &'static dyn Agent,
    /// It is absolute, with links followed.
    pub path: PathBuf,
    pub source: RootSource,
    pub is_archive: bool,
    /// Whether the user pointed cclog at it, with a flag or with `CCLOG_ROOTS`.
    pub is_named: bool,
}

impl Root {
    pub(super) fn new(agent: &'static dyn Agent, path: PathBuf, source: RootSource) -> Root {
        let is_named = matches!(source, RootSource::Flag | RootSource::RootsVariable);
        Root { agent, is_archive: is_archive(&path), is_named, path, source }
    }

    /// The root that `folder` stands for. A client that has written no log yet leaves no sign in its root.
    fn at(agent: &'static dyn Agent, folder: &Path, source: RootSource) -> Root {
        Root::new(agent, agent.root_at(folder).unwrap_or_else(|| path::resolve(folder)), source)
    }
}

/// Where the user asked cclog to look.
#[derive(Clone, Default)]
pub struct RootRequest {
    /// With `--root`, only these are read.
    pub roots: Vec<PathBuf>,
    /// With `--home`, this stands for the home folder, and the variables are ignored.
    pub home: Option<PathBuf>,
    pub agents: AgentChoice,
    /// Whether the store also has the sessions of which only the prompts are left. Finding them costs a read.
    pub has_prompts_only: bool,
}

/// Whose logs are read.
#[derive(Clone, Copy, Default)]
pub enum AgentChoice {
    #[default]
    All,
    /// Only this agent's roots are looked for. A root that `--root` names is still read.
    Only(&'static dyn Agent),
}

impl AgentChoice {
    fn allows(self, agent: &dyn Agent) -> bool {
        self.allowed().iter().any(|allowed| allowed.names() == agent.names())
    }

    fn allowed(self) -> Vec<&'static dyn Agent> {
        match self {
            AgentChoice::Only(agent) => vec![agent],
            AgentChoice::All => agent::ALL.to_vec(),
        }
    }
}

/// The roots found so far, and the places tried.
#[derive(Default)]
struct RootSearch {
    roots: Vec<Root>,
    tried: Vec<String>,
}

impl RootRequest {
    pub fn home(&self) -> Result<PathBuf> {
        match self.home.as_deref().map(path::expand).or_else(path::home) {
            Some(home) => Ok(path::resolve(&home)),
            None => Err(Error::not_found("the home folder is unknown").hint("name it with --home")),
        }
    }

    pub fn with_agents(&self, agents: AgentChoice) -> RootRequest {
        RootRequest { agents, ..self.clone() }
    }

    pub fn with_prompts_only(&self, has_prompts_only: bool) -> RootRequest {
        RootRequest { has_prompts_only, ..self.clone() }
    }

    /// Whether the environment's variables have a say in where to look.
    pub fn heeds_variables(&self) -> bool {
        self.home.is_none() && self.roots.is_empty()
    }

    /// The value of the environment variable `name`, if it is set and has a say.
    pub fn variable(&self, name: &str) -> Option<OsString> {
        env::var_os(name).filter(|value| self.heeds_variables() && !value.is_empty())
    }

    /// The roots, each once. It is an error if there are none.
    pub fn discover(&self, run: &Run) -> Result<Vec<Root>> {
        let mut search = RootSearch::default();
        for typed in &self.roots {
            search.add(flagged(&path::expand(typed), self.agents)?);
        }
        let agents = self.agents.allowed();
        if self.roots.is_empty() {
            for &agent in &agents {
                self.look_for(agent, run, &mut search)?;
            }
        }
        if search.roots.is_empty() && !run.problems.failures().is_empty() {
            return Err(Error::new(ErrorKind::System, "there may be logs, but none of them could be read"));
        }
        if search.roots.is_empty() {
            return Err(self.nothing_found(&agents, &search.tried));
        }
        Ok(search.roots)
    }

    fn look_for(&self, agent: &'static dyn Agent, run: &Run, search: &mut RootSearch) -> Result<()> {
        let variable = agent.names().root_variable;
        for folder in self.variable(variable).map(folders_in).unwrap_or_default() {
            if let Some(folder) = search.try_named(run, &folder, variable) {
                search.add(Root::at(agent, &folder, RootSource::AgentVariable));
            }
        }
        if search.roots.iter().any(|root| root.is_archive && root.source == RootSource::AgentVariable) {
            let product = agent.names().product;
            run.problems.warn(format!(
                "{variable} names an archive, which {product}'s cleanup would empty. Use {ROOTS_VARIABLE}"
            ));
        }
        for folder in env::split_paths(&self.variable(ROOTS_VARIABLE).unwrap_or_default()) {
            let Some(folder) = search.try_named(run, &folder, ROOTS_VARIABLE) else { continue };
            let owner = owner_of(&folder).unwrap_or(agent::DEFAULT);
            if self.agents.allows(owner) {
                search.add(Root::at(owner, &folder, RootSource::RootsVariable));
            }
        }
        let folder = self.home()?;
        let config_folder = self.variable("XDG_CONFIG_HOME").map_or(folder.join(".config"), PathBuf::from);
        let home = Home { folder, config_folder };
        search.tried.extend(agent.usual_places(&home).iter().map(|place| place.display().to_string()));
        for usual in agent.usual_roots(&home, &run.problems) {
            search.add(Root { is_named: self.home.is_some(), ..Root::at(agent, &usual.folder, usual.source) });
        }
        Ok(())
    }

    fn nothing_found(&self, agents: &[&dyn Agent], tried: &[String]) -> Error {
        let products = Vec::from_iter(agents.iter().map(|agent| agent.names().product)).join(" or ");
        let names = agents[0].names();
        let error = Error::not_found(format!("found no {products} logs. Looked in:\n  {}", tried.join("\n  ")));
        if self.home.is_none() {
            return error.hint(format!("if the logs are elsewhere, set {} or pass --root DIR", names.root_variable));
        }
        error.hint(format!(
            "--home takes the folder that holds {}, and ignores {}. For one config folder, use --root",
            names.default_root, names.root_variable
        ))
    }
}

impl RootSearch {
    fn add(&mut self, root: Root) {
        if self.roots.iter().all(|earlier| earlier.path != root.path) {
            log::debug!("root {}, found by {:?}", root.path.display(), root.source);
            self.roots.push(root);
        }
    }

    /// The folder that an entry of `variable` names. An entry that names none gets a warning.
    fn try_named(&mut self, run: &Run, entry: &Path, variable: &str) -> Option<PathBuf> {
        if entry.as_os_str().is_empty() {
            return None;
        }
        let folder = path::expand(entry);
        let place = format!("{} (from {variable})", folder.display());
        if !self.tried.contains(&place) {
            self.tried.push(place);
        }
        match is_readable_folder(&folder) {
            Ok(true) => return Some(folder),
            Ok(false) => run.problems.warn(format!("{variable} names {}, which is not a folder", folder.display())),
            Err(error) => run.problems.could_not_read(&folder, error),
        }
        None
    }
}

/// The root that `--root` names.
fn flagged(folder: &Path, agents: AgentChoice) -> Result<Root> {
    let flag = format!("--root {}", folder.display());
    if !is_readable_folder(folder).map_err(|error| Error::system(format!("{flag}: could not read it"), error))? {
        return Err(Error::not_found("no such folder").about(flag));
    }
    if let Some(owner) = owner_of(folder) {
        return Ok(Root::at(owner, folder, RootSource::Flag));
    }
    let names = agents.allowed()[0].names();
    let hint = format!("name what {} would, such as ~/{}, or use --home", names.root_variable, names.default_root);
    Err(Error::bad_request(format!("it has no `{}` folder", names.logs_folder)).about(flag).hint(hint))
}

/// The agent whose root, or whose folder of logs, `folder` is.
fn owner_of(folder: &Path) -> Option<&'static dyn Agent> {
    let owner = agent::ALL.into_iter().find(|agent| agent.root_at(folder).is_some());
    owner.or_else(|| is_archive(folder).then_some(agent::DEFAULT))
}

/// It is false if there is no such folder, and an error if there may be one that cannot be entered.
fn is_readable_folder(folder: &Path) -> io::Result<bool> {
    match folder.join(".").metadata() {
        Ok(metadata) => Ok(metadata.is_dir()),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(error),
        Err(_) => Ok(false),
    }
}

/// An agent's variable names one folder or, failing that, a list with commas. `set X="…"` in cmd.exe keeps the quotes.
fn folders_in(value: OsString) -> Vec<PathBuf> {
    if path::expand(Path::new(&value)).is_dir() {
        return vec![value.into()];
    }
    value.to_string_lossy().split(',').map(|entry| entry.trim().trim_matches('"').into()).collect()
}
