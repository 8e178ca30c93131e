//! Reading the logs behind the screen, the latest first, and then watching them for changes.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use cclog::basics::error::Result;
use cclog::query::find::{Catalogue, Library};
use cclog::store::{RootRequest, Run, SessionKey, Store};
use rayon::prelude::*;

use crate::browser::Settings;
use crate::browser::messages::{Stock, WorkerRequest};

/// The first batch is small, so that the list is there at once. Each further one is twice the last.
const FIRST_BATCH_BYTES: u64 = 2 << 20;
const LARGEST_BATCH_BYTES: u64 = 128 << 20;
/// This many of the latest sessions are looked at on every tick, since they are the ones being written.
const WATCHED_SESSIONS: usize = 8;
const TICK: Duration = Duration::from_millis(500);
/// The roots are listed again after this many times as long as a listing takes, within the bounds below.
const REST_PER_LISTING: u32 = 200;
const SHORTEST_REST: Duration = Duration::from_secs(1);
const LONGEST_REST: Duration = Duration::from_secs(5);

/// Keeps a library in step with the logs, and sends the worker each new catalogue of it.
pub struct Loader {
    roots: RootRequest,
    library: Library,
    run: Arc<Run>,
    worker: Sender<WorkerRequest>,
    /// What the worker was last sent. It is `None` until the first reading is complete.
    latest: Option<Stock>,
}

impl Loader {
    pub fn new(settings: &Settings, run: Arc<Run>, worker: Sender<WorkerRequest>) -> Loader {
        let library = Library::new(settings.selection.clone());
        Loader { roots: settings.roots.clone(), library, run, worker, latest: None }
    }

    /// Works until the run is cancelled.
    pub fn run(mut self, store: Store) {
        // In the shared pool, a ranking would have to wait until a file has been read.
        let pool = rayon::ThreadPoolBuilder::new().build().expect("threads can be started");
        // The only error is that of being cancelled.
        let _: Result<()> = pool.install(|| {
            self.catch_up(store)?;
            let mut rest = SHORTEST_REST;
            loop {
                self.wait_for_growth(rest)?;
                let started = Instant::now();
                let store = self.list_again();
                rest = (started.elapsed() * REST_PER_LISTING).clamp(SHORTEST_REST, LONGEST_REST);
                store.map_or(Ok(()), |store| self.catch_up(store))?;
            }
        });
    }

    /// The roots as they are now. If they are gone, what was read stays on screen.
    pub fn list_again(&self) -> Option<Store> {
        // What is wrong with the roots was told when they were first listed.
        Store::open(&Run::default(), &self.roots).ok()
    }

    /// Reads what `store` has that the library lacks.
    pub fn catch_up(&mut self, store: Store) -> Result<()> {
        let store = Arc::new(store);
        let has_lost_sessions = self.library.forget_the_deleted(&store);
        let mut unread = self.library.unread(&store);
        if self.latest.is_some() && unread.is_empty() && !has_lost_sessions {
            return Ok(());
        }
        unread.par_sort_by_cached_key(|&session| Reverse(store.end(&self.run, &store[session]).time));

        let mut rest = unread.as_slice();
        let mut batch_bytes = FIRST_BATCH_BYTES;
        loop {
            let batch;
            (batch, rest) = rest.split_at(sessions_within(batch_bytes, rest, &store));
            self.library.read(&store, &self.run, batch)?;
            if rest.is_empty() {
                self.latest = Some(self.send(&store, None));
                return Ok(());
            }
            if self.latest.is_none() {
                self.send(&store, Some(100 - 100 * bytes_of(rest, &store) / bytes_of(&unread, &store).max(1)));
            }
            batch_bytes = LARGEST_BATCH_BYTES.min(2 * batch_bytes);
        }
    }

    fn send(&self, store: &Arc<Store>, loading: Option<u64>) -> Stock {
        let catalogue = Arc::new(Catalogue::new(&self.library, store, &self.run));
        let stock = Stock { store: store.clone(), catalogue, loading, notices: self.run.notices() };
        // The worker is gone only if the browser is.
        let _ = self.worker.send(WorkerRequest::Restock(stock.clone()));
        stock
    }

    /// Sleeps for `rest`, or until one of the latest sessions has grown.
    fn wait_for_growth(&self, rest: Duration) -> Result<()> {
        let started = Instant::now();
        loop {
            thread::sleep(TICK);
            self.run.stop_if_cancelled()?;
            if started.elapsed() >= rest || self.latest.as_ref().is_some_and(has_grown) {
                return Ok(());
            }
        }
    }
}

fn has_grown(stock: &Stock) -> bool {
    stock.catalogue.sessions().take(WATCHED_SESSIONS).any(|session| {
        let file = stock.store[session].first_file();
        file.path().metadata().is_ok_and(|now| now.len() != file.disk.bytes)
    })
}

/// How many of the first `sessions` it takes to reach `bytes`.
fn sessions_within(bytes: u64, sessions: &[SessionKey], store: &Store) -> usize {
    let mut total = 0;
    for (index, &session) in sessions.iter().enumerate() {
        total += store[session].bytes();
        if total >= bytes {
            return index + 1;
        }
    }
    sessions.len()
}

fn bytes_of(sessions: &[SessionKey], store: &Store) -> u64 {
    sessions.iter().map(|&session| store[session].bytes()).sum()
}
