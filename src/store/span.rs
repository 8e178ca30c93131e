//! When a session started and ended, from the two ends of its transcript.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::sync::LazyLock;

use super::Store;
use super::session::{LogFile, Session};
use crate::agent::claude as log;
use crate::agent::claude::{Event, Needles, Next, Sieve};
use crate::basics::time::Time;

const FIRST_WINDOW: u64 = 8 << 10;
static MESSAGES: LazyLock<Sieve> = LazyLock::new(|| Needles::default().messages().sieve());

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct End {
    pub time: Option<Time>,
    pub has_conversation: bool,
}

impl End {
    fn see(&mut self, event: &Event) -> Next {
        if event.is_message() {
            *self = End { time: event.time.or(self.time), has_conversation: true };
        }
        Next::Match
    }
}

impl Store {
    pub fn started(&self, session: &Session) -> Option<Time> {
        let first_time = |file: &LogFile| {
            let mut time = None;
            self.monitor.read(&file.path, &MESSAGES, |event| {
                time = event.time.filter(|_| event.is_message());
                if time.is_some() { Next::Stop } else { Next::Match }
            });
            time
        };
        *session.started.get_or_init(|| timed_files(session).iter().filter_map(first_time).min())
    }

    pub fn end(&self, session: &Session) -> End {
        let ends = timed_files(session).iter().map(|file| self.end_of(file));
        *session.end.get_or_init(|| ends.max_by_key(|end| end.time).unwrap_or_default())
    }

    fn end_of(&self, file: &LogFile) -> End {
        let windows = std::iter::successors(Some(FIRST_WINDOW), |window| Some(window * 4));
        let mut tails = windows.take_while(|&window| window < file.bytes).map(|window| tail(file, window));
        tails.find_map(|end| end.ok().flatten()).unwrap_or_else(|| {
            let mut end = End::default();
            self.monitor.read(&file.path, &MESSAGES, |event| end.see(event));
            end
        })
    }
}

fn timed_files(session: &Session) -> &[LogFile] {
    session.main().map_or(&session.files, std::slice::from_ref)
}

/// `None` unless the last `window` bytes settle it. Anything amiss there is left to a read from
/// the start, which knows the encoding and the line numbers.
fn tail(file: &LogFile, window: u64) -> io::Result<Option<End>> {
    let mut source = BufReader::new(File::open(&file.path)?);
    source.seek(SeekFrom::Start(file.bytes - window))?;
    source.skip_until(b'\n')?;
    let mut end = End::default();
    let report = log::read(source, &MESSAGES, |event| end.see(event))?;
    Ok((report.is_clean() && end.time.is_some()).then_some(end))
}
