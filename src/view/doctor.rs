//! The report of `doctor`. It holds no path and no words from a conversation, so that it can go into a bug report.

use std::collections::BTreeMap;

use super::{Line, Screen, Style, Text};
use crate::basics::text::{counted, grouped};
use crate::model::UNTYPED;
use crate::query::Masked;
use crate::query::doctor::{DoctorResponse, SecretPlace, WARNING_DAYS};
use crate::secrets;

const LINES_PER_CHECK: usize = 10;
const INDENT: usize = 3;
/// A longer name of a type or a version is not printed.
const LONGEST_NAME: usize = 48;

/// One thing that `doctor` looks for, and what it found.
struct Examination {
    /// What is said if there are no `lines`.
    all_clear: String,
    finding: String,
    lines: Vec<String>,
    advice: String,
}

pub fn text(response: &Masked<DoctorResponse>, screen: &Screen) -> Text {
    let (events, files) = (counted(response.events, "event"), counted(response.files, "file"));
    let opening = Line::plain(format!("cclog {} examined {events} in {files}.", env!("CARGO_PKG_VERSION")));
    let mut passed = Text::default();
    let mut findings = Vec::new();
    for check in [
        damage(response),
        unknown(response),
        drift(response),
        expiry(response, screen),
        other_versions(response),
        secrets(response),
    ] {
        if check.lines.is_empty() {
            passed.push(Line::new(Style::GOOD, "ok").with(Style::PLAIN, format!(" {}", check.all_clear)));
        } else {
            findings.push(finding(check, screen));
        }
    }
    Text::paragraphs([opening.into(), passed].into_iter().chain(findings))
}

fn finding(Examination { finding, mut lines, advice, .. }: Examination, screen: &Screen) -> Text {
    if lines.len() > LINES_PER_CHECK {
        let more = format!("and {} more, in --json", lines.len() - LINES_PER_CHECK);
        lines.truncate(LINES_PER_CHECK);
        lines.push(more);
    }
    let mut text = Text::from(Line::new(Style::WARNING, "!! ").with(Style::BOLD, finding));
    for line in lines {
        let wrapped = Line::plain(line).wrapped(super::wrap::narrower(screen.width, INDENT + 2));
        text.append(wrapped.prefixed(&Line::default(), &Line::plain("  ")).indented(INDENT));
    }
    text.append(Line::new(Style::DIM, advice).wrapped_at(INDENT, screen.width));
    text
}

fn damage(response: &DoctorResponse) -> Examination {
    let mut lines = Vec::new();
    for in_one_file in response.damaged.chunk_by(|a, b| a.reference.place.file == b.reference.place.file) {
        let first = &in_one_file[0];
        let later = first.count_in_file - 1;
        let more = if later > 0 { format!(" and {}", counted(later, "later line")) } else { String::new() };
        lines.push(format!("{} (line {}{more})", first.reference, first.line));
    }
    Examination {
        all_clear: "No damaged lines".into(),
        finding: counted(response.damaged_count, "damaged line"),
        lines,
        advice: "Whole records on them are still read. `cclog locate REF` names the file, should you want to mend it."
            .into(),
    }
}

fn unknown(response: &DoctorResponse) -> Examination {
    let mut lines = Vec::new();
    for (what, counts) in [("event", &response.unknown_types), ("block", &response.unknown_blocks)] {
        lines.extend(counts.iter().map(|(name, &count)| format!("{what} {}: {}", identifier(name), grouped(count))));
    }
    Examination {
        all_clear: "No unknown event or block types".into(),
        finding: counted(lines.len(), "unknown type"),
        lines,
        advice: "They are counted but not interpreted, which is harmless unless drift is reported too. A newer cclog may know them.".into(),
    }
}

fn drift(response: &DoctorResponse) -> Examination {
    let mut lines = Vec::new();
    for drift in &response.drift {
        let records = counted(drift.count, &format!("{} record", identifier(&drift.event_type)));
        lines.push(format!("client {}: {} in {records}", identifier(&drift.version), drift.field));
    }
    Examination {
        all_clear: "No format drift".into(),
        finding: "Format drift: fields that cclog relies on are missing or retyped".into(),
        lines,
        advice:
            "Answers that rest on them may be wrong, and say so. Update cclog, or paste this report into a bug report."
                .into(),
    }
}

fn expiry(response: &DoctorResponse, screen: &Screen) -> Examination {
    let mut lines = Vec::new();
    for session in &response.expiring {
        let when = match (session.due <= Some(screen.clock.now), &session.by_project_of) {
            (true, None) => format!("at {}'s next start", session.product),
            (true, Some(other)) => format!("at {}'s next start in the project of {other}", session.product),
            (false, None) => format!("from {}", screen.clock.minute(session.due)),
            (false, Some(other)) => {
                format!("from {}, at a start in the project of {other}", screen.clock.minute(session.due))
            }
        };
        lines.push(format!("{}  {when}", session.short_id));
    }
    Examination {
        all_clear: format!("Nothing is lost to the cleanup within {WARNING_DAYS} days"),
        finding: format!("The cleanup will delete {} within {WARNING_DAYS} days", counted(lines.len(), "session")),
        lines,
        advice: format!(
            "To keep them, run `cclog archive`, or {}.",
            response.expiring.first().map_or("", |first| first.advice)
        ),
    }
}

fn other_versions(response: &DoctorResponse) -> Examination {
    let mut lines = Vec::new();
    for of_one_session in response.other_versions.chunk_by(|a, b| a.session == b.session) {
        lines.push(format!("{}  {}", of_one_session[0].short_id, counted(of_one_session.len(), "file")));
    }
    Examination {
        all_clear: "No archived version is left unread".into(),
        finding: format!("An archive holds another version of {}", counted(lines.len(), "session")),
        lines,
        advice: "No search or count includes these yet. Run `cclog archive`, which keeps both versions, and then both are read.".into(),
    }
}

fn secrets(response: &DoctorResponse) -> Examination {
    let lines: Vec<String> =
        response.secrets.chunk_by(|a, b| a.session == b.session).map(secrets_of_one_session).collect();
    Examination {
        all_clear: "No secrets of a known pattern".into(),
        finding: format!("Possible secrets in {}", counted(lines.len(), "session")),
        lines,
        advice: "Look with `cclog show REF`, and replace any that are real. Patterns miss some secrets and mistake some test data.".into(),
    }
}

fn secrets_of_one_session(secrets: &[SecretPlace]) -> String {
    let mut by_kind: BTreeMap<&str, Vec<&SecretPlace>> = BTreeMap::new();
    for secret in secrets {
        by_kind.entry(secret.kind).or_default().push(secret);
    }
    let mut phrases = Vec::new();
    for (kind, places) in by_kind {
        let more = if places.len() > 1 { format!(" and {} more", places.len() - 1) } else { String::new() };
        phrases.push(format!("{kind} at {}{more}", places[0].reference));
    }
    phrases.join(", ")
}

/// A name comes from the log, so anything but a plain identifier might be a path or private text.
fn identifier(name: &str) -> &str {
    // One slash joins a type and the type inside it.
    let (outer, inner) = name.split_once('/').unwrap_or((name, name));
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let is_plain = name.len() <= LONGEST_NAME && is_word(outer) && is_word(inner);
    if (is_plain && secrets::find_secrets(name).is_empty()) || name == UNTYPED { name } else { "(an odd name)" }
}
