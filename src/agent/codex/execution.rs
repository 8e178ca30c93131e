//! The client's own records of patches and commands. For a direct call such a record only adds to the call's output.

use std::borrow::Cow;

use super::patch;
use super::record::Payload;
use crate::jsonl::Json;
use crate::model::{Edit, EditsWanted, Outcome};

/// The id of the call that a record is about, in either dialect.
pub fn id_of<'p>(payload: &Payload<'p>) -> Cow<'p, str> {
    payload.item.id.text().or(payload.call_id.text()).unwrap_or_default()
}

/// What a script does gets an id of the client's own, which matches no call.
pub fn is_in_a_script(payload: &Payload) -> bool {
    id_of(payload).starts_with("exec-")
}

/// How a patch ended, kept for the output that follows it.
pub struct PatchEnd {
    pub outcome: Outcome,
    /// What it changed, still as JSON.
    changes: String,
}

impl PatchEnd {
    pub fn of(payload: &Payload) -> PatchEnd {
        PatchEnd { outcome: outcome_of(payload), changes: changes_of(payload).source().to_owned() }
    }

    /// The edits that were made.
    pub fn edits(&self, wanted: EditsWanted) -> Vec<Edit> {
        if self.outcome == Outcome::Done { patch::recorded(Json::parsed(&self.changes), wanted) } else { Vec::new() }
    }
}

pub fn changes_of<'p>(payload: &Payload<'p>) -> Json<'p> {
    if payload.item.present { payload.item.changes } else { payload.changes }
}

pub fn outcome_of(payload: &Payload) -> Outcome {
    let status = if payload.item.present { payload.item.status } else { payload.status };
    if status.is("declined") {
        Outcome::Refused { feedback: None }
    } else if status.is("failed") || payload.success.is_false() || is_failing_status(payload.item.exit_code) {
        Outcome::Failed
    } else {
        Outcome::Done
    }
}

/// Whether `exit_code` is there, and is not 0.
pub fn is_failing_status(exit_code: Json) -> bool {
    exit_code.is_set() && exit_code.count() != Some(0)
}
