//! Claude Code's deletion of old sessions.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Claude;
use super::layout::{self, PROJECTS};
use crate::agent::{Cleanup, peek};
use crate::basics::file;
use crate::basics::problems::Problems;
use crate::basics::time::{DAY, Time};
use crate::jsonl::Json;

const DEFAULT_DAYS: f64 = 30.0;
/// From this version on, the client keeps the desktop app's sessions unless it is told otherwise.
const KEEPS_DESKTOP_SESSIONS_FROM: [u32; 3] = [2, 1, 248];

/// The part of a settings file that is about the cleanup.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    cleanup_period_days: Option<f64>,
    desktop_session_cleanup_period_days: Option<f64>,
}

impl Cleanup for Claude {
    fn deadline(&self, root: &Path, transcript: &Path, problems: &Problems) -> Option<Time> {
        // A session's folder goes with its main transcript, whatever the age of the files in it.
        let main = layout::main_above(transcript).filter(|main| main.is_file());
        let deciding = main.as_deref().unwrap_or(transcript);
        let days = days_kept(root, deciding, problems)?;
        let modified = Time::from(deciding.metadata().ok()?.modified().ok()?);
        Some(modified.plus((days * DAY as f64) as i64))
    }

    fn companions(&self, transcript: &Path) -> Vec<PathBuf> {
        let folder = transcript.parent().unwrap_or(transcript);
        let sidecars = layout::sidecars_beside(transcript);
        sidecars.iter().filter_map(|sidecar| sidecar.strip_prefix(folder).ok()).map(PathBuf::from).collect()
    }

    fn advice(&self) -> &'static str {
        "raise \"cleanupPeriodDays\" in Claude Code's settings.json"
    }

    fn files_at_risk(&self, root: &Path, problems: &Problems) -> Vec<PathBuf> {
        layout::session_files(root, problems)
    }

    fn sign_of_use(&self, folder: &Path) -> Option<&'static str> {
        [PROJECTS, "settings.json", "history.jsonl", ".credentials.json"]
            .into_iter()
            .find(|name| folder.join(name).exists())
    }
}

/// It is `None` if the client never deletes `transcript`.
fn days_kept(root: &Path, transcript: &Path, problems: &Problems) -> Option<f64> {
    // Managed settings win over the user's. Those from a server are cached in the root.
    let managed = read_settings(&root.join("remote-settings.json"), problems);
    let users = read_settings(&root.join("settings.json"), problems);
    let usual = managed.cleanup_period_days.or(users.cleanup_period_days).unwrap_or(DEFAULT_DAYS);
    let for_desktop = managed.desktop_session_cleanup_period_days.or(users.desktop_session_cleanup_period_days);
    let days = if is_kept_as_a_desktop_session(transcript) { for_desktop? } else { usual };
    // A period under one day is invalid, and pauses the cleanup.
    if usual < 1.0 || days < 1.0 { None } else { Some(days) }
}

fn is_kept_as_a_desktop_session(transcript: &Path) -> bool {
    let by_first_message = peek(&Claude, transcript, |event| {
        if !event.is_message() {
            return None;
        }
        let version: Vec<u32> =
            event.client_version().unwrap_or_default().split('.').map_while(|part| part.parse().ok()).collect();
        let is_from_the_desktop = Json::parsed(event.source()).get("entrypoint").is("claude-desktop");
        Some(is_from_the_desktop && version.as_slice() >= KEEPS_DESKTOP_SESSIONS_FROM.as_slice())
    });
    by_first_message.unwrap_or(false)
}

/// A file that is missing or empty sets nothing.
fn read_settings(path: &Path, problems: &Problems) -> Settings {
    if !path.exists() {
        return Settings::default();
    }
    let parsed = match file::read_text(path) {
        Ok(text) if text.trim().is_empty() => Ok(Settings::default()),
        Ok(text) => serde_json::from_str(&text).map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    };
    parsed.unwrap_or_else(|cause| {
        problems.warn(format!("assumed a cleanup after {DEFAULT_DAYS} days: {}: {cause}", path.display()));
        Settings::default()
    })
}
