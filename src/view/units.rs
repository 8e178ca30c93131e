//! Numbers and paths as people read them.

use std::path::{MAIN_SEPARATOR, Path};

use bytesize::ByteSize;

pub fn size(bytes: u64) -> String {
    ByteSize(bytes).display().iec().to_string()
}

pub fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        share if part > 0 && share < 0.05 => "<0.1%".into(),
        share => format!("{share:.1}%"),
    }
}

/// `999`, `12.3k`, `425.9M`
pub fn compact(number: u64) -> String {
    match number as f64 {
        small @ ..1e3 => format!("{small}"),
        thousands @ ..999_950.0 => format!("{:.1}k", thousands / 1e3),
        millions @ ..999_950_000.0 => format!("{:.1}M", millions / 1e6),
        billions => format!("{:.1}B", billions / 1e9),
    }
}

/// With `~` for the home folder.
pub fn local_path(path: &Path, home: Option<&Path>) -> String {
    match home.and_then(|home| path.strip_prefix(home).ok()) {
        Some(rest) => format!("~{MAIN_SEPARATOR}{}", rest.display()),
        None => path.display().to_string(),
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
        assert_eq!(size(1_572_864), "1.5 MiB");
    }
}
