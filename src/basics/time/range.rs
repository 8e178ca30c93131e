//! `--since` and `--until` as people type them.

use crate::basics::error::{Error, Result};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use unicode_normalization::UnicodeNormalization;

use super::{Clock, DAY, HOUR, MINUTE, Time};

const FORMS: &str = "write 2026-07-04, 2026-07-04T09:00:00Z, today, yesterday, 12h, 7d or 2w";

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeRange {
    since: Option<Time>,
    until: Option<Time>,
}

impl TimeRange {
    pub fn parse(since: Option<&str>, until: Option<&str>, clock: &Clock) -> Result<TimeRange> {
        let read = |flag: &str, typed: Option<&str>| {
            let span = typed.map(|typed| span(typed, clock).map_err(|error| error.about(format!("{flag} {typed}"))));
            span.transpose()
        };
        let range = TimeRange {
            since: read("--since", since)?.map(|(first, _)| first),
            until: read("--until", until)?.map(|(_, last)| last),
        };
        if let (Some(since), Some(until)) = (range.since, range.until)
            && since > until
        {
            return Err(Error::bad_request("--since is later than --until"));
        }
        Ok(range)
    }

    pub fn is_open(&self) -> bool {
        self.since.is_none() && self.until.is_none()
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

/// The first and the last instant that `typed` names.
fn span(typed: &str, clock: &Clock) -> Result<(Time, Time)> {
    let text = typed.nfkc().collect::<String>().trim().to_lowercase();
    let exact = Time::parse(&text).or_else(|| clock.instant(wall_time(&text)?));
    if let Some(time) = exact.or(ago(&text)?.map(|millis| clock.now.plus(-millis))) {
        return Ok((time, time));
    }
    let today = clock.day(clock.now).0;
    let day = match text.as_str() {
        "today" | "今日" => Some(today),
        "yesterday" | "昨日" => today.pred_opt(),
        _ => Some(date(&text)?),
    };
    let start = |day: Option<NaiveDate>| clock.instant(day?.and_time(NaiveTime::MIN));
    let (first, next) =
        start(day).zip(start(day.and_then(|day| day.succ_opt()))).ok_or_else(|| Error::bad_request(FORMS))?;
    Ok((first, next.plus(-1)))
}

fn wall_time(text: &str) -> Option<NaiveDateTime> {
    let (day, time) = text.split_once(['t', ' '])?;
    let time = ["%H:%M:%S%.f", "%H:%M"].iter().find_map(|form| NaiveTime::parse_from_str(time, form).ok())?;
    Some(date(day).ok()?.and_time(time))
}

fn ago(text: &str) -> Result<Option<i64>> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let Ok(number) = number.parse::<i64>() else {
        return Ok(None);
    };
    let unit = match unit.trim_end_matches("ago").trim() {
        "min" | "minute" | "minutes" => MINUTE,
        "h" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => DAY,
        "w" | "week" | "weeks" => 7 * DAY,
        "m" => {
            return Err(Error::bad_request(format!(
                "ambiguous: minutes or months? Write {number}min, or days such as 90d"
            )));
        }
        _ => return Ok(None),
    };
    Ok(Some(number.saturating_mul(unit)))
}

fn date(text: &str) -> Result<NaiveDate> {
    let parts: Vec<&str> = if text.len() == 8 && text.bytes().all(|b| b.is_ascii_digit()) {
        vec![&text[..4], &text[4..6], &text[6..]]
    } else {
        text.trim_end_matches('日').split(['-', '/', '.', '年', '月']).collect()
    };
    let numbers: Option<Vec<u16>> = parts.iter().map(|part| part.parse::<u16>().ok()).collect();
    match numbers.as_deref() {
        Some(&[year, month, day]) if parts[0].len() == 4 => {
            NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())
                .ok_or_else(|| Error::bad_request("no such day"))
        }
        Some([_, _, _]) => {
            Err(Error::bad_request("ambiguous: day or month first? Start with the year, as in 2026-07-04"))
        }
        _ => Err(Error::bad_request(format!("not a date or a time: {FORMS}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Time {
        Time::parse(text).unwrap()
    }

    fn read(typed: &str) -> Result<(Time, Time)> {
        span(typed, &Clock { now: at("2026-07-05T10:00:00Z"), utc: true })
    }

    #[test]
    fn every_spelling_of_a_day_covers_all_of_it() {
        for typed in
            ["2026-07-04", "2026/7/4", "20260704", " 2026.7.4 ", "2026年7月4日", "２０２６／７／４", "Yesterday"]
        {
            let whole_day = (at("2026-07-04T00:00:00Z"), at("2026-07-04T23:59:59.999Z"));
            assert_eq!(read(typed).unwrap(), whole_day, "{typed}");
        }
    }

    #[test]
    fn instants() {
        for typed in ["2026-07-04T19:00:00+09:00", "2026-07-04T10:00:00Z", "2026/7/4 10:00", "24H", "1d", "1 day ago"] {
            assert_eq!(read(typed).unwrap().0, at("2026-07-04T10:00:00Z"), "{typed}");
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (typed, cause) in
            [("07/04/2026", "ambiguous"), ("3m", "ambiguous"), ("2026-02-30", "no such day"), ("soon", "not a date")]
        {
            assert!(read(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
