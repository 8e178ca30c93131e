//! The stretch of time that a question is about.

use super::typed::{self, When};
use super::{Clock, Period, Time};
use crate::basics::error::{Error, Result};

/// A stretch of time that includes both its ends. Either end may be open, and by default both are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeRange {
    pub since: Option<Time>,
    pub until: Option<Time>,
}

impl TimeRange {
    /// The range of the flags `--since` and `--until`.
    pub fn parse(since: Option<&str>, until: Option<&str>, clock: &Clock) -> Result<TimeRange> {
        let read =
            |flag: &str, typed: &str| typed::read(typed, clock).map_err(|error| error.about(format!("{flag} {typed}")));
        let mut range = TimeRange::default();
        if let Some(typed) = since {
            range.since = Some(read("--since", typed)?.first());
        }
        if let Some(typed) = until {
            range.until = Some(read("--until", typed)?.last());
        }
        if range.is_empty() {
            return Err(Error::bad_request("--since is later than --until"));
        }
        Ok(range)
    }

    /// The instant that `typed` names, or the last of its day, week or month.
    pub fn end_of(typed: &str, clock: &Clock) -> Result<Time> {
        Ok(typed::read(typed, clock)?.last())
    }

    /// The range that one word names: all of a day, week, month or year, or from an instant until now.
    pub fn of_period(typed: &str, clock: &Clock) -> Result<TimeRange> {
        Ok(match typed::read(typed, clock).map_err(|error| error.about(typed))? {
            When::Instant(time) => TimeRange { since: Some(time), until: Some(clock.now.max(time)) },
            When::Whole { first, last } => TimeRange { since: Some(first), until: Some(last) },
        })
    }

    /// All of today, and of the six days before it.
    pub fn last_seven_days(clock: &Clock) -> TimeRange {
        let tomorrow = Period::Day.next(clock.today()).and_then(|day| clock.start_of(day));
        TimeRange {
            since: clock.today().back(6).and_then(|day| clock.start_of(day)),
            until: tomorrow.map(|start| start.plus(-1)),
        }
    }

    /// The part of this range that is also in `other`.
    pub fn within(self, other: TimeRange) -> TimeRange {
        TimeRange { since: self.since.max(other.since), until: self.until.into_iter().chain(other.until).min() }
    }

    /// This range with `millis` more at each end.
    pub fn widened(self, millis: i64) -> TimeRange {
        TimeRange {
            since: self.since.map(|since| since.plus(-millis)),
            until: self.until.map(|until| until.plus(millis)),
        }
    }

    pub fn is_open(&self) -> bool {
        self.since.is_none() && self.until.is_none()
    }

    /// Whether it ends before it starts.
    pub fn is_empty(&self) -> bool {
        self.since.zip(self.until).is_some_and(|(since, until)| since > until)
    }

    /// An unknown time is only in a range with no ends.
    pub fn contains(&self, time: Option<Time>) -> bool {
        self.overlaps(time, time)
    }

    pub fn overlaps(&self, first: Option<Time>, last: Option<Time>) -> bool {
        self.since.is_none_or(|since| last.is_some_and(|last| last >= since))
            && self.until.is_none_or(|until| first.is_some_and(|first| first <= until))
    }
}
