//! What the property tests of every layer share.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// A quick run that tries the same cases every time.
pub fn seeded() -> Config {
    Config { cases: 48, rng_seed: RngSeed::Fixed(20_260_704), failure_persistence: None, ..Config::default() }
}

/// The same JSON with all but ASCII escaped, as Python writes it.
pub fn in_ascii(value: &Value) -> String {
    let spell = |unit: u16| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    value.to_string().encode_utf16().map(spell).collect()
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
