//! The prompts, replies and tool calls in a file, each in a form that can be counted once.

use std::sync::Arc;

use crate::model::{Event, FastSet, Identity, Outcome, Part};
use crate::store::{Occurrence, SessionKey};

/// One thing that `stats` counts.
#[derive(Clone, Debug, PartialEq)]
pub enum WorkItem {
    Prompt,
    Interrupt,
    Reply,
    /// A call of the tool with this name.
    Call(Arc<str>),
    Failure,
    Refusal,
}

/// The steps of one file so far. Give it the file's events in order.
pub struct Work {
    session: SessionKey,
    pub steps: Vec<Occurrence<WorkItem>>,
    last_reply: Option<u64>,
    /// The calls of a tool share its name.
    tool_names: FastSet<Arc<str>>,
}

impl Work {
    pub fn new(session: SessionKey) -> Work {
        Work { session, steps: Vec::new(), last_reply: None, tool_names: FastSet::default() }
    }

    pub fn see(&mut self, event: &dyn Event) {
        if event.is_inherited() {
            return;
        }
        // The lines of one reply mostly follow each other. Dropping those here saves memory.
        if let Some(reply) = event.reply()
            && self.last_reply.replace(reply.original) != Some(reply.original)
        {
            self.add(event, reply, WorkItem::Reply);
        }
        for part in event.parts() {
            match part {
                Part::Input(kind, _) if kind.is_prompt() => self.add(event, event.identity(), WorkItem::Prompt),
                Part::Interrupt => self.add(event, event.identity(), WorkItem::Interrupt),
                // The script counts as the call. The rest of this event is the step's own result.
                Part::Call(call) if call.is_step_of_a_script() => return,
                Part::Call(call) => {
                    let name = self.shared(&call.name());
                    self.add(event, call.identity(), WorkItem::Call(name));
                }
                Part::Result(result) if result.is_error() => {
                    let is_refusal = matches!(result.outcome(), Outcome::Refused { .. });
                    self.add(event, result.identity(), if is_refusal { WorkItem::Refusal } else { WorkItem::Failure });
                }
                _ => {}
            }
        }
    }

    /// Only the prompts among the steps.
    pub fn into_prompts(mut self) -> Vec<Occurrence<WorkItem>> {
        self.steps.retain(|step| step.item == WorkItem::Prompt);
        self.steps.shrink_to_fit();
        self.steps
    }

    fn shared(&mut self, tool_name: &str) -> Arc<str> {
        self.tool_names.get(tool_name).cloned().unwrap_or_else(|| {
            let name = Arc::from(tool_name);
            self.tool_names.insert(Arc::clone(&name));
            name
        })
    }

    fn add(&mut self, event: &dyn Event, identity: Identity, step: WorkItem) {
        // A call and its result have the same id.
        let identity = identity.part(std::mem::discriminant(&step));
        self.steps.push(Occurrence { session: self.session, identity, time: event.time(), item: step });
    }
}
