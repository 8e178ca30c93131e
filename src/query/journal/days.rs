//! Sorting work into days, repositories and sessions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::reading::AboutSession;
use super::response::{DayOfWork, RepositoryDay, RepositoryTotal};
use super::session_day::SessionDayBuilder;
use super::sum::Sum;
use crate::basics::time::{Clock, Day, Time};
use crate::store::repository::Repositories;
use crate::store::{SessionKey, Store};

/// The work of each session on each day so far.
pub struct Days<'s> {
    store: &'s Store,
    about: &'s BTreeMap<SessionKey, AboutSession>,
    clock: Clock,
    by_day: BTreeMap<Day, BTreeMap<SessionKey, SessionDayBuilder<'s>>>,
}

/// The sums over all the days.
#[derive(Default)]
pub struct PeriodSums {
    pub total: Sum,
    by_repository: BTreeMap<Option<String>, Sum>,
}

impl<'s> Days<'s> {
    pub fn new(store: &'s Store, about: &'s BTreeMap<SessionKey, AboutSession>, clock: Clock) -> Days<'s> {
        Days { store, about, clock, by_day: BTreeMap::new() }
    }

    /// The work of `session` on the day of `time`, at which it did something.
    pub fn at(&mut self, session: SessionKey, time: Time) -> &mut SessionDayBuilder<'s> {
        let sessions = self.by_day.entry(self.clock.day(time)).or_default();
        let start = || SessionDayBuilder::new(self.store, &self.store[session], &self.about[&session], time);
        let builder = sessions.entry(session).or_insert_with(start);
        builder.note(time);
        builder
    }

    /// The days, oldest first. Their work is added to `sums`.
    pub fn finish(self, repositories: &Repositories, sums: &mut PeriodSums) -> Vec<DayOfWork> {
        let mut days = Vec::new();
        for (date, sessions) in self.by_day {
            let mut by_repository: BTreeMap<Option<&str>, Vec<SessionDayBuilder>> = BTreeMap::new();
            for (session, builder) in sessions {
                by_repository.entry(repositories.of(session)).or_default().push(builder);
            }
            let mut day_sum = Sum::default();
            let mut projects = Vec::new();
            for (repository, builders) in by_repository {
                let mut sum = Sum::default();
                builders.iter().filter(|builder| builder.is_in_totals()).for_each(|builder| sum.include(&builder.sum));
                let mut sessions: Vec<_> = builders.into_iter().map(|builder| builder.finish(&self.clock)).collect();
                sessions.sort_by_key(|session| session.started);
                projects.push(RepositoryDay {
                    project: repository.map(String::from),
                    figures: sum.figures(),
                    sessions,
                });
                day_sum.include(&sum);
                sums.by_repository.entry(repository.map(String::from)).or_default().include(&sum);
            }
            projects.sort_by_key(|project| Reverse(project.figures.active_seconds));
            sums.total.include(&day_sum);
            let minutes_by_hour = day_sum.minutes_by_hour(date, &self.clock);
            days.push(DayOfWork { date, figures: day_sum.figures(), projects, minutes_by_hour });
        }
        days
    }
}

impl PeriodSums {
    /// The one with the most active time comes first.
    pub fn repositories(&self) -> Vec<RepositoryTotal> {
        let mut totals = Vec::new();
        for (project, sum) in &self.by_repository {
            totals.push(RepositoryTotal { project: project.clone(), figures: sum.figures() });
        }
        totals.sort_by_key(|total| Reverse(total.figures.active_seconds));
        totals
    }
}
