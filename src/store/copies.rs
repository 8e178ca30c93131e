//! Counting history once, though forks copy it into new files.

use std::collections::HashMap;

use super::Store;
use super::select::Selection;
use crate::agent::claude::Identity;
use crate::basics::time::Time;

/// Something that a session's files hold, and others may hold too.
pub struct Held<T> {
    /// An index into the store's sessions.
    pub session: usize,
    pub identity: Identity,
    pub time: Option<Time>,
    pub item: T,
}

impl Store {
    /// Keeps one of each, in the session that it belongs to: the original where the log names one,
    /// else the session that ended first. `merge` is given each copy, and the one that stays.
    pub fn keep_originals<T>(&self, held: &mut Vec<Held<T>>, mut merge: impl FnMut(&mut T, &mut Held<T>)) {
        follow_forks_of_forks(held);
        // Those that stay are gathered at the front. This says where each one is.
        let mut places: HashMap<u64, usize> = HashMap::with_capacity(held.len());
        for index in 0..held.len() {
            let kept = places.len();
            let place = *places.entry(held[index].identity.key).or_insert(kept);
            if place == kept {
                held.swap(place, index);
            } else if let Ok([original, copy]) = held.get_disjoint_mut([place, index]) {
                if self.is_nearer_the_source(copy, original) {
                    std::mem::swap(original, copy);
                }
                merge(&mut original.item, copy);
            }
        }
        held.truncate(places.len());
    }

    fn is_nearer_the_source<T>(&self, a: &Held<T>, b: &Held<T>) -> bool {
        // A session's end costs a read, so it is asked for only where two sessions compete.
        let rank = |held: &Held<T>| {
            let end = (a.session != b.session).then(|| self.end(&self.sessions[held.session]).time);
            (held.identity.alias.is_some(), end, held.session)
        };
        rank(a) < rank(b)
    }

    /// Keeps what belongs to a selected session and happened in the selected time.
    pub fn keep_selected<T>(&self, held: &mut Vec<Held<T>>, selection: &Selection) {
        held.retain(|held| selection.range.contains(held.time));
        let admitted = self.admitted(selection, held.iter().map(|held| held.session));
        held.retain(|held| admitted[held.session]);
    }
}

/// A fork of a fork names the first fork's event, which in turn names the original.
fn follow_forks_of_forks<T>(held: &mut [Held<T>]) {
    let links = held.iter().filter_map(|held| Some((held.identity.alias?, held.identity.key)));
    let originals: HashMap<u64, u64> = links.filter(|(alias, key)| alias != key).collect();
    if originals.is_empty() {
        return;
    }
    for identity in held.iter_mut().map(|held| &mut held.identity) {
        // The bound ends a cycle.
        let chain = std::iter::successors(Some(identity.key), |key| originals.get(key).copied());
        identity.key = chain.take(64).last().unwrap_or(identity.key);
    }
}
