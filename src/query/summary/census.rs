//! Raw counts of records, as `jq` would give them.

use std::collections::BTreeMap;

use crate::agent::claude::{Event, Report, UserClass};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: u64,
    pub bytes: u64,
}

#[derive(Default)]
pub struct Census {
    pub bytes: u64,
    pub damaged: u64,
    pub unfinished: u64,
    pub types: BTreeMap<String, Tally>,
    /// By [`UserClass::name`].
    pub user: BTreeMap<&'static str, Tally>,
}

impl Tally {
    fn add(&mut self, other: Tally) {
        self.count += other.count;
        self.bytes += other.bytes;
    }
}

impl Census {
    pub fn see(&mut self, event: &Event) {
        let one = Tally { count: 1, bytes: event.bytes() };
        let name = event.type_name();
        match self.types.get_mut(&*name) {
            Some(tally) => tally.add(one),
            None => drop(self.types.insert(name.into_owned(), one)),
        }
        if let Some(class) = event.user_class() {
            self.user.entry(class.name()).or_default().add(one);
        }
    }

    pub fn end_file(&mut self, report: &Report, bytes: u64) {
        self.bytes += bytes;
        self.damaged += report.damaged.len() as u64;
        self.unfinished += u64::from(report.unfinished);
    }

    pub fn add(&mut self, other: Census) {
        self.bytes += other.bytes;
        self.damaged += other.damaged;
        self.unfinished += other.unfinished;
        other.types.into_iter().for_each(|(name, tally)| self.types.entry(name).or_default().add(tally));
        other.user.into_iter().for_each(|(name, tally)| self.user.entry(name).or_default().add(tally));
    }

    pub fn events(&self) -> u64 {
        self.types.values().map(|tally| tally.count).sum()
    }

    /// Every class, also those that did not occur.
    pub fn user_classes(&self) -> impl Iterator<Item = (UserClass, Tally)> {
        UserClass::ALL.into_iter().map(|class| (class, self.user.get(class.name()).copied().unwrap_or_default()))
    }
}
