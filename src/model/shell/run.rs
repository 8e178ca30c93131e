//! One run of a shell command.

use std::borrow::Cow;

use crate::basics::time::Time;

/// A shell command and what came of it. The other files of this folder read its effects from it.
#[derive(Clone, Default)]
pub struct ShellRun<'c> {
    pub command: &'c str,
    pub output: Cow<'c, str>,
    /// When its result came. A log that a git hook has saved ends before that.
    pub finished: Option<Time>,
    pub failed: bool,
    /// The hash of a commit that the client itself saw it make.
    pub recorded_commit: Option<&'c str>,
}
