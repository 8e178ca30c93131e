//! The search of one transcript, and of the outputs saved beside it, for secrets.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::basics::secrets::{self, Kind};
use crate::basics::{file, text};
use crate::model::Event;
use crate::store::{LogFile, Run, Store};

/// A secret value, and the line of its transcript on which it first occurs.
pub struct SecretSighting {
    pub kind: Kind,
    pub value: String,
    pub line: u64,
}

/// The secrets of one file so far. Give it every event of the file, in order.
pub struct SecretSearch {
    first_lines: BTreeMap<(Kind, String), u64>,
    saved_outputs: Vec<SavedOutput>,
}

/// A tool output that the client kept outside the transcript.
struct SavedOutput {
    path: PathBuf,
    /// The line that names it, once one has.
    line: Option<u64>,
}

impl SecretSearch {
    pub fn new(store: &Store, file: &LogFile) -> SecretSearch {
        let paths = store[file.key.session].agent.saved_outputs(file.path());
        let saved_outputs = paths.into_iter().map(|path| SavedOutput { path, line: None }).collect();
        SecretSearch { first_lines: BTreeMap::new(), saved_outputs }
    }

    pub fn see(&mut self, event: &dyn Event) {
        self.search(&event.all_text(), event.line());
        for output in self.saved_outputs.iter_mut().filter(|output| output.line.is_none()) {
            if event.mentions(&output.path.file_name().unwrap_or_default().to_string_lossy()) {
                output.line = Some(event.line());
            }
        }
    }

    /// A secret in a saved output is put down to the line that names that file, or else to the first.
    pub fn finish(mut self, run: &Run) -> Vec<SecretSighting> {
        for SavedOutput { path, line } in std::mem::take(&mut self.saved_outputs) {
            match file::read_lossy(&path) {
                Ok(output) => self.search(&output, line.unwrap_or(1)),
                Err(error) => run.problems.could_not_read(&path, error),
            }
        }
        self.first_lines.into_iter().map(|((kind, value), line)| SecretSighting { kind, value, line }).collect()
    }

    fn search(&mut self, text: &str, line: u64) {
        let text = text::clean(text);
        for found in secrets::find_secrets(&text) {
            self.first_lines.entry((found.kind, text[found.span].to_owned())).or_insert(line);
        }
    }
}
