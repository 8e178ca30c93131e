//! Lenient JSON on top of serde: a value of the wrong type costs that value, never its record.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::text::pattern;

/// No count in a log comes near this, and sums of counts below it cannot overflow.
const LARGEST_COUNT: f64 = 1e12;

/// A value still in its JSON spelling, decoded only if asked for. Empty when the key was missing.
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

    pub fn source(self) -> &'a str {
        self.0
    }

    pub fn is_missing(self) -> bool {
        self.0.is_empty()
    }

    pub fn is_set(self) -> bool {
        !matches!(self.0, "" | "null")
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is(self, expected: &str) -> bool {
        self.text().is_some_and(|text| text == expected)
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        match memchr::memchr(b'\\', inner.as_bytes()) {
            None => Some(Cow::Borrowed(inner)),
            Some(_) => self.decode().map(Cow::Owned),
        }
    }

    /// The text, unless it is blank.
    pub fn words(self) -> Option<Cow<'a, str>> {
        self.text().filter(|text| !text.trim().is_empty())
    }

    pub fn count(self) -> Option<u64> {
        let number: f64 = self.0.parse().ok()?;
        ((0.0..LARGEST_COUNT).contains(&number) && number.fract() == 0.0).then_some(number as u64)
    }

    pub fn get(self, key: &str) -> Json<'a> {
        self.entries().get(key)
    }

    pub fn entries(self) -> Entries<'a> {
        match self.is_object() {
            true => serde_json::Deserializer::from_str(self.0).deserialize_map(Entries::default()).unwrap_or_default(),
            false => Entries::default(),
        }
    }

    pub fn items(self) -> Vec<Json<'a>> {
        match self.0.starts_with('[') {
            true => serde_json::from_str(self.0).unwrap_or_default(),
            false => Vec::new(),
        }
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
            return self.0.to_owned();
        };
        let mut out = String::new();
        walk(None, &value, with_keys, &mut out);
        out.pop();
        out
    }

    fn decode<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_str(self.0).or_else(|_| serde_json::from_str(&mend_surrogates(self.0))).ok()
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

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, value)) = map.next_entry::<Json, Json>()? {
            self.0.push((key.text().unwrap_or_default(), value));
        }
        Ok(self)
    }
}

/// A part of a record that is read in the same pass as the record. It takes the JSON types that it
/// knows; any other leaves it at its default.
pub trait Shape<'a>: Default {
    fn from_object<M: MapAccess<'a>>(mut map: M) -> Result<Self, M::Error> {
        while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(Self::default())
    }

    fn from_array<S: SeqAccess<'a>>(mut items: S) -> Result<Self, S::Error> {
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Self::default())
    }

    fn from_string(_text: impl Into<Cow<'a, str>>) -> Self {
        Self::default()
    }
}

/// Reads any JSON value as the shape `T`.
#[derive(Default)]
pub struct Lenient<T>(PhantomData<T>);

impl<'a, T: Shape<'a>> DeserializeSeed<'a> for Lenient<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! default_for {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $scalar)?) -> Result<T, E> { Ok(T::default()) })*
    };
}

impl<'a, T: Shape<'a>> Visitor<'a> for Lenient<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<M: MapAccess<'a>>(self, map: M) -> Result<T, M::Error> {
        T::from_object(map)
    }

    fn visit_seq<S: SeqAccess<'a>>(self, items: S) -> Result<T, S::Error> {
        T::from_array(items)
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<T, E> {
        Ok(T::from_string(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(T::from_string(text.to_owned()))
    }

    default_for!(visit_unit(), visit_bool(bool), visit_u64(u64), visit_i64(i64), visit_f64(f64));
}

impl<'a> Shape<'a> for Cow<'a, str> {
    fn from_string(text: impl Into<Cow<'a, str>>) -> Self {
        text.into()
    }
}

/// Declares a struct that is read from an object. `serde(derive)` will not do: it rejects a
/// repeated key, and a field of another type loses the whole record.
macro_rules! object {
    ($(#[$doc:meta])* $name:ident {
        $($key:literal => $field:ident,)*
        $(; $($nested_key:literal => $nested:ident: $shape:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name<'a> {
            /// False if the value was missing, or no object.
            #[allow(dead_code, reason = "every object has it, and only some are asked")]
            pub present: bool,
            $(pub $field: $crate::log::json::Json<'a>,)*
            $($(pub $nested: $shape,)*)?
        }

        impl<'a> $crate::log::json::Shape<'a> for $name<'a> {
            fn from_object<M: serde::de::MapAccess<'a>>(mut map: M) -> Result<Self, M::Error> {
                use $crate::log::json::Lenient;
                let mut object = Self { present: true, ..Self::default() };
                while let Some(key) = map.next_key_seed(Lenient::<std::borrow::Cow<str>>::default())? {
                    match &*key {
                        $($key => object.$field = map.next_value()?,)*
                        $($($nested_key => object.$nested = map.next_value_seed(Lenient::default())?,)*)?
                        _ => drop(map.next_value::<serde::de::IgnoredAny>()?),
                    }
                }
                Ok(object)
            }
        }
    };
}
pub(super) use object;
