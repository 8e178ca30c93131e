//! `cclog types`

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

use super::{App, Run, Status};
use cclog::agent::claude as log;
use cclog::agent::claude::{Concern, UserClass};
use cclog::basics::path;
use cclog::basics::text::{counted, grouped};
use cclog::query::summary::Census;
use cclog::store::Monitor;
use cclog::view::style;
use cclog::view::table::{Column, Table};
use cclog::view::units;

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
}

#[derive(Serialize)]
pub struct CensusJson<'c> {
    events: u64,
    bytes: u64,
    damaged: u64,
    unfinished: u64,
    types: BTreeMap<&'c str, u64>,
    type_bytes: BTreeMap<&'c str, u64>,
    user: BTreeMap<&'c str, u64>,
}

impl CensusJson<'_> {
    pub fn new(census: &Census) -> CensusJson<'_> {
        CensusJson {
            events: census.events(),
            bytes: census.bytes,
            damaged: census.damaged,
            unfinished: census.unfinished,
            types: census.types.iter().map(|(name, tally)| (name.as_str(), tally.count)).collect(),
            type_bytes: census.types.iter().map(|(name, tally)| (name.as_str(), tally.bytes)).collect(),
            user: census.user_classes().map(|(class, tally)| (class.name(), tally.count)).collect(),
        }
    }
}

impl Run for Types {
    fn run(&self, app: &App) -> Result<Status> {
        app.rely_on(&[Concern::Text]);
        let monitor = &*app.monitor;
        let found = self
            .inputs
            .iter()
            .filter_map(|typed| files(app, typed).map_err(|error| monitor.fail(format!("{error:#}"))).ok());
        let paths: Vec<PathBuf> = found.flatten().collect();
        monitor.plan(paths.iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum());
        let (mut census, mut read) = (Census::default(), 0);
        for counted in paths.par_iter().map(|path| count(path, monitor)).collect::<Vec<_>>() {
            match counted {
                Ok(file) => {
                    census.add(file);
                    read += 1;
                }
                Err(error) => monitor.fail(format!("{error:#}")),
            }
        }
        if read == 0 {
            return Ok(Status::Failure);
        }
        let heading = format!(
            "{} in {}, {}",
            counted(census.events(), "event"),
            counted(read, "file"),
            units::size(census.bytes)
        );
        app.answer(
            || CensusJson::new(&census),
            || format!("{}\n\n{}", style::paint(style::BOLD, &heading), tables(&census, app.ui.width)),
        )
    }
}

fn files(app: &App, typed: &str) -> Result<Vec<PathBuf>> {
    let path = path::expand(Path::new(typed));
    ensure!(!path.is_dir(), "{typed} is a folder. Name its files, or use `cclog stats --root` for a config folder");
    if typed == "-" || path.exists() {
        return Ok(vec![path]);
    }
    // Windows shells leave wildcards to the program.
    if typed.contains(['*', '?']) {
        let pattern = path.to_string_lossy().replace('[', "[[]");
        let options = glob::MatchOptions { case_sensitive: !cfg!(windows), ..Default::default() };
        let mut matches = glob::glob_with(&pattern, options)?.collect::<Result<Vec<_>, _>>()?;
        matches.retain(|path| path.is_file());
        ensure!(!matches.is_empty(), "no file matches {typed}");
        return Ok(matches);
    }
    let (store, place) = app.open(typed, &[])?;
    Ok(vec![store.file(place).path.clone()])
}

fn count(path: &Path, monitor: &Monitor) -> Result<Census> {
    let mut census = Census::default();
    let (report, bytes) = if path.as_os_str() == "-" {
        monitor.read_named("standard input".as_ref(), std::io::stdin(), |event| census.see(event))?
    } else {
        let file = File::open(path).with_context(|| format!("could not read {}", path.display()))?;
        monitor.read_named(path, file, |event| census.see(event))?
    };
    census.end_file(&report, bytes);
    Ok(census)
}

/// The event types, then the split of `user`.
pub fn tables(census: &Census, width: Option<usize>) -> String {
    let table = |header: &str, mut rows: Vec<(&str, u64, u64, &str)>| {
        let figures = ["Count", "Share", "Size"].map(Column::number);
        let mut table =
            Table::new([Column::text(header)].into_iter().chain(figures).chain([Column::text("").styled(style::DIM)]));
        let total = rows.iter().map(|row| row.1).sum();
        rows.sort_by_key(|row| Reverse(row.1));
        for (name, count, bytes, meaning) in rows.into_iter().filter(|row| row.1 > 0) {
            table.row([name, &grouped(count), &units::percent(count, total), &units::size(bytes), meaning]);
        }
        (total > 0).then(|| table.render(width))
    };
    let describe = |name: &str| log::describe_type(name).unwrap_or("unknown to cclog");
    let types = census.types.iter().map(|(name, tally)| (name.as_str(), tally.count, tally.bytes, describe(name)));
    let classes = census.user_classes().map(|(class, tally)| (class.name(), tally.count, tally.bytes, meaning(class)));
    let faults = [
        (census.damaged > 0).then(|| format!("{}.", counted(census.damaged, "damaged line"))),
        (census.unfinished > 0)
            .then(|| format!("{}, still being written.", counted(census.unfinished, "unfinished line"))),
    ];
    let faults =
        faults.into_iter().flatten().reduce(|a, b| format!("{a} {b}")).map(|note| style::footnote(&note, width));
    let sections = [table("Event type", types.collect()), table("Inside `user`", classes.collect()), faults];
    sections.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn meaning(class: UserClass) -> &'static str {
    match class {
        UserClass::Human => "your own words",
        UserClass::ToolResult => "output of tools",
        UserClass::Command => "slash and shell commands that you typed",
        UserClass::Interrupt => "you stopped the assistant",
        UserClass::Subagent => "prompts to subagents",
        UserClass::Scripted => "prompts from scripts (claude -p)",
        UserClass::Injected(_) => "text added by the client",
    }
}
