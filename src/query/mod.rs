//! One module for each question. A query takes a store, a run and a request, and gives a response.
//!
//! Responses are the JSON types. Their fields that JSON leaves out are for the views. Nothing prints
//! a response until it has been through [`mask()`].

pub mod archive;
pub mod attribution;
pub mod blame;
pub mod brief;
pub mod census;
pub mod diff;
pub mod doctor;
pub mod export;
pub mod find;
pub mod history;
pub mod journal;
pub mod locate;
pub mod ranking;
pub mod recover;
pub mod resume;
pub mod search;
pub mod sessions;
pub mod show;
pub mod stats;
pub mod types;
pub mod usage;
pub mod why;

mod active_time;
mod cleanup_forecast;
mod mask;
mod names;
mod work;

pub(crate) use mask::maskable;
pub use mask::{Excerpt, Field, Maskable, Masked, Masking, mask};
pub use names::{Reference, SessionName};
