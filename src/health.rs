//! What could make an answer wrong or a log disappear, and which sessions hold secrets.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::log::{self, Event, Next, Report, Sieve};
use crate::redact::{self, Kind};
use crate::store::{LogFile, Root, Session, Store, layout};
use crate::time::{DAY, Time};
use crate::{file, text};

pub const WARNING_DAYS: i64 = 7;
const DEFAULT_CLEANUP_DAYS: i64 = 30;

#[derive(Default)]
pub struct Health<'s> {
    pub files: usize,
    pub events: u64,
    pub damaged: Vec<(&'s Session, &'s LogFile, Vec<u64>)>,
    pub unknown_types: BTreeMap<String, u64>,
    pub unknown_blocks: BTreeMap<String, u64>,
    /// Counts by client version and by what was lost.
    pub drift: BTreeMap<(String, String), u64>,
    /// Each with the time from which the cleanup may take it, soonest first.
    pub expiring: Vec<(&'s Session, Time)>,
    pub secrets: Vec<Secret<'s>>,
}

/// The first place in a session where one value occurs.
pub struct Secret<'s> {
    pub session: &'s Session,
    pub reference: String,
    pub kind: Kind,
}

#[derive(Default)]
struct FileHealth {
    report: Report,
    events: u64,
    unknown_types: BTreeMap<String, u64>,
    unknown_blocks: BTreeMap<String, u64>,
    /// The line of each value's first occurrence.
    secrets: BTreeMap<(Kind, String), u64>,
    /// Each with the line that names it, once one has.
    saved_outputs: Vec<(PathBuf, Option<u64>)>,
}

impl FileHealth {
    fn see(&mut self, event: &Event) {
        self.events += 1;
        let name = event.type_name();
        if !log::is_known_type(&name) {
            *self.unknown_types.entry(name.into_owned()).or_default() += 1;
        }
        event.unknown_blocks().for_each(|name| *self.unknown_blocks.entry(name.into_owned()).or_default() += 1);
        self.note_secrets(&event.all_text(), event.line);
        for (path, line) in self.saved_outputs.iter_mut().filter(|(_, line)| line.is_none()) {
            *line = event.mentions(&path.file_name().unwrap_or_default().to_string_lossy()).then_some(event.line);
        }
    }

    fn note_secrets(&mut self, text: &str, line: u64) {
        let text = text::clean(text);
        for found in redact::find_secrets(&text) {
            self.secrets.entry((found.kind, text[found.span].to_owned())).or_insert(line);
        }
    }

    /// A secret in a saved output is put down to the line that names the file, or else to the first.
    fn read_saved_outputs(&mut self, store: &Store) {
        for (path, line) in std::mem::take(&mut self.saved_outputs) {
            match std::fs::read(&path) {
                Ok(bytes) => self.note_secrets(&String::from_utf8_lossy(&bytes), line.unwrap_or(1)),
                Err(error) => store.monitor.could_not_read(&path, &error),
            }
        }
    }
}

pub fn examine(store: &Store, now: Time) -> Health<'_> {
    let scanned = store.scan(&store.everything(), |_, file| {
        let saved_outputs = layout::saved_outputs(&file.path).into_iter().map(|path| (path, None)).collect();
        let mut health = FileHealth { saved_outputs, ..FileHealth::default() };
        health.report = store.monitor.read(&file.path, &Sieve::EVERY_LINE, |event| {
            health.see(event);
            Next::Line
        });
        health.read_saved_outputs(store);
        health
    });
    let mut health = Health { files: scanned.len(), expiring: expiring(store, now), ..Health::default() };
    let mut seen = BTreeSet::new();
    for scanned in scanned {
        let (session, FileHealth { report, events, unknown_types, unknown_blocks, secrets, .. }) =
            (&store.sessions[scanned.session], scanned.value);
        health.events += events;
        add(&mut health.unknown_types, unknown_types);
        add(&mut health.unknown_blocks, unknown_blocks);
        add(
            &mut health.drift,
            report
                .drift
                .into_iter()
                .map(|((version, kind, drift), count)| ((version, format!("{kind}: {}", drift.field)), count)),
        );
        health.damaged.extend((!report.damaged.is_empty()).then_some((session, scanned.file, report.damaged)));
        let first_seen = secrets.into_iter().filter(|(value, _)| seen.insert((scanned.session, value.clone())));
        let places: BTreeSet<(u64, Kind)> = first_seen.map(|((kind, _), line)| (line, kind)).collect();
        health.secrets.extend(places.into_iter().map(|(line, kind)| Secret {
            session,
            reference: session.reference(scanned.file, line),
            kind,
        }));
    }
    health
}

fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
}

fn expiring(store: &Store, now: Time) -> Vec<(&Session, Time)> {
    let periods: Vec<Option<i64>> =
        store.roots.iter().map(|root| (!root.is_archive).then(|| cleanup_days(root, store))).collect();
    let due = |file: &LogFile| {
        Some(file.modified?.plus(periods[file.root]?.saturating_mul(DAY)))
            .filter(|due| *due <= now.plus(WARNING_DAYS * DAY))
    };
    let lost_at = |file: &LogFile| {
        let keeps_it =
            |twin: &LogFile| due(twin).is_none() && file::is_start_of(&file.path, &twin.path).unwrap_or(false);
        due(file).filter(|_| file.bytes > 0 && !file.twins.iter().any(keeps_it))
    };
    let mut expiring: Vec<_> = store
        .sessions
        .iter()
        .filter_map(|session| Some((session, session.files.iter().filter_map(lost_at).min()?)))
        .collect();
    expiring.sort_by_key(|(_, due)| *due);
    expiring
}

fn cleanup_days(root: &Root, store: &Store) -> i64 {
    #[derive(Deserialize)]
    struct Settings {
        #[serde(rename = "cleanupPeriodDays")]
        days: Option<f64>,
    }
    let read = |path: &Path| -> anyhow::Result<Option<f64>> {
        let text = file::read_text(path)?;
        Ok(if text.trim().is_empty() { None } else { serde_json::from_str::<Settings>(&text)?.days })
    };
    let path = root.path.join("settings.json");
    let days = if path.exists() { read(&path) } else { Ok(None) };
    let assumed = |error| {
        store.monitor.warn(format!("assumed a cleanup after {DEFAULT_CLEANUP_DAYS} days: {}: {error}", path.display()))
    };
    days.map_err(assumed).ok().flatten().map_or(DEFAULT_CLEANUP_DAYS, |days| days as i64)
}
