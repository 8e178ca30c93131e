//! Telling which agent wrote an input that the user named, by its first records.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{ALL, Agent, DEFAULT};
use crate::basics::{compressed, text};
use crate::jsonl::mend_surrogates;

/// How much of the input is looked at. One record can hold all of an agent's instructions.
const HEAD_BYTES: u64 = 256 << 10;

/// The agent that wrote `text`, and the whole of that text again. Text that none claims is the default agent's.
pub fn of_text(mut text: impl Read) -> io::Result<(&'static dyn Agent, impl Read)> {
    let mut head = Vec::new();
    (&mut text).take(HEAD_BYTES).read_to_end(&mut head)?;
    let writer_of = |line: &str| ALL.into_iter().find(|agent| agent.is_own_record(line.trim()));
    let agent = mend_surrogates(&String::from_utf8_lossy(&head)).lines().find_map(writer_of).unwrap_or(DEFAULT);
    Ok((agent, io::Cursor::new(head).chain(text)))
}

/// The agent that wrote the file at `path`.
pub fn of_file(path: &Path) -> io::Result<&'static dyn Agent> {
    Ok(of_text(text::decoded(compressed::unpacked(path, File::open(path)?)?))?.0)
}
