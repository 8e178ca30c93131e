//! Which session was it? It ranks sessions for words as people remember them.
//!
//! A [`Library`] reads what was said, run and printed. A [`Catalogue`] is the selected part of that, with each passage
//! in the session that it belongs to. [`Results`] are a catalogue in the order that some words give it.
//! The `find` command does each step once. The browser keeps the library, and repeats the other two.

mod catalogue;
mod library;
mod reading;
mod response;
mod results;

use std::sync::Arc;

pub use catalogue::Catalogue;
pub use library::Library;
pub use response::{FindResponse, FoundSession, Preview, QuotedPassage};
pub use results::Results;

use crate::basics::error::{Error, Result};
use crate::query::ranking::Query;
use crate::store::{Run, Selection, Store};

/// What the person remembers, and where to look.
pub struct FindRequest {
    pub words: String,
    /// How many sessions to give.
    pub limit: usize,
    pub selection: Selection,
}

pub fn find(store: &Store, run: &Run, request: &FindRequest) -> Result<FindResponse> {
    if request.words.trim().is_empty() {
        return Err(Error::bad_request("there are no words to look for").hint("`cclog sessions` lists every session"));
    }
    let mut library = Library::for_one_query(request.selection.clone(), Query::parse(&request.words));
    library.read(store, run, &store.everything())?;
    let catalogue = Arc::new(Catalogue::new(&library, store, run));
    drop(library);
    Ok(Results::new(catalogue, &request.words).response(store, 0..request.limit, None))
}
