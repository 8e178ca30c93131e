//! One walk over JSON text, which checks it and decodes nothing.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Json;

/// The text is not JSON, or it has half of a surrogate pair.
pub struct NotJson;

impl From<JiterError> for NotJson {
    fn from(_: JiterError) -> NotJson {
        NotJson
    }
}

/// A place in some JSON text, which moves from one key or value to the next.
pub struct Parser<'a> {
    /// The text that `jiter` walks.
    source: &'a str,
    jiter: Jiter<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Parser<'a> {
        Parser { source, jiter: Jiter::new(source.as_bytes()) }
    }

    pub fn is_at_an_object(&mut self) -> bool {
        matches!(self.jiter.peek(), Ok(Peek::Object))
    }

    pub fn is_at_an_array(&mut self) -> bool {
        matches!(self.jiter.peek(), Ok(Peek::Array))
    }

    pub fn is_at_the_end(&mut self) -> bool {
        self.jiter.finish().is_ok()
    }

    /// Enters the object that it is at, and gives the first key as it is written between its quotes.
    pub fn first_key(&mut self) -> Result<Option<&[u8]>, NotJson> {
        Ok(self.jiter.next_object_bytes()?)
    }

    /// The key after a member's value. At the end of the object it is `None`.
    pub fn next_key(&mut self) -> Result<Option<&[u8]>, NotJson> {
        Ok(self.jiter.next_key_bytes()?)
    }

    /// Enters the array that it is at, and has `read` take each item.
    pub fn each_item(&mut self, mut read: impl FnMut(&mut Self) -> Result<(), NotJson>) -> Result<(), NotJson> {
        let mut item = self.jiter.known_array()?;
        while item.is_some() {
            read(self)?;
            item = self.jiter.array_step()?;
        }
        Ok(())
    }

    /// The text that has not been walked yet.
    pub fn rest(&self) -> &'a str {
        &self.source[self.jiter.current_index()..]
    }

    /// Passes over the value that it is at, and gives it as it is written.
    pub fn value(&mut self) -> Result<Json<'a>, NotJson> {
        self.text_of_value().map(Json::parsed)
    }

    /// Inlined at each of a record's keys, it makes the loop over them too large to be quick.
    #[inline(never)]
    fn text_of_value(&mut self) -> Result<&'a str, NotJson> {
        let kind = self.jiter.peek()?;
        let start = self.jiter.current_index();
        // Most values are strings, and this way past them is shorter.
        let passed =
            if kind == Peek::String { self.jiter.known_bytes().map(drop) } else { self.jiter.known_skip(kind) };
        match passed {
            Ok(()) => Ok(&self.source[start..self.jiter.current_index()]),
            Err(error) => self.value_past_a_limit(start, error),
        }
    }

    /// jiter limits the depth of values and the length of numbers. A tool may print anything, and serde_json skips it.
    #[cold]
    fn value_past_a_limit(&mut self, start: usize, error: JiterError) -> Result<&'a str, NotJson> {
        use JsonErrorType::{NumberOutOfRange, RecursionLimitExceeded};
        if !matches!(error.error_type, JiterErrorType::JsonError(RecursionLimitExceeded | NumberOutOfRange)) {
            return Err(NotJson);
        }
        let rest = &self.source[start..];
        let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(rest)).map_err(|_| NotJson)?.get();
        *self = Parser::new(&rest[value.len()..]);
        Ok(value)
    }
}
