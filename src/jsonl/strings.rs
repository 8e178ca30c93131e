//! The strings of a record with their keys, for a search that has to read all of them and can read them as written.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Json;

/// A stretch of a record from one key up to the next, with its escapes as they are written.
pub struct Stretch<'r> {
    /// All of it, key included.
    pub source: &'r str,
    pub key: &'r str,
    /// What follows the key, without the marks that close its object.
    pub value: &'r str,
}

impl<'r> Stretch<'r> {
    /// The value, if it is one string.
    pub fn text(&self) -> Option<Cow<'r, str>> {
        Json::parsed(self.value).text()
    }
}

/// Cuts `record` before each key, and gives the stretches that hold a string.
///
/// It does not parse, which would take several times as long. Every string of the record is in some stretch, so a cut
/// in the wrong place only parts a string from its key. A key named `value` is never cut off from what precedes it,
/// because it means nothing without that, as in `{"name":"PORT","value":"80"}`.
pub fn stretches(record: &str) -> impl Iterator<Item = Stretch<'_>> {
    let mut key = Key { start: 0, end: 0 };
    let all = std::iter::from_fn(move || {
        if key.start == record.len() {
            return None;
        }
        let next = next_key(record, key.end);
        let stretch = Stretch {
            source: &record[key.start..next.start],
            key: record.get(key.start + 1..key.end.saturating_sub(2)).unwrap_or_default(),
            value: without_closing_marks(record[key.end..next.start].trim_ascii_start()),
        };
        key = next;
        Some(stretch)
    });
    all.filter(|stretch| stretch.value.bytes().any(|byte| byte == b'"'))
}

fn without_closing_marks(value: &str) -> &str {
    let marks = value.bytes().rev().take_while(|byte| matches!(byte, b',' | b'}' | b']' | b'{' | b' ')).count();
    &value[..value.len() - marks]
}

/// Where a key stands in a record, from its opening quote to the end of its colon.
struct Key {
    start: usize,
    end: usize,
}

/// The first key after `from`. If there is none, it is an empty one at the end.
fn next_key(record: &str, from: usize) -> Key {
    static KEY_END: LazyLock<Finder> = LazyLock::new(|| Finder::new("\":"));
    let rest = &record.as_bytes()[from..];
    let mut searched = 0;
    while let Some(distance) = KEY_END.find(&rest[searched..]) {
        let unsearched = &rest[searched..searched + distance];
        // Inside a string every quote has a backslash before it.
        if !unsearched.ends_with(b"\\")
            && let Some(quote) = unsearched.iter().rposition(|&byte| byte == b'"')
            && &unsearched[quote..] != b"\"value"
        {
            return Key { start: from + searched + quote, end: from + searched + distance + 2 };
        }
        searched += distance + 2;
    }
    Key { start: record.len(), end: record.len() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_cut_before_each_key() {
        let record = r#"{"a":"x\":1", "n": 2,"o":{"list":["p","q"],"name":"N","value":"V"},"z": "é\\"}"#;
        let found: Vec<[&str; 2]> = stretches(record).map(|stretch| [stretch.key, stretch.value]).collect();
        let expected =
            [["a", r#""x\":1""#], ["list", r#"["p","q""#], ["name", r#""N","value":"V""#], ["z", r#""é\\""#]];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_string_that_looks_like_the_end_of_a_key_is_not_lost() {
        for record in [r#"{"a":":kiwi"}"#, r#"{"a":["b",":kiwi"]}"#, r#"{"a" : "kiwi"}"#, r#"{"a\\":"kiwi"}"#] {
            assert!(stretches(record).any(|stretch| stretch.source.contains("kiwi")), "{record}");
        }
    }
}
