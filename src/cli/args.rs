//! Flags that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use cclog::agent;
use cclog::basics::spelling;
use cclog::basics::time::{Clock, TimeRange};
use cclog::query::Masking;
use cclog::store::{AgentChoice, RootRequest, Run, Selection};
use cclog::view::{Line, Text};
use clap::builder::PossibleValuesParser;
use clap::{Args, ColorChoice};

use super::terminal::{self, Terminal};

const AGENT_VARIABLE: &str = "CCLOG_AGENT";
const ALL_AGENTS: &str = "all";

// The comments on these structs are no doc comments, since clap would print those as help.

// Where to look for logs.
#[derive(Args)]
#[command(next_help_heading = "Which logs")]
pub struct RootArgs {
    /// Read only this config folder, or its `projects` folder (repeatable)
    #[arg(long = "root", value_name = "DIR")]
    roots: Vec<PathBuf>,
    /// Look for config folders in DIR, not in your home folder or the environment
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Whose logs to read [default: all] [env: CCLOG_AGENT]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = PossibleValuesParser::new(agent_names()))]
    agent: Option<String>,
}

/// Takes `#12` and full-width digits too.
pub fn pull_request_number(typed: &str) -> Result<u64, &'static str> {
    spelling::usual(typed.trim())
        .trim_start_matches('#')
        .parse()
        .map_err(|_| "give the pull request's number, such as 12")
}

/// What `--agent` takes.
fn agent_names() -> Vec<&'static str> {
    agent::ALL.iter().map(|agent| agent.names().id).chain([ALL_AGENTS]).collect()
}

/// The choice that `flag` makes, or else the variable.
fn agent_choice(flag: Option<&String>) -> Result<AgentChoice> {
    let name = flag.cloned().or_else(|| std::env::var(AGENT_VARIABLE).ok()).unwrap_or_default().trim().to_lowercase();
    match name.as_str() {
        "" | ALL_AGENTS => Ok(AgentChoice::All),
        id => {
            let agent = agent::ALL.into_iter().find(|agent| agent.names().id == id);
            let unknown = || anyhow!("{AGENT_VARIABLE} is `{id}`, and must be one of: {}", agent_names().join(", "));
            agent.map(AgentChoice::Only).ok_or_else(unknown)
        }
    }
}

impl RootArgs {
    /// These flags together with those that were given after the command.
    pub fn and(&self, later: Option<&RootArgs>) -> Result<RootRequest> {
        let agents = agent_choice(later.and_then(|later| later.agent.as_ref()).or(self.agent.as_ref()))?;
        let mut request =
            RootRequest { roots: self.roots.clone(), home: self.home.clone(), agents, has_prompts_only: false };
        if let Some(later) = later {
            request.roots.extend(later.roots.clone());
            request.home = later.home.clone().or(request.home);
        }
        Ok(request)
    }
}

// The flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct GlobalArgs {
    /// Print one JSON object
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Mask secrets, e-mail addresses and user names
    #[arg(long, global = true, display_order = 100)]
    pub redact: bool,
    /// Give days and times in UTC
    #[arg(long, global = true, display_order = 100)]
    pub utc: bool,
    /// When to use colour
    #[arg(long, global = true, display_order = 100, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    color: ColorChoice,
    /// Fit text to this many columns, in a pipe too
    #[arg(long, global = true, display_order = 100, value_name = "N", value_parser = clap::value_parser!(u16).range(20..))]
    width: Option<u16>,
    /// Never use a pager
    #[arg(long, global = true, display_order = 100)]
    no_pager: bool,
    /// Say on stderr what was read and skipped, and which git commands ran
    #[arg(long, global = true, display_order = 100)]
    debug: bool,
}

impl GlobalArgs {
    pub fn terminal(&self, run: &Arc<Run>) -> Terminal {
        let masking = if self.redact { Masking::On } else { Masking::Off };
        if self.debug {
            terminal::start_debug_log(masking);
        }
        let colour = match self.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Terminal::new(colour, self.width.map(usize::from), !self.no_pager, masking, run)
    }
}

// Where `last` is looked for, on the commands that take an id.
#[derive(Args)]
#[command(next_help_heading = "Which logs")]
pub struct LastArgs {
    /// Take `last` from projects whose path contains TEXT; `.` is this repository
    #[arg(long, value_name = "TEXT")]
    project: Option<String>,
}

impl LastArgs {
    pub fn selection(&self) -> Selection {
        Selection::new(self.project.as_deref(), None, TimeRange::default())
    }
}

// Which sessions and times a question is about.
#[derive(Args, Default)]
#[command(next_help_heading = "Which logs")]
pub struct SelectionArgs {
    /// Projects whose path contains TEXT; `.` is this repository, with its worktrees
    #[arg(long, value_name = "TEXT")]
    project: Option<String>,
    /// Sessions that were on this git branch at any time
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// From 2026-07-04, 2026-07, 2026-W27, monday, last-week, today, 12h, 7d or an RFC 3339 time
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Up to this time, or to the end of this day, week or month
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
}

impl SelectionArgs {
    pub fn parse(&self, clock: &Clock) -> Result<Selection> {
        let range = TimeRange::parse(self.since.as_deref(), self.until.as_deref(), clock)?;
        Ok(Selection::new(self.project.as_deref(), self.branch.as_deref(), range))
    }

    /// What to print for an empty answer, so that a mistyped name does not pass for a true zero.
    /// It is `None` if no selection was asked for.
    pub fn nothing_matches(&self) -> Option<Text> {
        let mut given = Vec::new();
        for (flag, value) in
            [("project", &self.project), ("branch", &self.branch), ("since", &self.since), ("until", &self.until)]
        {
            given.extend(value.iter().map(|value| format!("--{flag} {value}")));
        }
        if given.is_empty() {
            None
        } else {
            Some(Line::plain(format!("Nothing matches `{}`.", given.join(" "))).into())
        }
    }
}
