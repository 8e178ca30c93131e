//! An open conversation, kept up to date while its client writes it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use cclog::basics::path;
use cclog::basics::time::Clock;
use cclog::query::show::{self, Extent, Follower, ShowRequest, Update};
use cclog::query::{self, Masking};
use cclog::store::{Place, Run, Store};
use cclog::view::export;

use crate::browser::messages::{Target, Transcript};
use crate::cli::output::write_file;

/// A conversation that the user has open.
pub struct Followed {
    target: Target,
    follower: Follower,
    run: Run,
    clock: Clock,
    masking: Masking,
}

impl Followed {
    pub fn new(target: Target, clock: Clock, masking: Masking) -> Followed {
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
                Ok(Some(Box::new(Transcript { target: self.target.clone(), response, notices: self.run.notices() })))
            }
        }
    }

    /// Starts again in `store` if the session has more files there, so that a new subagent can be entered.
    pub fn move_to(&mut self, store: &Arc<Store>) {
        let Target { store: old, place } = &self.target;
        if let Some(file) = store.file_at(old[place.file].path())
            && store[file.session].files.len() != old[place.file.session].files.len()
        {
            let target = Target { store: store.clone(), place: Place { file, line: place.line } };
            *self = Followed::new(target, self.clock, self.masking);
        }
    }

    /// Writes the conversation as `cclog show -o` does, and says what it did. An export is always masked.
    pub fn export(&self, output: &Path) -> Result<String> {
        let is = |extensions: &[&str]| extensions.iter().any(|extension| path::has_extension(output, extension));
        let is_html = is(&["html", "htm"]);
        ensure!(is_html || is(&["md", "markdown"]), "the name must end in .md or .html");
        ensure!(!path::expand(output).exists(), "{} exists already", output.display());

        let (store, run) = (&self.target.store, Run::default());
        let request = ShowRequest { tools: false, ..request(self.target.place, self.clock) };
        let response = query::mask(store, &run, show::show(store, &run, &request)?, Masking::On)?;
        let content =
            if is_html { export::html(&response, &self.clock) } else { export::markdown(&response, &self.clock) };
        write_file(output, &content)?;
        Ok(format!("Wrote {}; {}", output.display(), response.summary().unwrap_or("nothing had to be masked")))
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
