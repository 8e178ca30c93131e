//! A progress bar for work that turns out to be slow.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use cclog::store::Monitor;

const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);

/// Dropping it clears the bar.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    pub fn watch(monitor: Arc<Monitor>) -> Progress {
        let (stop, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let goes_on_for = |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !goes_on_for(DELAY) {
                return;
            }
            let style = ProgressStyle::with_template("Reading {wide_bar} {binary_bytes} of {binary_total_bytes}");
            let bar = ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while goes_on_for(REFRESH) {
                let (done, planned) = monitor.progress();
                bar.update(|state| {
                    state.set_len(planned.max(done));
                    state.set_pos(done);
                });
            }
            bar.finish_and_clear();
        });
        Progress(Some((stop, thread)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
