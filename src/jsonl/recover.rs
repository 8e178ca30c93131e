//! Finding the whole records on a damaged line, in linear time.
//!
//! A client that is killed while it writes leaves a stub: the start of a record. The next record then
//! follows on the same line, at times after NUL bytes. Two whole records can also be glued together.
//! The difficulty is that records hold nested objects, which must not pass for records.

use serde::de::IgnoredAny;

use super::json::Json;

/// Says whether an object is a record, given the stub that it seems to be a value of. See `Consumer::is_record`.
type RecordTest<'t> = &'t dyn Fn(&str, &str) -> bool;

/// How far the JSON value at the start of some text goes.
#[derive(PartialEq)]
enum ObjectExtent {
    /// It is whole, and has this length.
    Whole(usize),
    /// It stops being JSON at this offset, which is the text's length if it is merely cut off.
    BrokenAt(usize),
}

fn extent(text: &str) -> ObjectExtent {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => ObjectExtent::Whole(values.byte_offset()),
        Some(Err(error)) if !error.is_eof() => ObjectExtent::BrokenAt(error.column().saturating_sub(1)),
        Some(Err(_)) | None => ObjectExtent::BrokenAt(text.len()),
    }
}

/// Whether `line` is the start of a record, with nothing wrong but its missing end.
pub fn is_cut_off(line: &str) -> bool {
    let line = line.trim_end_matches(char::REPLACEMENT_CHARACTER);
    // A number cut after its sign or point is reported as a bad number, not as the end of input.
    let line = line.strip_suffix(['-', '+', '.']).unwrap_or(line);
    line.starts_with('{') && extent(line) == ObjectExtent::BrokenAt(line.len())
}

/// The whole records on `line`, in order.
///
/// It tries to parse an object at one opening brace after another. A failed attempt never starts again
/// further back than the last brace that it reached, so no byte is read more than a few times.
pub fn records<'l>(line: &'l str, is_record: RecordTest) -> Vec<&'l str> {
    let mut found = Vec::new();
    let mut next_start = next_brace(line, 0);
    // While only whole records have gone before, the next object cannot be nested in a stub.
    let mut follows_no_stub = next_start.is_some_and(|start| is_padding(&line[..start]));
    while let Some(start) = next_start {
        match extent(&line[start..]) {
            ObjectExtent::Whole(length) => {
                let (object, after) = line[start..].split_at(length);
                let after = after.trim_start();
                let is_followed_like_a_value = after.starts_with([',', '}', ']']);
                // A comma alone after a record is what is left of an array with one record a line.
                let is_whole_record = if follows_no_stub && (!is_followed_like_a_value || after == ",") {
                    Json::parsed(object).get("type").is_string()
                } else {
                    !is_followed_like_a_value && is_record(object, "")
                };
                if is_whole_record {
                    found.push(object);
                }
                follows_no_stub = is_whole_record;
                next_start = next_brace(line, start + length);
            }
            ObjectExtent::BrokenAt(offset) => {
                let broken_at = start + offset;
                let ends_like_a_record = matches!(line.as_bytes().get(broken_at), None | Some(b'{' | 0));
                if ends_like_a_record && let Some(stub) = line.get(start..broken_at) {
                    found.extend(record_in_place_of_a_value(stub, is_record));
                }
                follows_no_stub = false;
                next_start = brace_after_failure(line, start, broken_at);
            }
        }
    }
    found
}

/// Whether `line` holds nothing but `records`, which were found on it, and padding.
pub fn is_all_recovered(line: &str, records: &[&str]) -> bool {
    let weight = |text: &str| text.bytes().filter(|&byte| !is_padding_byte(byte)).count();
    weight(line) == records.iter().map(|record| weight(record)).sum::<usize>()
}

/// Whether `text` is only what a file system or an editor puts between records.
fn is_padding(text: &str) -> bool {
    text.bytes().all(is_padding_byte)
}

fn is_padding_byte(byte: u8) -> bool {
    byte == 0 || byte.is_ascii_whitespace()
}

fn next_brace(line: &str, from: usize) -> Option<usize> {
    memchr::memchr(b'{', &line.as_bytes()[from..]).map(|offset| from + offset)
}

/// Where to try next. A stub that is cut inside a string swallows the next record's opening brace,
/// so the last brace that the failed attempt reached comes first, unless it was closed again.
fn brace_after_failure(line: &str, start: usize, broken_at: usize) -> Option<usize> {
    let reached = &line.as_bytes()[start + 1..(broken_at + 1).clamp(start + 1, line.len())];
    match memchr::memrchr(b'{', reached) {
        Some(offset) if !reached[offset..].contains(&b'}') => Some(start + 1 + offset),
        _ => next_brace(line, start + 1 + reached.len()),
    }
}

/// A stub that is cut just before a value makes the next record look like that value.
fn record_in_place_of_a_value<'l>(stub: &'l str, is_record: RecordTest) -> Option<&'l str> {
    let stub = stub.trim_end();
    let (before, object) = stub.split_at(start_of_last_object(stub.as_bytes())?);
    let is_whole = matches!(extent(object), ObjectExtent::Whole(_));
    if is_whole && is_record(object, before) { Some(object) } else { None }
}

/// The opening brace that matches the closing one at the end of `json`.
fn start_of_last_object(json: &[u8]) -> Option<usize> {
    if !json.ends_with(b"}") {
        return None;
    }
    let mut depth = 0usize;
    let mut is_in_string = false;
    for at in (0..json.len()).rev() {
        match json[at] {
            b'"' if !ends_with_an_escape(&json[..at]) => is_in_string = !is_in_string,
            b'}' if !is_in_string => depth += 1,
            b'{' if !is_in_string => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(at);
        }
    }
    None
}

fn ends_with_an_escape(json: &[u8]) -> bool {
    let backslashes = json.iter().rev().take_while(|&&byte| byte == b'\\').count();
    backslashes % 2 == 1
}
