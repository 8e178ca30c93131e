//! `cclog locate`

use anyhow::Result;
use cclog::query::locate;
use cclog::store::{FileKey, Store};
use cclog::view;
use clap::Args;

use super::args::LastArgs;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog locate                     Every config folder
  cclog locate .                   Where this project's logs went
  cclog locate 8a0a                The path of one session's transcript")]
pub struct Locate {
    /// A project's working directory, or a session id
    #[arg(value_name = "DIR|ID")]
    target: Option<String>,
    #[command(flatten)]
    last: LastArgs,
}

impl Command for Locate {
    fn run(&self, app: &App) -> Result<Status> {
        match self.target.as_deref() {
            None => print_roots(app)?,
            Some(typed) if locate::names_a_folder(typed) => print_folders(app, typed, &self.last)?,
            Some(typed) => {
                let (store, place) = app.store_at(typed, &self.last)?;
                print_transcript(app, &store, place.file)?;
            }
        }
        Ok(Status::Success)
    }
}

fn print_roots(app: &App) -> Result<()> {
    let store = app.store()?;
    let response = app.mask(&store, locate::roots(&store, app.run, &app.roots))?;
    app.print(&response, view::locate::roots)
}

fn print_folders(app: &App, typed: &str, last: &LastArgs) -> Result<()> {
    let store = app.store()?;
    let response = app.mask(&store, locate::folders(&store, app.run, typed))?;
    // A folder that merely shares its name with an id must not break `$(cclog locate 8a0a)`.
    if response.folders.is_empty()
        && let Ok(session) = store.session_named(app.run, typed, &last.selection())
    {
        return print_transcript(app, &store, store[session].first_file().key);
    }
    app.print(&response, |response, _| view::locate::folders(response, typed))
}

fn print_transcript(app: &App, store: &Store, file: FileKey) -> Result<()> {
    app.print(&app.mask(store, locate::transcript(store, file))?, view::locate::transcript)
}
