//! The reader against damage, and against input that arrives in pieces.

use std::io::{self, Read};

use proptest::prelude::*;
use serde::de::IgnoredAny;
use serde_json::json;

use super::reader::read_with_limit;
use super::*;
use crate::testing::seeded;

/// Hands out at most `step` bytes a read.
struct Trickle<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.bytes).take(self.step as u64).read(buffer)
    }
}

/// Keeps each record and its line. Its records name a session, as those of real logs do.
#[derive(Default)]
struct Collector {
    records: Vec<String>,
    lines: Vec<u64>,
}

impl Consumer<'static> for Collector {
    fn take(&mut self, json: &str, line: u64) -> Option<Demand<'static>> {
        if !json.starts_with('{') || serde_json::from_str::<IgnoredAny>(json).is_err() {
            return None;
        }
        self.records.push(json.to_owned());
        self.lines.push(line);
        Some(Demand::EveryLine)
    }

    fn is_record(&self, object: &str, _before: &str) -> bool {
        Json::parsed(object).get("session").is_string()
    }
}

fn sources(input: impl Read, limit: usize) -> (Vec<String>, LineReport) {
    let mut collector = Collector::default();
    let report =
        read_with_limit(crate::basics::text::decoded(input), ReadPoint::default(), limit, &mut collector).unwrap();
    (collector.records, report)
}

fn events(bytes: impl AsRef<[u8]>) -> (Vec<String>, LineReport) {
    sources(bytes.as_ref(), 1 << 20)
}

fn records() -> impl Strategy<Value = Vec<String>> {
    let record = r#"[a-c{}\[\]"\\:, \n梅🍑]{0,12}"#.prop_map(|text| {
        json!({"body": {"type": "inner", "list": [text, -1.5, true, null, {"type": "leaf"}]}, "session": "s", "type": "outer"}).to_string()
    });
    prop::collection::vec(record, 2..6)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_size_of_reads_changes_nothing(records in records(), step in 1usize..70, utf16: bool) {
        let text = records.join("\r\n");
        let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes: Vec<u8> = if utf16 { wide } else { text.into() };
        let (got, report) = sources(Trickle { bytes: &bytes, step }, 1 << 20);
        prop_assert_eq!((got, report.damaged.listed, report.unfinished), (records, vec![], false));
    }

    #[test]
    fn a_file_cut_anywhere_is_unfinished_and_keeps_the_rest(records in records()) {
        let (last, before) = records.split_last().unwrap();
        for cut in 1..last.len() {
            let (got, report) = events([(before.join("\n") + "\n").as_bytes(), &last.as_bytes()[..cut]].concat());
            prop_assert_eq!((got.as_slice(), report.damaged.listed, report.unfinished), (before, vec![], true), "cut at {}", cut);
        }
    }

    #[test]
    fn a_stub_cut_anywhere_loses_no_record_beside_it(records in records()) {
        let (stub, whole) = (records[0].as_bytes(), records[1].as_bytes());
        for cut in 1..stub.len() {
            let stub = &stub[..cut];
            for (line, count) in [(vec![stub, whole], 1), (vec![whole, stub], 1), (vec![stub, b"\0\0", whole, whole], 2), (vec![stub], 0)] {
                let (got, report) = events([line.concat(), b"\n".into()].concat());
                prop_assert_eq!((got, report.damaged.listed), (vec![records[1].clone(); count], vec![1]), "{}", String::from_utf8_lossy(&line.concat()));
            }
        }
    }

    #[test]
    fn a_junk_line_loses_no_record(records in records(), junk in prop::collection::vec(any::<u8>(), 0..60), at in 0usize..2) {
        let mut lines: Vec<Vec<u8>> = records.iter().map(|record| record.clone().into()).collect();
        lines.insert(at, [b"#".as_slice(), &junk].concat());
        let (got, report) = events(lines.join(&b'\n'));
        prop_assert_eq!((got, report.damaged.listed[0]), (records, at as u64 + 1));
    }

    #[test]
    fn a_read_goes_on_from_wherever_the_writer_had_got_to(records in records()) {
        let whole = records.join("\n") + "\n";
        for written in 0..whole.len() {
            let mut collector = Collector::default();
            let first = read(&whole.as_bytes()[..written], ReadPoint::default(), &mut collector).unwrap();
            let second = read(&whole.as_bytes()[first.end.offset as usize..], first.end, &mut collector).unwrap();
            prop_assert_eq!(&collector.records, &records);
            prop_assert_eq!(collector.lines, Vec::from_iter(1..=records.len() as u64));
            prop_assert_eq!((first.damaged.listed, second.damaged.listed), (vec![], vec![]));
        }
    }
}

#[test]
fn a_line_over_the_limit_is_skipped_and_one_at_it_is_read() {
    let line = |length: usize| format!(r#"{{"type":"x","a":"{}"}}"#, "y".repeat(length - 19));
    let (got, report) = sources([line(100), line(101), line(50), line(5000)].join("\n").as_bytes(), 100);
    assert_eq!((got, report.damaged.listed, report.oversized), (vec![line(100), line(50)], vec![2, 4], 2));
}

#[test]
fn recovery_does_not_go_quadratic() {
    // Each of these would take hours, not fail, if a scan restarted at every brace.
    for piece in [r#"{"a":"#, "{", r#"{"a":{}"#, r#"{"\\"#, "{}", r#"{"a":[{}"#] {
        assert_eq!(events(piece.repeat(100_000) + "\n").1.damaged.listed, [1], "{piece}");
    }
}
