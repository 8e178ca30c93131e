//! `--debug`: what was read and skipped, and which git commands ran.

use std::io::{self, Write};

use cclog::basics::text;
use log::{LevelFilter, Log, Metadata, Record};

/// Writes cclog's own debug messages to stderr.
struct DebugLog;

pub fn start_debug_log() {
    if log::set_logger(&DebugLog).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

impl Log for DebugLog {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_PKG_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            // With stderr gone there is nowhere left to report a failure.
            let _ = writeln!(io::stderr().lock(), "debug: {}", text::one_line(&record.args().to_string()));
        }
    }

    fn flush(&self) {}
}
