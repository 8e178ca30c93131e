//! A passage as responses give it.

use serde::Serialize;

use crate::basics::time::Time;
use crate::query::{Reference, SessionName, maskable};

/// A few whole sentences from a log.
#[derive(Serialize)]
pub struct Quotation {
    pub session: SessionName,
    #[serde(rename = "ref")]
    pub reference: Reference,
    pub time: Option<Time>,
    pub role: SaidBy,
    pub text: String,
    /// Whether it reads as a reason for the code. If not, it is only the closest thing to one.
    pub is_reason: bool,
    /// What the session's assistant is called.
    #[serde(skip)]
    pub assistant: &'static str,
}

/// Whose words a quote is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SaidBy {
    Human,
    Assistant,
    /// The assistant's, in a plan that the person accepted.
    Plan,
    /// A subagent's or a teammate's report.
    Subagent,
    /// A comment on a pull request or an issue, which a command printed.
    Reviewer,
}

maskable!(Quotation { session, reference, text } except { time, role, is_reason, assistant });
