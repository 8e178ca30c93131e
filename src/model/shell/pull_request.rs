//! The pull request that a shell command opened. Not every client links a session to it.

use std::sync::LazyLock;

use regex::Regex;

use super::run::ShellRun;
use crate::basics::text::pattern;
use crate::model::event::PullRequest;

/// Whether `command` may open a pull request with GitHub's `gh`.
pub fn is_opening(command: &str) -> bool {
    static OPENS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?-u:\b)gh(?:\.exe"?)? [^|;&\n]*?pr +(?:create|new)(?-u:\b)"#));
    OPENS.is_match(command)
}

impl ShellRun<'_> {
    /// `gh` prints the address on a line of its own, also when the pull request was there already.
    pub fn opened_pull_request(&self) -> Option<PullRequest> {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^https://[!-.0-~]+/([!-~]+)/pull/([0-9]+)$"));
        if self.output.is_empty() || !is_opening(self.command) {
            return None;
        }
        let found = ADDRESS.captures(&self.output)?;
        let (url, repository) = (found[0].to_owned(), Some(found[1].to_owned()));
        Some(PullRequest { number: found[2].parse().ok()?, url, repository })
    }
}
