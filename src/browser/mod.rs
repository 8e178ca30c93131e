//! The full-screen browser. It shows the same responses and spans as the commands, and knows nothing about logs.
//!
//! Three threads share the work, so that a key never waits for a scan:
//!
//! - the *loader* reads the logs, watches them, and hands each new catalogue to the worker;
//! - the *worker* ranks the list and follows the open conversation, and answers [`WorkerRequest`]s in order;
//! - the main thread turns keys into requests, and draws the [`Browser`].

mod conversation;
mod help;
mod keys;
mod list;
mod messages;
mod page;
mod paint;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cclog::basics::time::Clock;
use cclog::query::Masking;
use cclog::store::{RootRequest, Run, Selection, Store};
use crossterm::event;

pub use messages::ConversationPlace;
use messages::{Effect, WorkerAnswer, WorkerRequest};
use paint::Painter;
use state::Browser;
use terminal::FullScreen;
use worker::{Loader, Worker};

/// How often to look for answers just after something happened, and otherwise. A key is seen at once.
const BUSY_PAUSE: Duration = Duration::from_millis(4);
const IDLE_PAUSE: Duration = Duration::from_millis(100);
/// With no time at all, crossterm does not look at the terminal.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);
const BUSY_FOR: Duration = Duration::from_millis(300);

/// What the user asked of the browser.
#[derive(Clone)]
pub struct Settings {
    pub roots: RootRequest,
    pub selection: Selection,
    /// What the list is ranked for at first.
    pub words: String,
    pub masking: Masking,
    pub clock: Clock,
    pub is_coloured: bool,
    /// The folder that cclog was started in.
    pub current_folder: PathBuf,
}

/// How the user left the browser.
pub enum Exit {
    Quit,
    Resume(ConversationPlace),
}

/// Takes over the terminal until the user leaves. What goes wrong with the logs is noted in `run`.
pub fn browse(store: Store, run: &Arc<Run>, settings: &Settings) -> Result<Exit> {
    let mut screen = FullScreen::enter().context("could not take over the terminal")?;
    let (requests, inbox) = mpsc::channel();
    let (outbox, answers) = mpsc::channel();
    let (loader, worker) = (Loader::new(settings, run.clone(), requests.clone()), Worker::new(settings));
    thread::spawn(move || loader.run(store));
    thread::spawn(move || worker.run(&inbox, &outbox));

    let exit = interact(&mut screen, Browser::new(settings), &requests, &answers);
    // The client that is resumed may run for hours, and nothing must stay behind in memory or keep reading.
    run.cancel();
    let _ = requests.send(WorkerRequest::Stop);
    exit
}

fn interact(
    screen: &mut FullScreen,
    mut browser: Browser,
    requests: &Sender<WorkerRequest>,
    answers: &Receiver<WorkerAnswer>,
) -> Result<Exit> {
    let mut last_change = Instant::now();
    let mut is_stale = true;
    loop {
        ensure!(terminal::is_taken_over(), "the browser stopped, because one of its threads did");
        if is_stale {
            screen.draw(|frame| browser.draw(frame))?;
            last_change = Instant::now();
            is_stale = false;
        }
        for effect in browser.take_effects() {
            match effect {
                Effect::Ask(request) => drop(requests.send(request)),
                Effect::Copy(text) => screen.copy(&text)?,
                Effect::Redraw => screen.clear()?,
                Effect::Suspend => screen.suspend()?,
                Effect::Leave(exit) => return Ok(exit),
            }
            is_stale = true;
        }
        let mut pause = if last_change.elapsed() < BUSY_FOR { BUSY_PAUSE } else { IDLE_PAUSE };
        // Keys that have piled up are all taken before the next drawing.
        while !browser.is_leaving() && event::poll(pause)? {
            is_stale |= browser.handle(event::read()?);
            pause = SHORTEST_PAUSE;
        }
        for answer in answers.try_iter() {
            browser.receive(answer);
            is_stale = true;
        }
    }
}

impl Settings {
    fn painter(&self) -> Painter {
        Painter { clock: self.clock, is_coloured: self.is_coloured }
    }
}
