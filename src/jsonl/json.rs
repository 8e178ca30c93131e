//! JSON values that are decoded late. One of the wrong type reads as missing.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::parser::{NotJson, Parser};
use super::shape::Shape;
use crate::basics::text::pattern;

/// No count in a log comes near this, and sums of counts below it cannot overflow.
const LARGEST_COUNT: f64 = 1e12;

/// A value that is still in its JSON spelling, and is decoded only if asked for. It is `None` if its key was missing.
#[derive(Clone, Copy, Default)]
pub struct Json<'a>(Option<&'a str>);

impl<'a> Json<'a> {
    /// Wraps `source`, which has already been parsed as one value.
    pub fn parsed(source: &'a str) -> Self {
        Json(Some(source))
    }

    /// The value as it is written. It is empty if the value is missing.
    pub fn source(self) -> &'a str {
        self.0.unwrap_or_default()
    }

    /// Whether `ascii` may be in the value, by a test that decodes nothing.
    pub fn may_hold(self, ascii: &str) -> bool {
        self.source().contains(ascii) || self.source().contains("\\u")
    }

    /// Whether this may be a string that starts with `ascii`, by a test that decodes nothing.
    pub fn may_start_with(self, ascii: &str) -> bool {
        let unescaped = |rest: &'a str| rest.bytes().take_while(|&byte| byte != b'\\');
        self.source().strip_prefix('"').is_none_or(|rest| unescaped(rest).zip(ascii.bytes()).all(|(a, b)| a == b))
    }

    pub fn is_missing(self) -> bool {
        self.source().is_empty()
    }

    /// Whether the value is there, and is not `null`.
    pub fn is_set(self) -> bool {
        !self.is_missing() && !self.source().starts_with('n')
    }

    pub fn is_string(self) -> bool {
        self.source().starts_with('"')
    }

    pub fn is_object(self) -> bool {
        self.source().starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.source().starts_with('[')
    }

    /// Whether the value is what an optional flag may be: true, false, `null` or missing.
    pub fn is_flag(self) -> bool {
        self.source().starts_with(['t', 'f']) || !self.is_set()
    }

    pub fn is_false(self) -> bool {
        self.source().starts_with('f')
    }

    pub fn is_true(self) -> bool {
        self.source().starts_with('t')
    }

    /// Whether the value is the string `expected`, which has no quote or backslash.
    pub fn is(self, expected: &str) -> bool {
        match self.source().strip_prefix('"').and_then(|rest| rest.strip_prefix(expected)) {
            Some(rest) => rest.starts_with('"'),
            None => self.may_start_with(expected) && self.text().is_some_and(|text| text == expected),
        }
    }

    /// The value, if it is a string. One without escapes is borrowed from the line.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let written = self.source().strip_prefix('"')?.strip_suffix('"')?;
        match memchr::memchr(b'\\', written.as_bytes()) {
            None => Some(Cow::Borrowed(written)),
            Some(_) => self.decode().map(Cow::Owned),
        }
    }

    /// The text, unless it is blank.
    pub fn words(self) -> Option<Cow<'a, str>> {
        self.text().filter(|text| !text.trim().is_empty())
    }

    /// The value, if it is a whole number that is not negative. `12.0` and `1e3` are such numbers too.
    pub fn count(self) -> Option<u64> {
        if !self.source().starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        // Nearly every count is a few plain digits.
        let number = match self.source().parse::<u32>() {
            Ok(count) => return Some(count.into()),
            Err(_) => self.decode::<f64>()?,
        };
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
        let (mut parser, mut items) = (Parser::new(self.source()), Vec::new());
        let is_whole =
            self.is_array() && parser.each_item(|parser| parser.value().map(|item| items.push(item))).is_ok();
        if is_whole { items } else { Vec::new() }
    }

    /// The value as a lenient struct, which stays at its default if the value has another type.
    pub fn read<T: Shape<'a>>(self) -> T {
        let mut value = T::default();
        if value.read(&mut Parser::new(self.source())).is_ok() { value } else { T::default() }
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
        T::deserialize(&mut serde_json::Deserializer::from_str(self.source())).ok()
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
    fn read(&mut self, parser: &mut Parser<'a>) -> Result<(), NotJson> {
        self.0.clear();
        if !parser.is_at_an_object() {
            return parser.value().map(drop);
        }
        let mut before_the_key = parser.rest();
        let mut key_length = parser.first_key()?.map(<[u8]>::len);
        while let Some(length) = key_length {
            // The parser lends a key only until its next step, so the key is taken from the text, with its quotes.
            let key = Json::parsed(&before_the_key.trim_start_matches(|c| c != '"')[..length + 2]);
            self.0.push((key.text().unwrap_or_default(), parser.value()?));
            before_the_key = parser.rest();
            key_length = parser.next_key()?.map(<[u8]>::len);
        }
        Ok(())
    }
}
