//! Gathering what each API reply was billed for.

use std::sync::Arc;

use crate::model::{Bill, Event};
use crate::store::{Occurrence, Run, SessionKey, Store};

/// A bill that shares its model's id with the other bills of its file.
pub type SharedBill = Bill<Arc<str>>;

/// The bills of one file so far. Give it the file's replies in order.
pub struct BillReader {
    session: SessionKey,
    bills: Vec<Occurrence<SharedBill>>,
    last_model: Arc<str>,
}

impl BillReader {
    pub fn new(session: SessionKey) -> BillReader {
        BillReader { session, bills: Vec::new(), last_model: Arc::default() }
    }

    pub fn see(&mut self, event: &dyn Event) {
        let (Some(identity), Some(bill)) = (event.reply(), event.bill()) else {
            return;
        };
        let mut bill = bill.with_names(|model| {
            if *self.last_model != *model {
                self.last_model = model.into();
            }
            self.last_model.clone()
        });
        // The lines of one reply mostly follow each other. Merging those here saves memory.
        match self.bills.last_mut() {
            Some(last) if last.identity.original == identity.original => last.item.merge(&mut bill),
            _ => self.bills.push(Occurrence { session: self.session, identity, time: event.time(), item: bill }),
        }
    }

    pub fn finish(mut self) -> Vec<Occurrence<SharedBill>> {
        self.bills.shrink_to_fit();
        self.bills
    }
}

/// Leaves one bill for each reply, with the best figures that any file has for it.
pub fn keep_one_of_each(store: &Store, run: &Run, bills: &mut Vec<Occurrence<SharedBill>>) {
    store.merge_copies(run, bills, |kept, copy| kept.merge(&mut copy.item));
}
