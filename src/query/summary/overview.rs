//! The figures of `stats`.

use std::collections::BTreeMap;

use super::census::Census;
use super::work::{Deed, Work};
use crate::agent::claude::{Next, Sieve};
use crate::basics::path::PathKey;
use crate::basics::time::{Clock, Day, Period};
use crate::store::{Facts, Selection, Session, Store};

#[derive(Clone, Default)]
pub struct Share {
    pub sessions: u64,
    pub prompts: u64,
    pub bytes: u64,
}

#[derive(Default)]
pub struct Overview<'s> {
    pub census: Census,
    pub files: u64,
    /// Those with a main transcript, smallest first.
    pub sessions: Vec<&'s Session>,
    pub without_conversation: u64,
    /// In the order of the store's roots.
    pub roots: Vec<Share>,
    /// Each under the first spelling met.
    pub projects: BTreeMap<PathKey, (String, Share)>,
    pub prompts: u64,
    pub prompts_by_day: BTreeMap<Day, u64>,
    pub replies: u64,
    pub tools: BTreeMap<String, u64>,
    pub interrupts: u64,
    pub failures: u64,
    pub refusals: u64,
}

pub fn overview<'s>(store: &'s Store, selection: &Selection, clock: &Clock) -> Overview<'s> {
    let admitted = store.admitted(selection, store.everything());
    let overlapping = store.overlapping(selection, &admitted);
    // Sessions that are not selected are read too: copied history may belong to them.
    let scanned = store.scan(&store.everything(), |session, file| {
        let (mut census, mut facts, mut work) = (Census::default(), Facts::default(), Work::new(session));
        let report = store.monitor.read(&file.path, &Sieve::EVERY_LINE, |event| {
            census.see(event);
            facts.see_place(event);
            work.see(event);
            Next::Line
        });
        census.end_file(&report, file.bytes);
        work.deeds.shrink_to_fit();
        (census, facts.heading.project, facts.has_conversation, work.deeds)
    });

    let mut overview = Overview { roots: vec![Share::default(); store.roots.len()], ..Overview::default() };
    let mut projects: Vec<Option<String>> = vec![None; store.sessions.len()];
    let mut deeds = Vec::with_capacity(scanned.iter().map(|file| file.value.3.len()).sum());
    for file in scanned {
        let (census, project, has_conversation, done) = file.value;
        deeds.extend(done);
        projects[file.session] = projects[file.session].take().or(project);
        if overlapping.binary_search(&file.session).is_err() {
            continue;
        }
        let is_main = file.file.agent.is_none();
        overview.census.add(census);
        overview.files += 1;
        overview.sessions.extend(is_main.then_some(&store.sessions[file.session]));
        overview.without_conversation += u64::from(is_main && !has_conversation);
        overview.credit(file.file.root, &projects[file.session], |share| {
            share.sessions += u64::from(is_main);
            share.bytes += file.file.bytes;
        });
    }
    overview.sessions.sort_by_key(|session| session.bytes());

    store.keep_originals(&mut deeds, |_, _| {});
    for deed in deeds.into_iter().filter(|deed| admitted[deed.session] && selection.range.contains(deed.time)) {
        match deed.item {
            Deed::Prompt => {
                overview.prompts += 1;
                overview.credit(store.sessions[deed.session].files[0].root, &projects[deed.session], |share| {
                    share.prompts += 1
                });
                if let Some(time) = deed.time {
                    *overview.prompts_by_day.entry(clock.day(time)).or_default() += 1;
                }
            }
            Deed::Interrupt => overview.interrupts += 1,
            Deed::Reply => overview.replies += 1,
            Deed::Call(name) => *overview.tools.entry(name.into()).or_default() += 1,
            Deed::Failure => overview.failures += 1,
            Deed::Refusal => overview.refusals += 1,
        }
    }
    overview
}

impl Overview<'_> {
    fn credit(&mut self, root: usize, project: &Option<String>, add: impl Fn(&mut Share)) {
        add(&mut self.roots[root]);
        if let Some(project) = project {
            add(&mut self
                .projects
                .entry(PathKey::new(project))
                .or_insert_with(|| (project.clone(), Share::default()))
                .1);
        }
    }

    pub fn tool_calls(&self) -> u64 {
        self.tools.values().sum()
    }

    /// The mean, median and largest size of a session, in whole bytes.
    pub fn sizes(&self) -> [u64; 3] {
        let sizes: Vec<u64> = self.sessions.iter().map(|session| session.bytes()).collect();
        let Some(&largest) = sizes.last() else {
            return [0; 3];
        };
        let count = sizes.len();
        [sizes.iter().sum::<u64>() / count as u64, (sizes[(count - 1) / 2] + sizes[count / 2]) / 2, largest]
    }

    /// Prompts by the shortest period that needs at most `rows` of them. Idle periods are included.
    pub fn activity(&self, rows: usize) -> (Period, Vec<(String, u64)>) {
        let (first, last) =
            (self.prompts_by_day.keys().next().copied(), self.prompts_by_day.keys().next_back().copied());
        let starts = |period: Period| {
            std::iter::successors(first, move |&day| period.next(day)).take_while(move |&day| Some(day) <= last)
        };
        let fits = |period: &Period| starts(*period).nth(rows).is_none();
        let period = [Period::Day, Period::Week, Period::Month].into_iter().find(fits).unwrap_or(Period::Year);
        let mut counts: BTreeMap<String, u64> = starts(period).take(rows).map(|day| (period.key(day), 0)).collect();
        for (&day, prompts) in &self.prompts_by_day {
            *counts.entry(period.key(day)).or_default() += prompts;
        }
        (period, counts.into_iter().collect())
    }
}
