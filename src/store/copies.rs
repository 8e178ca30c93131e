//! Counting history once, though forks copy it into new files.

use std::collections::HashMap;

use super::Store;
use super::select::Selection;
use crate::log::Identity;
use crate::time::Time;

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
    pub fn keep_originals<T>(&self, held: &mut Vec<Held<T>>, mut merge: impl FnMut(&mut T, &mut T)) {
        follow_forks_of_forks(held);
        held.sort_by(|a, b| {
            let rank = |held: &Held<T>| (self.end(&self.sessions[held.session]).time, held.session);
            let key = |held: &Held<T>| (held.identity.key, held.identity.alias.is_some());
            key(a)
                .cmp(&key(b))
                .then_with(|| if a.session == b.session { std::cmp::Ordering::Equal } else { rank(a).cmp(&rank(b)) })
        });
        held.dedup_by(|copy, original| {
            let same = copy.identity.key == original.identity.key;
            if same {
                merge(&mut original.item, &mut copy.item);
            }
            same
        });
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
