//! Lenient structs on top of serde: a value of the wrong type costs that value, never its record.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// A part of a record that is read in the same pass as the record. It takes the JSON types that it
/// knows; any other leaves it at its default. Records are large, so it is filled in place.
pub trait Shape<'a>: Default {
    fn read_object<M: MapAccess<'a>>(&mut self, _source: &'a str, map: M) -> Result<(), M::Error> {
        IgnoredAny.visit_map(map).map(drop)
    }

    fn read_array<S: SeqAccess<'a>>(&mut self, _source: &'a str, items: S) -> Result<(), S::Error> {
        IgnoredAny.visit_seq(items).map(drop)
    }

    fn read_string(&mut self, _text: impl Into<Cow<'a, str>>) {}
}

/// Reads any JSON value of `source` into `target`.
pub struct Lenient<'a, 't, T> {
    pub source: &'a str,
    pub target: &'t mut T,
}

impl<'a, T: Shape<'a>> DeserializeSeed<'a> for Lenient<'a, '_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Declares the visitor methods for values that no shape takes.
macro_rules! ignore {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'a, T: Shape<'a>> Visitor<'a> for Lenient<'a, '_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_map<M: MapAccess<'a>>(self, map: M) -> Result<(), M::Error> {
        self.target.read_object(self.source, map)
    }

    fn visit_seq<S: SeqAccess<'a>>(self, items: S) -> Result<(), S::Error> {
        self.target.read_array(self.source, items)
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<(), E> {
        self.target.read_string(text);
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.target.read_string(text.to_owned());
        Ok(())
    }

    ignore!(visit_unit(), visit_bool(bool), visit_u64(u64), visit_i64(i64), visit_f64(f64));
}

impl<'a> Shape<'a> for Cow<'a, str> {
    fn read_string(&mut self, text: impl Into<Cow<'a, str>>) {
        *self = text.into();
    }
}

/// Fills `record` from `source`. It is false unless `source` is exactly one JSON object.
pub fn read_record<'a>(source: &'a str, record: &mut impl Shape<'a>) -> bool {
    let mut deserializer = serde_json::Deserializer::from_str(source);
    source.trim_start().starts_with('{')
        && Lenient { source, target: record }.deserialize(&mut deserializer).is_ok()
        && deserializer.end().is_ok()
}

/// Declares a struct that is read from an object. `serde(derive)` will not do: it rejects a
/// repeated key, and a field of another type loses the whole record.
///
/// Each `"key" => field` is kept as a [`Json`](super::Json) value. Those after the semicolon have a shape of their own.
macro_rules! object {
    ($(#[$doc:meta])* $name:ident {
        $($key:literal => $field:ident,)*
        $(; $($nested_key:literal => $nested:ident: $shape:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name<'a> {
            /// False if the value was missing, or no object.
            pub present: bool,
            $(pub $field: $crate::jsonl::Json<'a>,)*
            $($(pub $nested: $shape,)*)?
        }

        impl<'a> $crate::jsonl::Shape<'a> for $name<'a> {
            fn read_object<M: serde::de::MapAccess<'a>>(&mut self, source: &'a str, mut map: M) -> Result<(), M::Error> {
                use $crate::jsonl::Lenient;
                self.present = true;
                let mut key = std::borrow::Cow::default();
                while map.next_key_seed(Lenient { source, target: &mut key })?.is_some() {
                    match &*key {
                        $($key => self.$field = $crate::jsonl::Json::after(&key, source, &mut map)?,)*
                        $($($nested_key => {
                            // Of a repeated key, only the last value counts.
                            self.$nested = Default::default();
                            map.next_value_seed(Lenient { source, target: &mut self.$nested })?;
                        })*)?
                        _ => drop(map.next_value::<serde::de::IgnoredAny>()?),
                    }
                }
                Ok(())
            }
        }
    };
}
pub(crate) use object;
