//! The findings of `doctor`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::agent::DriftSighting;
use crate::basics::time::Time;
use crate::query::{Reference, SessionName, maskable};

/// All that is amiss in the logs.
#[derive(Default, Serialize)]
pub struct DoctorResponse {
    /// Only the first ones of each file are listed.
    pub damaged: Vec<DamagedLine>,
    pub damaged_count: u64,
    pub unknown_types: BTreeMap<String, u64>,
    pub unknown_blocks: BTreeMap<String, u64>,
    pub drift: Vec<DriftCount>,
    /// The soonest comes first.
    pub expiring: Vec<ExpiringSession>,
    pub other_versions: Vec<OtherVersion>,
    pub secrets: Vec<SecretPlace>,
    #[serde(skip)]
    pub files: usize,
    #[serde(skip)]
    pub events: u64,
}

// It quotes no conversation, so only its paths can need masking.
maskable!(DoctorResponse { damaged, other_versions } except {
    damaged_count, unknown_types, unknown_blocks, drift, expiring, secrets, files, events,
});

/// A line that was not exactly one record.
#[derive(Serialize)]
pub struct DamagedLine {
    pub path: String,
    pub line: u64,
    #[serde(skip)]
    pub reference: Reference,
    /// How many damaged lines its file has in all.
    #[serde(skip)]
    pub count_in_file: u64,
}

maskable!(DamagedLine { path } except { line, reference, count_in_file });

/// How many records of one type, from one version of a client, lack one field.
#[derive(Serialize)]
pub struct DriftCount {
    pub version: String,
    /// The type and the field together.
    pub what: String,
    pub count: u64,
    #[serde(skip)]
    pub event_type: String,
    #[serde(skip)]
    pub field: &'static str,
}

impl DriftCount {
    pub(super) fn new(DriftSighting { client_version, event_type, drift }: DriftSighting, count: u64) -> DriftCount {
        DriftCount {
            version: client_version,
            what: format!("{event_type}: {}", drift.field),
            count,
            event_type,
            field: drift.field,
        }
    }
}

/// A session that its client's cleanup is about to delete. In JSON it is only its id.
#[derive(Serialize)]
#[serde(transparent)]
pub struct ExpiringSession {
    pub id: String,
    #[serde(skip)]
    pub short_id: String,
    /// The time from which the cleanup may take it.
    #[serde(skip)]
    pub due: Option<Time>,
    /// The client that will delete it.
    #[serde(skip)]
    pub product: &'static str,
    /// How that client is told to keep logs for longer.
    #[serde(skip)]
    pub advice: &'static str,
    /// If a project's own settings are the cause, the short id of a session that was started there.
    #[serde(skip)]
    pub by_project_of: Option<String>,
}

/// A version of a transcript that an archive holds and no command reads.
#[derive(Serialize)]
pub struct OtherVersion {
    pub session: String,
    pub path: String,
    #[serde(skip)]
    pub short_id: String,
}

maskable!(OtherVersion { path } except { session, short_id });

/// The first place in a session where one secret value occurs.
#[derive(Serialize)]
pub struct SecretPlace {
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub kind: &'static str,
}
