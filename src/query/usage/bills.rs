//! Gathering what each API reply was billed for.

use std::sync::Arc;

use crate::model::{Bill, Charge, Event};
use crate::store::{Occurrence, Run, SessionKey, Store};

/// A reply's bill, and the git branch at the time. It shares its names with the other bills of its file.
pub struct Billed {
    pub bill: Bill<Arc<str>>,
    pub branch: Option<Arc<str>>,
}

impl Billed {
    /// The main charge, and then any extra ones.
    pub fn charges(&self) -> impl Iterator<Item = &Charge<Arc<str>>> {
        std::iter::once(&self.bill.main).chain(&self.bill.extras)
    }
}

/// The bills of one file so far. Give it the file's replies in order.
pub struct BillReader {
    session: SessionKey,
    bills: Vec<Occurrence<Billed>>,
    last_model: Arc<str>,
    last_branch: Arc<str>,
}

impl BillReader {
    pub fn new(session: SessionKey) -> BillReader {
        BillReader { session, bills: Vec::new(), last_model: Arc::default(), last_branch: Arc::default() }
    }

    pub fn see(&mut self, event: &dyn Event) {
        let (Some(identity), Some(bill)) = (event.reply(), event.bill()) else {
            return;
        };
        let mut bill = bill.with_names(|model| shared(&model, &mut self.last_model));
        // The lines of one reply mostly follow each other. Merging those here saves memory.
        if let Some(last) = self.bills.last_mut()
            && last.identity.original == identity.original
        {
            last.item.bill.merge(&mut bill);
            return;
        }
        let branch = event.branch().map(|branch| shared(&branch, &mut self.last_branch));
        let item = Billed { bill, branch };
        self.bills.push(Occurrence { session: self.session, identity, time: event.time(), item });
    }

    pub fn finish(mut self) -> Vec<Occurrence<Billed>> {
        self.bills.shrink_to_fit();
        self.bills
    }
}

/// `name`, without a new allocation if it is the same as the `last` one.
fn shared(name: &str, last: &mut Arc<str>) -> Arc<str> {
    if **last != *name {
        *last = name.into();
    }
    last.clone()
}

/// Leaves one bill for each reply, with the best figures that any file has for it.
pub fn keep_one_of_each(store: &Store, run: &Run, bills: &mut Vec<Occurrence<Billed>>) {
    store.merge_copies(run, bills, |kept, copy| kept.bill.merge(&mut copy.item.bill));
}
