//! When a session started and ended, from the two ends of its transcript.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::sync::LazyLock;

use super::{LogFile, Run, Session, Store};
use crate::agent::{CopiedHistory, Next, Topic, Want};
use crate::basics::compressed::is_compressed;
use crate::basics::time::Time;
use crate::model::Event;

/// How many bytes at the end of a file are tried first. Each further try takes four times as many.
const FIRST_TAIL: u64 = 8 << 10;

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
        let mut tail = FIRST_TAIL;
        // Only a read from the start can tell copied history from the thread's own.
        while tail < file.disk.bytes && !is_compressed(file.path()) && file.copied == CopiedHistory::None {
            if let Ok(Some(end)) = self.end_in_tail(file, tail) {
                return end;
            }
            tail *= 4;
        }
        let mut end = End::default();
        self.read(run, file, |event| end.see(event));
        end
    }

    /// It is `None` unless the last `tail` bytes settle it. Anything amiss there is left to a read from
    /// the start, which knows the encoding and the line numbers.
    fn end_in_tail(&self, file: &LogFile, tail: u64) -> io::Result<Option<End>> {
        let mut source = BufReader::new(File::open(file.path())?);
        source.seek(SeekFrom::Start(file.disk.bytes - tail))?;
        source.skip_until(b'\n')?;
        let mut end = End::default();
        let report = self.cursor(file).read(source, &mut |event| end.see(event))?;
        Ok(if report.is_clean() && end.time.is_some() { Some(end) } else { None })
    }
}

/// A session's times are those of its main thread, in any version. Only if that is gone do its subagents stand in.
fn timed_files(session: &Session) -> impl Iterator<Item = &LogFile> {
    session.files.iter().filter(|file| file.subagent.is_none() || session.main().is_none())
}
