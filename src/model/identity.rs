//! The ids that logs give to things. They are kept as hashes, because a scan holds millions of them.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;

pub use foldhash::{HashMap as FastMap, HashSet as FastSet};

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// The id of an event, by which later events of its file point to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(u64);

impl EventId {
    pub fn new(id: &str) -> EventId {
        EventId(hash(id))
    }
}

/// The id of a tool call, by which its result points to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallId(u64);

impl CallId {
    pub fn new(id: &str) -> CallId {
        CallId(hash(id))
    }
}

/// What makes two events, replies or tool calls the same one, wherever a fork has copied them.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    /// A hash of the id that the original has.
    pub original: u64,
    /// A hash of this one's own id.
    pub own: u64,
    /// Whether the log itself says that this one is a copy.
    pub is_copy: bool,
    /// A hash of what it says. Together with its time, that finds the original of a copy whose named source is gone.
    pub likeness: Option<NonZeroU32>,
}

impl Identity {
    /// The identity of something that is not known to be a copy.
    pub fn of(id: impl Hash) -> Identity {
        let own = hash(id);
        Identity { original: own, own, is_copy: false, likeness: None }
    }

    pub fn with_likeness(self, likeness: impl Hash) -> Identity {
        Identity { likeness: NonZeroU32::new(hash(likeness) as u32), ..self }
    }

    /// The identity of this same thing, once the log has said that it is a copy of `original`.
    pub fn copied_from(self, original: Identity) -> Identity {
        Identity { original: original.original, is_copy: true, ..self }
    }

    /// The identity of one of several things that share an id, such as a call and its result.
    pub fn part(self, part: impl Hash + Copy) -> Identity {
        let identity = Identity { original: hash((self.original, part)), own: hash((self.own, part)), ..self };
        self.likeness.map_or(identity, |likeness| identity.with_likeness((likeness, part)))
    }

    /// Whether the log says that this is a copy of something with another id.
    pub fn names_another(self) -> bool {
        self.is_copy && self.own != self.original
    }
}
