//! A progress bar for work that turns out to be slow.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cclog::store::{Progress, Run};
use indicatif::ProgressStyle;

/// Work that is done within this time shows no bar at all.
const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "Reading {wide_bar} {binary_bytes} of {binary_total_bytes}";

/// A thread that draws a run's progress on stderr. Dropping this clears the bar.
pub struct ProgressBar {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl ProgressBar {
    pub fn watch(run: Arc<Run>) -> ProgressBar {
        let (stop, stopped) = mpsc::channel();
        ProgressBar { stop, thread: Some(thread::spawn(move || draw_until_stopped(&run, &stopped))) }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        // Both fail only if the thread has already ended, and then there is no bar to clear.
        let _ = self.stop.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn draw_until_stopped(run: &Run, stopped: &Receiver<()>) {
    let goes_on_after = |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !goes_on_after(DELAY) {
        return;
    }
    let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = indicatif::ProgressBar::no_length().with_style(style);
    while goes_on_after(REFRESH) {
        let Progress { done, planned } = run.progress();
        bar.update(|state| {
            state.set_len(planned.max(done));
            state.set_pos(done);
        });
    }
    bar.finish_and_clear();
}
