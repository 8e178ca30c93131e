//! How much is in the logs, and how much work did they see?

mod response;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use response::{RepositoryShare, RootShare, SessionSizes, Share, StatsResponse};

use super::active_time::{ActiveTime, FileTimes, Timelines};
use super::census::Census;
use super::work::{Work, WorkItem};
use crate::basics::error::Result;
use crate::basics::path::PathKey;
use crate::basics::time::{Clock, TimeRange};
use crate::model::{Concern, FastMap, SessionFacts};
use crate::store::repository::Repositories;
use crate::store::{LogFile, Occurrence, RootKey, Run, Scanned, Selection, SessionKey, SessionSet, Store};

/// What to count, and the clock that says which day a prompt belongs to.
pub struct StatsRequest {
    pub selection: Selection,
    pub clock: Clock,
}

/// What a read of one file gives, or of a piece of one.
struct FileFigures {
    census: Census,
    facts: SessionFacts,
    work: Work,
    times: FileTimes,
}

/// The response while it is being added up.
struct Totals<'s> {
    store: &'s Store,
    response: StatsResponse,
    calls_by_tool: FastMap<Arc<str>, u64>,
    project_of_session: FastMap<SessionKey, String>,
    roots: BTreeMap<RootKey, Share>,
    /// Each is under the first spelling that was met.
    projects: BTreeMap<PathKey, Share>,
    repository_of_session: Repositories,
    repositories: BTreeMap<String, Share>,
    active_by_repository: BTreeMap<String, ActiveTime>,
}

pub fn stats(store: &Store, run: &Run, request: &StatsRequest) -> Result<StatsResponse> {
    use Concern::{Copies, Projects, Replies, Text, Times, Tools};
    run.rely_on(&[Text, Times, Projects, Copies, Tools, Replies]);
    run.warn_of_all_damage();
    let selection = &request.selection;
    let admitted = store.admitted(run, selection, store.everything());
    let overlapping = SessionSet::from_iter(store.overlapping(run, &selection.range, &admitted));
    // Sessions that are not selected are read too, because copied history may belong to them.
    let mut scanned = store.scan(run, &store.everything(), |file| read_file(store, run, file))?;

    let steps_of_files =
        Vec::from_iter(scanned.iter_mut().map(|scanned| std::mem::take(&mut scanned.value.work.steps)));
    let (mut totals, mut steps) = rayon::join(
        || Totals::of_files(store, run, scanned, &admitted, &overlapping, selection.range),
        || without_copies(store, run, steps_of_files),
    );
    store.keep_selected(run, &mut steps, selection);
    for step in steps {
        totals.add_step(step, &request.clock);
    }
    Ok(totals.finish(&overlapping))
}

/// The steps of all files, with each only where it first happened.
fn without_copies(store: &Store, run: &Run, of_files: Vec<Vec<Occurrence<WorkItem>>>) -> Vec<Occurrence<WorkItem>> {
    let mut steps = Vec::with_capacity(of_files.iter().map(Vec::len).sum());
    steps.extend(of_files.into_iter().flatten());
    store.drop_copies(run, &mut steps);
    steps
}

fn read_file(store: &Store, run: &Run, file: &LogFile) -> FileFigures {
    let session = file.key.session;
    let start = || FileFigures {
        census: Census::default(),
        facts: SessionFacts::default(),
        work: Work::new(session),
        times: FileTimes::new(session),
    };
    let (pieces, report) = store.fold_in_pieces(run, file, start, |figures, event| {
        figures.census.see(event);
        figures.facts.see_place_and_time(event);
        figures.times.see(event);
        figures.work.see(event);
    });
    let mut whole = pieces.into_iter().reduce(FileFigures::followed_by).unwrap_or_else(start);
    whole.census.finish(store[session].agent, &report, file.disk.bytes);
    whole.work.steps.shrink_to_fit();
    whole
}

impl FileFigures {
    fn followed_by(mut self, next: FileFigures) -> FileFigures {
        self.census.add(next.census);
        self.facts.append_place_and_time(next.facts);
        self.work.steps.extend(next.work.steps);
        self.times.append(next.times);
        self
    }
}

/// The repository of each session, by the first of its files that names a folder.
fn repositories(scanned: &[Scanned<FileFigures>]) -> Repositories {
    let mut headings = BTreeMap::new();
    for Scanned { file, value } in scanned.iter().filter(|scanned| scanned.value.facts.project.is_some()) {
        headings.entry(file.key.session).or_insert_with(|| value.facts.heading());
    }
    Repositories::new(headings.iter().map(|(&session, heading)| (session, heading)))
}

impl<'s> Totals<'s> {
    fn new(store: &'s Store, repository_of_session: Repositories) -> Totals<'s> {
        Totals {
            store,
            response: StatsResponse::default(),
            calls_by_tool: FastMap::default(),
            project_of_session: FastMap::default(),
            roots: store.root_keys().map(|root| (root, Share::empty(&store[root].path.to_string_lossy()))).collect(),
            projects: BTreeMap::new(),
            repository_of_session,
            repositories: BTreeMap::new(),
            active_by_repository: BTreeMap::new(),
        }
    }

    /// All that the `scanned` files add up to, except for their steps.
    fn of_files(
        store: &'s Store,
        run: &Run,
        scanned: Vec<Scanned<FileFigures>>,
        admitted: &SessionSet,
        overlapping: &SessionSet,
        range: TimeRange,
    ) -> Totals<'s> {
        let mut totals = Totals::new(store, repositories(&scanned));
        let mut times = Vec::with_capacity(scanned.len());
        for Scanned { file, value } in scanned {
            times.push(value.times);
            if let Some(project) = value.facts.project {
                totals.project_of_session.entry(file.key.session).or_insert(project);
            }
            if overlapping.contains(&file.key.session) {
                totals.add_file(file, value.census, value.facts.has_conversation);
            }
        }
        totals.add_active_time(&Timelines::new(store, run, times), admitted, range);
        totals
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

    fn add_step(&mut self, step: Occurrence<WorkItem>, clock: &Clock) {
        let response = &mut self.response;
        match step.item {
            WorkItem::Prompt => {
                response.prompts += 1;
                if let Some(time) = step.time {
                    *response.prompts_by_day.entry(clock.day(time)).or_default() += 1;
                }
                self.credit(self.store[step.session].first_file(), &Share { prompts: 1, ..Share::default() });
            }
            WorkItem::Interrupt => response.interrupts += 1,
            WorkItem::Reply => response.replies += 1,
            WorkItem::Call(name) => {
                response.tool_calls += 1;
                *self.calls_by_tool.entry(name).or_default() += 1;
            }
            WorkItem::Failure => response.tool_errors += 1,
            WorkItem::Refusal => {
                response.tool_errors += 1;
                response.rejections += 1;
            }
        }
    }

    fn add_active_time(&mut self, timelines: &Timelines, sessions: &SessionSet, range: TimeRange) {
        let mut overall = ActiveTime::default();
        for &session in sessions {
            let mut active = ActiveTime::default();
            timelines.gaps(session, range).for_each(|gap| active.add(gap));
            overall.include(&active);
            if let Some(repository) = self.repository_of_session.of(session) {
                self.active_by_repository.entry(repository.to_owned()).or_default().include(&active);
            }
        }
        self.response.active_seconds = overall.seconds();
    }

    /// Adds `amount` to the root, the project and the repository of `file`.
    fn credit(&mut self, file: &LogFile, amount: &Share) {
        if let Some(share) = file.disk.root.and_then(|root| self.roots.get_mut(&root)) {
            share.add(amount);
        }
        if let Some(project) = self.project_of_session.get(&file.key.session) {
            self.projects.entry(PathKey::new(project)).or_insert_with(|| Share::empty(project)).add(amount);
        }
        if let Some(repository) = self.repository_of_session.of(file.key.session) {
            self.repositories.entry(repository.to_owned()).or_insert_with(|| Share::empty(repository)).add(amount);
        }
    }

    fn finish(self, counted: &SessionSet) -> StatsResponse {
        let sessions: Vec<_> =
            counted.iter().map(|&key| &self.store[key]).filter(|session| session.main().is_some()).collect();
        let with_time = |share: Share| RepositoryShare {
            active_seconds: self.active_by_repository.get(&share.path).map_or(0, ActiveTime::seconds),
            share,
        };
        let with_agent =
            |(root, share): (RootKey, Share)| RootShare { share, agent: self.store[root].agent.names().id };
        StatsResponse {
            repositories: self.repositories.into_values().map(with_time).collect(),
            size: SessionSizes::of(sessions.iter().map(|session| session.bytes()).collect()),
            largest: sessions.iter().max_by_key(|session| session.bytes()).map(|session| session.short_id.clone()),
            tools: self.calls_by_tool.iter().map(|(name, &calls)| (name.to_string(), calls)).collect(),
            roots: self.roots.into_iter().map(with_agent).collect(),
            projects: self.projects.into_values().collect(),
            ..self.response
        }
    }
}
