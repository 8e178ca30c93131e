//! `cclog doctor`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::{App, Run, Status};
use cclog::basics::text::{self, counted, grouped};
use cclog::basics::time::Time;
use cclog::query::health::{self, Health, Secret, WARNING_DAYS};
use cclog::store::{LogFile, Session};
use cclog::view::style::{self, paint, wrap};

const LINES_PER_GROUP: usize = 10;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog doctor                     Safe to paste into a bug report
  cclog doctor --json              Every finding, with paths")]
pub struct Doctor {}

impl Run for Doctor {
    fn run(&self, app: &App) -> Result<Status> {
        let store = app.store(&[])?;
        let health = health::examine(&store, app.clock.now);
        // The report has all this, and the usual warnings would only point back to it.
        app.monitor.findings().reports.clear();
        app.answer(|| as_json(&health), || as_text(app, &health))
    }
}

fn as_json(health: &Health) -> Value {
    let damaged = health.damaged.iter().flat_map(|(_, file, lines)| {
        lines.iter().map(|line| json!({"path": file.path.to_string_lossy(), "line": line}))
    });
    let drift =
        health.drift.iter().map(|((version, what), count)| json!({"version": version, "what": what, "count": count}));
    let secret =
        |secret: &Secret| json!({"session": secret.session.id, "ref": secret.reference, "kind": secret.kind.name()});
    let version =
        |(session, path): &(&Session, PathBuf)| json!({"session": session.id, "path": path.to_string_lossy()});
    json!({
        "damaged": damaged.collect::<Value>(),
        "unknown_types": health.unknown_types,
        "unknown_blocks": health.unknown_blocks,
        "drift": drift.collect::<Value>(),
        "expiring": health.expiring.iter().map(|(session, _)| session.id.as_str()).collect::<Value>(),
        "other_versions": health.other_versions.iter().map(version).collect::<Value>(),
        "secrets": health.secrets.iter().map(secret).collect::<Value>(),
    })
}

struct Group {
    all_clear: String,
    finding: String,
    lines: Vec<String>,
    advice: &'static str,
}

fn as_text(app: &App, health: &Health) -> String {
    let width = app.ui.width;
    let mut out = format!(
        "cclog {} examined {} in {}.\n",
        env!("CARGO_PKG_VERSION"),
        counted(health.events, "event"),
        counted(health.files, "file")
    );
    let groups =
        [damage(health), unknown(health), drift(health), expiry(app, health), other_versions(health), secrets(health)];
    let (clear, found): (Vec<Group>, Vec<Group>) = groups.into_iter().partition(|group| group.lines.is_empty());
    out.extend((!clear.is_empty()).then_some("\n"));
    out.extend(clear.iter().map(|group| format!("{} {}\n", paint(style::GOOD, "ok"), group.all_clear)));
    for Group { finding, lines, advice, .. } in found {
        let more =
            (lines.len() > LINES_PER_GROUP).then(|| format!("and {} more, in --json", lines.len() - LINES_PER_GROUP));
        out += &format!("\n{} {}\n", paint(style::WARNING, "!!"), paint(style::BOLD, &finding));
        out.extend(
            lines
                .iter()
                .take(LINES_PER_GROUP)
                .chain(&more)
                .map(|line| wrap(&paint(style::PLAIN, line), width, "   ", "     ")),
        );
        out += &wrap(&paint(style::DIM, advice), width, "   ", "   ");
    }
    out
}

fn damage(health: &Health) -> Group {
    let line = |(session, file, lines): &(&Session, &LogFile, Vec<u64>)| {
        let more =
            if lines.len() > 1 { format!(" and {}", counted(lines.len() - 1, "later line")) } else { String::new() };
        format!("{} (line {}{more})", session.reference(file, lines[0]), lines[0])
    };
    Group {
        all_clear: "No damaged lines".into(),
        finding: counted(health.damaged.iter().map(|(.., lines)| lines.len()).sum::<usize>(), "damaged line"),
        lines: health.damaged.iter().map(line).collect(),
        advice: "Whole records on them are still read. `cclog locate REF` names the file, should you want to mend it.",
    }
}

/// A name comes from the log, so anything but a plain identifier might be a path or private text.
fn identifier(name: &str) -> &str {
    let is_plain = name.len() <= 48 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if (is_plain && cclog::basics::secrets::find_secrets(name).is_empty()) || name == "(no type)" {
        name
    } else {
        "(an odd name)"
    }
}

fn unknown(health: &Health) -> Group {
    let lines = |what: &str, counts: &BTreeMap<String, u64>| -> Vec<String> {
        counts.iter().map(|(name, &count)| format!("{what} {}: {}", identifier(name), grouped(count))).collect()
    };
    let lines = [lines("event", &health.unknown_types), lines("block", &health.unknown_blocks)].concat();
    Group {
        all_clear: "No unknown event or block types".into(),
        finding: counted(lines.len(), "unknown type"),
        lines,
        advice: "They are counted but not interpreted, which is harmless unless drift is reported too. A newer cclog may know them.",
    }
}

fn drift(health: &Health) -> Group {
    let line = |((version, what), &count): (&(String, String), &u64)| {
        let (kind, field) = what.rsplit_once(": ").unwrap_or(("", what));
        format!(
            "client {}: {field} in {}",
            identifier(version),
            counted(count, &format!("{} record", identifier(kind)))
        )
    };
    Group {
        all_clear: "No format drift".into(),
        finding: "Format drift: fields that cclog relies on are missing or retyped".into(),
        lines: health.drift.iter().map(line).collect(),
        advice: "Answers that rest on them may be wrong, and say so. Update cclog, or paste this report into a bug report.",
    }
}

fn expiry(app: &App, health: &Health) -> Group {
    let line = |(session, due): &(&Session, Time)| match *due <= app.clock.now {
        true => format!("{}  at Claude Code's next start", session.short_id),
        false => format!("{}  from {}", session.short_id, app.clock.minute(Some(*due))),
    };
    Group {
        all_clear: format!("Nothing is lost to the cleanup within {WARNING_DAYS} days"),
        finding: format!(
            "The cleanup will delete {} within {WARNING_DAYS} days",
            counted(health.expiring.len(), "session")
        ),
        lines: health.expiring.iter().map(line).collect(),
        advice: "To keep them, run `cclog archive`, or raise \"cleanupPeriodDays\" in Claude Code's settings.json.",
    }
}

fn other_versions(health: &Health) -> Group {
    let line =
        |versions: &[(&Session, PathBuf)]| format!("{}  {}", versions[0].0.short_id, counted(versions.len(), "file"));
    let lines: Vec<String> = health.other_versions.chunk_by(|a, b| a.0.id == b.0.id).map(line).collect();
    Group {
        all_clear: "No archived version is left unread".into(),
        finding: format!("An archive holds another version of {}", counted(lines.len(), "session")),
        lines,
        advice: "No search or count includes these. --json has their paths, and `cclog show FILE` reads one.",
    }
}

fn secrets(health: &Health) -> Group {
    let line = |secrets: &[Secret]| {
        let kinds: BTreeSet<_> = secrets.iter().map(|secret| secret.kind).collect();
        let of_kind = |kind| {
            let places: Vec<&Secret> = secrets.iter().filter(|secret| secret.kind == kind).collect();
            let more = if places.len() > 1 { format!(" and {} more", places.len() - 1) } else { String::new() };
            format!("{} at {}{more}", kind.name(), text::one_line(&places[0].reference))
        };
        kinds.into_iter().map(of_kind).collect::<Vec<_>>().join(", ")
    };
    let lines: Vec<String> = health.secrets.chunk_by(|a, b| a.session.id == b.session.id).map(line).collect();
    Group {
        all_clear: "No secrets of a known pattern".into(),
        finding: format!("Possible secrets in {}", counted(lines.len(), "session")),
        lines,
        advice: "Look with `cclog show REF`, and replace any that are real. Patterns miss some secrets and mistake some test data.",
    }
}
