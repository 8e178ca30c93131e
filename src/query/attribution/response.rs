//! A turn and a commit as responses give them. These types are part of the JSON of `why` and `blame`.

use serde::Serialize;

use super::evidence::{Confidence, Evidence};
use super::talk::{ExplanationSource, UserDecision};
use crate::basics::git::Commit;
use crate::basics::time::Time;
use crate::query::{Reference, SessionName, maskable};

/// One turn behind the target.
#[derive(Clone, Serialize)]
pub struct Match {
    pub session: SessionName,
    pub agent: &'static str,
    /// The place of the edit or the command.
    #[serde(rename = "ref")]
    pub reference: Reference,
    /// The place where the turn starts.
    pub turn: Reference,
    pub time: Option<Time>,
    /// The title of the session.
    pub title: Option<String>,
    pub project: Option<String>,
    pub branch: Option<String>,
    /// The request before a terse one.
    pub earlier_request: Option<String>,
    /// Empty if the log has none. So is the explanation.
    pub request: String,
    /// The bare go-ahead that the work followed.
    pub approval: Option<String>,
    pub decisions: Vec<UserDecision>,
    pub explanation: String,
    pub explanation_ref: Option<Reference>,
    #[serde(skip)]
    pub explanation_source: ExplanationSource,
    pub confidence: Confidence,
    /// What the turn did, and then any reasons for doubt.
    pub evidence: Vec<Evidence>,
    /// The hashes of the target's commits that the turn is behind.
    pub commits: Vec<String>,
    /// The file of the edit that says most.
    pub file: Option<String>,
    /// The diff of that edit, where the answer shows it.
    #[serde(skip)]
    pub diff: Option<String>,
    /// Those of its commits for which no turn of its session did more.
    #[serde(skip)]
    pub main_commits: Vec<String>,
    /// What its session's assistant is called.
    #[serde(skip)]
    pub assistant: &'static str,
}

/// What git says about one commit.
#[derive(Serialize)]
pub struct CommitNote {
    pub hash: String,
    pub time: Time,
    pub subject: String,
    pub body: String,
    /// The message before a limit cuts it, from which the masking learns. No session need hold it.
    #[serde(skip)]
    whole_message: String,
    /// The ids of the sessions among the matches that are behind it, whatever the limit.
    pub sessions: Vec<SessionName>,
}

maskable!(Match {
    session, reference, turn, title, project, branch, earlier_request, request, approval, decisions, explanation,
    explanation_ref, evidence, file, diff
} except { agent, time, explanation_source, confidence, commits, main_commits, assistant });
maskable!(CommitNote { subject, body, whole_message } except { hash, time, sessions });

impl Match {
    /// Whether the turn made an edit. If not, it only ran a command or was linked to a pull request.
    pub fn is_edit(&self) -> bool {
        self.file.is_some()
    }
}

impl CommitNote {
    pub fn of(commit: &Commit, sessions: Vec<SessionName>) -> CommitNote {
        let Commit { hash, authored, subject, body, .. } = commit.clone();
        CommitNote { whole_message: format!("{subject}\n{body}"), hash, time: authored, subject, body, sessions }
    }
}
