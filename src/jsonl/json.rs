//! JSON values that are decoded late. One of the wrong type reads as missing.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::{Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess};
use serde_json::Value;
use serde_json::de::StrRead;
use serde_json::value::RawValue;

use super::shape::{Lenient, Shape};
use crate::basics::text::pattern;

/// No count in a log comes near this, and sums of counts below it cannot overflow.
const LARGEST_COUNT: f64 = 1e12;

/// A value that is still in its JSON spelling, and is decoded only if asked for. It is empty if its key was missing.
///
/// It is the rest of the line from where the value starts, since serde tells where a key is but
/// not where a skipped value ends. `RawValue` does tell, at the price of parsing the value twice.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(&'a str);

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Json(raw.get()))
    }
}

impl<'a> Json<'a> {
    /// Wraps `source`, which has already been parsed as one value.
    pub fn parsed(source: &'a str) -> Self {
        Json(source)
    }

    /// Skips the value of `key`, which `map` has just read from `source`, and notes where it is.
    #[inline]
    pub fn after<M: MapAccess<'a>>(key: &str, source: &'a str, map: &mut M) -> Result<Self, M::Error> {
        // serde lends out a key as a slice of the source, so its address tells where it stands.
        let key_end = key.as_ptr().addr().wrapping_sub(source.as_ptr().addr()).saturating_add(key.len());
        match source.get(key_end..).and_then(|rest| rest.strip_prefix('"')) {
            Some(rest) => {
                map.next_value::<IgnoredAny>()?;
                let after_the_colon = &rest.trim_ascii_start()[1..];
                Ok(Json(after_the_colon.trim_ascii_start()))
            }
            // A key with an escape in it was decoded into a copy.
            None => map.next_value(),
        }
    }

    /// The value and nothing after it.
    pub fn source(self) -> &'a str {
        Json::deserialize(&mut self.deserializer()).unwrap_or_default().0
    }

    /// Whether `ascii` may be in the value, by a test that decodes nothing.
    pub fn may_hold(self, ascii: &str) -> bool {
        self.0.contains(ascii) || self.0.contains("\\u")
    }

    /// Whether this may be a string that starts with `ascii`, by a test that decodes nothing.
    pub fn may_start_with(self, ascii: &str) -> bool {
        let unescaped = |rest: &'a str| rest.bytes().take_while(|&byte| byte != b'\\');
        self.0.strip_prefix('"').is_none_or(|rest| unescaped(rest).zip(ascii.bytes()).all(|(a, b)| a == b))
    }

    pub fn is_missing(self) -> bool {
        self.0.is_empty()
    }

    /// Whether the value is there, and is not `null`.
    pub fn is_set(self) -> bool {
        !self.is_missing() && !self.0.starts_with('n')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    /// Whether the value is what an optional flag may be: true, false, `null` or missing.
    pub fn is_flag(self) -> bool {
        self.0.starts_with(['t', 'f']) || !self.is_set()
    }

    pub fn is_false(self) -> bool {
        self.0.starts_with('f')
    }

    pub fn is_true(self) -> bool {
        self.0.starts_with('t')
    }

    /// Whether the value is the string `expected`.
    pub fn is(self, expected: &str) -> bool {
        self.may_start_with(expected) && self.text().is_some_and(|text| text == expected)
    }

    /// The value, if it is a string. One without escapes is borrowed from the line.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let rest = self.0.strip_prefix('"')?;
        let end = memchr::memchr2(b'"', b'\\', rest.as_bytes())?;
        if rest.as_bytes()[end] == b'"' { Some(Cow::Borrowed(&rest[..end])) } else { self.decode().map(Cow::Owned) }
    }

    /// The text, unless it is blank.
    pub fn words(self) -> Option<Cow<'a, str>> {
        self.text().filter(|text| !text.trim().is_empty())
    }

    /// The value, if it is a whole number that is not negative. `12.0` and `1e3` are such numbers too.
    pub fn count(self) -> Option<u64> {
        if !self.0.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        // Nearly every count is a few plain digits, which need no parser.
        let digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        if digits < 10 && !self.0[digits..].starts_with(['.', 'e', 'E']) {
            return self.0[..digits].parse().ok();
        }
        let number = f64::deserialize(&mut self.deserializer()).ok()?;
        if number < LARGEST_COUNT && number.fract() == 0.0 { Some(number as u64) } else { None }
    }

    /// The member `key` of an object. Each call parses the object, so use [`Json::members`] for several.
    pub fn get(self, key: &str) -> Json<'a> {
        self.members().get(key)
    }

    /// The members of an object. Any other value has none.
    pub fn members(self) -> Members<'a> {
        if self.is_object() { self.read() } else { Members::default() }
    }

    /// The items of an array. Any other value has none.
    pub fn items(self) -> Vec<Json<'a>> {
        if self.is_array() { Vec::deserialize(&mut self.deserializer()).unwrap_or_default() } else { Vec::new() }
    }

    /// The value as a lenient struct, which stays at its default if the value has another type.
    pub fn read<T: Shape<'a>>(self) -> T {
        let mut value = T::default();
        let outcome = Lenient { source: self.0, target: &mut value }.deserialize(&mut self.deserializer());
        if outcome.is_ok() { value } else { T::default() }
    }

    /// Each string, number and boolean in the value on a line of its own.
    pub fn values_as_lines(self) -> String {
        self.leaves_as_lines(|_key, leaf, lines| lines.push_str(leaf))
    }

    /// The same as [`Json::values_as_lines`], with each value after `key: `.
    pub fn pairs_as_lines(self) -> String {
        self.leaves_as_lines(|key, leaf, lines| match key {
            Some(key) => lines.extend([key, ": ", leaf]),
            None => lines.push_str(leaf),
        })
    }

    /// A value that is nested too deeply to decode comes back as it was written.
    fn leaves_as_lines(self, write: fn(Option<&str>, &str, &mut String)) -> String {
        let Some(value) = self.decode::<Value>() else {
            return self.source().to_owned();
        };
        let mut lines = String::new();
        each_leaf(None, &value, &mut |key, leaf| {
            write(key, leaf, &mut lines);
            lines.push('\n');
        });
        lines.pop();
        lines
    }

    fn decode<T: DeserializeOwned>(self) -> Option<T> {
        T::deserialize(&mut self.deserializer()).or_else(|_| serde_json::from_str(&mend_surrogates(self.source()))).ok()
    }

    fn deserializer(self) -> serde_json::Deserializer<StrRead<'a>> {
        serde_json::Deserializer::from_str(self.0)
    }
}

/// Visits each string, number and boolean in `value`, with the nearest key above it.
fn each_leaf(key: Option<&str>, value: &Value, visit: &mut impl FnMut(Option<&str>, &str)) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| each_leaf(key, item, visit)),
        Value::Object(members) => members.iter().for_each(|(key, item)| each_leaf(Some(key), item, visit)),
        Value::String(text) => visit(key, text),
        Value::Number(_) | Value::Bool(_) => visit(key, &value.to_string()),
        Value::Null => {}
    }
}

/// Replaces each half of a surrogate pair that stands alone, as when a client cut an emoji in two.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\\\\|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|(\\u(?i:d[89a-f][0-9a-f]{2}))")
    });
    ESCAPE.replace_all(
        json,
        |found: &Captures| if found.get(1).is_some() { r"\ufffd".into() } else { found[0].to_owned() },
    )
}

/// An object's members, in order.
#[derive(Default)]
pub struct Members<'a>(pub Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Members<'a> {
    /// The value of `key`. If the key is repeated, it is the last value.
    pub fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| *value).unwrap_or_default()
    }
}

impl<'a> Shape<'a> for Members<'a> {
    fn read_object<M: MapAccess<'a>>(&mut self, source: &'a str, mut map: M) -> Result<(), M::Error> {
        // These keys can be anyone's words, so they are read as leniently as values.
        while let Some(key) = map.next_key::<Json>()? {
            let key = key.text().unwrap_or_default();
            let value = Json::after(&key, source, &mut map)?;
            self.0.push((key, value));
        }
        Ok(())
    }
}
