//! Lenient structs: a value of the wrong type costs that value, never its record.

use super::parser::{NotJson, Parser};

/// A part of a record that is read in the same pass as the record. It takes the JSON types that it
/// knows; any other leaves it at its default. Records are large, so it is filled in place.
pub trait Shape<'a>: Default {
    /// Takes the value that `parser` is at, in the place of any that it took before.
    fn read(&mut self, parser: &mut Parser<'a>) -> Result<(), NotJson>;
}

/// Fills `record` from `source`. It is false unless `source` is exactly one JSON object.
pub fn read_record<'a>(source: &'a str, record: &mut impl Shape<'a>) -> bool {
    let mut parser = Parser::new(source);
    parser.is_at_an_object() && record.read(&mut parser).is_ok() && parser.is_at_the_end()
}

/// The one of `known` that `key` spells with escapes. To decode every key instead would slow a full read by a tenth.
#[inline]
pub fn without_escapes(key: &[u8], known: &[&'static str]) -> Option<&'static str> {
    // A key is short, so it is quicker to look at all of it than to stop early.
    let has_an_escape = key.iter().fold(false, |so_far, &byte| so_far | (byte == b'\\'));
    if has_an_escape { find_decoded(key, known) } else { None }
}

#[cold]
fn find_decoded(key: &[u8], known: &[&'static str]) -> Option<&'static str> {
    let decoded: String = serde_json::from_slice(&[b"\"", key, b"\""].concat()).ok()?;
    known.iter().copied().find(|&name| name == decoded)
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
            fn read(&mut self, parser: &mut $crate::jsonl::Parser<'a>) -> Result<(), $crate::jsonl::NotJson> {
                // Of a repeated key, only the last value counts.
                if self.present {
                    *self = Self::default();
                }
                if !parser.is_at_an_object() {
                    return parser.value().map(drop);
                }
                self.present = true;
                let mut next_key = parser.first_key()?;
                while let Some(key) = next_key {
                    match key {
                        $(_ if key == $key.as_bytes() => self.$field = parser.value()?,)*
                        $($(_ if key == $nested_key.as_bytes() => $crate::jsonl::Shape::read(&mut self.$nested, parser)?,)*)?
                        _ => match $crate::jsonl::without_escapes(key, &[$($key,)* $($($nested_key,)*)?]) {
                            Some(plain_key) => {
                                next_key = Some(plain_key.as_bytes());
                                continue;
                            }
                            None => drop(parser.value()?),
                        },
                    }
                    next_key = parser.next_key()?;
                }
                Ok(())
            }
        }
    };
}
pub(crate) use object;
