//! The entries of a thread that can be quoted, and which of them follows from which.

use std::sync::OnceLock;

use super::options;
use super::passages::{self, ProsePassage, Voice};
use super::quotation::{Quotation, SaidBy};
use super::reviews;
use crate::basics::time::Time;
use crate::model::{Entry, InputKind, Kind, Outcome, Position, SpeechKind, Stance, Thread, Turn, leans_back};
use crate::query::{Reference, SessionName};
use crate::store::{Place, Store, ThreadKey};

/// The exchange around an edit goes back over this many utterances at most, however long ago its request was.
pub(super) const LONGEST_EXCHANGE: usize = 200;

/// What was said in one thread, as a list of utterances in the order of the log. A fork's list starts with
/// the utterances of its parent that it branched off from.
///
/// A number that names an utterance is its index here. A point in the dialogue is given by how many had been said so far.
pub struct Dialogue {
    pub key: DialogueKey,
    pub utterances: Vec<Utterance>,
    /// The path of each edit that was asked for, with its position.
    edits: Vec<(Position, String)>,
}

/// Names a dialogue.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DialogueKey {
    pub thread: ThreadKey,
    /// The index of the inline subagent whose dialogue it is, if it is not the thread's own.
    pub inline_subagent: Option<usize>,
}

/// Something that was said. Tool traffic is none, unless it holds someone's words.
pub struct Utterance {
    pub place: Place,
    /// It is `None` for an utterance of the parent's.
    pub position: Option<Position>,
    pub time: Option<Time>,
    pub speaker: SaidBy,
    /// It is `None` for words that a call printed.
    pub kind: Option<SpeechKind>,
    /// The stance of the turn that it opens, if it opens one.
    pub stance: Option<Stance>,
    pub text: String,
    /// The titles of the options that it chose from the reply before it.
    pub chosen_options: Vec<String>,
    pub reception: Reception,
    pub context: TurnContext,
    /// Where the person went back and took it out of the conversation.
    taken_back_at: Option<Position>,
    passages: OnceLock<Vec<ProsePassage>>,
}

/// What the person made of a reply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reception {
    Unanswered,
    Approved,
    /// They objected, so it may argue for something that was not done.
    Overruled,
    /// They said no and nothing else.
    Refused,
}

/// The utterances that an utterance stands under, itself included.
#[derive(Clone, Copy, Default)]
pub struct TurnContext {
    /// The utterance before it, passing over any that were taken back.
    pub previous: Option<usize>,
    /// What the person last typed or handed over for the assistant.
    pub turn: Option<usize>,
    /// The last of those that was more than a yes or a no.
    pub request: Option<usize>,
    /// The last accepted plan.
    pub plan: Option<usize>,
}

/// Some turns of a thread that a fork starts from.
pub struct InheritedTurns<'t> {
    pub key: ThreadKey,
    pub thread: &'t Thread,
    pub turns: Vec<&'t Turn>,
}

impl Dialogue {
    /// `inherited` is oldest first.
    pub fn new(key: DialogueKey, thread: &Thread, inherited: &[InheritedTurns]) -> Dialogue {
        let mut dialogue = Dialogue { key, utterances: Vec::new(), edits: Vec::new() };
        let mut last = None;
        for parent in inherited {
            for turn in &parent.turns {
                last = dialogue.add_turn(parent.key, parent.thread, turn, last);
            }
        }
        dialogue
            .utterances
            .iter_mut()
            .for_each(|utterance| (utterance.position, utterance.taken_back_at) = (None, None));

        let first_turn = thread.turns.first().map_or(thread.entries.len(), |turn| turn.entries.start);
        for utterance in thread.entries[..first_turn].iter().flat_map(|entry| Utterance::all_in(key.thread, entry)) {
            last = Some(dialogue.add(utterance, last));
        }
        let mut last_of_turn = Vec::new();
        for turn in &thread.turns {
            let previous = turn.previous.map_or(last, |previous| last_of_turn[previous]);
            last_of_turn.push(dialogue.add_turn(key.thread, thread, turn, previous));
        }
        for entry in &thread.entries {
            let asked_for = entry.call().into_iter().flat_map(|call| &call.edits);
            dialogue.edits.extend(asked_for.map(|edit| (entry.position, edit.path.clone())));
        }
        dialogue
    }

    /// Adds the utterances of `turn` after the utterance `last`, and gives the one that is last then.
    fn add_turn(&mut self, key: ThreadKey, thread: &Thread, turn: &Turn, mut last: Option<usize>) -> Option<usize> {
        for index in turn.entries.clone().filter(|&index| index != turn.opening || turn.stance != Stance::Aside) {
            for mut utterance in Utterance::all_in(key, &thread.entries[index]) {
                utterance.stance = (index == turn.opening).then_some(turn.stance);
                utterance.taken_back_at = turn.taken_back_by.map(|rewind| thread.entries[rewind].position);
                last = Some(self.add(utterance, last));
            }
        }
        last
    }

    fn add(&mut self, mut utterance: Utterance, previous: Option<usize>) -> usize {
        let index = self.utterances.len();
        if let Some(before) = previous.map(|previous| &mut self.utterances[previous]) {
            utterance.context = TurnContext { previous, ..before.context };
            if before.kind == Some(SpeechKind::Reply) {
                utterance.respond_to(before);
            }
        }
        if let Some(stance) = utterance.stance {
            utterance.context.turn = Some(index);
            utterance.context.request = if stance.is_request() { Some(index) } else { utterance.context.request };
        }
        if utterance.speaker == SaidBy::Plan {
            utterance.context.plan = Some(index);
        }
        self.utterances.push(utterance);
        index
    }

    /// How many utterances had been said by `position`.
    pub fn count_until(&self, position: Position) -> usize {
        self.utterances.partition_point(|utterance| utterance.position <= Some(position))
    }

    pub fn context_at(&self, said_so_far: usize) -> TurnContext {
        match said_so_far.checked_sub(1) {
            Some(last) => TurnContext { previous: Some(last), ..self.utterances[last].context },
            None => TurnContext::default(),
        }
    }

    /// The utterances that the assistant had before it when so many had been said, the latest first.
    pub fn before(&self, said_so_far: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(said_so_far.checked_sub(1), |&index| self.utterances[index].context.previous)
    }

    /// The utterances after the first `said_so_far`, until the assistant stops and the person starts another turn.
    pub fn rest_of_turn(&self, said_so_far: usize) -> impl Iterator<Item = usize> {
        let goes_on = |&index: &usize| self.utterances[index].stance.is_none() || self.utterances[index].is_mid_turn();
        (said_so_far..self.utterances.len()).take_while(goes_on)
    }

    /// The index of the request before the one at `request`, if that one is hard to understand alone.
    pub fn earlier_request(&self, request: usize) -> Option<usize> {
        /// A prompt that was typed again after an interrupt starts with as many of the same characters.
        const SAME_OPENING: usize = 30;
        const MOST_RETYPED: usize = 5;
        let utterance = &self.utterances[request];
        if utterance.speaker == SaidBy::Plan || !(utterance.is_mid_turn() || leans_back(&utterance.text)) {
            return None;
        }
        let request_before = |&index: &usize| self.utterances[self.utterances[index].context.previous?].context.request;
        let is_retyped = |index: usize| {
            self.utterances[index].text.chars().take(SAME_OPENING).eq(utterance.text.chars().take(SAME_OPENING))
        };
        std::iter::successors(request_before(&request), request_before)
            .take(MOST_RETYPED)
            .find(|&earlier| !is_retyped(earlier))
    }

    /// Whether more than one file was edited between two positions.
    pub fn has_other_work_between(&self, one: Position, other: Position) -> bool {
        /// So many edits in a row are other work, whatever they are of.
        const MOST_EDITS: usize = 20;
        let first = self.edits.partition_point(|(at, _)| *at < one.min(other));
        let between = &self.edits[first..self.edits.partition_point(|(at, _)| *at <= one.max(other))];
        between.len() > MOST_EDITS || between.windows(2).any(|pair| pair[0].1 != pair[1].1)
    }
}

impl Utterance {
    /// The utterances in one entry of the thread `key`.
    pub fn all_in(key: ThreadKey, entry: &Entry) -> Vec<Utterance> {
        let utterance = |speaker: SaidBy, text: String| Utterance {
            place: key.place(entry.position),
            position: Some(entry.position),
            time: entry.time,
            speaker,
            kind: entry.speech().map(|speech| speech.kind),
            stance: None,
            text,
            chosen_options: Vec::new(),
            reception: Reception::Unanswered,
            context: TurnContext::default(),
            taken_back_at: None,
            passages: OnceLock::new(),
        };
        let (speaker, text) = match &entry.kind {
            Kind::Said(speech) => match speech.kind {
                SpeechKind::Answer => {
                    let pairs = speech.answers.iter().map(|pair| format!("{} → {}", pair.question, pair.answer));
                    return pairs.map(|pair| utterance(SaidBy::Human, pair)).collect();
                }
                SpeechKind::Input(_) if speech.text.is_empty() => (SaidBy::Human, "(an image)".to_owned()),
                SpeechKind::Input(_) | SpeechKind::Feedback => (SaidBy::Human, speech.text.clone()),
                SpeechKind::AcceptedPlan | SpeechKind::HandedPlan => (SaidBy::Plan, speech.text.clone()),
                SpeechKind::Reply => (SaidBy::Assistant, speech.text.clone()),
                SpeechKind::PeerMessage => (SaidBy::Subagent, speech.text.clone()),
                SpeechKind::Thinking | SpeechKind::Task | SpeechKind::Context | SpeechKind::Summary => {
                    return Vec::new();
                }
            },
            Kind::Call(call) if call.outcome() == Some(&Outcome::Done) => {
                let report =
                    call.result.as_ref().and_then(|result| result.output.clone()).filter(|_| call.task.is_some());
                let run = call.shell_run().filter(|run| reviews::prints_reviews(run.command));
                match (report, run) {
                    (Some(report), _) => (SaidBy::Subagent, report),
                    (None, Some(run)) => (SaidBy::Reviewer, reviews::review_comments(run.command, &run.output)),
                    (None, None) => return Vec::new(),
                }
            }
            _ => return Vec::new(),
        };
        vec![utterance(speaker, text)]
    }

    /// Notes what this utterance makes of the reply before it. Of a list of options, only the chosen ones stay.
    fn respond_to(&mut self, reply: &mut Utterance) {
        reply.reception = match self.stance {
            Some(Stance::GoAhead) => Reception::Approved,
            Some(Stance::Correction) => Reception::Overruled,
            Some(Stance::Refusal) => Reception::Refused,
            None if self.kind == Some(SpeechKind::Feedback) => Reception::Overruled,
            _ => Reception::Unanswered,
        };
        if reply.reception == Reception::Approved
            && let Some(choice) = options::choice(&reply.text, &self.text)
        {
            reply.text = choice.proposal;
            self.chosen_options = choice.titles;
        }
    }

    /// `text`, which is a part of this utterance, as a response gives it.
    pub fn quote(&self, store: &Store, text: String, is_reason: bool) -> Quotation {
        let session = &store[self.place.file.session];
        Quotation {
            session: SessionName::of(session),
            reference: Reference::to(store, self.place),
            time: self.time,
            role: self.speaker,
            text,
            is_reason,
            assistant: session.agent.names().assistant,
        }
    }

    pub fn is_mid_turn(&self) -> bool {
        matches!(self.kind, Some(SpeechKind::Input(InputKind::MidTurn | InputKind::Queued)))
    }

    /// Whether the person had gone back to before this utterance by the time of `position`.
    pub fn is_taken_back_by(&self, position: Position) -> bool {
        self.taken_back_at.is_some_and(|rewind| rewind <= position)
    }

    /// What can be quoted of it. A bare yes or no says nothing by itself, and a refused proposal explains nothing.
    pub fn passages(&self) -> &[ProsePassage] {
        if self.stance.is_some_and(|stance| !stance.is_request()) || self.reception == Reception::Refused {
            return &[];
        }
        let voice = if self.speaker == SaidBy::Human { Voice::Person } else { Voice::Assistant };
        self.passages.get_or_init(|| passages::passages(&self.text, voice))
    }
}
