//! Which commits a shell command made, as far as the command and its output tell.
//!
//! The command says how many commits to look for, and the output says what became of each. Neither
//! will do alone: a test can print what git prints, and a quiet commit prints nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::intent::{self, Intent};
use super::output::{self, MadeCommit};
use super::run::ShellRun;
use crate::basics::text::{letters, pattern};

/// A commit is compared with this many before it, which keeps the work on a long list linear.
const LOOK_BACK: usize = 100;
/// Each step that commits is held against the whole output, so only this many in one command are.
const MOST_STEPS: usize = 100;

/// A commit, and how it stands to those that were made before it.
struct ReportedCommit {
    commit: MadeCommit,
    lineage: Succession,
}

/// Whether a commit takes the place of an earlier one.
#[derive(Clone, Copy, PartialEq)]
enum Succession {
    New,
    /// It replaces the commit that has the same subject.
    Remade,
    /// It replaces the latest commit, under a subject of its own.
    Reworded,
}

/// Whether `command` may tell git to make a commit. It is quick, and also passes text that only quotes such a command.
pub(super) fn is_committing(command: &str) -> bool {
    static COMMITS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?-u:\b)git(?:\.exe"?)? [^|;&\n]*?(?-u:\b)(?:commit|cherry-pick|revert|merge|rebase)(?:[\s;)]|$)"#)
    });
    COMMITS.is_match(command)
}

impl ShellRun<'_> {
    /// Whether the command may tell git to make a commit.
    pub fn is_committing(&self) -> bool {
        is_committing(self.command)
    }

    /// The commits that the command made, but for those in a repository that it set up for an experiment.
    pub fn commits(&self) -> Vec<MadeCommit> {
        let mut commits = Vec::new();
        self.add_commits_to(&mut commits);
        commits
    }

    /// Adds [`ShellRun::commits`] to those that the session made before. A commit that is reported
    /// twice is listed once, and one that is amended or rebased is listed as it ended up.
    pub fn add_commits_to(&self, commits: &mut Vec<MadeCommit>) {
        for finding in self.findings() {
            let recent = commits.len().saturating_sub(LOOK_BACK)..commits.len();
            let earlier = recent.rev().find(|&index| finding.stands_for(&commits[index]));
            match (earlier, commits.last_mut()) {
                (Some(_), _) if finding.commit.hash.is_none() && finding.lineage == Succession::New => {}
                (Some(index), _) => commits[index] = finding.commit,
                (None, Some(latest)) if finding.lineage == Succession::Reworded => *latest = finding.commit,
                (None, _) => commits.push(finding.commit),
            }
        }
    }

    /// The commits that the output announces as git does, in lines like `[main 1a2b3c4] Subject`.
    /// Such a line can also come from a file or a test that the command printed.
    pub fn announced_commits(&self) -> Vec<MadeCommit> {
        let mut commits = output::announcements(&self.output);
        if commits.is_empty() && self.recorded_commit.is_some() {
            commits.push(MadeCommit { hash: self.recorded_commit.map(String::from), subject: String::new() });
        }
        commits
    }

    fn findings(&self) -> Vec<ReportedCommit> {
        if !self.is_committing() || self.finished.is_none() {
            return Vec::new();
        }
        let mut intents = intent::intents(self.command);
        intents.truncate(MOST_STEPS);
        let mut unclaimed = output::announcements(&self.output);
        if intents.is_empty() {
            return self.made_indirectly(unclaimed);
        }
        // Steps that spell their subjects out go first, so that no other step takes their announcements.
        let by_subject: Vec<_> = intents.iter().map(|intent| claim_by_subject(intent, &mut unclaimed)).collect();
        let listed = output::listed_commits(&self.output);
        let mut findings = Vec::new();
        for (index, (intent, claimed)) in intents.iter().zip(by_subject).enumerate() {
            let mut commits = match claimed {
                Some(commit) => vec![commit],
                None => self.claim_what_is_left(intent, &mut unclaimed),
            };
            if commits.is_empty() && !intent.is_replay {
                commits.extend(self.unannounced(intent, index + 1 == intents.len(), &listed));
            }
            if !intent.is_throwaway {
                findings.extend(
                    commits.into_iter().map(|commit| ReportedCommit { commit, lineage: Succession::of(intent) }),
                );
            }
        }
        findings
    }

    /// The commits of a script that is handed to another program, as in `bash -c "git commit …"`.
    /// Only an announcement whose subject is in the command is believed.
    fn made_indirectly(&self, mut announced: Vec<MadeCommit>) -> Vec<ReportedCommit> {
        let command = letters(self.command);
        announced.retain(|commit| !commit.subject.is_empty() && command.contains(&letters(&commit.subject)));
        announced.into_iter().map(|commit| ReportedCommit { commit, lineage: Succession::New }).collect()
    }

    /// The announcements of a step whose subject is not known, or was changed by a variable or a hook.
    fn claim_what_is_left(&self, intent: &Intent, unclaimed: &mut Vec<MadeCommit>) -> Vec<MadeCommit> {
        if intent.is_quiet {
            return Vec::new();
        }
        if intent.is_replay || intent.is_repeated {
            return std::mem::take(unclaimed);
        }
        if self.failed && intent.subject.is_some() {
            return Vec::new();
        }
        // Tests and hooks print before git does.
        Vec::from_iter(unclaimed.pop())
    }

    /// The commit of a step that was quiet, or whose announcement was cut off.
    fn unannounced(&self, intent: &Intent, is_last: bool, listed: &[MadeCommit]) -> Option<MadeCommit> {
        let tells_of_failure = output::tells_of_failure(intent, &self.output);
        let Some(subject) = &intent.subject else {
            // With no subject to look for, only the top of a log that follows at once can be the commit.
            let is_listed_next = is_last && intent.followed_by.first().is_some_and(|verb| verb == "log");
            return if is_listed_next && !self.failed && !tells_of_failure { listed.first().cloned() } else { None };
        };
        if self.failed || tells_of_failure {
            // What failed may be a later step, and then a log can still show the commit.
            return listed.iter().find(|commit| commit.subject == *subject).cloned();
        }
        let in_the_list = listed.iter().find(|commit| has_subject(commit, subject));
        let mut hash = in_the_list.and_then(|commit| commit.hash.clone());
        if is_last {
            // The client takes any hash in brackets for the commit, so one that is in the output proves nothing.
            let recorded = self.recorded_commit.map(String::from).filter(|recorded| !self.output.contains(recorded));
            hash = hash.or(recorded).or_else(|| output::head_after(intent, &self.output));
        }
        Some(MadeCommit { hash, subject: subject.clone() })
    }
}

fn claim_by_subject(intent: &Intent, unclaimed: &mut Vec<MadeCommit>) -> Option<MadeCommit> {
    let subject = intent.subject.as_ref().filter(|_| !intent.is_repeated)?;
    let position = unclaimed.iter().position(|commit| has_subject(commit, subject))?;
    Some(unclaimed.remove(position))
}

/// git joins the lines of a first paragraph, and a hook may put a ticket's number in front.
fn has_subject(commit: &MadeCommit, subject: &str) -> bool {
    commit.subject == subject || (!letters(subject).is_empty() && letters(&commit.subject).contains(&letters(subject)))
}

impl Succession {
    fn of(intent: &Intent) -> Succession {
        if intent.is_amendment && intent.subject.is_some() {
            Succession::Reworded
        } else if intent.is_amendment || intent.is_replay {
            Succession::Remade
        } else {
            Succession::New
        }
    }
}

impl ReportedCommit {
    /// Whether this is `earlier` once more, or a new version of it.
    fn stands_for(&self, earlier: &MadeCommit) -> bool {
        let has_same_subject = self.commit.subject == earlier.subject;
        let (Some(hash), Some(earlier_hash)) = (&self.commit.hash, &earlier.hash) else {
            return has_same_subject;
        };
        let has_same_hash = hash.starts_with(earlier_hash) || earlier_hash.starts_with(hash);
        has_same_hash || (has_same_subject && self.lineage != Succession::New)
    }
}
