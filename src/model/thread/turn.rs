//! Turns, and which of them the person took back.

use std::ops::Range;

use super::entry::{Entry, Kind, Marker, SpeechKind};
use crate::model::event::Rewind;
use crate::model::part::InputKind;
use crate::model::stance::{Stance, stance_of};

/// Something that the person typed or handed over, and all that follows until the next such thing.
/// Its numbers are indexes into the thread's entries and turns.
#[derive(Clone, Debug)]
pub struct Turn {
    /// A rewind is announced with the prompt that follows it, so a turn can start with one.
    pub entries: Range<usize>,
    /// The entry with the person's words.
    pub opening: usize,
    pub stance: Stance,
    /// The turn that it follows in the conversation, passing over any that were taken back.
    pub previous: Option<usize>,
    /// The latest turn up to this one that asks for something in words of its own. A go-ahead answers that.
    pub request: Option<usize>,
    /// The entry of the rewind that took it back.
    pub taken_back_by: Option<usize>,
}

impl Turn {
    pub fn is_taken_back(&self) -> bool {
        self.taken_back_by.is_some()
    }
}

pub fn turns_of(entries: &[Entry]) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    let mut standing: Vec<usize> = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        match &entry.kind {
            Kind::Marker(Marker::Rewind(rewind)) => {
                let openings = standing.iter().map(|&turn| &entries[turns[turn].opening]);
                let kept = standing.len() - count_taken_back(*rewind, openings.rev());
                for turn in standing.drain(kept..) {
                    turns[turn].taken_back_by = Some(index);
                }
            }
            Kind::Said(speech) if speech.kind.opens_a_turn() => {
                let follows_a_rewind = index > 0 && matches!(entries[index - 1].kind, Kind::Marker(Marker::Rewind(_)));
                let start = if follows_a_rewind { index - 1 } else { index };
                if let Some(last) = turns.last_mut() {
                    last.entries.end = start;
                }
                let stance = stance_of_opening(speech.kind, &speech.text, &entries[index + 1..]);
                let previous = standing.last().copied();
                let earlier_request = previous.and_then(|previous| turns[previous].request);
                let request = if stance.is_request() { Some(turns.len()) } else { earlier_request };
                standing.push(turns.len());
                let entries = start..entries.len();
                turns.push(Turn { entries, opening: index, stance, previous, request, taken_back_by: None });
            }
            _ => {}
        }
    }
    turns
}

/// How many of the standing turns `rewind` takes back, given their openings from the latest on.
fn count_taken_back<'e>(rewind: Rewind, openings: impl ExactSizeIterator<Item = &'e Entry>) -> usize {
    match rewind {
        Rewind::ToPrompt(position) => openings.take_while(|opening| opening.position >= position).count(),
        Rewind::ToOrdinal(ordinal) => openings.take_while(|opening| opening.ordinal >= Some(ordinal)).count(),
        Rewind::ByTurns(0) => 0,
        Rewind::ByTurns(count) => {
            // To the client, words typed mid-turn and a shell command are part of a turn.
            let is_counted = |opening: &Entry| {
                let kind = opening.speech().map(|speech| speech.kind);
                !matches!(
                    kind,
                    Some(SpeechKind::Input(InputKind::MidTurn | InputKind::Queued | InputKind::ShellCommand))
                )
            };
            let all = openings.len();
            let earliest = openings.enumerate().filter(|(_, opening)| is_counted(opening)).nth(count - 1);
            earliest.map_or(all, |(later_ones, _)| later_ones + 1)
        }
    }
}

fn stance_of_opening(kind: SpeechKind, words: &str, following: &[Entry]) -> Stance {
    match kind {
        SpeechKind::Input(InputKind::ShellCommand | InputKind::SetupCommand) => Stance::Aside,
        SpeechKind::Input(InputKind::SlashCommand) if is_left_unanswered(following) => Stance::Aside,
        SpeechKind::Input(InputKind::SlashCommand) | SpeechKind::HandedPlan => Stance::Request,
        _ => stance_of(words),
    }
}

/// Whether the person went on to something else before the assistant had said or done anything.
fn is_left_unanswered(following: &[Entry]) -> bool {
    let next = following.iter().find(|entry| matches!(entry.kind, Kind::Said(_) | Kind::Call(_)));
    next.and_then(Entry::speech).is_some_and(|speech| speech.kind.opens_a_turn())
}
