//! `cclog show --follow`

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use cclog::model::{FastMap, FastSet};
use cclog::query::Masked;
use cclog::query::show::{Extent, Follower, Message, ShowRequest, ShowResponse, Trouble, Update};
use cclog::store::{Notice, Store};
use cclog::view::show::Fold;
use cclog::view::{self, Text};

use crate::cli::{App, Status};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Looking for a new file costs a listing of all the logs.
const LISTING_INTERVAL: Duration = Duration::from_secs(2);

/// Prints the last turn and then each new message, until the user stops it or nobody reads the output any more.
pub fn follow(app: &App, mut store: Store, request: ShowRequest) -> Result<Status> {
    let mut follower = Follower::new(&store, request);
    let mut last_listing = Instant::now();
    let mut printer = Printer { app, printed: FastSet::default(), told: Vec::new(), is_first: true };
    let mut is_gone = false;
    while !app.terminal.is_output_closed() {
        match follower.poll(&store, app.run)? {
            Update::Unchanged => {}
            Update::Gone if is_gone => {}
            Update::Gone => {
                is_gone = true;
                app.terminal.note("the log is gone. Waiting for it to come back");
            }
            Update::Changed(response) => {
                is_gone = false;
                if printer.is_first {
                    // From here on, several turns may be written between two looks.
                    let first = response.messages.first();
                    follower.set_extent(Extent::Since(first.and_then(|message| message.time)));
                }
                // Each answer repeats the earlier ones, so a count of what was masked would be wrong.
                printer.print_new(&cclog::query::mask(&store, app.run, *response, app.output.masking)?)?;
            }
        }
        if last_listing.elapsed() > LISTING_INTERVAL {
            store = follower.look_for_further_files(store, &app.roots);
            last_listing = Instant::now();
        }
        thread::sleep(POLL_INTERVAL);
    }
    Ok(Status::Success)
}

/// Prints each message once, though every answer of the follower repeats the earlier ones.
struct Printer<'a> {
    app: &'a App<'a>,
    /// Messages are known by their content, which survives a file that is written anew.
    printed: FastSet<String>,
    told: Vec<Notice>,
    is_first: bool,
}

impl Printer<'_> {
    fn print_new(&mut self, response: &Masked<ShowResponse>) -> Result<()> {
        let screen = self.app.screen();
        let mut text = Text::default();
        if std::mem::take(&mut self.is_first) {
            text.append(view::show::header(response, &screen));
        }
        // Two messages of one millisecond can look the same, as two edits of one file do.
        let mut counts: FastMap<String, usize> = FastMap::default();
        for (index, message) in response.messages.iter().enumerate() {
            let name = name_of(message);
            let count = counts.entry(name.clone()).or_default();
            *count += 1;
            if self.printed.insert(format!("{name} {count} {}", result_of(message))) {
                text.append(view::show::live_message(response, index, Fold::Open, &screen));
            }
        }
        self.app.terminal.print(&text)?;
        // The run never ends by itself, so its warnings are told as they come.
        let notices = self.app.run.notices();
        let new: Vec<Notice> = notices.iter().filter(|notice| !self.told.contains(notice)).cloned().collect();
        self.app.terminal.report(&new);
        self.told = notices;
        Ok(())
    }
}

/// What stays the same of a message while its log grows.
fn name_of(message: &Message) -> String {
    let content = message.tool().map_or_else(|| message.text(), |tool| format!("{} {}", tool.name, tool.subject));
    format!("{:?} {content}", message.time)
}

/// A call is printed when it is made, and again only if its result adds something to it.
fn result_of(message: &Message) -> String {
    let Some(tool) = message.tool() else { return String::new() };
    let trouble = tool.trouble.filter(|&trouble| trouble != Trouble::NoResult).map(Trouble::name);
    format!("{trouble:?} {:?}", tool.output)
}
