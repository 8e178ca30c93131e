//! Signs that a format has changed under cclog, and the answers that each puts in doubt.

/// Something that an answer can rest on. A query names its concerns, and is warned only of drift in those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Text,
    Times,
    Projects,
    Branches,
    Titles,
    Copies,
    Tools,
    Edits,
    Replies,
    Tokens,
}

/// A field that cclog relies on, and that a record lacks or has with another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drift {
    pub field: &'static str,
    /// It is `None` if any answer could be affected.
    pub concern: Option<Concern>,
}
