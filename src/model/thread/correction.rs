//! Where the person pushed back. `brief` and `search --role correction` both go by this.

use super::conversation::Thread;
use super::entry::{Entry, Kind, Marker, SpeechKind};
use super::turn::Turn;
use crate::basics::path;
use crate::basics::words::sentences;
use crate::model::part::{InputKind, Plan};
use crate::model::stance::Stance;
use crate::model::tool::Outcome;

/// A prompt that was typed again after an interrupt starts with this many of the same characters.
const SAME_OPENING: usize = 30;

/// Feedback on a refused call, the prompt after an interrupt, or a prompt that says no.
pub struct Correction<'t> {
    /// The index of the entry with the person's words.
    pub index: usize,
    /// The call that they refused or stopped, or else the reply that they answered.
    pub against: Option<&'t Entry>,
}

impl Thread {
    /// Oldest first. It needs the speech, and every call if it is to say which one was refused.
    pub fn corrections(&self) -> Vec<Correction<'_>> {
        let mut corrections = Vec::new();
        let mut is_interrupted = false;
        // What the assistant has last said, and the call that it was stopped at, since the person last asked for anything.
        let (mut reply, mut stopped_call) = (None, None);
        for (index, entry) in self.entries.iter().enumerate() {
            match &entry.kind {
                Kind::Marker(Marker::Interrupt) => is_interrupted = true,
                Kind::Call(call) if matches!(call.outcome(), Some(Outcome::Refused { .. })) => {
                    stopped_call = Some(entry);
                }
                Kind::Call(call) if !call.is_step => {
                    is_interrupted = false;
                    stopped_call = matches!(call.outcome(), None | Some(Outcome::Failed)).then_some(entry);
                }
                Kind::Said(speech) if speech.kind == SpeechKind::Reply && !is_interrupted => {
                    (reply, stopped_call) = (Some(entry), None);
                }
                Kind::Said(speech) if speech.kind == SpeechKind::Feedback => {
                    let is_refused = |call: &&Entry| call.call().is_some() && call.is_at(entry.position);
                    corrections.push(Correction { index, against: self.entries[..index].iter().rfind(is_refused) });
                }
                Kind::Said(speech) if speech.kind.opens_a_turn() => {
                    let turn = &self.turns[self.turn_of(index).expect("it opens one")];
                    if turn.stance == Stance::Aside {
                        continue;
                    }
                    if self.pushes_back(turn, is_interrupted) {
                        corrections.push(Correction { index, against: stopped_call.or(reply) });
                    }
                    (is_interrupted, reply, stopped_call) = (false, None, None);
                }
                _ => {}
            }
        }
        corrections
    }

    fn pushes_back(&self, turn: &Turn, follows_an_interrupt: bool) -> bool {
        let words = self.opening_of(turn);
        let is_typed_prose =
            matches!(words.kind, SpeechKind::Input(InputKind::Prompt | InputKind::MidTurn | InputKind::Queued));
        // The first prompt has nothing to push back against, whatever it starts with.
        let Some(previous) = turn.previous.filter(|_| is_typed_prose && !words.text.is_empty()) else {
            return false;
        };
        let earlier = &self.opening_of(&self.turns[previous]).text;
        let is_retyped = earlier.chars().take(SAME_OPENING).eq(words.text.chars().take(SAME_OPENING));
        match turn.stance {
            Stance::Correction | Stance::Refusal => true,
            Stance::Request => follows_an_interrupt && !is_retyped,
            Stance::GoAhead | Stance::Nudge | Stance::Aside => false,
        }
    }
}

impl Correction<'_> {
    /// The call's tool and subject, or the last sentence of the reply. A path is given from `project` on.
    pub fn what_was_refused(&self, project: Option<&str>) -> Option<String> {
        match &self.against?.kind {
            Kind::Call(call) => {
                let subject =
                    call.plan.as_deref().map_or_else(|| path::relative_to(&call.subject, project), Plan::title_of);
                // Going to the folder says nothing, and would fill the line.
                let after_cd =
                    subject.strip_prefix("cd ").and_then(|rest| rest.split_once("&&").or(rest.split_once('\n')));
                let subject = after_cd.map_or(subject, |(_, command)| command.trim_start());
                Some(format!("{} {subject}", call.name).trim_end().to_owned())
            }
            Kind::Said(reply) => {
                let last = sentences(&reply.text).into_iter().rfind(|last| last.contains(char::is_alphanumeric))?;
                Some(last.trim().to_owned())
            }
            _ => None,
        }
    }
}
