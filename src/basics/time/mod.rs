//! Instants, days and the user's clock. No other module names chrono.

mod calendar;
mod range;
mod typed;
mod zone;

pub use calendar::{Day, Period};
pub use range::TimeRange;

use std::num::NonZeroU64;
use std::time::SystemTime;

use chrono::{DateTime, Local, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta, Timelike, Utc};
use serde::{Serialize, Serializer};

use super::error::{Error, Result};
use zone::Zone;

// Lengths of time, in milliseconds.
pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// An instant, to the millisecond.
///
/// It counts from the earliest time that there can be, so it is never zero. That makes an `Option<Time>` no
/// larger than a `Time`, and a scan holds millions of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(NonZeroU64);

impl Time {
    /// Also takes the looser spellings that other writers use, such as `+0900`. A zone is required.
    pub fn parse(rfc3339: &str) -> Option<Time> {
        let time = DateTime::parse_from_rfc3339(rfc3339).or_else(|_| rfc3339.parse()).ok()?;
        Some(Time::from_millis(time.timestamp_millis()))
    }

    pub fn from_seconds(seconds: i64) -> Time {
        Time::from_millis(seconds.saturating_mul(SECOND))
    }

    /// The time `millis` after the Unix epoch.
    pub fn from_millis(millis: i64) -> Time {
        Time(NonZeroU64::new(millis.abs_diff(i64::MIN)).unwrap_or(NonZeroU64::MIN))
    }

    fn millis(self) -> i64 {
        i64::MIN.wrapping_add_unsigned(self.0.get())
    }

    pub fn plus(self, millis: i64) -> Time {
        Time::from_millis(self.millis().saturating_add(millis))
    }

    /// Negative when `earlier` is in fact later.
    pub fn since(self, earlier: Time) -> i64 {
        self.millis().saturating_sub(earlier.millis())
    }

    fn utc(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.millis()).unwrap_or_default()
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Time {
        Time::from_millis(DateTime::<Utc>::from(time).timestamp_millis())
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
    zone: Zone,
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
        Ok(Clock { now, zone: if utc { Zone::Utc } else { Zone::of_the_user() } })
    }

    /// What the user should be told if the clock is not in the zone that they asked for.
    pub fn warning(&self) -> Option<String> {
        if self.zone != Zone::Unknown {
            return None;
        }
        Some("TZ names no known time zone, so days and times are in UTC. Write it like Asia/Tokyo".into())
    }

    pub fn day(&self, time: Time) -> Day {
        Day(self.wall(time).date())
    }

    pub fn today(&self) -> Day {
        self.day(self.now)
    }

    /// The hour of the day, from 0 to 23.
    pub fn hour(&self, time: Time) -> usize {
        self.wall(time).hour() as usize
    }

    /// `2026-07-04 16:05`, or a dash for a time that the log does not give.
    pub fn minute(&self, time: Option<Time>) -> String {
        time.map_or_else(|| "-".into(), |time| self.wall(time).format("%Y-%m-%d %H:%M").to_string())
    }

    /// `16:05`.
    pub fn time_of_day(&self, time: Time) -> String {
        self.wall(time).format("%H:%M").to_string()
    }

    /// How far the zone is from UTC at `time`, as in `+09:00`.
    pub fn offset(&self, time: Time) -> String {
        match self.zone {
            Zone::Local => time.utc().with_timezone(&Local).format("%:z").to_string(),
            Zone::Utc | Zone::Unknown => "+00:00".into(),
        }
    }

    /// What a clock on the wall shows at `time`.
    fn wall(&self, time: Time) -> NaiveDateTime {
        match self.zone {
            Zone::Local => time.utc().with_timezone(&Local).naive_local(),
            Zone::Utc | Zone::Unknown => time.utc().naive_utc(),
        }
    }

    fn start_of(&self, day: Day) -> Option<Time> {
        self.instant(day.0.and_time(NaiveTime::MIN))
    }

    /// The first instant at which the clock shows `wall`. Where the clocks skip it, the next hour that exists stands in.
    fn instant(&self, wall: NaiveDateTime) -> Option<Time> {
        if self.zone != Zone::Local {
            return Some(Time::from_millis(wall.and_utc().timestamp_millis()));
        }
        (0..=24).find_map(|hours| self.first_showing(wall.checked_add_signed(TimeDelta::hours(hours))?))
    }

    /// Of a time that comes twice, chrono may call the later one the earliest. At the very edge of a
    /// change it also offers an instant at which the clock shows something else.
    fn first_showing(&self, wall: NaiveDateTime) -> Option<Time> {
        let offered = wall.and_local_timezone(Local);
        let instants = [offered.earliest(), offered.latest()].into_iter().flatten();
        let times = instants.map(|instant| Time::from_millis(instant.timestamp_millis()));
        times.filter(|&time| (self.wall(time) - wall).num_seconds() == 0).min()
    }
}
