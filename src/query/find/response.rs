//! What `find` and the browser are told about the sessions that match.

use std::sync::Arc;

use serde::Serialize;

use crate::basics::time::Time;
use crate::query::ranking::{Highlighter, PassageKind, RepairedWord};
use crate::query::{Excerpt, Reference, SessionName, maskable};

/// Some of the sessions that match, the best first.
#[derive(Serialize)]
pub struct FindResponse {
    /// Whether the best session is likely to be the one meant, and not just the nearest thing there is.
    pub is_close: bool,
    pub sessions: Vec<FoundSession>,
    /// How many sessions match in all.
    pub total: usize,
    pub corrections: Vec<RepairedWord>,
    /// The browser asks for this of the session that is chosen.
    #[serde(skip)]
    pub preview: Option<Preview>,
    #[serde(skip)]
    pub highlighter: Arc<Highlighter>,
}

maskable!(FindResponse { sessions, corrections, preview } except { is_close, total, highlighter });
maskable!(RepairedWord { taken_as } except { typed });

/// A session, and the passage that best shows why it matches.
#[derive(Serialize)]
pub struct FoundSession {
    pub id: SessionName,
    pub agent: &'static str,
    pub prompts_only: bool,
    pub title: Option<String>,
    pub project: Option<String>,
    /// The folder of the repository that the project belongs to.
    pub repository: Option<String>,
    pub branch: Option<String>,
    pub ended: Option<Time>,
    /// Higher is better. Scores compare only within one answer.
    pub score: f64,
    #[serde(flatten)]
    pub best: QuotedPassage,
    /// The words of the query that the session lacks, as they were typed.
    pub missing: Vec<String>,
    #[serde(skip)]
    pub assistant: &'static str,
}

maskable!(FoundSession { id, title, project, repository, branch, best } except { agent, prompts_only, ended, score, missing, assistant });

/// A piece of one passage.
#[derive(Serialize)]
pub struct QuotedPassage {
    /// For a label, such as a title or a branch, it is the whole session.
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub kind: PassageKind,
    pub time: Option<Time>,
    pub snippet: Excerpt,
}

maskable!(QuotedPassage { reference, snippet } except { kind, time });

/// Enough of one session to know it again.
pub struct Preview {
    pub session: FoundSession,
    /// The passages that match, the best first. With no words, they are how it began and ended.
    pub quotations: Vec<QuotedPassage>,
    pub files: Vec<String>,
    pub commits: Vec<String>,
    pub pull_requests: Vec<String>,
}

maskable!(Preview { session, quotations, files, commits, pull_requests });
