//! A thread that is read again and again while its client writes it.

use std::path::PathBuf;

use super::growth::{Change, FileWatch};
use super::threads::{ThreadKey, feed, want_for};
use super::{Run, Store};
use crate::agent::Cursor;
use crate::model::{Keep, Thread, ThreadBuilder};

/// A thread that is kept up to date while its client writes it. Only what was added is read.
/// It knows its files by their paths, so it outlives the stores that it is given.
pub struct GrowingThread {
    keep: Keep<'static>,
    builder: ThreadBuilder<'static>,
    files: Vec<GrowingFile>,
}

/// How far one file has been read, and what tells whether the read can go on.
struct GrowingFile {
    path: PathBuf,
    cursor: Cursor,
    watch: FileWatch,
}

impl GrowingThread {
    pub fn new(store: &Store, key: ThreadKey, keep: Keep<'static>) -> GrowingThread {
        GrowingThread { keep, builder: store.builder(key, keep), files: Vec::new() }
    }

    /// Reads what is new, and says what had happened to the thread. The first call reads all of it.
    pub fn catch_up(&mut self, store: &Store, run: &Run, key: ThreadKey) -> Change {
        let files = store.files_of(key);
        let mut change = if self.files.len() < files.len() { Change::Appended } else { Change::Nothing };
        let last_known = self.files.len().saturating_sub(1);
        for (index, known) in self.files.iter_mut().enumerate() {
            let is_same_file = files.get(index).is_some_and(|file| file.path() == known.path);
            match if is_same_file { known.watch.look(&known.path) } else { Change::Replaced } {
                Change::Nothing => {}
                Change::Gone => return Change::Gone,
                Change::Appended if index == last_known && change != Change::Replaced => change = Change::Appended,
                Change::Appended | Change::Replaced => change = Change::Replaced,
            }
        }
        match change {
            Change::Nothing => return change,
            Change::Replaced => *self = GrowingThread::new(store, key, self.keep),
            Change::Appended | Change::Gone => {}
        }

        let first_unread = self.files.len().saturating_sub(1);
        for file in &files[self.files.len()..] {
            let mut watch = FileWatch::default();
            watch.look(file.path());
            self.files.push(GrowingFile { path: file.path().to_owned(), cursor: store.cursor(file), watch });
        }
        let want = want_for(&self.keep);
        for (index, (file, known)) in files.iter().zip(&mut self.files).enumerate().skip(first_unread) {
            store.read_on(run, file, &mut known.cursor, |event| feed(&mut self.builder, index, event, want, run));
        }
        change
    }

    /// The thread as far as it has been read.
    pub fn thread(&self) -> Thread {
        self.builder.clone().finish()
    }
}
