//! `cclog skill`

use anyhow::{Context, Result};
use clap::Args;

use super::output::{CommonFlags, Destination, Format, Offer, Output, OutputArgs};
use super::{App, Command, Status};

/// A test runs every command in it.
const SKILL: &str = include_str!("skill.md");

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog skill                                         Read it
  cclog skill -o ~/.claude/skills/cclog/SKILL.md      Install it for all your projects")]
pub struct Skill {
    #[command(flatten)]
    output: OutputArgs<Skill>,
}

impl Offer for Skill {
    const FORMATS: &'static [Format] = &[Format::Verbatim];
    const OPENING: Option<&'static str> = Some("---\nname: cclog\n");
}

impl Command for Skill {
    fn output(&self, common: &CommonFlags) -> Result<Output> {
        self.output.resolve(common)
    }

    fn run(&self, app: &App) -> Result<Status> {
        if let Destination::File(file) = &app.output.destination
            && let Some(folder) = file.path.parent()
        {
            std::fs::create_dir_all(folder).with_context(|| format!("could not make {}", folder.display()))?;
        }
        app.write(SKILL)?;
        Ok(Status::Success)
    }
}
