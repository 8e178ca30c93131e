//! What `journal` gives: days, the repositories of each day, and the sessions of each repository.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::basics::time::{Day, Time};
use crate::model::{MadeCommit, PullRequest};
use crate::query::usage::serialize_dollars;
use crate::query::{Excerpt, Reference, SessionName, maskable};

/// The work of a period.
#[derive(Serialize)]
pub struct JournalResponse {
    /// The ends of the period. One that is open is `None`.
    pub since: Option<Time>,
    pub until: Option<Time>,
    /// They are oldest first. A day with no work is left out.
    pub days: Vec<DayOfWork>,
    /// Each repository over the whole period, the one with the most active time first.
    pub projects: Vec<RepositoryTotal>,
    pub total: Figures,
    /// The models that needed a rate that is not known.
    pub unpriced: BTreeSet<String>,
    pub is_lower_bound: bool,
    /// When the logs were last active. It is looked up only if the period holds no work.
    #[serde(skip)]
    pub last_active: Option<Time>,
}

maskable!(JournalResponse { days, projects } except { since, until, total, unpriced, is_lower_bound, last_active });

/// Some work, added up.
#[derive(Clone, Default, Serialize)]
pub struct Figures {
    pub active_seconds: u64,
    pub prompts: u64,
    pub commits: u64,
    #[serde(serialize_with = "serialize_dollars")]
    pub cost_usd: f64,
    /// Whether the true cost may be higher.
    pub is_lower_bound: bool,
}

/// The work in one repository over the whole period.
#[derive(Serialize)]
pub struct RepositoryTotal {
    pub project: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
}

maskable!(RepositoryTotal { project } except { figures });

/// The work of one day.
#[derive(Serialize)]
pub struct DayOfWork {
    pub date: Day,
    #[serde(flatten)]
    pub figures: Figures,
    /// The one with the most active time comes first.
    pub projects: Vec<RepositoryDay>,
    /// How many minutes of each hour saw any activity.
    #[serde(skip)]
    pub minutes_by_hour: [u32; 24],
}

maskable!(DayOfWork { projects } except { date, figures, minutes_by_hour });

/// One day's work in one repository.
#[derive(Serialize)]
pub struct RepositoryDay {
    /// The repository's folder. It is `None` for the sessions whose logs give no folder.
    pub project: Option<String>,
    #[serde(flatten)]
    pub figures: Figures,
    /// They are in the order in which they began that day.
    pub sessions: Vec<SessionDay>,
}

maskable!(RepositoryDay { project, sessions } except { figures });

/// One day's work in one session.
#[derive(Serialize)]
pub struct SessionDay {
    pub id: SessionName,
    pub agent: &'static str,
    pub prompts_only: bool,
    /// It points to the day's first request.
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub title: Option<String>,
    /// The git branch of the day's last reply.
    pub branch: Option<String>,
    pub started: Time,
    pub active_seconds: u64,
    pub prompts: u64,
    #[serde(serialize_with = "serialize_dollars")]
    pub cost_usd: f64,
    pub is_lower_bound: bool,
    pub requests: Vec<Request>,
    /// The most edited comes first.
    pub files: Vec<EditedPath>,
    pub commits: Vec<MadeCommit>,
    /// Each is listed on the day on which the session first links to it.
    pub pull_requests: Vec<PullRequest>,
    /// Whether no person typed anything in the whole session, as when a script or another agent started it.
    pub is_unattended: bool,
    /// Whether the session began on an earlier day.
    #[serde(skip)]
    pub is_continued: bool,
}

maskable!(SessionDay { id, reference, title, branch, requests, files, commits, pull_requests } except {
    agent, prompts_only, started, active_seconds, prompts, cost_usd, is_lower_bound, is_unattended, is_continued,
});

/// Something that was asked for in words of its own, which a go-ahead is not.
#[derive(Serialize)]
pub struct Request {
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Time,
    /// The start of a prompt or a command, or the title of a plan.
    pub text: Excerpt,
    /// How many edits and commits followed it before the next request.
    #[serde(skip)]
    pub changes: u64,
    /// Whether the session has its title from these words.
    #[serde(skip)]
    pub is_title: bool,
}

maskable!(Request { reference, text } except { time, changes, is_title });

/// An edited file. In JSON it is its path alone.
#[derive(Serialize)]
#[serde(transparent)]
pub struct EditedPath {
    pub path: String,
    /// Whether it is a scratch file or one of the client's own notes, and so no part of the work.
    #[serde(skip)]
    pub is_scratch: bool,
}

maskable!(EditedPath { path } except { is_scratch });
