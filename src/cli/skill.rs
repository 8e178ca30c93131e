//! `cclog skill`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cclog::basics::path;
use clap::Args;

use super::output::deliver;
use super::{App, Command, Status};

/// A test runs every command in it.
const SKILL: &str = include_str!("skill.md");

#[derive(Args)]
#[command(after_help = "\
Examples:
  cclog skill                                         Read it
  cclog skill -o ~/.claude/skills/cclog/SKILL.md      Install it for all your projects")]
pub struct Skill {
    /// Write to FILE, and make its folder if need be
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Command for Skill {
    fn run(&self, app: &App) -> Result<Status> {
        ensure!(!app.json, "a skill is Markdown, and has no JSON form");
        let output = self.output.as_deref().map(path::expand);
        if let Some(folder) = output.as_deref().and_then(|output| output.parent()) {
            std::fs::create_dir_all(folder).with_context(|| format!("could not make {}", folder.display()))?;
        }
        deliver(app, output.as_deref(), SKILL)?;
        Ok(Status::Success)
    }
}
