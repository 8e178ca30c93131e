//! Noticing that a file has grown or been replaced. It polls, because that works on every file system.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use crate::basics::file;

/// How many bytes at the end of a file are remembered, to tell whether it was only added to.
const SAMPLE_BYTES: u64 = 256;

/// What has happened to a file since it was last looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Nothing,
    /// It still has the bytes that it had, so a cursor can go on.
    Appended,
    /// It has to be read from its start. The first look gives this too.
    Replaced,
    Gone,
}

/// What one file was like when it was last looked at.
#[derive(Default)]
pub struct FileWatch {
    last: Option<Look>,
    has_looked: bool,
    has_seen_it: bool,
}

/// The result of one look.
struct Look {
    bytes: u64,
    modified: Option<SystemTime>,
    ending: Vec<u8>,
}

impl FileWatch {
    /// Looks at the file again. While nothing changes it is not opened, which is slow on Windows.
    pub fn look(&mut self, path: &Path) -> Change {
        let is_first_look = !std::mem::replace(&mut self.has_looked, true);
        if let Ok(change) = self.compare(path) {
            self.has_seen_it = true;
            return change;
        }
        self.last = None;
        // A rebuilt transcript is on no disk. It is read once, and never changes.
        match (self.has_seen_it, is_first_look) {
            (true, _) => Change::Gone,
            (false, true) => Change::Replaced,
            (false, false) => Change::Nothing,
        }
    }

    fn compare(&mut self, path: &Path) -> io::Result<Change> {
        let metadata = path.metadata()?;
        let (bytes, modified) = (metadata.len(), metadata.modified().ok());
        let change = match &self.last {
            Some(last) if last.bytes == bytes && last.modified == modified => return Ok(Change::Nothing),
            Some(last) if last.bytes < bytes && file::bytes_before(path, last.bytes, SAMPLE_BYTES)? == last.ending => {
                Change::Appended
            }
            _ => Change::Replaced,
        };
        self.last = Some(Look { bytes, modified, ending: file::bytes_before(path, bytes, SAMPLE_BYTES)? });
        Ok(change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_is_told_from_replacement() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut watch) = (folder.path().join("log"), FileWatch::default());
        let mut after_writing = |content: &str| {
            std::fs::write(&path, content).unwrap();
            watch.look(&path)
        };
        let changes = ["one\n", "one\ntwo\n", "uno\ndos\ntres\n", "uno\n"].map(&mut after_writing);
        assert_eq!(changes, [Change::Replaced, Change::Appended, Change::Replaced, Change::Replaced]);
        assert_eq!(watch.look(&path), Change::Nothing);
        std::fs::remove_file(&path).unwrap();
        assert_eq!(watch.look(&path), Change::Gone);
        let mut of_no_file = FileWatch::default();
        assert_eq!([of_no_file.look(&path), of_no_file.look(&path)], [Change::Replaced, Change::Nothing]);
    }
}
