//! All that takes time: reading, ranking, masking and exporting. Nothing here knows of keys or the screen.

mod followed;
mod listing;
mod loader;

use std::fmt::Display;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use cclog::basics::time::Clock;
use cclog::query::Masking;
use cclog::query::ranking::Highlighter;

pub use loader::Loader;

use super::Settings;
use super::messages::{ConversationPlace, Remark, WorkerAnswer, WorkerRequest};
use followed::Followed;
use listing::Listing;

/// How often the open conversation is looked at.
const FOLLOW_INTERVAL: Duration = Duration::from_millis(300);
/// After reading a large conversation again, the worker rests this many times as long as that took.
const REST_PER_UPDATE: u32 = 4;

/// Answers requests in the order in which they were made, so Enter opens what the keys before it chose.
pub struct Worker {
    listing: Listing,
    is_list_stale: bool,
    /// The conversation that the list opened, and over it the subagents that were entered.
    open: Vec<Followed>,
    /// The last problem with following that the user was told of.
    told: Option<String>,
    clock: Clock,
    masking: Masking,
}

impl Worker {
    pub fn new(settings: &Settings) -> Worker {
        let Settings { clock, masking, .. } = *settings;
        Worker { listing: Listing::new(settings), is_list_stale: false, open: Vec::new(), told: None, clock, masking }
    }

    /// Works until it is told to stop.
    pub fn run(mut self, inbox: &Receiver<WorkerRequest>, outbox: &Sender<WorkerAnswer>) {
        let send = |answer: Option<WorkerAnswer>| answer.into_iter().for_each(|answer| drop(outbox.send(answer)));
        let mut next_look = Instant::now();
        loop {
            let first = match inbox.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                Ok(request) => Some(request),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            for request in first.into_iter().chain(inbox.try_iter()) {
                if matches!(request, WorkerRequest::Stop) {
                    return;
                }
                send(self.handle(request));
            }
            send(self.list_if_stale());
            let now = Instant::now();
            if now >= next_look {
                send(self.follow());
                next_look = Instant::now() + FOLLOW_INTERVAL.max(now.elapsed() * REST_PER_UPDATE);
            }
        }
    }

    pub fn handle(&mut self, request: WorkerRequest) -> Option<WorkerAnswer> {
        let nothing_chosen = || WorkerAnswer::Refused("no session is chosen".into());
        match request {
            WorkerRequest::Restock(stock) => {
                self.open.iter_mut().for_each(|followed| followed.move_to(&stock.store));
                self.listing.restock(stock);
                self.is_list_stale = true;
            }
            WorkerRequest::List(change) => {
                self.listing.change(change);
                self.is_list_stale = true;
            }
            WorkerRequest::OpenChosen => {
                let chosen = self.listing.take_chosen();
                return Some(
                    chosen.map_or_else(nothing_chosen, |(target, highlighter)| self.open(target, highlighter)),
                );
            }
            WorkerRequest::ResumeChosen => {
                return Some(
                    self.listing.take_chosen().map_or_else(nothing_chosen, |(target, _)| WorkerAnswer::Resume(target)),
                );
            }
            WorkerRequest::Open(target) => return Some(self.open(target, Arc::default())),
            WorkerRequest::Close => drop(self.open.pop()),
            WorkerRequest::ExportToFile(output) => {
                return Some(WorkerAnswer::Told(match self.open.last()?.export(&output) {
                    Ok(done) => Remark::Note(self.worded(done)),
                    Err(error) => Remark::Problem(self.worded(error)),
                }));
            }
            WorkerRequest::Diff => {
                let diff = self.open.last()?.diff();
                return Some(diff.map_or_else(|error| WorkerAnswer::Refused(self.worded(error)), WorkerAnswer::Diff));
            }
            WorkerRequest::Brief => {
                let brief = self.open.last()?.brief();
                return Some(brief.map_or_else(|error| WorkerAnswer::Refused(self.worded(error)), WorkerAnswer::Brief));
            }
            WorkerRequest::Stop => {}
        }
        None
    }

    /// The list, if it has changed and no conversation hides it.
    pub fn list_if_stale(&mut self) -> Option<WorkerAnswer> {
        if !self.is_list_stale || !self.open.is_empty() {
            return None;
        }
        self.is_list_stale = false;
        Some(match self.listing.page() {
            Ok(page) => WorkerAnswer::List(Box::new(page)),
            Err(error) => WorkerAnswer::Told(Remark::Problem(self.worded(error.message))),
        })
    }

    /// The conversation on screen, if it has changed.
    pub fn follow(&mut self) -> Option<WorkerAnswer> {
        match self.open.last_mut()?.poll() {
            Ok(transcript) => {
                self.told = None;
                Some(WorkerAnswer::Changed(transcript?, self.open.len()))
            }
            Err(error) => {
                let problem = self.worded(error);
                let is_news = self.told.replace(problem.clone()).as_ref() != Some(&problem);
                if is_news { Some(WorkerAnswer::Told(Remark::Problem(problem))) } else { None }
            }
        }
    }

    /// A message with its causes, masked if the screen is.
    fn worded(&self, message: impl Display) -> String {
        self.masking.of_message(&format!("{message:#}"))
    }

    fn open(&mut self, target: ConversationPlace, highlighter: Arc<Highlighter>) -> WorkerAnswer {
        let mut followed = Followed::new(target, self.clock, self.masking);
        match followed.poll() {
            Ok(Some(transcript)) => {
                self.open.push(followed);
                WorkerAnswer::Opened(transcript, highlighter)
            }
            Ok(None) => WorkerAnswer::Refused("this session's log could not be read".into()),
            Err(error) => WorkerAnswer::Refused(self.worded(error)),
        }
    }
}
