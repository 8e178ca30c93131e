//! Counting history once, though forks copy it into new files.

use std::collections::BTreeSet;

use super::{Run, Selection, Session, SessionKey, SessionSet, Store};
use crate::agent::Next;
use crate::basics::time::{MINUTE, Time};
use crate::model::{FastMap, FastSet, Fork, Identity};

/// One appearance of a prompt, reply, call or hit in a session. A fork makes the same thing appear in another.
#[derive(Clone)]
pub struct Occurrence<T> {
    pub session: SessionKey,
    pub identity: Identity,
    pub time: Option<Time>,
    pub item: T,
}

impl Store {
    /// Keeps one occurrence of each thing, in the session that it belongs to: the original where the log
    /// names one, or else the session that ended first.
    pub fn drop_copies<T>(&self, run: &Run, occurrences: &mut Vec<Occurrence<T>>) {
        self.merge_copies(run, occurrences, |_, _| {});
    }

    /// The same as [`Store::drop_copies`], but `merge` is first given the item that stays and each copy of it.
    pub fn merge_copies<T>(
        &self,
        run: &Run,
        occurrences: &mut Vec<Occurrence<T>>,
        mut merge: impl FnMut(&mut T, &mut Occurrence<T>),
    ) {
        follow_forks_of_forks(occurrences);
        // Those that stay are gathered at the front of the list. This says where each one is.
        let mut places: FastMap<u64, usize> = FastMap::default();
        places.reserve(occurrences.len());
        for index in 0..occurrences.len() {
            let next_free = places.len();
            let place = *places.entry(occurrences[index].identity.original).or_insert(next_free);
            if place == next_free {
                occurrences.swap(place, index);
            } else if let Ok([kept, other]) = occurrences.get_disjoint_mut([place, index]) {
                if self.is_nearer_the_source(run, other, kept) {
                    std::mem::swap(kept, other);
                }
                merge(&mut kept.item, other);
            }
        }
        occurrences.truncate(places.len());
    }

    /// The sessions besides those that were `read` which may hold the originals of `occurrences`. A copy keeps its
    /// time, so its original is in a session that was open then, or in the one that its session names as its parent.
    pub fn possible_originals<'f, T>(
        &self,
        run: &Run,
        read: impl Iterator<Item = (SessionKey, &'f Option<Fork>)>,
        occurrences: &[Occurrence<T>],
    ) -> Vec<SessionKey> {
        /// Timestamps step backwards, so an event can lie this far outside its session's first and last.
        const CLOCK_SLACK: i64 = 10 * MINUTE;
        let (read, forks): (SessionSet, Vec<&Option<Fork>>) = read.unzip();
        let named: BTreeSet<&String> = forks.into_iter().flatten().map(|fork| &fork.parent).collect();
        let times: BTreeSet<Option<Time>> = occurrences.iter().map(|occurrence| occurrence.time).collect();
        let was_open_then = |session: &Session| {
            // The end is known already, so the start is read only if the end does not settle it.
            let end = self.end(run, session).time.map(|end| end.plus(CLOCK_SLACK));
            let Some(&Some(latest)) = times.range(..=end).next_back() else { return false };
            self.started(run, session).is_some_and(|start| start.plus(-CLOCK_SLACK) <= latest)
        };
        let mut others = self.everything();
        others.retain(|key| !read.contains(key) && self[*key].agent.shares_events_between_sessions());
        self.filter(run, &others, |session| {
            times.contains(&None) || named.contains(&session.id) || was_open_then(session)
        })
    }

    /// Keeps what belongs to a selected session and happened in the selected time.
    pub fn keep_selected<T>(&self, run: &Run, occurrences: &mut Vec<Occurrence<T>>, selection: &Selection) {
        if selection.is_everything() {
            return;
        }
        occurrences.retain(|occurrence| selection.range.contains(occurrence.time));
        let admitted = self.admitted(run, selection, occurrences.iter().map(|occurrence| occurrence.session));
        occurrences.retain(|occurrence| admitted.contains(&occurrence.session));
    }

    fn is_nearer_the_source<T>(&self, run: &Run, one: &Occurrence<T>, other: &Occurrence<T>) -> bool {
        if one.identity.is_copy != other.identity.is_copy {
            return other.identity.is_copy;
        }
        // A session's end costs a read, so it is asked for only where two sessions compete.
        if one.session == other.session {
            return false;
        }
        let (one, other) = (&self[one.session], &self[other.session]);
        let is_fork_of = |fork: &Session, original: &Session| self.ancestors(run, fork).contains(&original.id);
        if is_fork_of(one, other) != is_fork_of(other, one) {
            return is_fork_of(other, one);
        }
        (self.end(run, one).time, one.key) < (self.end(run, other).time, other.key)
    }

    /// The ids of the sessions that the start of `session` says it was copied from.
    fn ancestors<'s>(&self, run: &Run, session: &'s Session) -> &'s FastSet<String> {
        session.remembered.ancestors.get_or_init(|| {
            let mut ancestors = FastSet::default();
            self.read(run, session.first_file(), |event| match event.forked_from() {
                None if event.reply().is_some() => Next::Stop,
                parent => {
                    ancestors.extend(parent.map(String::from));
                    Next::EveryLine
                }
            });
            ancestors
        })
    }
}

/// A fork of a fork names the first fork's event, which in turn names the original.
fn follow_forks_of_forks<T>(occurrences: &mut [Occurrence<T>]) {
    let mut source_of_copy: FastMap<u64, u64> = FastMap::default();
    for Occurrence { identity, .. } in occurrences.iter() {
        if identity.names_another() {
            source_of_copy.insert(identity.own, identity.original);
        }
    }
    if source_of_copy.is_empty() {
        return;
    }
    let mut chain = Vec::new();
    for Occurrence { identity, .. } in occurrences.iter_mut() {
        // Each link is taken out as it is followed, which ends a cycle.
        while let Some(source) = source_of_copy.remove(&identity.original) {
            chain.push(std::mem::replace(&mut identity.original, source));
        }
        // The links are put back pointing straight at the original, so that a long chain is walked only once.
        for copy in chain.drain(..).filter(|&copy| copy != identity.original) {
            source_of_copy.insert(copy, identity.original);
        }
    }
    bridge_deleted_forks(occurrences);
}

/// Where a fork in the middle of a chain is gone, a copy names an event that no log has.
/// Its original is then the event that has the same time and the same words.
fn bridge_deleted_forks<T>(occurrences: &mut [Occurrence<T>]) {
    let look = |occurrence: &Occurrence<T>| occurrence.time.zip(occurrence.identity.likeness);
    let mut present = FastSet::default();
    let mut original_by_look = FastMap::default();
    for occurrence in occurrences.iter().filter(|occurrence| !occurrence.identity.names_another()) {
        present.insert(occurrence.identity.original);
        original_by_look.extend(look(occurrence).map(|look| (look, occurrence.identity.original)));
    }
    for occurrence in occurrences.iter_mut().filter(|occurrence| !present.contains(&occurrence.identity.original)) {
        if let Some(look) = look(occurrence) {
            occurrence.identity.original = *original_by_look.entry(look).or_insert(occurrence.identity.original);
        }
    }
}
