//! The reader against damage, and its fast paths against the plain one.

use std::io::{self, Read};

use proptest::prelude::*;
use serde_json::json;

use super::reader::read_with_limit;
use super::*;
use crate::testing::{self, seeded};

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

fn sources(input: impl Read, limit: usize) -> (Vec<String>, Report) {
    let mut sources = Vec::new();
    let keep = |event: &Event| {
        sources.push(event.source.to_owned());
        Next::Line
    };
    let report = read_with_limit(input, limit, &Sieve::EVERY_LINE, keep).unwrap();
    (sources, report)
}

fn events(bytes: impl AsRef<[u8]>) -> (Vec<String>, Report) {
    sources(bytes.as_ref(), 1 << 20)
}

fn one<T>(json: &str, ask: impl Fn(&Event) -> T) -> T {
    let mut answers = Vec::new();
    let report = read(format!("{json}\n").as_bytes(), &Sieve::EVERY_LINE, |event| {
        answers.push(ask(event));
        Next::Line
    });
    assert_eq!((answers.len(), report.unwrap().damaged), (1, vec![]), "{json}");
    answers.remove(0)
}

fn said(event: &Event, role: Role) -> String {
    event.parts().iter().filter_map(|part| part.text(role)).collect::<Vec<_>>().join("|")
}

fn records() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(
        testing::record("[a-c{}\\[\\]\"\\\\:, \n梅🍑]{0,12}").prop_map(|record| record.to_string()),
        2..6,
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_size_of_reads_changes_nothing(records in records(), step in 1usize..70, utf16: bool) {
        let text = records.join("\r\n");
        let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes: Vec<u8> = if utf16 { wide } else { text.into() };
        let (got, report) = sources(Trickle { bytes: &bytes, step }, 1 << 20);
        prop_assert_eq!((got, report.damaged, report.unfinished), (records, vec![], false));
    }

    #[test]
    fn a_file_cut_anywhere_is_unfinished_and_keeps_the_rest(records in records()) {
        let (last, before) = records.split_last().unwrap();
        for cut in 1..last.len() {
            let (got, report) = events([(before.join("\n") + "\n").as_bytes(), &last.as_bytes()[..cut]].concat());
            prop_assert_eq!((got.as_slice(), report.damaged, report.unfinished), (before, vec![], true), "cut at {}", cut);
        }
    }

    #[test]
    fn a_stub_cut_anywhere_loses_no_record_beside_it(records in records()) {
        let (stub, whole) = (records[0].as_bytes(), records[1].as_bytes());
        for cut in 1..stub.len() {
            let stub = &stub[..cut];
            for (line, count) in [(vec![stub, whole], 1), (vec![whole, stub], 1), (vec![stub, b"\0\0", whole, whole], 2), (vec![stub], 0)] {
                let (got, report) = events([line.concat(), b"\n".into()].concat());
                prop_assert_eq!((got, report.damaged), (vec![records[1].clone(); count], vec![1]), "{}", String::from_utf8_lossy(&line.concat()));
            }
        }
    }

    #[test]
    fn a_junk_line_loses_no_record(records in records(), junk in prop::collection::vec(any::<u8>(), 0..60), at in 0usize..2) {
        let mut lines: Vec<Vec<u8>> = records.iter().map(|record| record.clone().into()).collect();
        lines.insert(at, [b"#".as_slice(), &junk].concat());
        let (got, report) = events(lines.join(&b'\n'));
        prop_assert_eq!((got, report.damaged[0]), (records, at as u64 + 1));
    }

    #[test]
    fn escaping_every_character_changes_no_part(record in testing::record("[a-c\"\\\\ 梅🍑]{0,12}"), seed: u64) {
        let all = |event: &Event| (event.type_name().into_owned(), event.time, Role::ALL.map(|role| said(event, role)));
        prop_assert_eq!(one(&testing::respelt(&record, seed), all), one(&record.to_string(), all));
    }

    #[test]
    fn ordinary_tool_traffic_holds_no_speech(a in testing::record("[a-c]{1,3}"), b in testing::record("[a-c]{1,3}"), seed: u64) {
        let (a, b) = (a.to_string(), if seed % 2 == 0 { b.to_string() } else { testing::respelt(&b, seed) });
        for line in (0..=a.len()).map(|cut| format!("{}{b}", &a[..cut])).filter(|line| traffic::is_ordinary(line.as_bytes())) {
            for record in events(format!("{line}\n")).0 {
                let speech = |event: &Event| [Role::Human, Role::Assistant, Role::Thinking, Role::Injected].map(|role| said(event, role)).concat();
                prop_assert_eq!(one(&record, speech), "", "{}", line);
            }
        }
    }

    #[test]
    fn the_sieve_for_replies_passes_every_reply(record in testing::record("[a-c]{0,3}"), seed: u64) {
        let line = testing::respelt(&record, seed);
        prop_assert!(record["type"] != "assistant" || Needles::default().replies().sieve().find(line.as_bytes()).is_some());
    }
}

#[test]
fn a_record_nested_in_a_progress_stub_is_not_recovered() {
    let inner = json!({"type": "user", "sessionId": "s", "uuid": "u", "message": {"content": "hi"}});
    let line = format!(r#"{{"type":"progress","data":{{"message":{inner},"type":"agent_progress"}},"sessionId":"s"}}"#);
    for cut in 1..line.len() {
        assert_eq!(events(format!("{}\n", &line[..cut])).0, [""; 0], "cut at {cut}");
        assert_eq!(events(format!("{}\n", &line[cut..])).0, [""; 0], "cut before {cut}");
    }
}

#[test]
fn a_line_over_the_limit_is_skipped_and_one_at_it_is_read() {
    let line = |length: usize| format!(r#"{{"type":"x","a":"{}"}}"#, "y".repeat(length - 19));
    let (got, report) = sources([line(100), line(101), line(50), line(5000)].join("\n").as_bytes(), 100);
    assert_eq!((got, report.damaged, report.oversized), (vec![line(100), line(50)], vec![2, 4], 2));
}

#[test]
fn recovery_does_not_go_quadratic() {
    // Each of these would take hours, not fail, if a scan restarted at every brace.
    for piece in [r#"{"a":"#, "{", r#"{"a":{}"#, r#"{"\\"#, "{}", r#"{"a":[{}"#] {
        assert_eq!(events(piece.repeat(100_000) + "\n").1.damaged, [1], "{piece}");
    }
}

#[test]
fn odd_values_cost_only_their_field() {
    for (json, words) in [
        (r#"{"type":"user","message":{"content":"a\ud83db \ud83c\udf51"},"\ud800":1}"#, "a\u{fffd}b 🍑"),
        (r#"{"type":"user","message":{"content":[{"type":"text","text":"\\ud83d \udc00"}]}}"#, "\\ud83d \u{fffd}"),
        (r#"{"type":"x","type":"user","message":{"content":"old"},"message":{"content":"new"}}"#, "new"),
        (r#"{"type":"user","message":{"content":"old"},"message":null}"#, ""),
        (
            r#"{"type":"user","cwd":[1e999],"isMeta":"no","message":{"usage":7,"content":[3,{"type":"text","text":"ok"}]}}"#,
            "ok",
        ),
    ] {
        assert_eq!(one(json, |event| said(event, Role::Human)), words, "{json}");
    }
}

#[test]
fn each_rule_of_authorship() {
    for (content, flags, class) in [
        (json!([{"type": "tool_result"}]), json!({"isMeta": true}), "tool_result"),
        (json!("summary"), json!({"isCompactSummary": true}), "injected"),
        (json!("hello"), json!({"origin": {"kind": "a-new-kind"}}), "injected"),
        (json!("[Request interrupted by user for tool use]"), json!({"isSidechain": true}), "interrupt"),
        (json!("look"), json!({"isSidechain": true}), "subagent"),
        (json!("<command-message>x</command-message>"), json!({}), "command"),
        (json!("<bash-input>ls</bash-input>"), json!({}), "command"),
        (json!("<bash-stderr>no</bash-stderr>"), json!({}), "injected"),
        (json!("<task-notification> is odd"), json!({"promptSource": "typed"}), "human"),
        (json!("<teammate-message id=1>go"), json!({}), "injected"),
        (json!("Implement the following plan:\n# A"), json!({}), "injected"),
        (json!("Implement the following plan: none"), json!({}), "human"),
        (json!("Unknown skill: x"), json!({}), "injected"),
        (json!("nightly"), json!({"promptSource": "sdk"}), "scripted"),
        (json!(" <system-reminder>a</system-reminder><ide_selection>b</ide_selection>"), json!({}), "injected"),
        (json!([{"type": "image"}]), json!({}), "human"),
        (json!("<div> breaks"), json!({}), "human"),
    ] {
        let mut record = flags;
        (record["type"], record["message"]) = ("user".into(), json!({"content": content}));
        assert_eq!(one(&record.to_string(), |event| event.user_class().unwrap().name()), class, "{record}");
    }
}

#[test]
fn the_persons_words_inside_a_tool_result() {
    let refusal = "The user doesn't want to proceed with this tool use.";
    for (content, is_error, words) in [
        (format!("{refusal} STOP."), true, ""),
        (
            format!("{refusal} the user said:\nkeep it\n\nNote: The user's next message may correct you."),
            true,
            "keep it",
        ),
        (format!("{refusal} Their reason for the rejection: too slow"), true, "too slow"),
        (format!("{refusal} the user said:\nThe user wants to clarify these questions."), true, ""),
        (format!("{refusal} the user said:\na file that quotes this"), false, ""),
        (r#"User has answered your questions: "Which?"="Redis", "When?"="Now". Go on."#.into(), false, "Redis\nNow"),
    ] {
        let record = json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": content, "is_error": is_error}]}});
        assert_eq!(one(&record.to_string(), |event| said(event, Role::Human)), words, "{content}");
    }
}
