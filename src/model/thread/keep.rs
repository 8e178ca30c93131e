//! What a question needs of a thread.

use crate::model::edit::EditsWanted;
use crate::model::position::Position;
use crate::model::tool::ToolCall;

/// A test that chooses some calls.
pub type CallTest<'t> = &'t (dyn Fn(&dyn ToolCall) -> bool + Sync);

/// Which entries a thread is to have, and in how much detail. The default is none.
///
/// Most of a log is tool output that few questions need. The store works out from this which lines it can skip
/// unparsed, so asking for less is much faster, and never changes what is said of the rest.
#[derive(Clone, Copy, Default)]
pub struct Keep<'t> {
    /// Keep the facts, the turns, the markers, and all that the person, the assistant and other sessions said.
    /// The calls that hold a plan or a subagent's task come with them.
    pub speech: bool,
    pub thinking: bool,
    /// Keep the calls that edit these files.
    pub edits: Option<EditsWanted<'t>>,
    pub commits: CommitsKept,
    pub calls: CallsKept,
    /// Keep the calls that pass this test, with their output.
    pub outputs: Option<CallTest<'t>>,
    /// Keep all that is at this position, whatever it is, so that a reference can always be seen.
    pub revealed: Option<Position>,
}

/// Which shell commands are kept for what they did to the repository.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CommitsKept {
    #[default]
    None,
    /// Those that tell git to commit, or that open a pull request.
    Told,
    /// Those too whose output announces a commit, since any script can make one.
    ToldOrAnnounced,
}

/// Which calls are kept besides those that the other fields of a [`Keep`] ask for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CallsKept {
    #[default]
    None,
    /// Every call, with its subject and its outcome.
    All,
    /// Every call, with its input, its diff and its output too.
    AllInFull,
}

impl Keep<'static> {
    /// The edited paths, the commits and the pull requests, which is what [`super::Changes`] adds up.
    pub const CHANGES: Keep<'static> = Keep {
        speech: false,
        thinking: false,
        edits: Some(EditsWanted::PathsOnly),
        commits: CommitsKept::Told,
        calls: CallsKept::None,
        outputs: None,
        revealed: None,
    };

    /// The changes, and all that was said.
    pub const SPEECH_AND_CHANGES: Keep<'static> = Keep { speech: true, ..Keep::CHANGES };
}
