//! The one reader: lines into events, with an account of all that was wrong with them.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::drift::Drift;
use super::event::Event;
use super::json::mend_surrogates;
use super::lines::{Block, Blocks, LINE_LIMIT_MIB};
use super::sieve::Sieve;
use super::{recover, traffic};
use crate::basics::text;

/// What a visitor wants after the event that it has just seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Line,
    /// The next line that passes the sieve.
    Match,
    /// The same, but not an ordinary tool call or result.
    MatchInSpeech,
    Stop,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Events with a `type`, among those that were parsed.
    pub records: u64,
    /// The lines that were not exactly one record.
    pub damaged: Vec<u64>,
    /// How many of those were over the length limit.
    pub oversized: u64,
    /// Whether the last line was cut off, as it is while the client writes it.
    pub unfinished: bool,
    /// How often each drift was met, by client version and event type.
    pub drift: BTreeMap<(String, String, Drift), u64>,
    /// What the first damaged line looks like.
    first_damage: Option<&'static str>,
}

impl Report {
    pub fn is_clean(&self) -> bool {
        self.damaged.is_empty() && self.drift.is_empty()
    }

    /// Why the input is not JSON Lines, if it has damage and no record.
    pub fn not_json_lines(&self) -> Option<&'static str> {
        self.first_damage.filter(|_| self.records == 0)
    }

    /// Adds the damage and drift of another pass over the same file, counting none of it twice.
    pub fn include(&mut self, pass: &Report) {
        self.damaged.extend(&pass.damaged);
        self.damaged.sort_unstable();
        self.damaged.dedup();
        self.oversized = self.oversized.max(pass.oversized);
        for (drift, &count) in &pass.drift {
            let most = self.drift.entry(drift.clone()).or_default();
            *most = count.max(*most);
        }
    }

    fn damage(&mut self, line: u64, looks: impl FnOnce() -> &'static str) {
        self.damaged.push(line);
        self.first_damage.get_or_insert_with(looks);
    }
}

/// Gives `visit` the events of `source` in order, from the first. It may then ask to skip to what
/// passes `sieve`.
pub fn read(source: impl Read, sieve: &Sieve, visit: impl FnMut(&Event) -> Next) -> io::Result<Report> {
    read_with_limit(source, LINE_LIMIT_MIB << 20, sieve, visit)
}

pub(super) fn read_with_limit(
    source: impl Read,
    limit: usize,
    sieve: &Sieve,
    mut visit: impl FnMut(&Event) -> Next,
) -> io::Result<Report> {
    let mut blocks = Blocks::new(text::decoded(source), limit);
    let mut reader = Reader { report: Report::default(), line: 0, next: Next::Line, visit: &mut visit };
    while reader.next != Next::Stop {
        match blocks.next()? {
            Some(Block::Lines(block)) => reader.block(block, sieve),
            Some(Block::Oversized) => {
                reader.line += 1;
                reader.report.oversized += 1;
                reader.report.damage(reader.line, || "it has a line over the limit of 256 MiB");
            }
            None => break,
        }
    }
    Ok(reader.report)
}

struct Reader<'v> {
    report: Report,
    line: u64,
    next: Next,
    visit: &'v mut dyn FnMut(&Event) -> Next,
}

impl Reader<'_> {
    fn block(&mut self, block: &[u8], sieve: &Sieve) {
        let mut start = 0;
        // The sieve runs ahead over many lines at once. This is where it last stopped.
        let mut needle: Option<usize> = None;
        while start < block.len() && self.next != Next::Stop {
            let end = memchr::memchr(b'\n', &block[start..]).map_or(block.len(), |length| start + length);
            let line = block[start..end].trim_ascii();
            self.line += 1;
            // A line that is plainly damaged may have lost its needle, so it is never skipped.
            let skippable = self.next != Next::Line && line.starts_with(b"{") && line.ends_with(b"}");
            if skippable && needle.is_none_or(|at| at < start) {
                needle = Some(sieve.find(&block[start..]).map_or(usize::MAX, |offset| start + offset));
            }
            let matters = || {
                needle.is_some_and(|at| at < end) && !(self.next == Next::MatchInSpeech && traffic::is_ordinary(line))
            };
            if !skippable || matters() {
                self.parse(line, end < block.len());
            }
            start = end + 1;
        }
    }

    fn parse(&mut self, line: &[u8], terminated: bool) {
        let (line, _) = encoding_rs::UTF_8.decode_with_bom_removal(line);
        if line.trim_start().is_empty() || self.record(&line) {
            return;
        }
        let recovered = recover::records(&line);
        if !terminated && recovered.is_empty() && recover::is_cut_off(&line) {
            self.report.unfinished = true;
            return;
        }
        self.report.damage(self.line, || looks_like(&line));
        for record in recovered {
            if self.next != Next::Stop {
                self.record(record);
            }
        }
    }

    /// False unless `json` is exactly one record.
    fn record(&mut self, json: &str) -> bool {
        self.event(json) || (json.starts_with('{') && self.event(&mend_surrogates(json)))
    }

    fn event(&mut self, json: &str) -> bool {
        let line = self.line;
        let see = |event: &mut Event| {
            self.report.records += u64::from(event.record.kind.is_string());
            event.check(|drift| {
                let version = event.version().unwrap_or("unknown".into()).into_owned();
                *self.report.drift.entry((version, event.type_name().into_owned(), drift)).or_default() += 1;
            });
            self.next = (self.visit)(event);
        };
        Event::parse(json, line, see).is_some()
    }
}

fn looks_like(line: &str) -> &'static str {
    match line {
        _ if line.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
            "it is binary, or UTF-16 with no byte order mark"
        }
        _ if line.starts_with('[') => "it is one JSON array (`jq -c '.[]'` converts it)",
        "{" => "it is pretty-printed JSON (`jq -c .` converts it)",
        _ => "no line holds a JSON object",
    }
}
