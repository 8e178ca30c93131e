//! The prompts, replies and tool calls in a file, each in a form that can be counted once.

use crate::agent::claude::{Event, Identity, Outcome, Part};
use crate::store::Held;

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Prompt,
    Interrupt,
    Reply,
    Call(Box<str>),
    Failure,
    Refusal,
}

pub struct Work {
    session: usize,
    pub deeds: Vec<Held<Deed>>,
    last_reply: Option<u64>,
}

impl Work {
    pub fn new(session: usize) -> Work {
        Work { session, deeds: Vec::new(), last_reply: None }
    }

    pub fn see(&mut self, event: &Event) {
        // The lines of one reply mostly follow each other. Dropping those here saves memory.
        if let Some(reply) = event.reply().map(|reply| reply.identity())
            && self.last_reply.replace(reply.key) != Some(reply.key)
        {
            self.add(event, reply, Deed::Reply);
        }
        for part in event.parts() {
            match part {
                Part::Typed(how, _) if how.is_prompt() => self.add(event, event.identity(), Deed::Prompt),
                Part::Interrupt => self.add(event, event.identity(), Deed::Interrupt),
                Part::Call(call) => self.add(event, call.identity(), Deed::Call(call.name().into())),
                Part::Result(result) if result.is_error() => {
                    let refused = matches!(result.outcome(), Outcome::Refused { .. });
                    self.add(event, result.identity(), if refused { Deed::Refusal } else { Deed::Failure });
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, event: &Event, identity: Identity, deed: Deed) {
        // A call and its result have the same id.
        let identity = identity.part(std::mem::discriminant(&deed));
        self.deeds.push(Held { session: self.session, identity, time: event.time, item: deed });
    }
}
