//! How much is in the logs, and how much work did they see?

mod response;

use std::collections::BTreeMap;

pub use response::{SessionSizes, Share, StatsResponse};

use super::census::Census;
use super::work::{Step, Work};
use crate::agent::Next;
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::Clock;
use crate::model::{Concern, FastMap, SessionFacts};
use crate::store::{LogFile, Occurrence, RootKey, Run, Scanned, Selection, SessionKey, SessionSet, Store};

/// What to count, and the clock that says which day a prompt belongs to.
pub struct StatsRequest {
    pub selection: Selection,
    pub clock: Clock,
}

/// What a read of one file gives.
struct FileFigures {
    census: Census,
    facts: SessionFacts,
    steps: Vec<Occurrence<Step>>,
}

/// The response while it is being added up.
struct Totals<'s> {
    store: &'s Store,
    response: StatsResponse,
    project_of_session: FastMap<SessionKey, String>,
    roots: BTreeMap<RootKey, Share>,
    /// Each is under the first spelling that was met.
    projects: BTreeMap<PathKey, Share>,
}

pub fn stats(store: &Store, run: &Run, request: &StatsRequest) -> Result<StatsResponse> {
    use Concern::{Copies, Projects, Replies, Text, Times, Tools};
    run.rely_on(&[Text, Times, Projects, Copies, Tools, Replies]);
    run.warn_of_all_damage();
    let selection = &request.selection;
    let overlapping = SessionSet::from_iter(store.selected(run, selection, store.everything()));
    // Sessions that are not selected are read too, because copied history may belong to them.
    let scanned = store.scan(run, &store.everything(), |file| read_file(store, run, file))?;

    let mut totals = Totals::new(store);
    let mut steps = Vec::with_capacity(scanned.iter().map(|scanned| scanned.value.steps.len()).sum());
    for Scanned { file, value } in scanned {
        steps.extend(value.steps);
        if let Some(project) = value.facts.project {
            totals.project_of_session.entry(file.key.session).or_insert(project);
        }
        if overlapping.contains(&file.key.session) {
            totals.add_file(file, value.census, value.facts.has_conversation);
        }
    }
    store.drop_copies(run, &mut steps);
    store.keep_selected(run, &mut steps, selection);
    for step in steps {
        totals.add_step(step, &request.clock);
    }
    Ok(totals.finish(&overlapping))
}

fn read_file(store: &Store, run: &Run, file: &LogFile) -> FileFigures {
    let mut census = Census::default();
    let mut facts = SessionFacts::default();
    let mut work = Work::new(file.key.session);
    let report = store.read(run, file, |event| {
        census.see(event);
        facts.see_place_and_time(event);
        work.see(event);
        Next::EveryLine
    });
    census.finish(store[file.key.session].agent, &report, file.disk.bytes);
    FileFigures { census, facts, steps: work.into_steps() }
}

impl<'s> Totals<'s> {
    fn new(store: &'s Store) -> Totals<'s> {
        Totals {
            store,
            response: StatsResponse::default(),
            project_of_session: FastMap::default(),
            roots: store.root_keys().map(|root| (root, Share::empty(&store[root].path.to_string_lossy()))).collect(),
            projects: BTreeMap::new(),
        }
    }

    fn add_file(&mut self, file: &LogFile, census: Census, has_conversation: bool) {
        self.response.census.add(census);
        self.response.files += 1;
        if file.is_main() {
            self.response.sessions += 1;
            self.response.without_conversation += u64::from(!has_conversation);
        }
        self.credit(file, &Share { sessions: u64::from(file.is_main()), bytes: file.disk.bytes, ..Share::default() });
    }

    fn add_step(&mut self, step: Occurrence<Step>, clock: &Clock) {
        let response = &mut self.response;
        match step.item {
            Step::Prompt => {
                response.prompts += 1;
                if let Some(time) = step.time {
                    *response.prompts_by_day.entry(clock.day(time)).or_default() += 1;
                }
                self.credit(self.store[step.session].first_file(), &Share { prompts: 1, ..Share::default() });
            }
            Step::Interrupt => response.interrupts += 1,
            Step::Reply => response.replies += 1,
            Step::Call(name) => {
                response.tool_calls += 1;
                *response.tools.entry(name.into()).or_default() += 1;
            }
            Step::Failure => response.tool_errors += 1,
            Step::Refusal => {
                response.tool_errors += 1;
                response.rejections += 1;
            }
        }
    }

    /// Adds `amount` to the root and the project of `file`.
    fn credit(&mut self, file: &LogFile, amount: &Share) {
        if let Some(share) = file.disk.root.and_then(|root| self.roots.get_mut(&root)) {
            share.add(amount);
        }
        if let Some(project) = self.project_of_session.get(&file.key.session) {
            self.projects.entry(PathKey::new(project)).or_insert_with(|| Share::empty(project)).add(amount);
        }
    }

    fn finish(self, counted: &SessionSet) -> StatsResponse {
        let sessions: Vec<_> =
            counted.iter().map(|&key| &self.store[key]).filter(|session| session.main().is_some()).collect();
        StatsResponse {
            size: SessionSizes::of(sessions.iter().map(|session| session.bytes()).collect()),
            largest: sessions.iter().max_by_key(|session| session.bytes()).map(|session| session.short_id.clone()),
            roots: self.roots.into_values().collect(),
            projects: self.projects.into_values().collect(),
            ..self.response
        }
    }
}
