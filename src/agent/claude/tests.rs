//! Who said what in Claude Code's records, and each prefilter against a plain read.

use proptest::prelude::*;
use proptest::test_runner::Config;
use serde_json::json;

use super::{Claude, samples};
use crate::agent::testing::{self, check_prefilters, said};
use crate::model::{Event, Role};
use crate::testing::{in_ascii, respelt, seeded};

fn one<T>(json: &str, ask: impl Fn(&dyn Event) -> T) -> T {
    testing::only_event(&Claude, json, ask)
}

fn records_on(line: &str) -> Vec<String> {
    testing::events(&Claude, &format!("{line}\n"), None, |event| event.source().to_owned())
}

proptest! {
    #![proptest_config(Config { cases: 300, ..seeded() })]

    #[test]
    fn escaping_every_character_changes_no_part(record in samples::record("[a-c\"\\\\ 梅🍑]{0,12}"), seed: u64) {
        let all = |event: &dyn Event| (event.type_name().into_owned(), event.time(), Role::ALL.map(|role| said(event, role)));
        prop_assert_eq!(one(&respelt(&record, seed), all), one(&record.to_string(), all));
    }

    #[test]
    fn no_prefilter_skips_what_is_wanted(record in samples::record("[a-c]{1,3}"), seed: u64) {
        for line in [record.to_string(), in_ascii(&record), respelt(&record, seed)] {
            check_prefilters(&Claude, &format!("{{}}\n{line}\n"));
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_prefilter_skips_a_record_that_is_glued_to_a_stub(stub in samples::record("[a-c]{1,3}"), record in samples::record("[a-c]{1,3}")) {
        let stub = stub.to_string();
        for cut in (0..=stub.len()).step_by(5).filter(|&cut| stub.is_char_boundary(cut)) {
            check_prefilters(&Claude, &format!("{{}}\n{}{record}\n", &stub[..cut]));
        }
    }

    #[test]
    fn a_stub_cut_anywhere_loses_no_record_after_it(stub in samples::record("[a-c]{1,3}"), record in samples::record("[a-c]{1,3}")) {
        prop_assume!(stub["type"] != "progress");
        let (stub, record) = (stub.to_string(), record.to_string());
        for cut in (1..stub.len()).filter(|&cut| stub.is_char_boundary(cut)) {
            prop_assert_eq!(records_on(&format!("{}{record}", &stub[..cut])), [record.as_str()], "after {}", &stub[..cut]);
        }
    }
}

#[test]
fn a_record_nested_in_a_progress_stub_is_not_recovered() {
    let inner = json!({"type": "user", "sessionId": "s", "uuid": "u", "message": {"content": "hi"}});
    let line = format!(r#"{{"type":"progress","data":{{"message":{inner},"type":"agent_progress"}},"sessionId":"s"}}"#);
    for cut in 1..line.len() {
        assert_eq!(records_on(&line[..cut]), [""; 0], "cut at {cut}");
        assert_eq!(records_on(&line[cut..]), [""; 0], "cut before {cut}");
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
        assert_eq!(one(&record.to_string(), |event| event.author().unwrap().name()), class, "{record}");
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
