//! What speaks for and against a turn being behind some code.

use serde::Serialize;

use crate::query::maskable;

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
    /// For the first piece of a match, what its turn did, with the turn as the unspoken subject.
    pub detail: String,
    /// Whether it is why the match is weak.
    #[serde(skip)]
    pub is_doubt: bool,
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
    MissingSubagent,
    LogEnds,
}

maskable!(Evidence { detail } except { kind, is_doubt });

impl Evidence {
    pub fn new(kind: EvidenceKind, detail: impl Into<String>) -> Evidence {
        Evidence { kind, detail: detail.into(), is_doubt: false }
    }
}
