//! Requests that the client writes more than once.
//!
//! A goal is written again whenever its state changes, and an app writes a prompt for it too.
//! `/review` writes its prompt twice.

use super::kinds::RecordKind;
use super::record::Payload;
use super::wrapping::{Unwrapped, prompt_text};

/// What is needed to tell a repeat from a new request. Give it every prompt, goal and edge of a review, in order.
#[derive(Default)]
pub struct Repeats {
    /// The latest request, with the kind of record that held it, until it has been repeated.
    latest: Option<(RecordKind, String)>,
    /// The goal that the thread is working towards.
    objective: Option<String>,
    is_reviewing: bool,
}

impl Repeats {
    /// Takes in the next record, and says whether it is a prompt or a goal that asks for nothing new.
    pub fn see(&mut self, payload: &Payload, kind: RecordKind) -> bool {
        match kind {
            RecordKind::ReviewStarted | RecordKind::ReviewEnded => {
                self.is_reviewing = kind == RecordKind::ReviewStarted;
                self.latest = None;
                false
            }
            RecordKind::Goal if !self.see_goal(payload) => true,
            RecordKind::Goal | RecordKind::Prompt => self.see_request(payload, kind),
            _ => false,
        }
    }

    /// Whether the person has just set the goal.
    fn see_goal(&mut self, payload: &Payload) -> bool {
        let goal = payload.goal.members();
        let objective = goal.get("objective").words().map(String::from);
        // A thread that goes on in another file brings its goal along, with the work done so far.
        let is_carried_over = self.objective.is_none() && goal.get("tokensUsed").count().is_some_and(|used| used > 0);
        let is_complete = goal.get("status").is("complete");
        let is_new = objective.is_some() && objective != self.objective && !is_carried_over && !is_complete;
        self.objective = if is_complete { None } else { objective };
        // A goal that the model sets with a tool belongs to its turn.
        is_new && !payload.goal_turn_id.is_string()
    }

    /// Whether the request is the latest one again.
    fn see_request(&mut self, payload: &Payload, kind: RecordKind) -> bool {
        let Unwrapped::Request { words, .. } = Unwrapped::of(&prompt_text(payload)) else {
            return false;
        };
        let is_repeat = self.latest.as_ref().is_some_and(|(latest_kind, latest_words)| {
            *latest_words == words && (self.is_reviewing || *latest_kind != kind)
        });
        self.latest = if is_repeat { None } else { Some((kind, words)) };
        is_repeat
    }
}
