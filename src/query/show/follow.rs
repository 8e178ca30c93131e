//! A conversation that is kept up to date while its client writes it.

use super::{ShowRequest, ShowResponse, respond};
use crate::basics::error::Result;
use crate::store::{Change, GrowingThread, RootRequest, Run, Store};

/// One request of `show`, asked again whenever its file changes. Only what was added is read.
pub struct Follower {
    request: ShowRequest,
    thread: GrowingThread,
}

/// What a follower found when it looked.
pub enum Update {
    Unchanged,
    /// This is the whole answer to the request, as it is now.
    Changed(Box<ShowResponse>),
    /// The file is not there. It may come back.
    Gone,
}

impl Follower {
    pub fn new(store: &Store, request: ShowRequest) -> Follower {
        let key = store.thread_of(request.place.file);
        Follower { request, thread: GrowingThread::new(store, key, request.keep(key)) }
    }

    /// Changes which part of the conversation later answers hold.
    pub fn set_extent(&mut self, extent: super::Extent) {
        self.request.extent = extent;
    }

    /// The store to poll from now on. It is a new one if the thread has gone on in a file that `store` lacks.
    pub fn look_for_further_files(&mut self, store: Store, roots: &RootRequest) -> Store {
        let old = self.request.place.file;
        if store[old.session].agent.goes_on_in_further_files()
            && let Ok(new) = Store::open(&Run::default(), roots)
            && let Some(file) = new.file_at(store[old].path())
            && new.files_of(new.thread_of(file)).len() > store.files_of(store.thread_of(old)).len()
        {
            self.request.place.file = file;
            return new;
        }
        store
    }

    /// Reads what is new. The first call reads all of the file. `store` must be the one that the request is for.
    pub fn poll(&mut self, store: &Store, run: &Run) -> Result<Update> {
        let key = store.thread_of(self.request.place.file);
        match self.thread.catch_up(store, run, key) {
            Change::Nothing => return Ok(Update::Unchanged),
            Change::Gone => return Ok(Update::Gone),
            Change::Appended | Change::Replaced => run.stop_if_cancelled()?,
        }
        Ok(Update::Changed(Box::new(respond(store, run, &self.request, self.thread.thread())?)))
    }
}
