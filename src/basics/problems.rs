//! Trouble that does not stop the work, and is reported when the work is done.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::error::Error;

/// The warnings and failures of one piece of work. Any thread may add to them, and a repeat is kept once.
#[derive(Default)]
pub struct Problems {
    warnings: Mutex<BTreeSet<String>>,
    failures: Mutex<Vec<Error>>,
}

impl Problems {
    pub fn warn(&self, message: String) {
        lock(&self.warnings).insert(message);
    }

    /// Notes that something was left out of the answer. The program will end with a failing status.
    pub fn fail(&self, error: Error) {
        lock(&self.failures).push(error);
    }

    /// A client's cleanup can delete a file at any moment, so a missing one is only a warning.
    pub fn could_not_read(&self, path: &Path, error: io::Error) {
        if error.kind() == io::ErrorKind::NotFound {
            self.warn(format!("skipped {}: it is gone, or a link to nothing", path.display()));
        } else {
            self.fail(Error::system(format!("could not read {}", path.display()), error));
        }
    }

    /// The warnings, in an order that does not depend on which thread was first.
    pub fn warnings(&self) -> Vec<String> {
        lock(&self.warnings).iter().cloned().collect()
    }

    /// The failures, in an order that does not depend on which thread was first.
    pub fn failures(&self) -> Vec<Error> {
        let mut failures = lock(&self.failures).clone();
        failures.sort_by(|a, b| a.message.cmp(&b.message));
        failures.dedup();
        failures
    }
}

/// Locks a list that only ever grows, and so is sound even after another thread has panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
