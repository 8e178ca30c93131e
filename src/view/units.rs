//! Numbers as people read them.

use bytesize::ByteSize;

use crate::basics::text::grouped;

/// A size in binary units: `1.5 MiB`.
pub fn size(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

/// A share to one decimal place. One that is not zero never looks like zero.
pub fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        share if part > 0 && share < 0.05 => "<0.1%".into(),
        share => format!("{share:.1}%"),
    }
}

/// A count in few columns: `999`, `12.3k`, `425.9M`.
pub fn compact(number: u64) -> String {
    match number as f64 {
        small @ ..1e3 => format!("{small}"),
        thousands @ ..999_950.0 => format!("{:.1}k", thousands / 1e3),
        millions @ ..999_950_000.0 => format!("{:.1}M", millions / 1e6),
        billions => format!("{:.1}B", billions / 1e9),
    }
}

/// An amount of money to the cent: `$1,234.56`.
pub fn dollars(amount: f64) -> String {
    let cents = (amount * 100.0).round() as u64;
    format!("${}.{:02}", grouped(cents / 100), cents % 100)
}

/// An amount of money, with a `+` if it is a lower bound.
pub fn cost(amount: f64, is_lower_bound: bool) -> String {
    dollars(amount) + if is_lower_bound { "+" } else { "" }
}

/// A length of time to the minute: `42m`, `3h 05m`. One that is not zero never looks like zero.
pub fn duration(seconds: u64) -> String {
    match (seconds + 30) / 60 {
        0 if seconds > 0 => "<1m".into(),
        minutes @ ..60 => format!("{minutes}m"),
        minutes => format!("{}h {:02}m", grouped(minutes / 60), minutes % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_hides_a_value_or_overflows_its_unit() {
        assert_eq!(
            [999, 1000, 999_949, 999_950, 2_500_000_000].map(compact),
            ["999", "1.0k", "999.9k", "1.0M", "2.5B"]
        );
        assert_eq!([percent(0, 0), percent(1, 10_000), percent(1, 3)], ["0.0%", "<0.1%", "33.3%"]);
        assert_eq!([0, 29, 30, 3569, 3570, 11_100].map(duration), ["0m", "<1m", "1m", "59m", "1h 00m", "3h 05m"]);
        assert_eq!(size(1_572_864), "1.5 MiB");
    }
}
