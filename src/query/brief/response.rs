//! A brief, before it is fitted to a budget.

use serde::Serialize;

use crate::basics::time::Time;
use crate::model::{CheckKind, MadeCommit, PullRequest};
use crate::query::show::Header;
use crate::query::{Field, Maskable, Reference, SessionName, maskable};

/// All that a brief could say. Each list is oldest first, but for the files.
#[derive(Serialize)]
pub struct BriefResponse {
    #[serde(skip)]
    pub scope: Scope,
    pub sessions: Vec<SessionName>,
    pub requests: Vec<Quote>,
    /// The plans that the person accepted.
    pub plans: Vec<Quote>,
    pub corrections: Vec<Quote>,
    /// What the person answered to the assistant's questions.
    pub answers: Vec<Quote>,
    pub reasons: Vec<Quote>,
    /// The most edited first.
    pub files: Vec<String>,
    pub commits: Vec<MadeCommit>,
    pub pull_requests: Vec<PullRequest>,
    pub checks: Vec<CheckRun>,
    /// Only a session has one.
    pub ending: Option<Ending>,
}

/// What a brief is of.
pub enum Scope {
    Session {
        header: Box<Header>,
        turns_taken_back: usize,
    },
    /// Commits or a pull request.
    Change {
        name: String,
        /// How many turns are behind it, and how many of those are only weak matches.
        turns: usize,
        weak_turns: usize,
        unexplained_commits: usize,
    },
}

/// Somebody's words, as the log has them.
#[derive(Clone, Serialize)]
pub struct Quote {
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Option<Time>,
    pub text: String,
    /// What a correction refused, or the question of an answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// Of the quotes in one list, the budget drops those with the least weight first, and of those the oldest.
    #[serde(skip)]
    pub weight: usize,
}

/// The last run of one check.
#[derive(Serialize)]
pub struct CheckRun {
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub kind: CheckKind,
    pub command: String,
    /// It is `None` if the log does not tell.
    pub passed: Option<bool>,
    pub edited_since: bool,
}

/// Where a session left off.
#[derive(Serialize)]
pub struct Ending {
    pub stop: Stop,
    /// The items of the assistant's to-do list that it never ticked off.
    pub todos: Vec<Quote>,
    /// The files that it edited after its last commit, if it made one.
    pub edited_since_commit: Vec<String>,
    /// The client's own last summary.
    pub summary: Option<Quote>,
    pub last_prompt: Option<Quote>,
    pub last_reply: Option<Quote>,
}

/// How the last turn ended.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Replied,
    Interrupted,
    /// The log ends on a prompt or on a call.
    Unfinished,
}

maskable!(BriefResponse {
    scope,
    sessions,
    requests,
    plans,
    corrections,
    answers,
    reasons,
    files,
    commits,
    pull_requests,
    checks,
    ending
});
maskable!(Quote { reference, text, about } except { time, weight });
maskable!(CheckRun { reference, command } except { kind, passed, edited_since });
maskable!(Ending { todos, edited_since_commit, summary, last_prompt, last_reply } except { stop });

impl Maskable for Scope {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        match self {
            Scope::Session { header, .. } => header.each_field(visit),
            Scope::Change { name, .. } => name.each_field(visit),
        }
    }
}
