//! Which commits a shell command made, as far as the command and its output tell.

use std::sync::LazyLock;

use regex::Regex;

use super::action::ShellRun;
use crate::basics::text::pattern;

/// A commit that a session made.
#[derive(Clone, Debug, PartialEq)]
pub struct MadeCommit {
    /// It is `None` if nothing printed it, as after `git commit --quiet`.
    pub hash: Option<String>,
    pub subject: String,
}

/// Whether `command` tells git to make a commit.
pub(super) fn is_committing(command: &str) -> bool {
    static COMMITS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?-u:\b)git(?:\.exe)? [^|;&\n]*?(?-u:\b)(?:commit|cherry-pick|revert|merge|rebase)(?:\s|$)")
    });
    COMMITS.is_match(command)
}

impl ShellRun {
    /// Whether the command tells git to make a commit.
    pub fn is_committing(&self) -> bool {
        is_committing(&self.command)
    }

    /// The commits that the command made.
    pub fn commits(&self) -> Vec<MadeCommit> {
        if !self.is_committing() || self.finished.is_none() {
            return Vec::new();
        }
        let announced = self.announced_commits();
        match self.given_subject() {
            Some(subject) if announced.is_empty() && !self.failed => vec![MadeCommit { hash: None, subject }],
            _ => announced,
        }
    }

    /// The commits that the output announces as git does, in lines like `[main 1a2b3c4] Subject`.
    /// Such a line can also come from a file or a test that the command printed.
    pub fn announced_commits(&self) -> Vec<MadeCommit> {
        static ANNOUNCEMENT: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] ?([^\r\n]*)"));
        let mut commits = Vec::new();
        for found in ANNOUNCEMENT.captures_iter(&self.output) {
            commits.push(MadeCommit { hash: Some(found[1].into()), subject: found[2].into() });
        }
        if commits.is_empty() && self.recorded_commit.is_some() {
            commits.push(MadeCommit { hash: self.recorded_commit.clone(), subject: String::new() });
        }
        commits
    }

    /// The subject that the command gives to `git commit`, as far as it can be read off.
    fn given_subject(&self) -> Option<String> {
        static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"git [^|;&\n]*?commit [^|;&\n]*?(?:(?:<<-? ?['"]?[A-Za-z_]+['"]?|@['"])[^\n]*\n\s*([^\n]+)|-[a-z]*m ?(?:"([^"$\n][^"\n]*)|'([^'\n]+)))"#,
            )
        });
        let spellings = SUBJECT.captures(&self.command)?;
        Some(spellings.iter().skip(1).flatten().next()?.as_str().to_owned())
    }
}
