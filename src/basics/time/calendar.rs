//! Days, and the weeks, months and years that they make up. Weeks start on Monday.

use std::fmt::{self, Display};

use chrono::{Datelike, Days, Months, NaiveDate};
use serde::{Serialize, Serializer};

/// A day of the calendar, in the zone of the clock that named it. It is written `2026-07-04`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(pub(super) NaiveDate);

impl Day {
    /// `Mon` to `Sun`.
    pub fn weekday(self) -> String {
        self.0.weekday().to_string()
    }

    /// `07-04`.
    pub fn without_year(self) -> String {
        self.0.format("%m-%d").to_string()
    }

    /// The day that lies `days` before this one.
    pub(super) fn back(self, days: u32) -> Option<Day> {
        self.0.checked_sub_days(Days::new(days.into())).map(Day)
    }
}

impl Display for Day {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&Period::Day.key(*self))
    }
}

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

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

    /// The first day of the period that holds `day`.
    pub fn first(self, day: Day) -> Option<Day> {
        match self {
            Period::Day => Some(day),
            Period::Week => day.back(day.0.weekday().num_days_from_monday()),
            Period::Month => day.0.with_day(1).map(Day),
            Period::Year => day.0.with_ordinal(1).map(Day),
        }
    }

    /// The last day of the period that holds `day`.
    pub fn last(self, day: Day) -> Option<Day> {
        self.next(day)?.back(1)
    }

    /// The first day of the period after the one that holds `day`.
    pub fn next(self, day: Day) -> Option<Day> {
        let Day(first) = self.first(day)?;
        let next = match self {
            Period::Day => first.checked_add_days(Days::new(1)),
            Period::Week => first.checked_add_days(Days::new(7)),
            Period::Month => first.checked_add_months(Months::new(1)),
            Period::Year => first.checked_add_months(Months::new(12)),
        };
        next.map(Day)
    }
}
