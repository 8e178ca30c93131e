//! How long sessions were really worked in.
//!
//! Active time is the sum of the short gaps between one message of a session and the next, subagents
//! included. Time in which several sessions ran counts once.

use std::collections::BTreeMap;

use crate::basics::time::{MINUTE, SECOND, Time, TimeRange};
use crate::model::Event;
use crate::store::{Occurrence, Run, SessionKey, Store};

/// A longer gap between two messages is a break.
const LONGEST_GAP: i64 = 10 * MINUTE;
/// How far apart the messages are whose identities are kept.
const LANDMARK_SPACING: i64 = MINUTE;

/// The time between two messages of a session. It belongs to the day on which it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub start: Time,
    pub end: Time,
}

/// The times of one file's messages so far. Give it the file's events in order.
pub struct FileTimes {
    session: SessionKey,
    times: Vec<Time>,
    /// A few of the messages, by which history that a fork copied is recognised. All of them would take much memory.
    landmarks: Vec<Occurrence<SessionKey>>,
}

impl FileTimes {
    pub fn new(session: SessionKey) -> FileTimes {
        FileTimes { session, times: Vec::new(), landmarks: Vec::new() }
    }

    pub fn append(&mut self, next: FileTimes) {
        self.times.extend(next.times);
        self.landmarks.extend(next.landmarks);
    }

    pub fn see(&mut self, event: &dyn Event) {
        let Some(time) = event.time().filter(|_| event.is_message()) else {
            return;
        };
        self.times.push(time);
        let last_landmark = self.landmarks.last().and_then(|landmark| landmark.time);
        if last_landmark.is_none_or(|last| time.since(last) >= LANDMARK_SPACING) {
            let session = self.session;
            self.landmarks.push(Occurrence { session, identity: event.identity(), time: Some(time), item: session });
        }
    }
}

/// When each of some sessions had messages.
pub struct Timelines {
    /// The times of each are in order. Of copied history only the last message is left, from which the first gap runs.
    by_session: BTreeMap<SessionKey, Vec<Time>>,
}

/// The latest landmark that a fork copied.
struct CopiedUpTo {
    time: Time,
    original: SessionKey,
}

impl Timelines {
    pub fn new(store: &Store, run: &Run, files: Vec<FileTimes>) -> Timelines {
        let mut by_session: BTreeMap<SessionKey, Vec<Time>> = BTreeMap::new();
        let mut landmarks = Vec::new();
        for file in files {
            by_session.entry(file.session).or_default().extend(file.times);
            landmarks.extend(file.landmarks);
        }
        by_session.values_mut().for_each(|times| times.sort_unstable());

        let mut copied_counts = Vec::new();
        for (fork, copied) in forks(store, run, landmarks) {
            let (times, originals) = (&by_session[&fork], &by_session[&copied.original]);
            let up_to_landmark = times.partition_point(|&time| time <= copied.time);
            // A copy keeps its time, so the copies go on for as long as the times are the original's.
            let after_it = times[up_to_landmark..].iter().take_while(|time| originals.binary_search(time).is_ok());
            copied_counts.push((fork, up_to_landmark + after_it.count()));
        }
        for (fork, count) in copied_counts {
            by_session.entry(fork).or_default().drain(..count.saturating_sub(1));
        }
        Timelines { by_session }
    }

    /// The gaps of `session` that count as active and end in `range`.
    pub fn gaps(&self, session: SessionKey, range: TimeRange) -> impl Iterator<Item = Gap> {
        let times = self.by_session.get(&session).map_or(&[][..], Vec::as_slice);
        let gaps = times.windows(2).map(|pair| Gap { start: pair[0], end: pair[1] });
        gaps.filter(move |gap| gap.end.since(gap.start) <= LONGEST_GAP && range.contains(Some(gap.end)))
    }
}

/// The sessions that hold history which belongs to another.
fn forks(store: &Store, run: &Run, mut landmarks: Vec<Occurrence<SessionKey>>) -> BTreeMap<SessionKey, CopiedUpTo> {
    let mut forks: BTreeMap<SessionKey, CopiedUpTo> = BTreeMap::new();
    store.merge_copies(run, &mut landmarks, |&mut original, copy| {
        if let Some(time) = copy.time
            && copy.session != original
            && forks.get(&copy.session).is_none_or(|known| known.time < time)
        {
            forks.insert(copy.session, CopiedUpTo { time, original });
        }
    });
    forks
}

/// Some gaps, of any number of sessions, that are to be added up.
#[derive(Clone, Default)]
pub struct ActiveTime {
    /// Gaps that follow each other are joined, which keeps this short.
    stretches: Vec<Gap>,
}

impl ActiveTime {
    pub fn add(&mut self, gap: Gap) {
        match self.stretches.last_mut() {
            Some(last) if last.end == gap.start => last.end = gap.end,
            _ => self.stretches.push(gap),
        }
    }

    pub fn include(&mut self, other: &ActiveTime) {
        self.stretches.extend(&other.stretches);
    }

    pub fn seconds(&self) -> u64 {
        let millis: i64 = self.apart().iter().map(|stretch| stretch.end.since(stretch.start)).sum();
        ((millis + SECOND / 2) / SECOND) as u64
    }

    /// The stretches in which any session was active, in order and not overlapping.
    pub fn apart(&self) -> Vec<Gap> {
        let mut sorted = self.stretches.clone();
        sorted.sort_unstable();
        let mut apart: Vec<Gap> = Vec::new();
        for stretch in sorted {
            match apart.last_mut() {
                Some(last) if stretch.start <= last.end => last.end = last.end.max(stretch.end),
                _ => apart.push(stretch),
            }
        }
        apart
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn each_second_counts_once(gaps in vec((0..60_i64, 0..10_i64), 0..20)) {
            let mut active = ActiveTime::default();
            let mut seconds = BTreeSet::new();
            for (start, length) in gaps {
                active.add(Gap { start: Time::from_seconds(start), end: Time::from_seconds(start + length) });
                seconds.extend(start..start + length);
            }
            prop_assert_eq!(active.seconds(), seconds.len() as u64);
        }
    }
}
