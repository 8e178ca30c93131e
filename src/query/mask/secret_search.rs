//! The search of one transcript, and of the outputs saved beside it, for secrets. Masking and `doctor` share it.
//!
//! It reads every string of every record, known field or not. To be quick it decodes almost nothing: the rules see
//! through JSON's escapes, and a string that the file has had before is skipped, which is more than half of a log.

use std::ffi::{OsStr, OsString};
use std::hash::BuildHasher;
use std::path::PathBuf;

use crate::basics::file;
use crate::jsonl::strings::{self, Stretch};
use crate::model::{Event, FastMap, FastSet, OpenCalls, Part, ToolCall, ToolResult};
use crate::secrets::{self, Origin, Secret, SecretKind};
use crate::store::{LogFile, Run, Store};

/// A shorter value may be a secret under one key and not under another, so it only repeats together with its key.
const LONG_VALUE: usize = 256;
/// No key is this long, so such a word is an image or a document.
const LONG_DATA: usize = 4096;
const LONGEST_ID: usize = 48;

/// A secret that is worth a warning, and the line of its transcript on which it first occurs.
pub struct SecretSighting {
    pub kind: SecretKind,
    pub value: String,
    pub line: u64,
}

/// The secrets of one file so far. Give it every event of the file, in order.
pub struct SecretSearch {
    first_lines: FastMap<Secret, u64>,
    /// The hashes of the strings that have been searched.
    searched: FastSet<u64>,
    /// The calls that read from a place where secrets are kept.
    telling_calls: OpenCalls<Origin>,
    /// By the name of their file.
    saved_outputs: FastMap<OsString, SavedOutput>,
}

/// A tool output that the client kept outside the transcript.
struct SavedOutput {
    path: PathBuf,
    /// The line of the result that it belongs to, once that has been read.
    line: Option<u64>,
    origin: Origin,
}

impl SecretSearch {
    pub fn new(store: &Store, file: &LogFile) -> SecretSearch {
        let mut saved_outputs = FastMap::default();
        for path in store[file.key.session].agent.saved_outputs(file.path()) {
            let name = path.file_name().unwrap_or_default().to_owned();
            saved_outputs.insert(name, SavedOutput { path, line: None, origin: Origin::Anywhere });
        }
        SecretSearch {
            first_lines: FastMap::default(),
            searched: FastSet::default(),
            telling_calls: OpenCalls::default(),
            saved_outputs,
        }
    }

    pub fn see(&mut self, event: &dyn Event) {
        self.search_strings(event);
        if !event.is_message() {
            return;
        }
        for part in event.parts() {
            match part {
                Part::Call(call) => self.see_call(&*call, event.line()),
                Part::Result(result) => self.see_result(&*result, event.line()),
                _ => {}
            }
        }
    }

    /// The secrets that `doctor` reports.
    pub fn finish(self, run: &Run) -> Vec<SecretSighting> {
        let mut sightings = Vec::new();
        for (secret, line) in self.with_saved_outputs(run) {
            if secret.is_alarming() {
                sightings.push(SecretSighting { kind: secret.kind, value: secret.value, line });
            }
        }
        sightings.sort_by_key(|sighting| sighting.line);
        sightings
    }

    /// All that is to be masked, which is more.
    pub fn finish_for_masking(self, run: &Run) -> Vec<Secret> {
        self.with_saved_outputs(run).into_keys().collect()
    }

    /// A secret in a saved output is put down to the line that names that file, or else to the first.
    fn with_saved_outputs(mut self, run: &Run) -> FastMap<Secret, u64> {
        for SavedOutput { path, line, origin } in std::mem::take(&mut self.saved_outputs).into_values() {
            match file::read_lossy(&path) {
                Ok(output) => self.search(&output, origin, line.unwrap_or(1)),
                Err(error) => run.problems.could_not_read(&path, error),
            }
        }
        self.first_lines
    }

    /// A record that names a file, such as an attachment, holds that file's content in the strings that follow.
    fn search_strings(&mut self, event: &dyn Event) {
        let mut path = None;
        for stretch in strings::stretches(event.source()) {
            if is_opaque(&stretch) {
                continue;
            }
            if names_a_file(&stretch) {
                path = stretch.text();
            } else if let Some(path) = &path
                && may_be_content(&stretch)
            {
                let origin = Origin::of_path(path);
                if origin != Origin::Anywhere {
                    self.search(&stretch.text().unwrap_or_default(), origin, event.line());
                }
            }
            let identity = if stretch.value.len() >= LONG_VALUE { stretch.value } else { stretch.source };
            if !self.searched.insert(self.searched.hasher().hash_one(identity)) {
                continue;
            }
            if stretch.value.starts_with('[') {
                // The items are often the lines of a file, and some rules read from one line to the next.
                let lines = stretch.source.replace("\",\"", "\n").replace("\", \"", "\n");
                self.search(&lines, Origin::Anywhere, event.line());
            } else {
                self.search(stretch.source, Origin::Anywhere, event.line());
            }
        }
    }

    /// Searches what a tool writes to a place where secrets are kept, and notes that its result comes from there.
    fn see_call(&mut self, call: &dyn ToolCall, line: u64) {
        // The fields of a form belong together: `element: Password` says what `text: …` is.
        if call.name().contains("__") {
            self.search(&call.input(), Origin::Anywhere, line);
        }
        let origin = match call.shell_command() {
            Some(command) => Origin::of_command(&command),
            // A tool may say what it is by its name, as `mcp__vault__read` does.
            None => Origin::of_path(&call.subject()).max(Origin::of_command(&call.name())),
        };
        // A subagent's task is prose, in which `auth/token` is no path.
        if origin == Origin::Anywhere || call.task().is_some() {
            return;
        }
        self.telling_calls.open(call, origin);
        // An input of one line is only the path or the command.
        let input = call.input_values();
        if input.trim().contains('\n') {
            self.search(&input, origin, line);
        }
    }

    fn see_result(&mut self, result: &dyn ToolResult, line: u64) {
        let origin = self.telling_calls.close(result).unwrap_or_default();
        if origin != Origin::Anywhere {
            self.search(&result.output(), origin, line);
        }
        if !self.saved_outputs.is_empty()
            && let Some(path) = result.saved_output()
            && let Some(name) = path.rsplit(['/', '\\']).next()
            && let Some(output) = self.saved_outputs.get_mut(OsStr::new(name))
        {
            output.line.get_or_insert(line);
            output.origin = origin;
        }
    }

    fn search(&mut self, text: &str, origin: Origin, line: u64) {
        for secret in secrets::find_secrets_from(text, origin) {
            let first_line = self.first_lines.entry(secret).or_insert(line);
            *first_line = line.min(*first_line);
        }
    }
}

/// Whether it is a mere tag, an id, a time or encoded data. The rules would find nothing there, and those are most strings.
fn is_opaque(stretch: &Stretch) -> bool {
    let Stretch { key, value, .. } = *stretch;
    let is_one_word = || memchr::memchr3(b' ', b'\\', b',', value.as_bytes()).is_none();
    match key {
        _ if value.len() <= "\"tag\"".len() => true,
        "type" | "role" | "version" | "timestamp" | "signature" | "encrypted_content" => is_one_word(),
        "data" | "base64" => value.len() >= LONG_DATA && is_one_word(),
        // The id of an access key is a secret.
        _ if key.ends_with("KeyId") || key.ends_with("key_id") || key.ends_with("KEY_ID") => false,
        _ => matches!(key.as_bytes(), [.., b'i' | b'I', b'd' | b'D']) && value.len() <= LONGEST_ID && is_one_word(),
    }
}

fn names_a_file(stretch: &Stretch) -> bool {
    ["path", "Path", "filename"].iter().any(|ending| stretch.key.ends_with(ending))
}

fn may_be_content(stretch: &Stretch) -> bool {
    stretch.key == "content" || stretch.value.contains("\\n")
}
