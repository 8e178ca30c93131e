//! What could make an answer wrong or a log disappear, and which sessions hold secrets.

mod retention;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use retention::WARNING_DAYS;

use crate::agent::claude as log;
use crate::agent::claude::{Event, Next, Report, Sieve};
use crate::basics::file;
use crate::basics::secrets as redact;
use crate::basics::secrets::Kind;
use crate::basics::text;
use crate::basics::time::Time;
use crate::store::{LogFile, Session, Store, layout};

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
    pub other_versions: Vec<(&'s Session, PathBuf)>,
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
            match file::read_lossy(&path) {
                Ok(output) => self.note_secrets(&output, line.unwrap_or(1)),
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
    let mut health = Health {
        files: scanned.len(),
        expiring: retention::expiring(store, now),
        other_versions: retention::other_versions(store),
        ..Health::default()
    };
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
