//! The answer of `why`. These types are its JSON.

use serde::Serialize;

use super::source_lines::SourceLines;
use super::talk::shortened;
use crate::basics::git::Commit;
use crate::basics::time::Time;
use crate::query::{Field, Maskable, Reference, SessionName, maskable};

/// With a limit, no text is wider than this many columns, and no list inside a match longer than this.
const BRIEF_COLUMNS: usize = 1000;
const BRIEF_ITEMS: usize = 5;

/// All that is known about why the target is as it is.
#[derive(Serialize)]
pub struct WhyResponse {
    /// The passages that best say why, best first.
    pub reasons: Vec<Quote>,
    pub matches: Vec<Match>,
    /// How many matches there are without the limit.
    pub total: usize,
    /// What git says about the target, newest first.
    pub commits: Vec<CommitNote>,
    /// Where no edit matches, passages that discuss a name in the lines.
    pub mentions: Vec<Quote>,
    /// The target as it was typed.
    #[serde(skip)]
    pub target: String,
    #[serde(skip)]
    pub subject: Subject,
    /// How many commits there are without the limit.
    #[serde(skip)]
    pub total_commits: usize,
    /// How many matches the selection left out.
    #[serde(skip)]
    pub unselected: usize,
    /// How many edits were left out because they are to a file of the same name in another project.
    #[serde(skip)]
    pub namesakes: usize,
}

/// What the target turned out to be.
#[derive(Clone, PartialEq)]
pub enum Subject {
    File,
    /// A path that is not on this disk.
    MissingFile,
    Lines(SourceLines),
    Commit,
    /// A range of commits, or those that a merge brings in.
    Commits,
    PullRequest,
}

/// One turn behind the target.
#[derive(Serialize)]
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
    pub decisions: Vec<Decision>,
    pub explanation: String,
    pub confidence: Confidence,
    /// What the turn did, and then any reasons for doubt.
    pub evidence: Vec<Evidence>,
    /// The hashes of the target's commits that the turn is behind.
    pub commits: Vec<String>,
    /// The file of the edit that says most.
    pub file: Option<String>,
    #[serde(skip)]
    pub diff: Option<String>,
    /// Those of its commits for which no turn of its session did more.
    #[serde(skip)]
    pub main_commits: Vec<String>,
    /// What its session's assistant is called.
    #[serde(skip)]
    pub assistant: &'static str,
}

/// Whether a match can be relied on. The evidence of a weak one says what is in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Strong,
    Weak,
}

/// One fact for or against a match, in plain words.
#[derive(Clone, Serialize)]
pub struct Evidence {
    pub kind: EvidenceKind,
    pub detail: String,
}

/// What a piece of evidence is about. `docs/why.md` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceKind {
    Edit,
    Line,
    Earlier,
    Rename,
    Move,
    NoEdit,
    Lines,
    Hash,
    Command,
    Reworked,
    PullRequest,
    Checkout,
    Shell,
    Git,
    Doubt,
}

/// Something that the person decided between the request and the edit.
#[derive(Serialize)]
pub struct Decision {
    pub kind: DecisionKind,
    pub detail: String,
}

/// The ways in which a person decides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DecisionKind {
    /// They accepted a plan.
    Plan,
    /// They answered a question, or chose an option.
    Answer,
    /// They said no.
    Refusal,
}

/// A few whole sentences from a log.
#[derive(Serialize)]
pub struct Quote {
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Option<Time>,
    pub role: Speaker,
    pub text: String,
    /// What the session's assistant is called.
    #[serde(skip)]
    pub assistant: &'static str,
}

/// Whose words a quote is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Speaker {
    Human,
    Assistant,
    /// The assistant's, in a plan that the person accepted.
    Plan,
    /// A subagent's or a teammate's report.
    Subagent,
    /// A comment on a pull request or an issue, which a command printed.
    Reviewer,
}

/// What git says about one commit.
#[derive(Serialize)]
pub struct CommitNote {
    pub hash: String,
    pub time: Time,
    pub subject: String,
    pub body: String,
    /// The ids of the sessions among the matches that are behind it, whatever the limit.
    pub sessions: Vec<SessionName>,
}

maskable!(WhyResponse { reasons, matches, commits, mentions, target, subject }
    except { total, total_commits, unselected, namesakes });
maskable!(Match {
    session, reference, turn, title, project, branch, earlier_request, request, approval, decisions, explanation,
    evidence, file, diff
} except { agent, time, confidence, commits, main_commits, assistant });
maskable!(Evidence { detail } except { kind });
maskable!(Decision { detail } except { kind });
maskable!(Quote { session, reference, text } except { time, role, assistant });
maskable!(CommitNote { subject, body } except { hash, time, sessions });

impl Maskable for Subject {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        if let Subject::Lines(lines) = self {
            lines.each_field(visit);
        }
    }
}

impl Evidence {
    pub fn new(kind: EvidenceKind, detail: impl Into<String>) -> Evidence {
        Evidence { kind, detail: detail.into() }
    }
}

impl CommitNote {
    pub(super) fn of(commit: &Commit, sessions: Vec<SessionName>) -> CommitNote {
        let Commit { hash, authored, subject, body, .. } = commit.clone();
        CommitNote { hash, time: authored, subject, body, sessions }
    }
}

impl WhyResponse {
    /// Bounds the size of the response by `limit`, however long the prompts and however many the commits.
    pub(super) fn abridge(&mut self, limit: usize) {
        let shorten = |text: &mut String| *text = shortened(text, BRIEF_COLUMNS);
        self.commits.truncate(limit.max(BRIEF_ITEMS));
        for commit in &mut self.commits {
            shorten(&mut commit.subject);
            shorten(&mut commit.body);
            commit.sessions.truncate(BRIEF_ITEMS);
        }
        for found in &mut self.matches {
            found.commits.truncate(limit.max(BRIEF_ITEMS));
            found.decisions.drain(..found.decisions.len().saturating_sub(BRIEF_ITEMS));
            found.decisions.iter_mut().for_each(|decision| shorten(&mut decision.detail));
            found.title.iter_mut().for_each(shorten);
            found.earlier_request.iter_mut().chain(&mut found.approval).for_each(shorten);
            shorten(&mut found.request);
            shorten(&mut found.explanation);
        }
        self.reasons.iter_mut().chain(&mut self.mentions).for_each(|quote| shorten(&mut quote.text));
    }
}
