//! Every read of a log goes through the monitor, which keeps what went wrong. The program reports
//! that on its way out, so no command can forget to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};

use crate::agent::claude as log;
use crate::agent::claude::{Event, Next, Report, Sieve};

#[derive(Default)]
pub struct Findings {
    /// Only the files with damage or drift.
    pub reports: BTreeMap<PathBuf, Report>,
    pub warnings: BTreeSet<String>,
    /// Each of these left something out of the answer, and makes the run a failure.
    pub errors: BTreeSet<String>,
}

#[derive(Default)]
pub struct Monitor {
    findings: Mutex<Findings>,
    bytes_done: AtomicU64,
    bytes_planned: AtomicU64,
}

impl Monitor {
    pub fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn warn(&self, message: String) {
        self.findings().warnings.insert(message);
    }

    pub fn fail(&self, message: String) {
        self.findings().errors.insert(message);
    }

    /// The cleanup can delete a file at any moment, so a missing one is only a warning.
    pub fn could_not_read(&self, path: &Path, error: &io::Error) {
        match error.kind() {
            io::ErrorKind::NotFound => {
                self.warn(format!("skipped {}: it is gone, or a link to nothing", path.display()))
            }
            _ => self.fail(format!("could not read {}: {error}", path.display())),
        }
    }

    /// Starts a new count of progress.
    pub fn plan(&self, bytes: u64) {
        self.bytes_done.store(0, Relaxed);
        self.bytes_planned.store(bytes, Relaxed);
    }

    pub fn advance(&self, bytes: u64) {
        self.bytes_done.fetch_add(bytes, Relaxed);
    }

    /// Bytes done, and bytes planned.
    pub fn progress(&self) -> (u64, u64) {
        (self.bytes_done.load(Relaxed), self.bytes_planned.load(Relaxed))
    }

    /// Reads a file that a scan found. If it cannot be read, the scan goes on without it.
    pub fn read(&self, path: &Path, sieve: &Sieve, visit: impl FnMut(&Event) -> Next) -> Report {
        let read = File::open(path).and_then(|file| self.read_from(path, file, sieve, visit));
        read.inspect_err(|error| self.could_not_read(path, error)).map(|(report, _)| report).unwrap_or_default()
    }

    /// Reads all of an input that the user named, which must be JSON Lines. Also gives its size.
    pub fn read_named(&self, name: &Path, source: impl Read, mut visit: impl FnMut(&Event)) -> Result<(Report, u64)> {
        let each = |event: &Event| {
            visit(event);
            Next::Line
        };
        let read = self.read_from(name, source, &Sieve::EVERY_LINE, each);
        let (report, bytes) = read.with_context(|| format!("could not read {}", name.display()))?;
        if let Some(cause) = report.not_json_lines() {
            self.findings().reports.remove(name);
            bail!("{} is not JSON Lines: {cause}", name.display());
        }
        Ok((report, bytes))
    }

    fn read_from(
        &self,
        name: &Path,
        source: impl Read,
        sieve: &Sieve,
        visit: impl FnMut(&Event) -> Next,
    ) -> io::Result<(Report, u64)> {
        let mut counted = Counted { source, bytes: 0, monitor: self };
        let report = log::read(&mut counted, sieve, visit)?;
        if !report.is_clean() {
            self.findings().reports.entry(name.to_owned()).or_default().include(&report);
        }
        Ok((report, counted.bytes))
    }
}

struct Counted<'m, R> {
    source: R,
    bytes: u64,
    monitor: &'m Monitor,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.bytes += count as u64;
        self.monitor.advance(count as u64);
        Ok(count)
    }
}
