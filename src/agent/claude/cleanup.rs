//! Claude Code's deletion of old sessions.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Claude;
use super::layout::{self, PROJECTS};
use crate::agent::Cleanup;
use crate::basics::file;
use crate::basics::problems::Problems;

const DEFAULT_DAYS: i64 = 30;

/// The part of a settings file that is about the cleanup.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    cleanup_period_days: Option<f64>,
}

impl Cleanup for Claude {
    fn days_kept(&self, root: &Path, _transcript: &Path, problems: &Problems) -> Option<i64> {
        let settings = read_settings(&root.join("settings.json"), problems);
        Some(settings.cleanup_period_days.map_or(DEFAULT_DAYS, |days| days as i64))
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
