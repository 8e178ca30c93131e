//! The one reader: lines into records, with an account of all that was wrong with them.

use std::io::{self, Read};

use super::chunks::{Chunk, Chunks, LINE_LIMIT_MIB};
use super::damage::DamagedLines;
use super::json::mend_surrogates;
use super::recover;
use super::sieve::Sieve;

/// Whatever gives the records of a file their meaning. `'f` is the lifetime of the prefilters that it asks for.
pub trait Consumer<'f> {
    /// Takes the record `json` from line number `line`, and says which record it wants next.
    /// It returns `None` unless `json` is exactly one JSON object.
    fn take(&mut self, json: &str, line: u64) -> Option<Demand<'f>>;

    /// Whether an object found on a damaged line is a record, and not something nested in one.
    /// `before` is the broken text that the object seems to be a value of. It is empty if there is none.
    fn is_record(&self, object: &str, before: &str) -> bool;
}

/// What a consumer wants after the record that it has just taken.
#[derive(Clone, Copy)]
pub enum Demand<'f> {
    EveryLine,
    /// The next line that passes this prefilter.
    Passing(&'f Prefilter),
    Nothing,
}

/// Tests on raw bytes that spare the parser the lines that cannot matter. They may pass too much, never too little.
pub struct Prefilter {
    /// A line must pass this, which is tried on many lines at once.
    pub sieve: Sieve,
    /// A line that has passed the sieve is still skipped if this says so.
    pub is_irrelevant: fn(&[u8]) -> bool,
}

/// A place between two records, from which a later read can go on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReadPoint {
    /// How many bytes of UTF-8 lie before it.
    pub offset: u64,
    /// How many line ends lie before it.
    pub line_ends: u64,
}

/// What a read met besides whole records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineReport {
    /// The lines that were not exactly one record.
    pub damaged: DamagedLines,
    /// Those of them that held more than whole records, so that something may have been lost.
    pub lossy: DamagedLines,
    /// How many of those were over the length limit.
    pub oversized: u64,
    /// Whether the last line was cut off, as it is while the client writes it.
    pub unfinished: bool,
    /// What the first damaged line looks like, for a file that turns out to be no JSON Lines at all.
    pub first_damage: Option<&'static str>,
    /// How many lines a prefilter spared the parser.
    pub skipped: u64,
    /// Where the read ended. An unfinished line lies after it.
    pub end: ReadPoint,
}

impl LineReport {
    /// Adds the report of the next piece of the same file, whose lines were counted from that piece's start.
    pub fn append(&mut self, next: &LineReport) {
        self.damaged.include(&next.damaged.shifted(self.end.line_ends));
        self.lossy.include(&next.lossy.shifted(self.end.line_ends));
        self.oversized += next.oversized;
        self.unfinished = next.unfinished;
        self.first_damage = self.first_damage.or(next.first_damage);
        self.skipped += next.skipped;
        self.end.offset += next.end.offset;
        self.end.line_ends += next.end.line_ends;
    }

    /// Adds the damage that another read of the same file met, counting none of it twice.
    pub fn include(&mut self, other: &LineReport) {
        self.damaged.include(&other.damaged);
        self.lossy.include(&other.lossy);
        self.oversized = self.oversized.max(other.oversized);
    }
}

/// Gives `consumer` the records of `source`, which is UTF-8 and begins at `start`. The first is never skipped.
pub fn read<'f>(source: impl Read, start: ReadPoint, consumer: &mut dyn Consumer<'f>) -> io::Result<LineReport> {
    read_with_limit(source, start, LINE_LIMIT_MIB << 20, consumer)
}

pub(super) fn read_with_limit<'f>(
    source: impl Read,
    start: ReadPoint,
    longest_line: usize,
    consumer: &mut dyn Consumer<'f>,
) -> io::Result<LineReport> {
    let mut chunks = Chunks::new(source, longest_line);
    let report = LineReport { end: start, ..LineReport::default() };
    let mut reader = Reader { report, demand: Demand::EveryLine, consumer };
    while reader.is_wanted() {
        match chunks.next()? {
            Some(Chunk::Lines(lines)) => reader.read_lines(lines),
            Some(Chunk::Oversized { bytes }) => reader.note_oversized(bytes),
            None => break,
        }
    }
    Ok(reader.report)
}

/// The state of one read.
struct Reader<'c, 'f> {
    report: LineReport,
    demand: Demand<'f>,
    consumer: &'c mut dyn Consumer<'f>,
}

/// Where a sieve, running ahead over a chunk, has found its next needle.
struct Lookahead<'f> {
    prefilter: &'f Prefilter,
    /// It is past the end of the chunk if there is no needle.
    needle_at: usize,
}

impl<'f> Reader<'_, 'f> {
    fn is_wanted(&self) -> bool {
        !matches!(self.demand, Demand::Nothing)
    }

    fn line_number(&self) -> u64 {
        self.report.end.line_ends + 1
    }

    fn read_lines(&mut self, chunk: &[u8]) {
        let mut start = 0;
        let mut lookahead = None;
        while start < chunk.len() && self.is_wanted() {
            let Some(length) = memchr::memchr(b'\n', &chunk[start..]) else {
                return self.read_unterminated(&chunk[start..]);
            };
            let end = start + length;
            if self.can_skip(chunk, start..end, &mut lookahead) {
                self.report.skipped += 1;
            } else {
                self.parse(chunk[start..end].trim_ascii(), true);
            }
            self.report.end.offset += length as u64 + 1;
            self.report.end.line_ends += 1;
            start = end + 1;
        }
    }

    /// The last line is always parsed, because only that tells whether the client has finished writing it.
    fn read_unterminated(&mut self, line: &[u8]) {
        self.parse(line.trim_ascii(), false);
        if !self.report.unfinished {
            self.report.end.offset += line.len() as u64;
        }
    }

    fn can_skip(&self, chunk: &[u8], span: std::ops::Range<usize>, lookahead: &mut Option<Lookahead<'f>>) -> bool {
        let Demand::Passing(prefilter) = self.demand else {
            return false;
        };
        let line = chunk[span.clone()].trim_ascii();
        // A line that is plainly damaged may have lost its needle.
        if !line.starts_with(b"{") || !line.ends_with(b"}") {
            return false;
        }
        let needle_at = match lookahead {
            Some(known) if std::ptr::eq(known.prefilter, prefilter) && known.needle_at >= span.start => known.needle_at,
            _ => prefilter.sieve.find(&chunk[span.start..]).map_or(usize::MAX, |offset| span.start + offset),
        };
        *lookahead = Some(Lookahead { prefilter, needle_at });
        needle_at >= span.end || (prefilter.is_irrelevant)(line)
    }

    fn parse(&mut self, line: &[u8], has_line_end: bool) {
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(line);
        if line.trim_start().is_empty() || self.deliver(&line) {
            return;
        }
        let line = mend_surrogates(&line);
        if self.deliver(&line) {
            return;
        }
        let recovered = recover::records(&line, &|object, before| self.consumer.is_record(object, before));
        if !has_line_end && recovered.is_empty() && recover::is_cut_off(&line) {
            self.report.unfinished = true;
            return;
        }
        self.note_damage(describe_damage(&line));
        if !recover::is_all_recovered(&line, &recovered) {
            self.report.lossy.add(self.line_number());
        }
        for record in recovered {
            if self.is_wanted() {
                self.deliver(record);
            }
        }
    }

    /// Hands `json` to the consumer. It is false unless `json` is exactly one record.
    fn deliver(&mut self, json: &str) -> bool {
        let demand = self.consumer.take(json, self.line_number());
        self.demand = demand.unwrap_or(self.demand);
        demand.is_some()
    }

    fn note_oversized(&mut self, bytes: u64) {
        self.note_damage("it has a line over the limit of 256 MiB");
        self.report.lossy.add(self.line_number());
        self.report.oversized += 1;
        self.report.end.offset += bytes;
        self.report.end.line_ends += 1;
    }

    fn note_damage(&mut self, description: &'static str) {
        self.report.damaged.add(self.line_number());
        self.report.first_damage.get_or_insert(description);
    }
}

/// Why a file whose first damaged line is `line` might not be JSON Lines.
fn describe_damage(line: &str) -> &'static str {
    if line.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        "it is binary, or UTF-16 with no byte order mark"
    } else if line.starts_with('[') {
        "it is one JSON array (`jq -c '.[]'` converts it)"
    } else if line == "{" {
        "it is pretty-printed JSON (`jq -c .` converts it)"
    } else {
        "no line holds a JSON object"
    }
}
