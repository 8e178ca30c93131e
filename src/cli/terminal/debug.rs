//! `--debug`: what was read and skipped, and which git commands ran.

use std::io::{self, Write};

use cclog::basics::text;
use cclog::query::Masking;
use log::{LevelFilter, Log, Metadata, Record};

/// Writes cclog's own debug messages to stderr.
struct DebugLog(Masking);

pub fn start_debug_log(masking: Masking) {
    if log::set_logger(Box::leak(Box::new(DebugLog(masking)))).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

impl Log for DebugLog {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_PKG_NAME"))
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let message = self.0.of_message(&text::one_line(&record.args().to_string()));
            // With stderr gone there is nowhere left to report a failure.
            let _ = writeln!(io::stderr().lock(), "debug: {message}");
        }
    }

    fn flush(&self) {}
}
