//! Reading a transcript's events, and going on later from where the read stopped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Agent, Decoder, FileContext, Want};
use crate::basics::{compressed, text};
use crate::jsonl::{self, Consumer, Demand, LineReport, ReadPoint};
use crate::model::{Drift, Event, UNTYPED};

/// What a visitor wants after the event that it has just seen.
#[derive(Clone, Copy)]
pub enum Next<'w> {
    EveryLine,
    /// Skip ahead to a line that may hold what is wanted.
    Wanted(&'w Want),
    Stop,
}

/// A place in one transcript, with all that the agent has to remember of the lines before it.
pub struct Cursor {
    agent: &'static dyn Agent,
    decoder: Box<dyn Decoder>,
    position: ReadPoint,
}

/// What a read met that was not as it should be.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub lines: LineReport,
    /// How often each drift was met.
    pub drift: BTreeMap<DriftSighting, u64>,
    has_typed_record: bool,
}

/// One drift, in one type of event from one version of the client.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DriftSighting {
    pub client_version: String,
    pub event_type: String,
    pub drift: Drift,
}

impl Cursor {
    /// A cursor at the start of a file that `agent` wrote.
    pub fn new(agent: &'static dyn Agent) -> Cursor {
        Cursor::in_context(agent, FileContext::default())
    }

    /// The same, for a file of which something is known from outside it.
    pub fn in_context(agent: &'static dyn Agent, context: FileContext) -> Cursor {
        Cursor { agent, decoder: agent.decoder(context), position: ReadPoint::default() }
    }

    /// How many bytes of the file's text, as UTF-8, have been read.
    pub fn offset(&self) -> u64 {
        self.position.offset
    }

    /// Gives `visit` the events of `rest`, which is the file's text from [`Cursor::offset`] on, and moves past them.
    /// The first event is always visited. After that, `visit` says what it wants.
    pub fn read<'w>(&mut self, rest: impl Read, visit: &mut dyn FnMut(&dyn Event) -> Next<'w>) -> io::Result<Report> {
        let mut reading = Reading {
            agent: self.agent,
            agent_position: super::position(self.agent),
            decoder: &mut *self.decoder,
            visit,
            report: Report::default(),
        };
        let lines = jsonl::read(rest, self.position, &mut reading)?;
        self.position = lines.end;
        Ok(Report { lines, ..reading.report })
    }
}

/// What `ask` first has to say of an event in the file at `path`. A file that cannot be read says
/// nothing here, and is reported by the query that needs it.
pub fn peek<T>(agent: &'static dyn Agent, path: &Path, ask: impl Fn(&dyn Event) -> Option<T>) -> Option<T> {
    let mut answer = None;
    let bytes = compressed::unpacked(path, File::open(path).ok()?).ok()?;
    let read = Cursor::new(agent).read(text::decoded(bytes), &mut |event| {
        answer = ask(event);
        if answer.is_some() { Next::Stop } else { Next::EveryLine }
    });
    read.ok().and(answer)
}

/// Whether the file at `path` holds a conversation, and not just bookkeeping.
pub fn holds_messages(agent: &'static dyn Agent, path: &Path) -> bool {
    peek(agent, path, |event| event.is_message().then_some(())).is_some()
}

impl Report {
    pub fn is_clean(&self) -> bool {
        self.lines.damaged.count == 0 && self.drift.is_empty()
    }

    /// Why the input is not JSON Lines, if it has damage and no record.
    pub fn not_json_lines(&self) -> Option<&'static str> {
        if self.has_typed_record { None } else { self.lines.first_damage }
    }

    /// Adds the damage and drift of another read of the same file, counting none of it twice.
    pub fn include(&mut self, other: &Report) {
        self.lines.include(&other.lines);
        for (sighting, &count) in &other.drift {
            let most = self.drift.entry(sighting.clone()).or_default();
            *most = count.max(*most);
        }
    }

    /// Adds the report of the next piece of the same file.
    pub fn append(&mut self, next: Report) {
        self.lines.append(&next.lines);
        self.has_typed_record |= next.has_typed_record;
        for (sighting, count) in next.drift {
            *self.drift.entry(sighting).or_default() += count;
        }
    }

    fn see(&mut self, event: &dyn Event) {
        self.has_typed_record = self.has_typed_record || event.type_name() != UNTYPED;
        event.check(&mut |drift| {
            let sighting = DriftSighting {
                client_version: event.client_version().unwrap_or("unknown".into()).into_owned(),
                event_type: event.type_name().into_owned(),
                drift,
            };
            *self.drift.entry(sighting).or_default() += 1;
        });
    }
}

/// The link between the reader of lines and a visitor of events, for the length of one read.
struct Reading<'r, 'w> {
    agent: &'static dyn Agent,
    agent_position: usize,
    decoder: &'r mut dyn Decoder,
    visit: &'r mut dyn FnMut(&dyn Event) -> Next<'w>,
    report: Report,
}

impl<'w> Consumer<'w> for Reading<'_, 'w> {
    fn take(&mut self, json: &str, line: u64) -> Option<Demand<'w>> {
        let mut next = Next::EveryLine;
        let is_record = self.decoder.decode(json, line, &mut |event| {
            self.report.see(event);
            next = (self.visit)(event);
        });
        if !is_record {
            return None;
        }
        Some(match next {
            Next::EveryLine => Demand::EveryLine,
            Next::Wanted(want) => Demand::Passing(want.prefilter(self.agent_position)),
            Next::Stop => Demand::Nothing,
        })
    }

    fn is_record(&self, object: &str, before: &str) -> bool {
        self.agent.is_record(object, before)
    }
}
