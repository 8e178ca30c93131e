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

/// A value still in its JSON spelling, decoded only if asked for. Empty when the key was missing.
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
    /// `source` has already been parsed as one value.
    pub fn parsed(source: &'a str) -> Self {
        Json(source)
    }

    /// Skips the value of `key`, which `map` has just read from `source`, and notes where it is.
    #[inline]
    pub fn after<M: MapAccess<'a>>(key: &str, source: &'a str, map: &mut M) -> Result<Self, M::Error> {
        let key_end = key.as_ptr().addr().wrapping_sub(source.as_ptr().addr()).saturating_add(key.len());
        match source.get(key_end..).and_then(|rest| rest.strip_prefix('"')) {
            Some(rest) => map.next_value::<IgnoredAny>().map(|_| Json(rest.trim_ascii_start()[1..].trim_ascii_start())),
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

    pub fn is_set(self) -> bool {
        !self.is_missing() && !self.0.starts_with('n')
    }

    pub fn is_boolean(self) -> bool {
        self.0.starts_with(['t', 'f'])
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_true(self) -> bool {
        self.0.starts_with('t')
    }

    pub fn is(self, expected: &str) -> bool {
        self.may_start_with(expected) && self.text().is_some_and(|text| text == expected)
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let rest = self.0.strip_prefix('"')?;
        let end = memchr::memchr2(b'"', b'\\', rest.as_bytes())?;
        if rest.as_bytes()[end] == b'"' { Some(Cow::Borrowed(&rest[..end])) } else { self.decode().map(Cow::Owned) }
    }

    /// The text, unless it is blank.
    pub fn words(self) -> Option<Cow<'a, str>> {
        self.text().filter(|text| !text.trim().is_empty())
    }

    pub fn count(self) -> Option<u64> {
        let is_number = self.0.starts_with(|c: char| c.is_ascii_digit());
        let number = is_number.then(|| f64::deserialize(&mut self.deserializer()))?.ok()?;
        ((0.0..LARGEST_COUNT).contains(&number) && number.fract() == 0.0).then_some(number as u64)
    }

    pub fn get(self, key: &str) -> Json<'a> {
        self.entries().get(key)
    }

    pub fn entries(self) -> Entries<'a> {
        self.is_object().then(|| self.read()).flatten().unwrap_or_default()
    }

    pub fn items(self) -> Vec<Json<'a>> {
        self.0.starts_with('[').then(|| Vec::deserialize(&mut self.deserializer()).ok()).flatten().unwrap_or_default()
    }

    pub fn read<T: Shape<'a>>(self) -> Option<T> {
        let mut value = T::default();
        Lenient { source: self.0, target: &mut value }.deserialize(&mut self.deserializer()).ok().map(|()| value)
    }

    /// Each string and number in the value on a line of its own, after `key: ` if `with_keys`.
    /// A value nested too deeply to decode comes back as it was written.
    pub fn flatten(self, with_keys: bool) -> String {
        fn walk(key: Option<&str>, value: &Value, with_keys: bool, out: &mut String) {
            let leaf = match value {
                Value::Array(items) => return items.iter().for_each(|item| walk(key, item, with_keys, out)),
                Value::Object(map) => return map.iter().for_each(|(key, item)| walk(Some(key), item, with_keys, out)),
                Value::String(text) => Cow::Borrowed(text.as_str()),
                Value::Number(number) if number.is_u64() => Cow::Owned(number.to_string()),
                _ => return,
            };
            if let Some(key) = key.filter(|_| with_keys) {
                out.extend([key, ": "]);
            }
            out.extend([&leaf, "\n"]);
        }
        let Some(value) = self.decode::<Value>() else {
            return self.source().to_owned();
        };
        let mut out = String::new();
        walk(None, &value, with_keys, &mut out);
        out.pop();
        out
    }

    fn decode<T: DeserializeOwned>(self) -> Option<T> {
        T::deserialize(&mut self.deserializer()).or_else(|_| serde_json::from_str(&mend_surrogates(self.source()))).ok()
    }

    fn deserializer(self) -> serde_json::Deserializer<StrRead<'a>> {
        serde_json::Deserializer::from_str(self.0)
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
pub struct Entries<'a>(pub Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Entries<'a> {
    /// Of a repeated key, the last value.
    pub fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| *value).unwrap_or_default()
    }
}

impl<'a> Shape<'a> for Entries<'a> {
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
