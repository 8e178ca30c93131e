//! A conversation that is kept up to date while its client writes it.

use super::{ShowRequest, ShowResponse, respond};
use crate::agent::{Cursor, Next};
use crate::basics::error::Result;
use crate::model::ConversationBuilder;
use crate::store::{Change, FileWatch, Run, Store};

/// One request of `show`, asked again whenever its file changes. Only what was added is read.
pub struct Follower {
    request: ShowRequest,
    watch: FileWatch,
    cursor: Cursor,
    builder: ConversationBuilder,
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
        let file = &store[request.place.file];
        let builder = ConversationBuilder::new(request.detail(), file.subagent.is_some());
        Follower { request, watch: FileWatch::default(), cursor: store.cursor(file), builder }
    }

    /// Changes which part of the conversation later answers hold.
    pub fn set_extent(&mut self, extent: super::Extent) {
        self.request.extent = extent;
    }

    /// Reads what is new. The first call reads all of the file. `store` must be the one that the request is for.
    pub fn poll(&mut self, store: &Store, run: &Run) -> Result<Update> {
        let file = &store[self.request.place.file];
        match self.watch.look(file.path()) {
            Change::Nothing => return Ok(Update::Unchanged),
            Change::Gone => return Ok(Update::Gone),
            Change::Appended => {}
            Change::Replaced => {
                self.cursor = store.cursor(file);
                self.builder = ConversationBuilder::new(self.request.detail(), file.subagent.is_some());
            }
        }
        store.read_on(run, file, &mut self.cursor, |event| {
            self.builder.see(event);
            if run.is_cancelled() { Next::Stop } else { Next::EveryLine }
        });
        run.stop_if_cancelled()?;
        let conversation = store.with_subagents(run, file, self.builder.clone().finish());
        Ok(Update::Changed(Box::new(respond(store, run, &self.request, &conversation)?)))
    }
}
