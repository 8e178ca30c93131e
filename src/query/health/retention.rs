//! History that is about to be deleted, or is kept where no command reads it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::basics::file;
use crate::basics::time::{DAY, Time};
use crate::store::{LogFile, Root, Session, Store, layout};

pub const WARNING_DAYS: i64 = 7;
const DEFAULT_CLEANUP_DAYS: i64 = 30;

/// Archived transcripts that differ from the copy that is read, and those kept under a number.
pub(super) fn other_versions(store: &Store) -> Vec<(&Session, PathBuf)> {
    let mut versions = Vec::new();
    for session in &store.sessions {
        for read in &session.files {
            for copy in read.with_twins().filter(|copy| store.roots[copy.root].is_archive) {
                let is_read = copy.path == read.path || file::is_start_of(&copy.path, &read.path).unwrap_or(true);
                let names = (u64::from(is_read)..).map(|number| layout::numbered(&copy.path, number));
                versions.extend(names.take_while(|path| path.is_file()).map(|path| (session, path)));
            }
        }
    }
    versions
}

pub(super) fn expiring(store: &Store, now: Time) -> Vec<(&Session, Time)> {
    let periods: Vec<Option<i64>> =
        store.roots.iter().map(|root| (!root.is_archive).then(|| cleanup_days(root, store))).collect();
    let due = |file: &LogFile| {
        Some(file.modified?.plus(periods[file.root]?.saturating_mul(DAY)))
            .filter(|due| *due <= now.plus(WARNING_DAYS * DAY))
    };
    let lost_at = |file: &LogFile| {
        let keeps_it = |twin: &LogFile| due(twin).is_none() && holds_all_of(&twin.path, &file.path);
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

/// Saved tool outputs go with their transcript.
fn holds_all_of(copy: &Path, transcript: &Path) -> bool {
    let copied_outputs = layout::outputs_folder(copy);
    let holds_output = |output: &PathBuf| {
        file::is_start_of(output, &copied_outputs.join(output.file_name().unwrap_or_default())).unwrap_or(false)
    };
    file::is_start_of(transcript, copy).unwrap_or(false) && layout::saved_outputs(transcript).iter().all(holds_output)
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
