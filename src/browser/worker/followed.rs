//! An open conversation, kept up to date while its client writes it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use cclog::basics::time::Clock;
use cclog::query::diff::{self, DiffRequest, DiffResponse};
use cclog::query::show::{self, Extent, Follower, ShowRequest, Update};
use cclog::query::{self, Masked, Masking};
use cclog::store::{Place, Run, Store};
use cclog::view::{brief, export};

use crate::browser::messages::{ConversationPlace, Transcript};
use crate::cli::output::{CommonFlags, Destination, Format, Offer, Output, OutputArgs};

/// The export of a conversation. Text stands for any name that chooses no format, and is refused.
struct ExportToFile;

impl Offer for ExportToFile {
    const FORMATS: &'static [Format] = &[Format::Text, Format::Md, Format::Html];
    const MAY_REPLACE: bool = false;
}

/// A conversation that the user has open.
pub struct Followed {
    target: ConversationPlace,
    follower: Follower,
    run: Run,
    clock: Clock,
    masking: Masking,
}

impl Followed {
    pub fn new(target: ConversationPlace, clock: Clock, masking: Masking) -> Followed {
        let follower = Follower::new(&target.store, request(target.place, clock));
        Followed { target, follower, run: Run::default(), clock, masking }
    }

    /// All of the conversation, if it has changed since the last call.
    pub fn poll(&mut self) -> Result<Option<Box<Transcript>>> {
        let store = &self.target.store;
        match self.follower.poll(store, &self.run)? {
            Update::Unchanged => Ok(None),
            Update::Gone => bail!("this session's log is gone"),
            Update::Changed(response) => {
                let response = query::mask(store, &self.run, *response, self.masking)?;
                Ok(Some(Box::new(Transcript {
                    target: self.target.clone(),
                    response,
                    notices: self.masking.of_notices(self.run.notices()),
                })))
            }
        }
    }

    /// Starts again in `store` if the session has more files there, so that a new subagent can be entered.
    pub fn move_to(&mut self, store: &Arc<Store>) {
        let ConversationPlace { store: old, place } = &self.target;
        if let Some(file) = store.file_at(old[place.file].path())
            && store[file.session].files.len() != old[place.file.session].files.len()
        {
            let target = ConversationPlace { store: store.clone(), place: Place { file, line: place.line } };
            *self = Followed::new(target, self.clock, self.masking);
        }
    }

    pub fn diff(&self) -> Result<Box<Masked<DiffResponse>>> {
        let store = &self.target.store;
        let request = DiffRequest { session: self.target.place.file.session, paths: Vec::new(), repo: None };
        Ok(Box::new(query::mask(store, &self.run, diff::diff(store, &self.run, &request)?, self.masking)?))
    }

    pub fn brief(&self) -> Result<String> {
        let store = &self.target.store;
        let response = query::brief::of_session(store, &self.run, self.target.place.file)?;
        Ok(brief::markdown(&query::mask(store, &self.run, response, self.masking)?, brief::USUAL_BUDGET, &self.clock))
    }

    /// Writes the conversation as `cclog show -o` does, and says what it did. An export is always masked.
    pub fn export(&self, output: &Path) -> Result<String> {
        let Output { format, masking, destination } =
            OutputArgs::<ExportToFile>::to_file(output).resolve(&CommonFlags::default())?;
        let (Format::Md | Format::Html, Destination::File(file)) = (format, destination) else {
            bail!("the name must end in .md or .html");
        };

        let (store, run) = (&self.target.store, Run::default());
        let request = ShowRequest { tools: false, ..request(self.target.place, self.clock) };
        let response = query::mask(store, &run, show::show(store, &run, &request)?, masking)?;
        let content = if format == Format::Html {
            export::html(&response, &self.clock)
        } else {
            export::markdown(&response, &self.clock)
        };
        file.write(|write| write(content.as_bytes()))?;
        let summary = response.tally().summary();
        Ok(format!("Wrote {}; {}", output.display(), summary.as_deref().unwrap_or("nothing had to be masked")))
    }
}

fn request(place: Place, clock: Clock) -> ShowRequest {
    ShowRequest {
        place,
        extent: Extent::Whole,
        tools: true,
        thinking: false,
        with_row: false,
        with_resumption: false,
        clock,
    }
}
