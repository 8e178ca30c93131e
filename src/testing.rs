//! Invented records for the property tests.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub fn seeded() -> Config {
    Config { cases: 48, rng_seed: RngSeed::Fixed(20_260_704), failure_persistence: None, ..Config::default() }
}

/// A record of one of the kinds that hold text, with `text` in it.
pub fn record(text: impl Strategy<Value = String>) -> impl Strategy<Value = Value> {
    (0..8, text).prop_map(|(kind, text)| {
        let message = |kind: &str, content: Value| json!({"type": kind, "message": {"role": kind, "content": content}});
        let mut record = match kind {
            0 => message("user", json!(text)),
            1 => message("user", json!([{"type": "tool_result", "tool_use_id": "t", "content": text}])),
            2 => message("user", json!([{"type": "tool_result", "content": [{"type": "text", "text": text}]}])),
            3 => message("user", json!(format!("<command-name>/x</command-name><command-args>{text}</command-args>"))),
            4 => message("assistant", json!([{"type": "text", "text": text}])),
            5 => message("assistant", json!([{"type": "thinking", "thinking": text}])),
            6 => message("assistant", json!([{"type": "tool_use", "name": "T", "input": {"a": [text, -1.5, true, null]}}])),
            _ => json!({"type": "attachment", "attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": text}}),
        };
        (record["sessionId"], record["timestamp"]) = ("s".into(), "2026-07-04T07:00:00.000Z".into());
        record
    })
}

/// The same JSON as another writer might spell it: spaced out, with characters escaped as `seed` says.
pub fn respelt(value: &Value, seed: u64) -> String {
    let string = |text: &str| {
        let spell = |(at, c): (usize, char)| match seed.rotate_left(2 * (at + text.len()) as u32) % 8 {
            0 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
            1 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04X}")).collect(),
            _ if c == '/' => "\\/".into(),
            _ => {
                let quoted = Value::from(c.to_string()).to_string();
                quoted[1..quoted.len() - 1].to_owned()
            }
        };
        format!("\"{}\"", text.chars().enumerate().map(spell).collect::<String>())
    };
    let joined = |members: Vec<String>| members.join(" , ");
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[ {} ]", joined(items.iter().map(|item| respelt(item, seed)).collect())),
        Value::Object(map) => {
            format!(
                "{{ {} }}",
                joined(
                    map.iter().rev().map(|(key, item)| format!("{} : {}", string(key), respelt(item, seed))).collect()
                )
            )
        }
        scalar => scalar.to_string(),
    }
}
