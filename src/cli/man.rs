//! `cclog man`

use anyhow::Result;
use clap::Args;
use clap_mangen::roff::{Roff, roman};

use super::{App, Cli, Command, Status};

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog man | man -l -
  cclog man > ~/.local/share/man/man1/cclog.1")]
pub struct Man {}

impl Command for Man {
    /// One page, with each command's help as a section of it.
    fn run(&self, app: &App) -> Result<Status> {
        let mut cli = Cli::definition().disable_help_subcommand(true).term_width(72);
        cli.build();
        let (mut page, top) = (Vec::new(), clap_mangen::Man::new(cli.clone()));
        top.render_title(&mut page)?;
        top.render_name_section(&mut page)?;
        top.render_synopsis_section(&mut page)?;
        let mut sections = Roff::new();
        let mut add = |title: &str, help: String| {
            sections.control("SH", [title]).control("nf", []).text([roman(help)]).control("fi", []);
        };
        add("DESCRIPTION", cli.render_help().to_string());
        for command in cli.get_subcommands_mut() {
            add(&format!("CCLOG {}", command.get_name().to_uppercase()), command.render_help().to_string());
        }
        sections.to_writer(&mut page)?;
        app.terminal.print_data(&page)?;
        Ok(Status::Success)
    }
}
