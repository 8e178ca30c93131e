//! Gathering what each API call was billed for.

use std::sync::Arc;

use crate::agent::{Next, Topic, Want};
use crate::basics::error::Result;
use crate::basics::time::Time;
use crate::model::{Bill, Event, RunningTotal};
use crate::store::{Occurrence, Run, SessionKey, Store};

/// A call's bill, and the git branch at the time. It shares its names with the other bills of its file.
pub struct Billed {
    pub bill: Bill<Arc<str>>,
    pub branch: Option<Arc<str>>,
    pub is_reply: bool,
}

/// A running total, and where it stands among the replies of its file. It has no time of its own.
pub struct LoggedTotal {
    pub total: RunningTotal,
    pub session: SessionKey,
    /// The identity of the reply before it.
    pub last_reply: Option<u64>,
    /// The time of that reply, or of the start of the count if that is later.
    pub time: Time,
    pub branch: Option<Arc<str>>,
    /// The time of the reply after it. It covers what the session was billed for until then.
    pub until: Option<Time>,
}

/// The bills and the running totals of some files, with all their copies.
#[derive(Default)]
pub struct LoggedBills {
    pub bills: Vec<Occurrence<Billed>>,
    pub totals: Vec<LoggedTotal>,
}

impl LoggedBills {
    /// Adds those of `sessions`.
    pub fn read(&mut self, store: &Store, run: &Run, sessions: &[SessionKey]) -> Result<()> {
        let want = Want::topics(&[Topic::Bills]);
        let scanned = store.scan(run, sessions, |file| {
            let mut reader = BillReader::new(file.key.session);
            store.read(run, file, |event| {
                reader.see(event);
                Next::Wanted(&want)
            });
            reader.finish()
        })?;
        self.bills.reserve(scanned.iter().map(|scanned| scanned.value.bills.len()).sum());
        scanned.into_iter().for_each(|scanned| self.append(scanned.value));
        Ok(())
    }

    pub fn append(&mut self, more: LoggedBills) {
        self.bills.extend(more.bills);
        self.totals.extend(more.totals);
    }
}

impl Billed {
    /// Takes the better figures from another report of the same call.
    pub fn merge(&mut self, other: &mut Billed) {
        self.bill.merge(&mut other.bill);
        self.is_reply |= other.is_reply;
    }
}

/// The bills of one file so far. Give it the file's events in order.
pub struct BillReader {
    session: SessionKey,
    found: LoggedBills,
    last_model: Arc<str>,
    last_branch: Arc<str>,
}

impl BillReader {
    pub fn new(session: SessionKey) -> BillReader {
        BillReader { session, found: LoggedBills::default(), last_model: Arc::default(), last_branch: Arc::default() }
    }

    pub fn finish(mut self) -> LoggedBills {
        self.found.bills.shrink_to_fit();
        self.found
    }

    pub fn see(&mut self, event: &dyn Event) {
        let Some((identity, bill)) = event.bill() else {
            return self.see_running_total(event);
        };
        let item = Billed {
            // A charge that names no model goes with the one before it.
            bill: bill.with_names(|model| shared(&model, &mut self.last_model)),
            branch: event.branch().map(|branch| shared(&branch, &mut self.last_branch)),
            is_reply: event.reply().is_some(),
        };
        let mut next = Occurrence { session: self.session, identity, time: event.time(), item };
        match self.found.bills.last_mut() {
            // The lines of one reply mostly follow each other. Merging those here saves memory.
            Some(last) if last.identity.original == identity.original => last.item.merge(&mut next.item),
            _ => {
                let open_totals = self.found.totals.iter_mut().rev().take_while(|total| total.until.is_none());
                open_totals.for_each(|total| total.until = next.time);
                self.found.bills.push(next);
            }
        }
    }

    fn see_running_total(&mut self, event: &dyn Event) {
        let Some(total) = event.running_total() else { return };
        let last_reply = self.found.bills.iter().rfind(|bill| bill.item.is_reply);
        self.found.totals.push(LoggedTotal {
            session: self.session,
            last_reply: last_reply.map(|reply| reply.identity.original),
            time: last_reply.and_then(|reply| reply.time).map_or(total.since, |time| time.max(total.since)),
            branch: last_reply.and_then(|reply| reply.item.branch.clone()),
            until: None,
            total,
        });
    }
}

/// `name`, without a new allocation if it is the same as the `last` one. An empty name stands for that one too.
fn shared(name: &str, last: &mut Arc<str>) -> Arc<str> {
    if !name.is_empty() && **last != *name {
        *last = name.into();
    }
    last.clone()
}
