//! What a shell command did, as far as the command and its output tell. Nothing here ever runs one.
//!
//! `script` cuts a command into its steps. `check`, `commit` and `pull_request` each read one kind of effect from those.

mod check;
mod commit;
mod intent;
mod output;
mod pull_request;
mod run;
mod script;
#[cfg(test)]
mod tests;

pub use check::{Check, CheckKind, has_a_check};
pub use output::MadeCommit;
pub use run::ShellRun;

/// Whether `command` may make a commit or open a pull request. It is quick, and also passes text that only quotes one.
pub fn may_publish(command: &str) -> bool {
    commit::is_committing(command) || pull_request::is_opening(command)
}
