//! cclog reads the transcripts that coding agents leave on disk, and answers questions about them.
//!
//! This library serves the `cclog` binary, its tests and its fuzzer. It is no public API.
//! Each module below is a layer, and imports only from those after it. `docs/architecture.md` is the map.

pub mod view;

pub mod query;

pub mod store;

pub mod agent;

pub mod model;

pub mod jsonl;

pub mod secrets;

pub mod basics;

#[cfg(test)]
mod testing;
