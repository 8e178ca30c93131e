//! `cclog resume`

use std::path::Path;
use std::process;

use anyhow::{Context, Result, bail, ensure};
use cclog::basics::error::Error;
use cclog::basics::shell::Launch;
use cclog::query::resume::{self, Resumption};
use cclog::store::{SessionKey, Store};
use cclog::view;
use clap::Args;

use super::args::LastArgs;
use super::terminal::Foreground;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog resume last                Go on with the session last active
  cclog resume last --project .    The same, in this repository
  cclog resume 8a0a                In its own folder, with its own config folder")]
pub struct Resume {
    /// A session id, a reference, a transcript, or `last`
    #[arg(value_name = "ID")]
    target: String,
    #[command(flatten)]
    last: LastArgs,
}

impl Command for Resume {
    fn knows_prompts_only(&self) -> bool {
        true
    }

    fn run(&self, app: &App) -> Result<Status> {
        if app.is_json() {
            bail!(
                Error::bad_request("resume starts a program, and has no JSON")
                    .hint("`cclog show ID` prints the command")
            );
        }
        let (store, place) = app.store_at(&self.target, &self.last)?;
        start_client(app, &store, place.file.session)
    }
}

/// Hands this terminal to the session's client, and gives the status that the client ends with.
pub fn start_client(app: &App, store: &Store, session: SessionKey) -> Result<Status> {
    let resumption = resume::resume(store, app.run, &store[session], app.clock.now);
    let Resumption::Ready(launch) = &resumption else {
        let advice = view::resume::text(&app.mask(store, resumption)?).to_string();
        bail!(
            Error::not_found(format!("{} cannot be resumed as it is", store[session].short_id)).hint(advice.trim_end())
        );
    };
    let folder = launch.folder.as_deref().filter(|folder| Path::new(folder).is_dir());
    if let (Some(gone), None) = (&launch.folder, folder) {
        app.terminal.warn(&format!("{gone} is gone, so the session starts in the current folder"));
    }
    app.terminal.stop_progress();
    let _foreground = Foreground::yield_to_child();
    let run = |arguments: &[String]| {
        let mut command = command_for(launch, folder)?;
        command.args(arguments);
        log::debug!("{command:?}");
        command.status().with_context(|| format!("could not start `{}`", launch.program))
    };
    let (last, preparations) = launch.runs.split_last().expect("a launch has a run");
    for arguments in preparations {
        ensure!(run(arguments)?.success(), "`{} {}` failed", launch.program, arguments.join(" "));
    }
    // A client that a signal ended has no status of its own.
    Ok(run(last)?.code().map_or(Status::Failure, Status::OfClient))
}

fn command_for(launch: &Launch, folder: Option<&str>) -> Result<process::Command> {
    // This finds `claude.cmd` on Windows too, which `Command` alone does not.
    let not_found = || {
        Error::not_found(format!("`{}` is not on PATH", launch.program))
            .hint("`cclog show ID` prints the command to run")
    };
    let mut command = process::Command::new(which::which(launch.program).map_err(|_| not_found())?);
    if let Some(variable) = &launch.variable {
        match &variable.value {
            Some(value) => command.env(variable.name, value),
            None => command.env_remove(variable.name),
        };
    }
    if let Some(folder) = folder {
        command.current_dir(folder).env("PWD", folder);
    }
    Ok(command)
}
