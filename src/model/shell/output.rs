//! What git prints about a commit, and what it prints when it makes none.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::intent::Intent;
use crate::basics::text::pattern;

const HASH: &str = "([0-9a-f]{7,64})";

/// A commit that a session made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MadeCommit {
    /// It is `None` if nothing printed it, as after `git commit --quiet`.
    pub hash: Option<String>,
    pub subject: String,
}

/// The lines like `[main 1a2b3c4] Subject`. A rebase may leave its count of progress in front of one.
pub fn announcements(output: &str) -> Vec<MadeCommit> {
    static ANNOUNCEMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?mR)^\[[^\]\n]+ {HASH}\] ?([^\r\n]*)")));
    let found = ANNOUNCEMENT.captures_iter(output);
    found.map(|line| MadeCommit { hash: Some(line[1].into()), subject: line[2].into() }).collect()
}

/// The commits that `git log` or `git show` lists, in the one-line form and then in the long one.
pub fn listed_commits(output: &str) -> Vec<MadeCommit> {
    static ONE_LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?mR)^[*| ]*{HASH} (?:\((?:HEAD|tag: |origin/)[^\n]*?\) )?([^\r\n]+)")));
    static LONG: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?mR)^commit {HASH}[^\n]*\n(?:[A-Z][^\n]*\n){{1,5}}\r?\n +([^\r\n]+)")));
    let found = ONE_LINE.captures_iter(output).chain(LONG.captures_iter(output));
    found.map(|entry| MadeCommit { hash: Some(entry[1].into()), subject: entry[2].into() }).collect()
}

/// The hash of the newest commit, as the git commands after `last`, the script's last commit, printed it.
pub fn head_after(last: &Intent, output: &str) -> Option<String> {
    static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?mR)^{HASH}$")));
    static PUSHED: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"(?m)^[ +]*[0-9a-f]{{7,64}}\.\.\.?{HASH} +[^ \n]+ -> ")));

    let mut printed = None;
    for verb in &last.followed_by {
        match verb.as_str() {
            "rev-parse" => printed = printed.or_else(|| only_hash(&BARE, output)),
            "push" => printed = printed.or_else(|| only_hash(&PUSHED, output)),
            "status" | "log" | "show" | "diff" | "branch" | "tag" => {}
            // Any other command may move to another commit, or print lines like these for another reason.
            _ => return None,
        }
    }
    printed
}

/// Of several hashes, nothing tells which is meant.
fn only_hash(line: &Regex, output: &str) -> Option<String> {
    let mut hashes = line.captures_iter(output).map(|found| found[1].to_owned());
    let first = hashes.next()?;
    if hashes.all(|other| other == first) { Some(first) } else { None }
}

/// Whether git or a hook says that no commit was made. A pipe or a `;` hides that from the command's status.
pub fn tells_of_failure(intent: &Intent, output: &str) -> bool {
    static STOPPED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:fatal: |error: (?:gpg|pathspec|Committing)|Aborting commit)|(?:hook|script) (?:failed|exited)|\.\.\.Failed",
        )
    });
    static NOTHING_STAGED: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?m)^(?:nothing|no changes) (?:added )?to commit"));
    // `git status` says the same after a commit that went well.
    let is_from_status = intent.is_quiet && intent.followed_by.iter().any(|verb| verb == "status");
    static COMPLAINT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u:(\b(?:0|no) )?\b(?:errors?|failed|failures?)\b)|[✖✗❌]"));
    let complains = || COMPLAINT.captures_iter(output).any(|found| found.get(1).is_none());
    // Hooks have no wording in common. Any complaint is taken for one of theirs, unless a push or a log follows.
    let may_be_its_own =
        intent.is_status_hidden && !intent.followed_by.iter().any(|verb| verb == "push" || verb == "log");
    (may_be_its_own && complains()) || STOPPED.is_match(output) || (NOTHING_STAGED.is_match(output) && !is_from_status)
}
