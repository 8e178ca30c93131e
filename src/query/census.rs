//! Raw counts of records, as `jq` would give them. They are the answer of `types`, and a part of that of `stats`.

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::maskable;
use crate::agent::{Agent, Report};
use crate::model::{Author, Event, FastMap};

/// How many records there are of each type, and by each author.
#[derive(Default)]
pub struct Census {
    pub bytes: u64,
    pub damaged: u64,
    pub unfinished: u64,
    pub types: FastMap<String, TypeCount>,
    authors: [RecordCount; Author::ALL.len()],
}

maskable!(Census {} except { bytes, damaged, unfinished, types, authors });

/// Some records and their size.
#[derive(Clone, Copy, Default)]
pub struct RecordCount {
    pub count: u64,
    pub bytes: u64,
}

/// The records of one type.
#[derive(Clone, Copy, Default)]
pub struct TypeCount {
    pub records: RecordCount,
    /// A few words on the type. It is `None` for one that cclog does not know.
    pub meaning: Option<&'static str>,
}

impl RecordCount {
    fn add(&mut self, other: RecordCount) {
        self.count += other.count;
        self.bytes += other.bytes;
    }
}

impl Census {
    pub(super) fn see(&mut self, event: &dyn Event) {
        let one = RecordCount { count: 1, bytes: event.bytes() };
        let name = event.type_name();
        match self.types.get_mut(&*name) {
            Some(known) => known.records.add(one),
            None => drop(self.types.insert(name.into_owned(), TypeCount { records: one, meaning: None })),
        }
        if let Some(author) = event.author() {
            self.authors[author as usize].add(one);
        }
    }

    /// Completes the census of one file, which `agent` wrote and which has `bytes`.
    pub(super) fn finish(&mut self, agent: &dyn Agent, report: &Report, bytes: u64) {
        self.bytes = bytes;
        self.damaged = report.lines.damaged.count;
        self.unfinished = u64::from(report.lines.unfinished);
        for (name, counted) in &mut self.types {
            counted.meaning = agent.describe_type(name);
        }
    }

    pub(super) fn add(&mut self, other: Census) {
        self.bytes += other.bytes;
        self.damaged += other.damaged;
        self.unfinished += other.unfinished;
        for (name, more) in other.types {
            let counted = self.types.entry(name).or_default();
            counted.records.add(more.records);
            counted.meaning = counted.meaning.or(more.meaning);
        }
        for (counted, more) in self.authors.iter_mut().zip(other.authors) {
            counted.add(more);
        }
    }

    pub fn events(&self) -> u64 {
        self.types.values().map(|counted| counted.records.count).sum()
    }

    pub fn by_author(&self, author: Author) -> RecordCount {
        self.authors[author as usize]
    }
}

impl Serialize for Census {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let by_type = |figure: fn(RecordCount) -> u64| -> BTreeMap<&String, u64> {
            self.types.iter().map(|(name, counted)| (name, figure(counted.records))).collect()
        };
        let by_author = BTreeMap::from(Author::ALL.map(|author| (author.name(), self.by_author(author).count)));
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("events", &self.events())?;
        object.serialize_entry("bytes", &self.bytes)?;
        object.serialize_entry("damaged", &self.damaged)?;
        object.serialize_entry("unfinished", &self.unfinished)?;
        object.serialize_entry("types", &by_type(|records| records.count))?;
        object.serialize_entry("type_bytes", &by_type(|records| records.bytes))?;
        object.serialize_entry("user", &by_author)?;
        object.end()
    }
}
