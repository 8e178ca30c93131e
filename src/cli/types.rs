//! `cclog types`

use anyhow::Result;
use cclog::query::types::{self, TypesRequest};
use cclog::store::Store;
use cclog::view;
use clap::Args;

use super::args::LastArgs;
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog types 8a0a                 One session's main transcript
  cclog types logs/*.jsonl
  zcat old.jsonl.gz | cclog types -")]
pub struct Types {
    /// Transcripts, session ids, or `-` for standard input
    #[arg(value_name = "FILE|ID|-", required = true)]
    inputs: Vec<String>,
    #[command(flatten)]
    last: LastArgs,
}

impl Command for Types {
    fn run(&self, app: &App) -> Result<Status> {
        let request =
            TypesRequest { inputs: self.inputs.clone(), roots: app.roots.clone(), last_among: self.last.selection() };
        let response = app.mask(&Store::default(), types::types(app.run, &request))?;
        // A table of zeros would pass for an answer. The run's notices say what went wrong.
        if response.files == 0 {
            return Ok(Status::Failure);
        }
        app.print(&response, view::types::text)?;
        Ok(Status::Success)
    }
}
