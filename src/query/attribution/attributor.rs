//! The state that the steps of an attribution share, and the words for their results.

use std::collections::HashMap;
use std::sync::Arc;

use super::credit::Credit;
use super::response::{CommitNote, Match};
use super::talk::{self, CodeTopic, Dialogues, Quotation, WeightedOrigin};
use crate::basics::git::Commit;
use crate::model::Concern;
use crate::query::{Reference, SessionName};
use crate::store::{Place, Run, Selection, Store};

/// Reads the logs for one question, and keeps the conversations that its credits point into.
///
/// Its methods take only the credits that it has found itself, since it has read no other conversation.
pub struct Attributor<'s> {
    pub(super) store: &'s Store,
    pub(super) run: &'s Run,
    pub(super) dialogues: Dialogues<'s>,
}

impl<'s> Attributor<'s> {
    pub fn new(store: &'s Store, run: &'s Run) -> Attributor<'s> {
        run.rely_on(&[Concern::Text, Concern::Times, Concern::Projects, Concern::Tools, Concern::Edits]);
        Attributor { store, run, dialogues: Dialogues::new(store, run) }
    }

    /// A test of whether `selection` admits a credit, for any of `credits`.
    pub fn selector<'c>(
        &self,
        credits: impl Iterator<Item = &'c Credit>,
        selection: &Selection,
    ) -> impl Fn(&Credit) -> bool {
        let admitted = self.store.admitted(self.run, selection, credits.map(|credit| credit.origin.session()));
        move |credit| {
            let is_selected =
                admitted.contains(&credit.origin.session()) && selection.range.contains(credit.origin.time);
            if !is_selected {
                log::debug!("dropped the turn at {}: it is not selected", credit.origin);
            }
            is_selected
        }
    }

    /// Where the credited turn starts, in its session's main thread.
    pub fn turn_of(&self, credit: &Credit) -> Place {
        credit.description.as_ref().map_or_else(|| self.dialogues.turn_of(&credit.origin), |found| found.turn.place)
    }

    /// Where `show` finds the credited edit or command.
    pub fn reference_to(&self, credit: &Credit) -> Reference {
        credit
            .description
            .as_ref()
            .map_or_else(|| credit.reference(self.store, &self.dialogues), |found| found.reference.clone())
    }

    /// The credited turn with its request, its decisions and its explanation.
    pub fn describe(&self, credit: &Credit) -> Match {
        credit.description.as_deref().cloned().unwrap_or_else(|| credit.to_match(self.store, &self.dialogues))
    }

    /// The passages that best say why `credits` wrote the code that `topic` is of, best first.
    pub fn reasons(&self, credits: &[Credit], topic: &CodeTopic) -> Vec<Quotation> {
        let origins: Vec<WeightedOrigin> =
            credits.iter().map(|credit| WeightedOrigin { origin: &credit.origin, weight: credit.weight }).collect();
        talk::reasons(&self.dialogues, &origins, topic)
    }

    /// Each of `commits`, with the sessions among `credits` that are behind it.
    pub fn commit_notes(&self, commits: &[Arc<Commit>], credits: &[Credit]) -> Vec<CommitNote> {
        let mut sessions_by_hash: HashMap<&str, Vec<SessionName>> = HashMap::new();
        for credit in credits {
            let session = SessionName::of(&self.store[credit.origin.session()]);
            for hash in &credit.commits {
                let sessions = sessions_by_hash.entry(hash).or_default();
                if !sessions.contains(&session) {
                    sessions.push(session.clone());
                }
            }
        }
        let note = |commit: &Arc<Commit>| {
            CommitNote::of(commit, sessions_by_hash.remove(commit.hash.as_str()).unwrap_or_default())
        };
        commits.iter().map(note).collect()
    }
}
