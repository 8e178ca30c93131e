//! Times, days and periods as people type them.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Weekday};
use unicode_normalization::UnicodeNormalization;

use super::{Clock, DAY, Day, HOUR, MINUTE, Period, Time};
use crate::basics::error::{Error, Result};

const FORMS: &str = "write 2026-07-04, 2026-07, 2026-W27, 2026-07-04T09:00:00Z, today, yesterday, monday, \
                     this-week, last-month, 12h, 7d, 2w, 先週 or 3日前";
/// The first character of each Japanese day's name, from Monday on.
const JAPANESE_WEEKDAYS: [&str; 7] = ["月", "火", "水", "木", "金", "土", "日"];

/// What some typed words name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    Instant(Time),
    /// All of a day, week, month or year.
    Whole {
        first: Time,
        last: Time,
    },
}

impl When {
    pub(super) fn first(self) -> Time {
        match self {
            When::Instant(first) | When::Whole { first, .. } => first,
        }
    }

    pub(super) fn last(self) -> Time {
        match self {
            When::Instant(last) | When::Whole { last, .. } => last,
        }
    }
}

/// The day, week, month or year that holds `day`.
struct NamedPeriod {
    period: Period,
    day: Day,
}

pub(super) fn read(typed: &str, clock: &Clock) -> Result<When> {
    let text = typed.nfkc().collect::<String>().trim().to_lowercase();
    if let Some(time) = Time::parse(&text).or_else(|| clock.instant(wall_time(&text)?)) {
        return Ok(When::Instant(time));
    }
    if let Some(millis) = time_ago(&text)? {
        return Ok(When::Instant(clock.now.plus(-millis)));
    }
    let named = match period_in_words(&text, clock.today()) {
        Some(named) => named,
        None => period_in_figures(&text)?,
    };
    named.whole(clock).ok_or_else(not_a_date)
}

impl NamedPeriod {
    fn whole(&self, clock: &Clock) -> Option<When> {
        let first = clock.start_of(self.period.first(self.day)?)?;
        let next = clock.start_of(self.period.next(self.day)?)?;
        Some(When::Whole { first, last: next.plus(-1) })
    }
}

/// `2026-07-04 09:00`.
fn wall_time(text: &str) -> Option<NaiveDateTime> {
    let (day, time) = text.split_once(['t', ' '])?;
    let time = ["%H:%M:%S%.f", "%H:%M"].iter().find_map(|form| NaiveTime::parse_from_str(time, form).ok())?;
    let named = period_in_figures(day).ok().filter(|named| named.period == Period::Day)?;
    Some(named.day.0.and_time(time))
}

/// `12h` or `3 days ago`, in milliseconds.
fn time_ago(text: &str) -> Result<Option<i64>> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let Ok(number) = number.parse::<i64>() else {
        return Ok(None);
    };
    let unit = match unit.trim_end_matches("ago").trim_end_matches('前').trim() {
        "min" | "minute" | "minutes" | "分" => MINUTE,
        "h" | "hour" | "hours" | "時間" => HOUR,
        "d" | "day" | "days" => DAY,
        // Without `前`, this names a day of the month.
        "日" if unit.ends_with('前') => DAY,
        "w" | "week" | "weeks" | "週間" => 7 * DAY,
        "m" => {
            return Err(Error::bad_request(format!(
                "ambiguous: minutes or months? Write {number}min, or days such as 90d"
            )));
        }
        _ => return Ok(None),
    };
    Ok(Some(number.saturating_mul(unit)))
}

/// `today`, `last week` or `monday`.
fn period_in_words(text: &str, today: Day) -> Option<NamedPeriod> {
    let this = |period: Period| Some(NamedPeriod { period, day: today });
    let last = |period: Period| Some(NamedPeriod { period, day: period.first(today)?.back(1)? });
    let words: Vec<&str> = text.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect();
    match words.as_slice() {
        ["today" | "今日" | "本日"] => this(Period::Day),
        ["this", "week"] | ["今週"] => this(Period::Week),
        ["this", "month"] | ["今月"] => this(Period::Month),
        ["this", "year"] | ["今年"] => this(Period::Year),
        ["yesterday" | "昨日"] => last(Period::Day),
        ["last", "week"] | ["先週"] => last(Period::Week),
        ["last", "month"] | ["先月"] => last(Period::Month),
        ["last", "year"] | ["去年" | "昨年"] => last(Period::Year),
        ["一昨日" | "おととい"] => Some(NamedPeriod { period: Period::Day, day: today.back(2)? }),
        ["先々週"] => Some(NamedPeriod { period: Period::Week, day: today.back(14)? }),
        ["last", name] => latest_weekday(name, today.back(1)?),
        [name] => latest_weekday(name, today),
        _ => None,
    }
}

/// The latest day with this name, which may be `limit` itself.
fn latest_weekday(name: &str, limit: Day) -> Option<NamedPeriod> {
    let weekday = match name.strip_suffix("曜日").or(name.strip_suffix('曜')) {
        Some(sign) => Weekday::try_from(JAPANESE_WEEKDAYS.iter().position(|known| *known == sign)? as u8).ok()?,
        None => name.parse().ok()?,
    };
    Some(NamedPeriod { period: Period::Day, day: limit.back(limit.0.weekday().days_since(weekday))? })
}

/// `2026-07-04`, `2026-W27` or `2026-07`.
fn period_in_figures(text: &str) -> Result<NamedPeriod> {
    let named = |period: Period, date: Option<NaiveDate>| match date {
        Some(date) => Ok(NamedPeriod { period, day: Day(date) }),
        None => Err(Error::bad_request(format!("no such {}", period.name()))),
    };
    let is_week = text.contains('w');
    let parts: Vec<&str> = if let Some((year, week)) = text.split_once('w') {
        vec![year.trim_end_matches('-'), week]
    } else if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        vec![&text[..4], &text[4..6], &text[6..]]
    } else {
        text.trim_end_matches(['日', '月']).split(['-', '/', '.', '年', '月']).collect()
    };
    let numbers: Option<Vec<u16>> = parts.iter().map(|part| part.parse::<u16>().ok()).collect();
    let starts_with_year = parts[0].len() == 4;
    match *numbers.ok_or_else(not_a_date)?.as_slice() {
        [year, week] if starts_with_year && is_week => {
            named(Period::Week, NaiveDate::from_isoywd_opt(year.into(), week.into(), Weekday::Mon))
        }
        [year, month] if starts_with_year => {
            named(Period::Month, NaiveDate::from_ymd_opt(year.into(), month.into(), 1))
        }
        [year, month, day] if starts_with_year => {
            named(Period::Day, NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()))
        }
        [_, _, _] => Err(Error::bad_request("ambiguous: day or month first? Start with the year, as in 2026-07-04")),
        _ => Err(not_a_date()),
    }
}

fn not_a_date() -> Error {
    Error::bad_request(format!("not a date or a time: {FORMS}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::time::zone::Zone;

    fn at(text: &str) -> Time {
        Time::parse(text).unwrap()
    }

    /// The present is a Sunday.
    fn read(typed: &str) -> Result<When> {
        super::read(typed, &Clock { now: at("2026-07-05T10:00:00Z"), zone: Zone::Utc })
    }

    fn assert_all_cover(spellings: &str, first_day: &str, last_day: &str) {
        let first = at(&format!("{first_day}T00:00:00Z"));
        let last = at(&format!("{last_day}T23:59:59.999Z"));
        for typed in spellings.split('|') {
            assert_eq!(read(typed).unwrap(), When::Whole { first, last }, "{typed}");
        }
    }

    #[test]
    fn every_spelling_of_a_day_covers_all_of_it() {
        let spellings =
            "2026-07-04|2026/7/4|20260704| 2026.7.4 |2026年7月4日|２０２６／７／４|Yesterday|昨日|Saturday|sat|土曜日";
        assert_all_cover(spellings, "2026-07-04", "2026-07-04");
        assert_all_cover("一昨日|おととい", "2026-07-03", "2026-07-03");
    }

    #[test]
    fn a_weekday_may_be_today_unless_it_is_called_last() {
        assert_all_cover("sunday|日曜", "2026-07-05", "2026-07-05");
        assert_all_cover("last sunday", "2026-06-28", "2026-06-28");
        assert_all_cover("monday|last-monday", "2026-06-29", "2026-06-29");
    }

    #[test]
    fn weeks_start_on_monday() {
        assert_all_cover("this week|This-Week|this\u{3000}week|今週|2026-W27|2026w27", "2026-06-29", "2026-07-05");
        assert_all_cover("last week|last-week|先週", "2026-06-22", "2026-06-28");
        assert_all_cover("先々週", "2026-06-15", "2026-06-21");
        assert_all_cover("2026-W01", "2025-12-29", "2026-01-04");
    }

    #[test]
    fn months_and_years_are_whole() {
        assert_all_cover("this month|今月|2026-07|2026/7|2026年7月", "2026-07-01", "2026-07-31");
        assert_all_cover("last-month|先月", "2026-06-01", "2026-06-30");
        assert_all_cover("last year|去年", "2025-01-01", "2025-12-31");
    }

    #[test]
    fn an_instant_may_be_exact_or_counted_back() {
        for typed in [
            "2026-07-04T19:00:00+09:00",
            "2026-07-04T10:00:00Z",
            "2026/7/4 10:00",
            "24H",
            "1d",
            "1 day ago",
            "1日前",
            "２４時間前",
        ] {
            assert_eq!(read(typed).unwrap(), When::Instant(at("2026-07-04T10:00:00Z")), "{typed}");
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (typed, cause) in [
            ("07/04/2026", "ambiguous"),
            ("3m", "ambiguous"),
            ("2026-02-30", "no such day"),
            ("2025-W53", "no such week"),
            ("2026-13", "no such month"),
            ("7/4", "not a date"),
            ("3日", "not a date"),
            ("next week", "not a date"),
            ("", "not a date"),
        ] {
            assert!(read(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
