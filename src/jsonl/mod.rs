//! JSON Lines as they are really found on disk: re-saved, half written or damaged.
//!
//! [`read`] hands each whole record to a [`Consumer`], and accounts for everything else.
//! Nothing here knows what the records mean.

mod chunks;
mod damage;
mod json;
mod parser;
mod reader;
mod recover;
mod shape;
mod sieve;
pub mod strings;

pub use chunks::LINE_LIMIT_MIB;
pub use json::{Json, Members, mend_surrogates};
pub use parser::{NotJson, Parser};
pub use reader::{Consumer, Demand, LineReport, Prefilter, ReadPoint, read};
pub(crate) use shape::object;
pub use shape::{Shape, read_record, without_escapes};
pub use sieve::{ESCAPED_ASCII, Needles, Sieve};

#[cfg(test)]
mod tests;
