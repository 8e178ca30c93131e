//! Instants, days and the user's clock. No other module names chrono.

mod range;

pub use range::TimeRange;

use std::time::SystemTime;

use chrono::{DateTime, Datelike, Days, Local, Months, NaiveDate, NaiveDateTime, SecondsFormat, Utc};
use serde::{Serialize, Serializer};

use super::error::{Error, Result};

// Lengths of time, in milliseconds.
pub const MINUTE: i64 = 60_000;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    /// Also takes the looser spellings that other writers use, such as `+0900`. A zone is required.
    pub fn parse(rfc3339: &str) -> Option<Time> {
        let time = DateTime::parse_from_rfc3339(rfc3339).or_else(|_| rfc3339.parse()).ok()?;
        Some(Time(time.timestamp_millis()))
    }

    pub fn from_seconds(seconds: i64) -> Time {
        Time(seconds.saturating_mul(1000))
    }

    pub fn plus(self, millis: i64) -> Time {
        Time(self.0.saturating_add(millis))
    }

    /// Negative when `earlier` is in fact later.
    pub fn since(self, earlier: Time) -> i64 {
        self.0.saturating_sub(earlier.0)
    }

    fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0).unwrap_or_default()
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Time {
        Time(DateTime::<Utc>::from(time).timestamp_millis())
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.utc().to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

/// The present moment and the zone in which days are counted.
#[derive(Clone, Copy)]
pub struct Clock {
    pub now: Time,
    utc: bool,
}

impl Clock {
    /// `CCLOG_NOW` pins the present, for tests and for reports that must repeat.
    pub fn new(utc: bool) -> Result<Clock> {
        let now = match std::env::var("CCLOG_NOW") {
            Ok(pinned) => {
                Time::parse(&pinned).ok_or_else(|| Error::bad_request("CCLOG_NOW is not an RFC 3339 time"))?
            }
            Err(_) => SystemTime::now().into(),
        };
        Ok(Clock { now, utc })
    }

    pub fn day(&self, time: Time) -> Day {
        Day(self.wall(time).date())
    }

    /// `2026-07-04 16:05`, or a dash for a time that the log does not give.
    pub fn minute(&self, time: Option<Time>) -> String {
        time.map_or_else(|| "-".into(), |time| self.wall(time).format("%Y-%m-%d %H:%M").to_string())
    }

    /// How far the zone is from UTC at `time`, as in `+09:00`.
    pub fn offset(&self, time: Time) -> String {
        if self.utc { "+00:00".into() } else { time.utc().with_timezone(&Local).format("%:z").to_string() }
    }

    fn wall(&self, time: Time) -> NaiveDateTime {
        if self.utc { time.utc().naive_utc() } else { time.utc().with_timezone(&Local).naive_local() }
    }

    fn instant(&self, wall: NaiveDateTime) -> Option<Time> {
        if self.utc {
            return Some(Time(wall.and_utc().timestamp_millis()));
        }
        // Where daylight saving skips this time, the hour after it stands in.
        let local = |wall: NaiveDateTime| wall.and_local_timezone(Local).earliest();
        let time = local(wall).or_else(|| local(wall + chrono::TimeDelta::hours(1)))?;
        Some(Time(time.timestamp_millis()))
    }
}

/// A day of the calendar, in the zone of the clock that named it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(NaiveDate);

/// A unit of the calendar by which figures are grouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Day,
    Week,
    Month,
    Year,
}

impl Period {
    pub fn name(self) -> &'static str {
        match self {
            Period::Day => "day",
            Period::Week => "week",
            Period::Month => "month",
            Period::Year => "year",
        }
    }

    /// `2026-07-04`, `2026-W27`, `2026-07` or `2026`. Keys sort in time order.
    pub fn key(self, day: Day) -> String {
        let format = match self {
            Period::Day => "%Y-%m-%d",
            Period::Week => "%G-W%V",
            Period::Month => "%Y-%m",
            Period::Year => "%Y",
        };
        day.0.format(format).to_string()
    }

    /// The first day of the period after the one that holds `day`.
    pub fn next(self, Day(day): Day) -> Option<Day> {
        let into_week = day.weekday().num_days_from_monday();
        let next = match self {
            Period::Day => day.succ_opt(),
            Period::Week => day.checked_add_days(Days::new((7 - into_week).into())),
            Period::Month => day.with_day(1)?.checked_add_months(Months::new(1)),
            Period::Year => NaiveDate::from_ymd_opt(day.year() + 1, 1, 1),
        };
        next.map(Day)
    }
}
