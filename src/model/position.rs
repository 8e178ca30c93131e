//! Where something is in a thread.

/// A line of one of a thread's files. Positions sort in the order of the conversation.
///
/// Nearly every thread has one file. Some clients start a further one whenever a prompt is edited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Which of the thread's files it is in, counted from 0.
    pub file: usize,
    /// It is counted from 1.
    pub line: u64,
}
