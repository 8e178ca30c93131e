//! Claude Code's deletion of old sessions.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Claude;
use super::layout::{self, PROJECTS};
use crate::agent::{Cleanup, Retention, peek};
use crate::basics::file;
use crate::basics::problems::Problems;
use crate::basics::time::{DAY, Time};
use crate::jsonl::Json;

const DEFAULT_DAYS: f64 = 30.0;
/// People ask for ever with a huge period. Adding that to a time could overflow.
const FOR_EVER_DAYS: f64 = 1e6;
/// From this version on, the client keeps the desktop app's sessions unless it is told otherwise.
const KEEPS_DESKTOP_SESSIONS_FROM: [u32; 3] = [2, 1, 248];
/// Where an organisation puts the settings that users cannot override.
const MANAGED_SETTINGS: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

/// The part of a settings file that is about the cleanup.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CleanupSettings {
    cleanup_period_days: Option<f64>,
    desktop_session_cleanup_period_days: Option<f64>,
    #[serde(skip)]
    is_of_a_project: bool,
}

impl Cleanup for Claude {
    fn retention(&self, root: &Path, project: Option<&Path>, problems: &Problems) -> Retention {
        // The first that has a period wins. Managed settings from a server are cached in the root.
        let managed = [root.join("remote-settings.json"), MANAGED_SETTINGS.into()];
        let of_project = ["settings.local.json", "settings.json"].map(|name| Some(project?.join(".claude").join(name)));
        let mut settings = Vec::from_iter(managed.iter().map(|path| read_settings(path, problems)));
        // A project's broken settings shorten nothing, so they are worth no warning.
        settings.extend(
            of_project
                .iter()
                .flatten()
                .map(|path| CleanupSettings { is_of_a_project: true, ..read_settings(path, &Problems::default()) }),
        );
        settings.push(read_settings(&root.join("settings.json"), problems));

        let deciding = settings.iter().find(|settings| settings.cleanup_period_days.is_some());
        let days = deciding.and_then(|settings| settings.cleanup_period_days).unwrap_or(DEFAULT_DAYS);
        let desktop_days = settings.iter().find_map(|settings| settings.desktop_session_cleanup_period_days);
        // A period under one day is invalid, and pauses the cleanup.
        let ends = |period: &f64| days >= 1.0 && (1.0..FOR_EVER_DAYS).contains(period);
        Retention {
            days: Some(days).filter(ends),
            desktop_days: desktop_days.filter(ends),
            project: project.filter(|_| deciding.is_some_and(|settings| settings.is_of_a_project)).map(PathBuf::from),
        }
    }

    fn deadline(&self, retention: &Retention, transcript: &Path) -> Option<Time> {
        // A session's folder goes with its main transcript, whatever the age of the files in it.
        let main = layout::main_above(transcript).filter(|main| main.is_file());
        let deciding = main.as_deref().unwrap_or(transcript);
        let days = if is_kept_as_a_desktop_session(deciding) { retention.desktop_days? } else { retention.days? };
        let modified = Time::from(deciding.metadata().ok()?.modified().ok()?);
        Some(modified.plus((days * DAY as f64) as i64))
    }

    fn companions(&self, transcript: &Path) -> Vec<PathBuf> {
        let folder = transcript.parent().unwrap_or(transcript);
        let sidecars = layout::sidecars_beside(transcript);
        sidecars.iter().filter_map(|sidecar| sidecar.strip_prefix(folder).ok()).map(PathBuf::from).collect()
    }

    fn advice(&self, retention: &Retention) -> &'static str {
        if retention.project.is_some() {
            "raise \"cleanupPeriodDays\" in that project's .claude/settings.json or settings.local.json"
        } else {
            "raise \"cleanupPeriodDays\" in Claude Code's settings.json"
        }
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
fn read_settings(path: &Path, problems: &Problems) -> CleanupSettings {
    if !path.exists() {
        return CleanupSettings::default();
    }
    let parsed = match file::read_text(path) {
        Ok(text) if text.trim().is_empty() => Ok(CleanupSettings::default()),
        Ok(text) => serde_json::from_str(&text).map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    };
    parsed.unwrap_or_else(|cause| {
        problems.warn(format!("assumed a cleanup after {DEFAULT_DAYS} days: {}: {cause}", path.display()));
        CleanupSettings::default()
    })
}
