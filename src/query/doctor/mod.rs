//! What could make an answer wrong or a log disappear, and which sessions hold secrets?

mod expiry;
mod response;

use std::collections::{BTreeMap, BTreeSet};

pub use expiry::WARNING_DAYS;
pub use response::{DamagedLine, DoctorResponse, DriftCount, ExpiringSession, OtherVersion, SecretPlace};

use super::mask::{SecretSearch, SecretSighting};
use super::{Reference, SessionName};
use crate::agent::{DriftSighting, Next, Report};
use crate::basics::error::Result;
use crate::basics::time::Time;
use crate::model::FastSet;
use crate::store::{LogFile, Run, Scanned, SessionKey, Store};

/// What a read of one file finds.
#[derive(Default)]
struct FileFindings {
    report: Report,
    events: u64,
    unknown_types: BTreeMap<String, u64>,
    unknown_blocks: BTreeMap<String, u64>,
    secrets: Vec<SecretSighting>,
}

/// Examines every line of every log. `now` is the time from which expiry is reckoned.
pub fn doctor(store: &Store, run: &Run, now: Time) -> Result<DoctorResponse> {
    let scanned = store.scan(run, &store.everything(), |file| examine(store, run, file))?;
    let mut response = DoctorResponse {
        files: scanned.len(),
        expiring: expiry::expiring(store, run, now),
        other_versions: expiry::other_versions(store),
        ..DoctorResponse::default()
    };
    let mut drift: BTreeMap<DriftSighting, u64> = BTreeMap::new();
    let mut known_secrets = FastSet::default();
    for Scanned { file, value: findings } in scanned {
        response.events += findings.events;
        add_counts(&mut response.unknown_types, findings.unknown_types);
        add_counts(&mut response.unknown_blocks, findings.unknown_blocks);
        add_counts(&mut drift, findings.report.drift);
        let damaged = findings.report.lines.damaged;
        response.damaged_count += damaged.count;
        for line in damaged.listed {
            let path = file.path().to_string_lossy().into_owned();
            response.damaged.push(DamagedLine {
                path,
                line,
                reference: Reference::to_line(store, file.key, line),
                count_in_file: damaged.count,
            });
        }
        response.secrets.extend(new_secrets(store, file, findings.secrets, &mut known_secrets));
    }
    response.drift = drift.into_iter().map(|(sighting, count)| DriftCount::new(sighting, count)).collect();
    // The response has all of this, and the usual warnings would only point back to it.
    run.forget_reports();
    Ok(response)
}

fn examine(store: &Store, run: &Run, file: &LogFile) -> FileFindings {
    let agent = store[file.key.session].agent;
    let mut findings = FileFindings::default();
    let mut secrets = SecretSearch::new(store, file);
    findings.report = store.read(run, file, |event| {
        findings.events += 1;
        let name = event.type_name();
        if agent.describe_type(&name).is_none() {
            *findings.unknown_types.entry(name.into_owned()).or_default() += 1;
        }
        for name in event.unknown_blocks() {
            *findings.unknown_blocks.entry(name.into_owned()).or_default() += 1;
        }
        secrets.see(event);
        Next::EveryLine
    });
    findings.secrets = secrets.finish(run);
    findings
}

/// The places in `file` of the values that its session has not had before, in order.
fn new_secrets(
    store: &Store,
    file: &LogFile,
    sightings: Vec<SecretSighting>,
    known: &mut FastSet<(SessionKey, &'static str, String)>,
) -> Vec<SecretPlace> {
    let session = &store[file.key.session];
    let mut places = BTreeSet::new();
    for SecretSighting { kind, value, line } in sightings {
        if known.insert((session.key, kind.name(), value)) {
            places.insert((line, kind));
        }
    }
    let mut secrets = Vec::new();
    for (line, kind) in places {
        let reference = Reference::to_line(store, file.key, line);
        secrets.push(SecretPlace { session: SessionName::of(session), reference, kind: kind.name() });
    }
    secrets
}

fn add_counts<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        *counts.entry(key).or_default() += count;
    }
}
