//! Recognising the shell command that made a commit.

use super::Evidence;
use super::acts::{Act, Deed, SHORT_HASH};
use super::checkouts::{Checkouts, Kinship};
use crate::basics::git::Commit;
use crate::basics::time::MINUTE;
use crate::store::Occurrence;

/// git rounds its times down to the second.
pub const CLOCK_SLACK: i64 = 2000;
/// How long a `git commit` with no recorded result may have waited for approval and hooks.
const LONGEST_COMMAND: i64 = 10 * MINUTE;
const SHORTEST_SUBJECT: usize = 16;

pub struct Committing<'a> {
    pub act: &'a Occurrence<Act>,
    pub printed_hash: bool,
    /// False for an amend or a rebase of a commit that was first made at another time.
    pub is_first_version: bool,
    pub evidence: Evidence,
}

pub fn recognise<'a>(
    act: &'a Occurrence<Act>,
    commit: &Commit,
    wrote_some: bool,
    checkouts: &mut Checkouts,
) -> Option<Committing<'a>> {
    let Deed::Shell(shell) = &act.item.deed else {
        return None;
    };
    let started = act.time?;
    let running =
        started.plus(-CLOCK_SLACK)..=shell.finished.unwrap_or(started.plus(LONGEST_COMMAND)).plus(CLOCK_SLACK);
    let was_running = running.contains(&commit.authored) || running.contains(&commit.committed);
    let is_first_version = running.contains(&commit.authored) || commit.authored == commit.committed;
    let verb = if is_first_version { "made" } else { "amended or rebased" };
    let found = |kind, detail| {
        Some(Committing { act, printed_hash: kind == "hash", is_first_version, evidence: Evidence { kind, detail } })
    };
    let words = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let subject = words(&commit.subject);
    // A failed command proves little, and `fix` is part of many subjects.
    let is_telling = subject.len() >= if shell.failed { SHORTEST_SUBJECT } else { 1 };
    let gave_subject = is_telling && shell.command.as_deref().is_some_and(|command| words(command).contains(&subject));
    // `git log` prints hashes too, and `cat` can print an old announcement.
    let commits = shell.command.is_some();
    let listed_its_own = shell.mentioned && was_running && commits && (gave_subject || wrote_some);
    if (shell.announced && (was_running || commits)) || listed_its_own {
        return found("hash", format!("the session {verb} this commit and printed {}", &commit.hash[..SHORT_HASH]));
    }

    (commits && was_running).then_some(())?;
    let kinship = act.item.cwd.as_ref().map_or(Kinship::Unknown, |cwd| checkouts.of_folder(cwd));
    if gave_subject && kinship != Kinship::Foreign {
        return found("command", format!("the session {verb} a commit with this subject, at this commit's time"));
    }
    let succeeded = !shell.failed && shell.finished.is_some();
    (succeeded && (wrote_some || (kinship >= Kinship::Same && !shell.announced_another)))
        .then(|| found("command", format!("the session {verb} a commit at this commit's time")))?
}
