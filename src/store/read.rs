//! Reading one file's events, with all that went wrong reported to the run.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use super::{LogFile, Run, Store};
use crate::agent::{self, Agent, Cursor, FileContext, Next, Report};
use crate::basics::error::{Error, Result};
use crate::basics::{compressed, text};
use crate::model::{Event, FastSet};

impl Store {
    /// Gives `visit` the events of `file` in order, from the first. After each one it says what it wants next.
    /// A file that cannot be read is reported to `run`, and has no events.
    /// Of another version of a transcript, it gives only the events that the current one lacks.
    pub fn read<'w>(&self, run: &Run, file: &LogFile, mut visit: impl FnMut(&dyn Event) -> Next<'w>) -> Report {
        let mut cursor = self.cursor(file);
        if file.version.is_none() || self[file.key.session].agent.goes_on_in_further_files() {
            return self.read_on(run, file, &mut cursor, visit);
        }
        let repeated = self.events_before(run, file);
        self.read_on(run, file, &mut cursor, |event| {
            if repeated.contains(&event.identity().original) { Next::EveryLine } else { visit(event) }
        })
    }

    /// The events in the files of the same thread that come before `version` in its session.
    fn events_before(&self, run: &Run, version: &LogFile) -> FastSet<u64> {
        let mut events = FastSet::default();
        let files = self[version.key.session].files.iter();
        for file in files.filter(|file| file.subagent == version.subagent && file.key < version.key) {
            self.read_on(run, file, &mut self.cursor(file), |event| {
                events.insert(event.identity().original);
                Next::EveryLine
            });
        }
        events
    }

    /// A cursor at the start of `file`.
    pub fn cursor(&self, file: &LogFile) -> Cursor {
        let root = self.root_of(&file.disk).map(|root| root.path.as_path());
        let context = FileContext { title: file.title.as_deref(), copied: file.copied, root };
        Cursor::in_context(self[file.key.session].agent, context)
    }

    /// Gives `visit` all the events of `file` from where `cursor` stands. A line that is still being written is left for the next read.
    pub fn read_on<'w>(
        &self,
        run: &Run,
        file: &LogFile,
        cursor: &mut Cursor,
        mut visit: impl FnMut(&dyn Event) -> Next<'w>,
    ) -> Report {
        let path = file.path();
        let read = match &file.rebuilt {
            Some(rebuilt) => {
                cursor.read(rebuilt.text.as_bytes().get(cursor.offset() as usize..).unwrap_or_default(), &mut visit)
            }
            None => open_text(run, path, cursor.offset()).and_then(|rest| cursor.read(rest, &mut visit)),
        };
        match read {
            Ok(report) => {
                let lines = &report.lines;
                log::debug!(
                    "read {} to line {}, skipping {} unparsed",
                    path.display(),
                    lines.end.line_ends,
                    lines.skipped
                );
                run.note(path, &report);
                report
            }
            Err(error) => {
                run.problems.could_not_read(path, error);
                Report::default()
            }
        }
    }
}

/// What a read of a whole stream met.
pub struct StreamReport {
    pub agent: &'static dyn Agent,
    pub report: Report,
    pub bytes: u64,
}

/// Gives `visit` every event of an input that the user named, which must be JSON Lines.
pub fn read_stream(
    run: &Run,
    name: &Path,
    source: impl Read,
    mut visit: impl FnMut(&dyn Event),
) -> Result<StreamReport> {
    let unreadable = |error| Error::system(format!("could not read {}", name.display()), error);
    let mut counted = Counted { source, bytes: 0, run };
    let content = compressed::unpacked(name, &mut counted).map_err(unreadable)?;
    let (agent, text) = agent::of_text(text::decoded(content)).map_err(unreadable)?;
    let read = Cursor::new(agent).read(text, &mut |event| {
        visit(event);
        Next::EveryLine
    });
    let report = read.map_err(unreadable)?;
    run.note(name, &report);
    run.require_json_lines(name, &report)?;
    Ok(StreamReport { agent, report, bytes: counted.bytes })
}

/// The text of the file at `path` as UTF-8, without its first `offset` bytes.
fn open_text<'r>(run: &'r Run, path: &Path, offset: u64) -> io::Result<Box<dyn Read + 'r>> {
    let mut file = File::open(path)?;
    if offset > 0 && !compressed::is_compressed(path) && is_plain_utf8(&mut file)? {
        file.seek(SeekFrom::Start(offset))?;
        return Ok(Box::new(Counted { source: file, bytes: 0, run }));
    }
    let mut text = text::decoded(compressed::unpacked(path, Counted { source: file, bytes: 0, run })?);
    io::copy(&mut (&mut text).take(offset), &mut io::sink())?;
    Ok(Box::new(text))
}

/// Whether an offset in the file's text is the same offset in the file.
pub(super) fn is_plain_utf8(file: &mut File) -> io::Result<bool> {
    let has_byte_order_mark = encoding_rs::Encoding::for_bom(BufReader::with_capacity(3, &*file).fill_buf()?).is_some();
    file.rewind()?;
    Ok(!has_byte_order_mark)
}

/// A reader that counts its bytes, and adds them to the run's progress.
struct Counted<'r, R> {
    source: R,
    bytes: u64,
    run: &'r Run,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.bytes += count as u64;
        self.run.advance(count as u64);
        Ok(count)
    }
}
