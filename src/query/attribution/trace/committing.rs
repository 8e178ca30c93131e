//! Recognising the shell command that made a commit.

use std::collections::{BTreeSet, HashMap};

use crate::basics::git::{Commit, SHORT_HASH};
use crate::basics::text::letters;
use crate::basics::time::{HOUR, MINUTE, Time};
use crate::query::attribution::work::LoggedCommand;
use crate::store::SessionKey;
use crate::store::repository::{Checkouts, Kinship};

/// git rounds its times down to the second, so an act can seem this many milliseconds later than its commit.
pub(super) const CLOCK_SLACK: i64 = 2000;
/// How long a `git commit` with no recorded result may have waited for approval and hooks.
const LONGEST_UNFINISHED: i64 = 10 * MINUTE;
/// A command that started earlier than this before a commit is found only by the hash that it printed.
const LONGEST_WAIT: i64 = 24 * HOUR;
/// A failed command proves little, and a subject shorter than this is part of many commands.
const SHORTEST_TELLING_SUBJECT: usize = 16;

/// A command that made a certain commit.
pub struct CommitCommand<'w> {
    pub command: &'w LoggedCommand,
    pub sign: Sign,
    /// False for an amend or a rebase of a commit that was first made at another time.
    pub made_it_first: bool,
}

/// What ties a command to a commit, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// It committed something at that moment.
    Time,
    /// It committed at that moment, with the commit's subject.
    Subject,
    /// It printed the commit's hash.
    Hash,
}

/// The logged commands that commit, ready to be asked about many commits.
pub struct CommitCommands<'w> {
    /// Oldest first.
    commands: &'w [LoggedCommand],
    by_announced_hash: HashMap<&'w str, Vec<usize>>,
    checkouts: &'w Checkouts,
}

impl<'w> CommitCommands<'w> {
    pub fn new(commands: &'w [LoggedCommand], checkouts: &'w Checkouts) -> CommitCommands<'w> {
        let mut by_announced_hash: HashMap<&str, Vec<usize>> = HashMap::new();
        for (position, command) in commands.iter().enumerate() {
            for hash in &command.announced {
                by_announced_hash.entry(hash.get(..SHORT_HASH).unwrap_or(hash)).or_default().push(position);
            }
        }
        CommitCommands { commands, by_announced_hash, checkouts }
    }

    /// The commands that made `commit`, oldest first. Less is asked of a session that `wrote_lines` of it.
    pub fn that_made(&self, commit: &Commit, wrote_lines: impl Fn(SessionKey) -> bool) -> Vec<CommitCommand<'w>> {
        let mut candidates = BTreeSet::new();
        candidates.extend(self.by_announced_hash.get(commit.short_hash()).into_iter().flatten());
        let started_before = |time: Time| self.commands.partition_point(|command| command.origin.time < Some(time));
        for time in [commit.authored, commit.committed] {
            candidates.extend(started_before(time.plus(-LONGEST_WAIT))..started_before(time.plus(CLOCK_SLACK + 1)));
        }
        let recognise = |position: usize| {
            let command = &self.commands[position];
            let sign = self.sign(command, commit, wrote_lines(command.origin.session()))?;
            let made_it_first = was_running(command, commit.authored) || commit.authored == commit.committed;
            Some(CommitCommand { command, sign, made_it_first })
        };
        candidates.into_iter().filter_map(recognise).collect()
    }

    fn sign(&self, command: &LoggedCommand, commit: &Commit, wrote_lines: bool) -> Option<Sign> {
        let is_on_time = was_running(command, commit.authored) || was_running(command, commit.committed);
        let announced_it = command.announced.iter().any(|hash| commit.hash.starts_with(hash));
        // `cat` can print an old announcement.
        if announced_it && (is_on_time || command.commit_command.is_some()) {
            return Some(Sign::Hash);
        }
        let text = command.commit_command.as_deref().filter(|_| is_on_time)?;
        let subject = letters(&commit.subject);
        let shortest = if command.failed { SHORTEST_TELLING_SUBJECT } else { 1 };
        let gave_subject = subject.len() >= shortest && letters(text).contains(&subject);
        // `git log` prints the hashes of other people's commits too.
        if command.output.contains(commit.short_hash()) && (gave_subject || wrote_lines) {
            return Some(Sign::Hash);
        }

        let kinship = command.origin.cwd.as_ref().map_or(Kinship::Unknown, |cwd| self.checkouts.of_folder(cwd));
        if gave_subject && kinship != Kinship::Foreign {
            return Some(Sign::Subject);
        }
        let succeeded = !command.failed && command.finished.is_some();
        if succeeded && (wrote_lines || (kinship >= Kinship::Clone && command.announced.is_empty())) {
            return Some(Sign::Time);
        }
        log::debug!("dropped the command at {} for {}: only its time fits", command.origin, commit.short_hash());
        None
    }
}

fn was_running(command: &LoggedCommand, time: Time) -> bool {
    let Some(started) = command.origin.time else { return false };
    let finished = command.finished.unwrap_or(started.plus(LONGEST_UNFINISHED));
    (started.plus(-CLOCK_SLACK)..=finished.plus(CLOCK_SLACK)).contains(&time)
}
