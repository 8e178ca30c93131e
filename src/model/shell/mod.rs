//! What a shell command did, as far as the command and its output tell. Nothing here ever runs one.
//!
//! `script` cuts a command into its steps. `check`, `commit`, `pull_request`, `writing` and `side_effects` each read
//! one kind of effect from those. For the last two, `invocation` follows `cd` and variables.

mod check;
mod commit;
mod intent;
mod invocation;
mod literals;
mod output;
mod pull_request;
mod run;
mod script;
mod side_effects;
#[cfg(test)]
mod tests;
mod writing;

pub use check::{Check, CheckKind, has_a_check};
pub use literals::unescaped;
pub use output::MadeCommit;
pub use run::ShellRun;
pub use side_effects::{SideEffect, SideEffectKind, read_request_of, shows_a_formatting_hook, side_effects_of};
pub use writing::edits_in;

/// Whether `command` may make a commit or open a pull request. It is quick, and also passes text that only quotes one.
pub fn may_publish(command: &str) -> bool {
    commit::is_committing(command) || pull_request::is_opening(command)
}
