//! The whole records on a damaged line, in linear time.

use serde::de::IgnoredAny;

use super::json::Json;
use super::kind;

/// Where the JSON value that starts `text` ends, or where it stops being JSON.
fn value_end(text: &str) -> Result<usize, usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Err(error)) if !error.is_eof() => Err(error.column().saturating_sub(1)),
        Some(Err(_)) | None => Err(text.len()),
        Some(Ok(_)) => Ok(values.byte_offset()),
    }
}

/// Whether `line` is the start of a record, with nothing wrong but its missing end.
pub fn is_cut_off(line: &str) -> bool {
    let line = line.trim_end_matches(char::REPLACEMENT_CHARACTER);
    // A number cut after its sign or point is reported as a bad number, not as the end of input.
    let line = line.strip_suffix(['-', '+', '.']).unwrap_or(line);
    line.starts_with('{') && value_end(line) == Err(line.len())
}

/// Each attempt resumes at the last brace that the one before had reached, so no byte is read more
/// than a few times.
pub fn records(line: &str) -> Vec<&str> {
    let bytes = line.as_bytes();
    let next_brace = |from: usize| memchr::memchr(b'{', &bytes[from..]).map(|offset| from + offset);
    let mut found = Vec::new();
    let mut cursor = next_brace(0);
    // Whether all so far was whole records, so that the next object cannot be nested in a stub.
    let mut in_step = cursor.is_some_and(|start| bytes[..start].iter().all(|&b| b == 0 || b.is_ascii_whitespace()));
    while let Some(start) = cursor {
        match value_end(&line[start..]) {
            Ok(length) => {
                let (object, after) = line[start..].split_at(length);
                let after = after.trim_start();
                let stands_alone = !after.starts_with([',', '}', ']']);
                // A comma alone after a record is what is left of an array with one record a line.
                in_step = if in_step && (stands_alone || after == ",") {
                    is_typed(object)
                } else {
                    stands_alone && is_record(object)
                };
                found.extend(in_step.then_some(object));
                cursor = next_brace(start + length);
            }
            Err(offset) => {
                in_step = false;
                let broken_at = start + offset;
                let closes_here =
                    line.get(start..broken_at).filter(|_| matches!(bytes.get(broken_at), None | Some(b'{' | 0)));
                found.extend(closes_here.and_then(record_in_place_of_a_value));
                // The next record's brace may have been swallowed by a string that the cut left open.
                let reached = &bytes[start + 1..(broken_at + 1).clamp(start + 1, bytes.len())];
                cursor = match memchr::memrchr(b'{', reached) {
                    Some(offset) if !reached[offset..].contains(&b'}') => Some(start + 1 + offset),
                    _ => next_brace(start + 1 + reached.len()),
                };
            }
        }
    }
    found
}

/// A cut just before a value makes the next record look like that value.
fn record_in_place_of_a_value(stub: &str) -> Option<&str> {
    let stub = stub.trim_end();
    let (before, object) = stub.split_at(start_of_last_object(stub.as_bytes())?);
    // `progress` events really do nest records, under `data`.
    let nested = before.contains("\"data\"") && (before.contains("progress\"") || before.contains("\"message\""));
    (!nested && value_end(object).is_ok() && is_record(object)).then_some(object)
}

fn start_of_last_object(json: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string) = (0usize, false);
    json.ends_with(b"}").then_some(())?;
    (0..json.len()).rev().find(|&at| {
        match json[at] {
            b'"' if json[..at].iter().rev().take_while(|&&b| b == b'\\').count() % 2 == 0 => in_string = !in_string,
            b'}' if !in_string => depth += 1,
            b'{' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}

fn is_typed(object: &str) -> bool {
    Json::parsed(object).get("type").is_string()
}

/// Blocks and messages have a `type` too. A record also names its session, or is of a type that never does.
fn is_record(object: &str) -> bool {
    let fields = Json::parsed(object).entries();
    fields.get("type").text().is_some_and(|name| {
        fields.get("sessionId").is_string()
            || (kind::is_known_type(&name) && !matches!(&*name, "user" | "assistant" | "attachment" | "progress"))
    })
}
