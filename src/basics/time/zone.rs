//! Which time zone the user is in.

use std::path::Path;

use crate::basics::text::pattern;

/// Where Unix systems keep their zones. These are the folders that chrono looks in.
const ZONE_FOLDERS: [&str; 4] = ["/usr/share/zoneinfo", "/share/zoneinfo", "/etc/zoneinfo", "/usr/share/lib/zoneinfo"];

/// The zone in which a clock counts days.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zone {
    Utc,
    /// The system's zone, or on Unix the one that `TZ` names.
    Local,
    /// `TZ` names no zone. It is taken for UTC, as other programs take it, where chrono would use the system's zone.
    Unknown,
}

impl Zone {
    pub(super) fn of_the_user() -> Zone {
        match std::env::var("TZ") {
            Ok(name) if cfg!(unix) => Zone::named(&name),
            _ => Zone::Local,
        }
    }

    fn named(name: &str) -> Zone {
        let file = name.strip_prefix(':').unwrap_or(name);
        if matches!(file, "" | "UTC" | "Etc/UTC" | "GMT") {
            return Zone::Utc;
        }
        let has_file = ZONE_FOLDERS.iter().any(|folder| Path::new(folder).join(file).is_file());
        if has_file || name == "localtime" || is_rule(name) { Zone::Local } else { Zone::Unknown }
    }
}

/// Whether `name` spells a zone out, as `JST-9` and `EST5EDT,M3.2.0,M11.1.0` do.
fn is_rule(name: &str) -> bool {
    let abbreviation = "(?:[A-Za-z]{3,}|<[A-Za-z0-9+-]+>)";
    let offset = "[+-]?[0-9]{1,2}(?::[0-9]{2}){0,2}";
    pattern(&format!("^{abbreviation}{offset}(?:{abbreviation}(?:{offset})?,[!-~]+)?$")).is_match(name.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_a_file_or_a_rule() {
        for name in ["JST-9", "<+0530>-5:30", "CST5CDT,M3.2.0/0,M11.1.0/1"] {
            assert_eq!(Zone::named(name), Zone::Local, "{name}");
        }
        for name in ["Asia/Tokio", "Asia", "JST", "+09:00"] {
            assert_eq!(Zone::named(name), Zone::Unknown, "{name}");
        }
        assert_eq!(Zone::named(""), Zone::Utc);
    }
}
