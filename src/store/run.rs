//! One request's findings, progress and cancellation.
//!
//! Every read of a log reports to a run, and whoever made the request prints the run's notices
//! afterwards. So no query can forget to mention damage or drift.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::agent::Report;
use crate::basics::error::{Error, ErrorKind, Result};
use crate::basics::problems::{Problems, lock};
use crate::basics::text::counted;
use crate::jsonl::LINE_LIMIT_MIB;
use crate::model::Concern;

/// More warnings or failures than this are only counted.
const NOTICES_LISTED: usize = 5;

/// The state of one request. All threads that work on the request share it. A browser makes many.
#[derive(Default)]
pub struct Run {
    pub problems: Problems,
    /// It holds only the files that have damage or drift.
    reports: Mutex<BTreeMap<PathBuf, Report>>,
    concerns: Mutex<BTreeSet<Concern>>,
    bytes_done: AtomicU64,
    bytes_planned: AtomicU64,
    is_cancelled: AtomicBool,
    lists_all_damage: AtomicBool,
}

/// How far the current pass over the logs has come, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub done: u64,
    pub planned: u64,
}

/// Something that the person who made the request should be told.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Warning(String),
    /// Something could not be read or written, so the answer is incomplete.
    Failure(Error),
}

impl Run {
    /// Says what the answer rests on. Only drift in these is warned of.
    pub fn rely_on(&self, concerns: &[Concern]) {
        lock(&self.concerns).extend(concerns);
    }

    /// Has damage warned of even where nothing was lost, for an answer that counts damaged lines.
    pub fn warn_of_all_damage(&self) {
        self.lists_all_damage.store(true, Relaxed);
    }

    /// Asks the work to stop. The query then ends with an error of the kind `Cancelled`.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub fn stop_if_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorKind::Cancelled, "cancelled")) } else { Ok(()) }
    }

    /// Starts a new count of progress.
    pub fn plan(&self, bytes: u64) {
        self.bytes_done.store(0, Relaxed);
        self.bytes_planned.store(bytes, Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.bytes_done.fetch_add(bytes, Relaxed);
    }

    pub fn progress(&self) -> Progress {
        Progress { done: self.bytes_done.load(Relaxed), planned: self.bytes_planned.load(Relaxed) }
    }

    /// What the reads so far have met, in a few lines.
    pub fn notices(&self) -> Vec<Notice> {
        let mut notices = Vec::new();
        notices.extend(self.damage_warning().map(Notice::Warning));
        notices.extend(self.drift_warning().map(Notice::Warning));
        notices.extend(abridged(self.problems.warnings(), |more| more).map(Notice::Warning));
        notices.extend(
            abridged(self.problems.failures(), |more| Error::new(ErrorKind::System, more)).map(Notice::Failure),
        );
        notices
    }

    /// Drops the damage and drift met so far, for a query whose answer itself lists them.
    pub fn forget_reports(&self) {
        lock(&self.reports).clear();
    }

    /// Fails if the file that the user named is no JSON Lines at all. That error replaces the warning of damage.
    pub fn require_json_lines(&self, name: &Path, report: &Report) -> Result<()> {
        let Some(cause) = report.not_json_lines() else {
            return Ok(());
        };
        lock(&self.reports).remove(name);
        Err(Error::bad_file(format!("{} is not JSON Lines: {cause}", name.display())))
    }

    pub(super) fn note(&self, name: &Path, report: &Report) {
        if !report.is_clean() {
            lock(&self.reports).entry(name.to_owned()).or_default().include(report);
        }
    }

    fn damage_warning(&self) -> Option<String> {
        let lists_all_damage = self.lists_all_damage.load(Relaxed);
        let reports = lock(&self.reports);
        let mut damaged = Vec::new();
        for (path, report) in reports.iter() {
            let lines = if lists_all_damage { &report.lines.damaged } else { &report.lines.lossy };
            if lines.count > 0 {
                damaged.push((path, lines));
            }
        }
        let place = match damaged.as_slice() {
            [] => return None,
            [(path, lines)] => {
                format!("{} (first at line {})", path.file_name().unwrap_or_default().display(), lines.listed[0])
            }
            files => counted(files.len(), "file"),
        };
        let lines: u64 = damaged.iter().map(|(_, lines)| lines.count).sum();
        let oversized = match reports.values().map(|report| report.lines.oversized).sum::<u64>() {
            0 => String::new(),
            count => format!(", {count} over the limit of {LINE_LIMIT_MIB} MiB"),
        };
        let lines = counted(lines, "damaged line");
        Some(format!("{lines} in {place}{oversized}; any whole records there were kept. See `cclog doctor`"))
    }

    fn drift_warning(&self) -> Option<String> {
        let concerns = lock(&self.concerns);
        let mut fields = BTreeSet::new();
        for sighting in lock(&self.reports).values().flat_map(|report| report.drift.keys()) {
            if sighting.drift.concern.is_none_or(|concern| concerns.contains(&concern)) {
                fields.insert(sighting.drift.field);
            }
        }
        let first = fields.first()?;
        let others = if fields.len() > 1 { format!(" and {} more", fields.len() - 1) } else { String::new() };
        Some(format!("this answer may be wrong: some records have no readable `{first}`{others}. See `cclog doctor`"))
    }
}

/// The first few of `all`, and then one item that counts the rest.
fn abridged<T>(mut all: Vec<T>, from_text: fn(String) -> T) -> impl Iterator<Item = T> {
    if all.len() > NOTICES_LISTED {
        let more = format!("and {} more", all.len() - NOTICES_LISTED);
        all.truncate(NOTICES_LISTED);
        all.push(from_text(more));
    }
    all.into_iter()
}
