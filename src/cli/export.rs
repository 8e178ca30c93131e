//! `cclog export`

use anyhow::Result;
use cclog::query::export;
use cclog::view::rows;
use clap::Args;

use super::args::SelectionArgs;
use super::output::{CommonFlags, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog export -o me.jsonl                 Masked rows, for DuckDB or a notebook
  cclog export --project . --since 2w --csv")]
pub struct Export {
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    output: OutputArgs<Export>,
}

impl Offer for Export {
    const FORMATS: &'static [Format] = &[Format::Jsonl, Format::Csv];
    const IS_FOR_SHARING: bool = true;
    const OPENING: Option<&'static str> = Some("{\"agent\":\"");
}

impl Command for Export {
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        let selection = self.selection.parse(&app.clock)?;
        let store = app.store()?;
        let mut export = export::Exporter::start(&store, app.run, &selection, app.output.masking);
        let is_csv = app.output.format == Format::Csv;
        let mut is_empty = true;
        app.stream(|write| {
            if is_csv {
                write(rows::csv_header().as_bytes())?;
            }
            while !app.terminal.is_output_closed()
                && let Some(sessions) = export.next_sessions()?
            {
                for session in sessions {
                    is_empty = false;
                    app.count_masked(&session);
                    write(if is_csv { rows::csv_lines(&session) } else { rows::json_lines(&session) }.as_bytes())?;
                }
            }
            Ok(())
        })?;
        if let Some(nothing) = self.selection.nothing_matches().filter(|_| is_empty) {
            app.terminal.note(nothing.to_string().trim_end());
        }
        Ok(Status::Success)
    }
}
