//! What was said in one thread of a session, and which remark follows from which.

use std::sync::OnceLock;

use super::answers::{self, Stance};
use super::options;
use super::passages::{self, Passage, Voice};
use crate::basics::time::Time;
use crate::query::why::response::Speaker;

/// The remarks of a thread, in the order of the log.
#[derive(Default)]
pub struct Dialogue {
    pub remarks: Vec<Remark>,
    /// The remarks that no rewind has taken back, so far.
    standing: Vec<usize>,
}

/// Something that was said. Tool traffic is none, unless it holds someone's words.
pub struct Remark {
    pub line: u64,
    pub time: Option<Time>,
    pub kind: RemarkKind,
    pub text: String,
    pub reception: Reception,
    pub context: Context,
    /// The position of the remark before which the person went back and took this one out of the conversation.
    rewound_at: Option<usize>,
    passages: OnceLock<Vec<Passage>>,
}

/// Who made a remark, and to what end.
#[derive(Clone, Debug, PartialEq)]
pub enum RemarkKind {
    Prompt {
        stance: Stance,
        is_mid_turn: bool,
        chosen_options: Vec<String>,
    },
    /// What the person said on refusing a call.
    Objection,
    /// A question with the person's answer.
    Answer,
    /// A plan that the person accepted. One that was handed to a fresh context starts a turn.
    Plan {
        starts_a_turn: bool,
        drawn_up_in: Option<String>,
    },
    Reply,
    /// What a subagent or a teammate reported.
    Report,
    /// A reviewer's comment that a command printed.
    Review,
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

/// The positions of the remarks that a remark stands under, itself included.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The remark before it, passing over any that were rewound.
    pub previous: Option<usize>,
    /// What the person last typed or handed over.
    pub turn: Option<usize>,
    /// The last of those that was more than a yes or a no.
    pub request: Option<usize>,
    /// The last accepted plan.
    pub plan: Option<usize>,
}

impl Dialogue {
    pub fn add_prompt(&mut self, line: u64, time: Option<Time>, text: String, is_mid_turn: bool) {
        let stance = answers::stance_of(&text);
        let mut chosen_options = Vec::new();
        if let Some(reply) = self.last_reply() {
            reply.reception = match stance {
                Stance::GoAhead => Reception::Approved,
                Stance::Correction => Reception::Overruled,
                Stance::Refusal => Reception::Refused,
                Stance::Request | Stance::Nudge => Reception::Unanswered,
            };
            if stance == Stance::GoAhead
                && let Some(choice) = options::choice(&reply.text, &text)
            {
                reply.text = choice.proposal;
                chosen_options = choice.titles;
            }
        }
        self.add(line, time, RemarkKind::Prompt { stance, is_mid_turn, chosen_options }, text);
    }

    pub fn add_objection(&mut self, line: u64, time: Option<Time>, text: String) {
        if let Some(reply) = self.last_reply() {
            reply.reception = Reception::Overruled;
        }
        self.add(line, time, RemarkKind::Objection, text);
    }

    pub fn add(&mut self, line: u64, time: Option<Time>, kind: RemarkKind, text: String) {
        let position = self.remarks.len();
        let previous = self.standing.last().copied();
        let mut context = Context { previous, ..previous.map(|last| self.remarks[last].context).unwrap_or_default() };
        if kind.starts_a_turn() {
            context.turn = Some(position);
        }
        if kind.is_request() {
            context.request = Some(position);
        }
        if matches!(kind, RemarkKind::Plan { .. }) {
            context.plan = Some(position);
        }
        let reception = Reception::Unanswered;
        let passages = OnceLock::new();
        self.remarks.push(Remark { line, time, kind, text, reception, context, rewound_at: None, passages });
        self.standing.push(position);
    }

    /// Takes back the prompt that was sent at `time`, and all that followed it.
    pub fn rewind(&mut self, time: Option<Time>) {
        let is_replaced =
            |&position: &usize| self.remarks[position].kind.starts_a_turn() && self.remarks[position].time == time;
        let Some(replaced) = self.standing.iter().rposition(is_replaced) else { return };
        let now = self.remarks.len();
        for position in self.standing.split_off(replaced) {
            self.remarks[position].rewound_at = Some(now);
        }
    }

    fn last_reply(&mut self) -> Option<&mut Remark> {
        let last = &mut self.remarks[*self.standing.last()?];
        if last.kind == RemarkKind::Reply { Some(last) } else { None }
    }

    /// The moment of something on `line`: how many remarks had been made by then.
    pub fn moment_of_line(&self, line: u64) -> usize {
        self.remarks.partition_point(|remark| remark.line <= line)
    }

    pub fn context_at(&self, moment: usize) -> Context {
        match moment.checked_sub(1) {
            Some(last) => Context { previous: Some(last), ..self.remarks[last].context },
            None => Context::default(),
        }
    }

    /// The positions of the remarks that the assistant had before it at `moment`, the latest first.
    pub fn before(&self, moment: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(moment.checked_sub(1), |&position| self.remarks[position].context.previous)
    }

    /// The positions of the remarks from `moment` until the person next starts a turn.
    pub fn rest_of_turn(&self, moment: usize) -> impl Iterator<Item = usize> {
        let goes_on = |&position: &usize| match &self.remarks[position].kind {
            RemarkKind::Prompt { is_mid_turn, .. } => *is_mid_turn,
            kind => !kind.starts_a_turn(),
        };
        (moment..self.remarks.len()).take_while(goes_on)
    }
}

impl RemarkKind {
    pub fn plain_request() -> RemarkKind {
        RemarkKind::Prompt { stance: Stance::Request, is_mid_turn: false, chosen_options: Vec::new() }
    }

    fn starts_a_turn(&self) -> bool {
        matches!(self, RemarkKind::Prompt { .. } | RemarkKind::Plan { starts_a_turn: true, .. })
    }

    fn is_request(&self) -> bool {
        match self {
            RemarkKind::Prompt { stance, .. } => matches!(stance, Stance::Request | Stance::Correction),
            other => other.starts_a_turn(),
        }
    }
}

impl Remark {
    pub fn speaker(&self) -> Speaker {
        match self.kind {
            RemarkKind::Prompt { .. } | RemarkKind::Objection | RemarkKind::Answer => Speaker::Human,
            RemarkKind::Plan { .. } => Speaker::Plan,
            RemarkKind::Reply => Speaker::Assistant,
            RemarkKind::Report => Speaker::Subagent,
            RemarkKind::Review => Speaker::Reviewer,
        }
    }

    /// Whether the person had gone back to before this remark by `moment`.
    pub fn is_rewound_by(&self, moment: usize) -> bool {
        self.rewound_at.is_some_and(|rewound_at| rewound_at < moment)
    }

    /// What can be quoted of it. A bare yes or no says nothing by itself, and a refused proposal explains nothing.
    pub fn passages(&self) -> &[Passage] {
        let is_bare = matches!(self.kind, RemarkKind::Prompt { .. }) && !self.kind.is_request();
        if is_bare || self.reception == Reception::Refused {
            return &[];
        }
        let voice = if self.speaker() == Speaker::Human { Voice::Person } else { Voice::Assistant };
        self.passages.get_or_init(|| passages::passages(&self.text, voice))
    }
}
