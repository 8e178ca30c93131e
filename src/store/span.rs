//! When a session started and ended, from the two ends of its transcript.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::LazyLock;

use super::{LogFile, Run, Session, Store};
use crate::agent::{CopiedHistory, Next, Topic, Want};
use crate::basics::compressed::is_compressed;
use crate::basics::time::Time;
use crate::jsonl::LINE_LIMIT_MIB;
use crate::model::Event;

/// How many bytes at the end of a file are tried first. Each further try takes the stretch before, twice as long.
const FIRST_TAIL: u64 = 8 << 10;
const LONGEST_STRETCH: u64 = 1 << 20;

static MESSAGES: LazyLock<Want> = LazyLock::new(|| Want::topics(&[Topic::Messages]));

/// What the end of a session's transcript says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct End {
    /// The time of the last message.
    pub time: Option<Time>,
    pub has_conversation: bool,
}

impl End {
    fn see(&mut self, event: &dyn Event) -> Next<'static> {
        if event.is_message() {
            *self = End { time: event.time().or(self.time), has_conversation: true };
        }
        Next::Wanted(&MESSAGES)
    }
}

impl Store {
    /// The time of the session's first message.
    pub fn started(&self, run: &Run, session: &Session) -> Option<Time> {
        let earliest = || timed_files(session).filter_map(|file| self.start_of(run, file)).min();
        *session.remembered.started.get_or_init(earliest)
    }

    pub fn end(&self, run: &Run, session: &Session) -> End {
        let ends = timed_files(session).map(|file| self.end_of(run, file));
        *session.remembered.end.get_or_init(|| ends.max_by_key(|end| end.time).unwrap_or_default())
    }

    fn start_of(&self, run: &Run, file: &LogFile) -> Option<Time> {
        let mut time = None;
        self.read(run, file, |event| {
            if event.is_message() {
                time = event.time();
            }
            if time.is_some() { Next::Stop } else { Next::Wanted(&MESSAGES) }
        });
        time
    }

    fn end_of(&self, run: &Run, file: &LogFile) -> End {
        // Only a read from the start can tell copied history from the thread's own.
        if !is_compressed(file.path())
            && file.copied == CopiedHistory::None
            && let Ok(Some(end)) = self.end_in_tail(file)
        {
            return end;
        }
        let mut end = End::default();
        self.read(run, file, |event| end.see(event));
        end
    }

    /// Reads backwards, each byte once, since a log can end in much bookkeeping. It is `None` unless that settles it.
    /// Anything amiss is left to a read from the start, which knows the encoding and the line numbers.
    fn end_in_tail(&self, file: &LogFile) -> io::Result<Option<End>> {
        let (mut unread, mut length) = (file.disk.bytes, FIRST_TAIL);
        if unread <= length {
            return Ok(None);
        }
        let mut source = File::open(file.path())?;
        // The end of a line whose start has not been read yet.
        let mut cut_line = Vec::new();
        while unread > 0 && cut_line.len() < LINE_LIMIT_MIB << 20 {
            length = length.min(unread);
            unread -= length;
            source.seek(SeekFrom::Start(unread))?;
            let mut stretch = Vec::with_capacity(length as usize + cut_line.len());
            (&source).take(length).read_to_end(&mut stretch)?;
            stretch.append(&mut cut_line);
            let after_a_line_end = memchr::memchr(b'\n', &stretch).map_or(stretch.len(), |newline| newline + 1);
            let first_line = if unread == 0 { 0 } else { after_a_line_end };

            let mut end = End::default();
            let report = self.cursor(file).read(&stretch[first_line..], &mut |event| end.see(event))?;
            if !report.is_clean() || end.has_conversation {
                return Ok(Some(end).filter(|end| report.is_clean() && end.time.is_some()));
            }
            stretch.truncate(first_line);
            (cut_line, length) = (stretch, (2 * length).min(LONGEST_STRETCH));
        }
        Ok(None)
    }
}

/// A session's times are those of its main thread, in any version. Only if that is gone do its subagents stand in.
fn timed_files(session: &Session) -> impl Iterator<Item = &LogFile> {
    session.files.iter().filter(|file| file.subagent.is_none() || session.main().is_none())
}
