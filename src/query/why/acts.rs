//! The edits and commits that the logs record as made.

use std::collections::{BTreeSet, HashMap};

use crate::agent::claude::{Edit, Event, Needles, Next, Outcome, Part, ToolCall, ToolResult};
use crate::basics::path::{self, PathKey};
use crate::basics::time::Time;
use crate::store::{Held, Store};

/// Enough of a hash to find it as git abbreviates it.
pub const SHORT_HASH: usize = 7;

pub struct Act {
    /// An index into the session's files.
    pub file: usize,
    pub line: u64,
    /// For an act that a `progress` event records, the call that started its subagent.
    pub within_call: Option<String>,
    pub is_by_subagent: bool,
    pub cwd: Option<PathKey>,
    pub branch: Option<String>,
    pub deed: Deed,
}

pub enum Deed {
    Edit { path: PathKey, edit: Edit },
    Shell(Shell),
}

#[derive(Default)]
pub struct Shell {
    /// If the command has git make a commit.
    pub command: Option<String>,
    /// When the result came, if it did.
    pub finished: Option<Time>,
    pub failed: bool,
    /// Whether the output announces the wanted commit as just made, or only mentions it.
    pub announced: bool,
    pub mentioned: bool,
    pub announced_another: bool,
}

impl Act {
    pub fn edit(&self) -> Option<(&PathKey, &Edit)> {
        if let Deed::Edit { path, edit } = &self.deed { Some((path, edit)) } else { None }
    }
}

/// The successful edits of files with one of the names in `paths`, and with a `hash`, the shell
/// commands that may have made that commit. Oldest first.
pub fn gather<'p>(store: &Store, paths: impl IntoIterator<Item = &'p PathKey>, hash: Option<&str>) -> Vec<Held<Act>> {
    let names: BTreeSet<String> = paths.into_iter().map(|path| path.name().to_lowercase()).collect();
    let needles = Needles::default().edits();
    let sieve = if hash.is_some() { needles.shell_calls() } else { needles }.sieve();
    let scanned = store.scan(&store.everything(), |session, file| {
        let index = store.sessions[session].files.iter().position(|other| std::ptr::eq(other, file)).unwrap_or(0);
        let mut gatherer =
            Gatherer { session, file: index, names: &names, hash, open: HashMap::new(), done: Vec::new() };
        store.monitor.read(&file.path, &sieve, |event| {
            if event.with_nested(|nested, within_call| gatherer.see(nested, event, within_call)).is_none() {
                gatherer.see(event, event, None);
            }
            if gatherer.open.is_empty() { Next::Match } else { Next::Line }
        });
        // A log that a git hook saved ends before the commit's result.
        gatherer.done.extend(gatherer.open.into_values().filter(|act| act.item.edit().is_none()));
        gatherer.done
    });
    let mut acts: Vec<Held<Act>> = scanned.into_iter().flat_map(|file| file.value).collect();
    store.keep_originals(&mut acts, |_, _| {});
    acts.sort_by_key(|act| (act.time, act.session, act.item.line));
    acts
}

struct Gatherer<'g> {
    session: usize,
    file: usize,
    names: &'g BTreeSet<String>,
    hash: Option<&'g str>,
    /// The calls that await their result, by id.
    open: HashMap<String, Held<Act>>,
    done: Vec<Held<Act>>,
}

impl Gatherer<'_> {
    /// `envelope` is the event itself, or the `progress` event around it.
    fn see(&mut self, event: &Event, envelope: &Event, within_call: Option<&str>) {
        for part in event.parts() {
            match part {
                Part::Call(call) => {
                    let cwd = envelope.cwd();
                    let Some(deed) = self.deed(&call, cwd.as_deref()) else { continue };
                    let item = Act {
                        file: self.file,
                        line: event.line,
                        within_call: within_call.map(String::from),
                        is_by_subagent: within_call.is_some() || event.is_subagent(),
                        cwd: cwd.as_deref().map(PathKey::new),
                        branch: envelope.branch().map(String::from),
                        deed,
                    };
                    self.open.insert(
                        call.id().into_owned(),
                        Held { session: self.session, identity: call.identity(), time: event.time, item },
                    );
                }
                Part::Result(result) => {
                    if let Some(mut act) = self.open.remove(&*result.call_id())
                        && self.complete(&mut act.item.deed, &result, event)
                    {
                        self.done.push(act);
                    }
                }
                _ => {}
            }
        }
    }

    fn deed(&self, call: &ToolCall, cwd: Option<&str>) -> Option<Deed> {
        if let Some(edit) = call.edit(|path| self.names.contains(&PathKey::new(path).name().to_lowercase())) {
            let folder =
                cwd.filter(|_| !path::is_absolute(&edit.path)).map(|cwd| format!("{cwd}/")).unwrap_or_default();
            return Some(Deed::Edit { path: PathKey::new(&(folder + &edit.path)), edit });
        }
        // Any script can commit, so every shell call is followed to its result.
        self.hash
            .and(call.shell_command())
            .map(|_| Deed::Shell(Shell { command: call.commit_command().map(String::from), ..Shell::default() }))
    }

    /// False if the result shows that the call is of no interest.
    fn complete(&self, deed: &mut Deed, result: &ToolResult, event: &Event) -> bool {
        match deed {
            Deed::Edit { edit, .. } => {
                edit.patch = result.patch();
                !result.is_error()
            }
            Deed::Shell(shell) => {
                let hash = self.hash.unwrap_or_default();
                shell.mentioned = event.mentions(&hash[..SHORT_HASH]);
                let made = if shell.mentioned || shell.command.is_some() { result.commits() } else { Vec::new() };
                shell.announced = made.iter().any(|(made, _)| hash.starts_with(made));
                shell.announced_another = !shell.announced && !made.is_empty();
                shell.failed = result.is_error();
                shell.finished = event.time;
                (shell.announced || shell.command.is_some()) && !matches!(result.outcome(), Outcome::Refused { .. })
            }
        }
    }
}
