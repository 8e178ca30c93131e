//! Weighing what each session did towards one commit.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::code::FEW_LINES;
use super::credit::{self, Credit};
use super::evidence::{Confidence, Evidence, EvidenceKind};
use super::talk::Dialogues;
use super::trace::{CommitCommand, CommitCommands, CommitShares, EditShare, Sign};
use crate::basics::git::Commit;
use crate::basics::text::counted;
use crate::basics::time::{DAY, HOUR, MINUTE};
use crate::query::history::LogOrigin;
use crate::store::SessionKey;

/// A change to code that a session wrote no longer ago than this is likely part of the same work.
const FRESH: i64 = 12 * HOUR;

/// What one session did towards a commit.
#[derive(Default)]
pub struct Contribution<'w> {
    /// Its edits that wrote some of the commit's lines, the one that wrote most first.
    wrote: Vec<EditShare<'w>>,
    /// Its fresh edits whose code the commit reworks.
    reworked: Vec<EditShare<'w>>,
    command: Option<CommitCommand<'w>>,
    /// How many lines the commit changes.
    changed_lines: usize,
    /// Whether it is one of several sessions that each wrote a part, and together most of the commit.
    is_squashed_in: bool,
}

/// The sessions behind `commit`, best first.
pub fn to_commit<'w>(
    commit: &Commit,
    shares: CommitShares<'w>,
    commands: &CommitCommands<'w>,
) -> Vec<Contribution<'w>> {
    let mut sessions: BTreeMap<SessionKey, Contribution> = BTreeMap::new();
    for share in shares.shares {
        let session = sessions.entry(share.edit.origin.session()).or_default();
        if share.reworked > 0 && (0..=FRESH).contains(&share.age) {
            session.reworked.push(share.clone());
        }
        if share.wrote > 0 {
            session.wrote.push(share);
        }
    }
    let wrote_lines = |session: SessionKey| sessions.get(&session).is_some_and(|session| !session.wrote.is_empty());
    for command in commands.that_made(commit, wrote_lines) {
        let best = &mut sessions.entry(command.command.origin.session()).or_default().command;
        if best.as_ref().is_none_or(|best| best.sign != Sign::Hash) {
            *best = Some(command);
        }
    }

    let parts = Vec::from_iter(sessions.values().map(Contribution::lines).filter(|&lines| lines >= FEW_LINES));
    let is_a_squash = parts.len() > 1 && parts.iter().sum::<usize>() * 2 >= shares.changed_lines;
    let (mut direct, mut others) = (Vec::new(), Vec::new());
    for mut session in sessions.into_values() {
        session.changed_lines = shares.changed_lines;
        session.wrote.sort_by_key(|share| Reverse(share.wrote));
        session.reworked.sort_by_key(|share| Reverse(share.reworked));
        session.is_squashed_in = is_a_squash && session.lines() >= FEW_LINES;
        if session.is_direct() || session.is_squashed_in {
            direct.push(session);
        } else {
            if let Some(share) = session.wrote.first() {
                let share_of_lines = format!("{} of {}", session.lines(), session.changed_lines);
                log::debug!(
                    "dropped the session of {} for {}: it wrote only {share_of_lines}",
                    share.edit,
                    commit.short_hash()
                );
            }
            others.push(Contribution { wrote: Vec::new(), ..session });
        }
    }
    if direct.is_empty() {
        // With the change itself in no log, the session that had just written the code that it changes is the best credit.
        others.retain(|session| !session.reworked.is_empty());
        return Vec::from_iter(others.into_iter().min_by_key(Contribution::age_of_reworked_code));
    }
    direct.sort_by_key(|session| Reverse((session.wrote_and_made_it(), session.is_direct(), session.lines())));
    direct
}

fn is_recent(share: &EditShare) -> bool {
    (0..=DAY).contains(&share.age)
}

impl Contribution<'_> {
    fn lines(&self) -> usize {
        self.wrote.iter().map(|share| share.wrote).sum()
    }

    fn age_of_reworked_code(&self) -> i64 {
        self.reworked.iter().map(|share| share.age).min().unwrap_or(i64::MAX)
    }

    /// A session that only rebased or amended the commit knows less than the one that wrote it.
    fn wrote_and_made_it(&self) -> bool {
        !self.wrote.is_empty() && self.command.as_ref().is_some_and(|command| command.made_it_first)
    }

    /// A small share of the lines can match by chance, or be left over from other work.
    fn is_direct(&self) -> bool {
        let least_percent = if self.wrote.iter().any(is_recent) { 10 } else { 50 };
        self.command.is_some() || (!self.wrote.is_empty() && self.lines() * 100 >= self.changed_lines * least_percent)
    }

    /// Why the session may not be the one behind the commit, if there is a reason to think so.
    fn doubt(&self) -> Option<&'static str> {
        let by_tools: usize = self.wrote.iter().filter(|share| !share.edit.is_by_shell).map(|share| share.wrote).sum();
        match &self.command {
            Some(command) if command.made_it_first && (command.sign == Sign::Hash || !self.wrote.is_empty()) => {
                return None;
            }
            _ if self.is_squashed_in && by_tools >= FEW_LINES => return None,
            Some(_) if self.wrote.is_empty() => return Some("no edit of the session wrote any of its lines"),
            None if self.wrote.iter().all(|share| share.age < 0) => {
                return Some("its edits came after the commit was first made");
            }
            _ => {}
        }
        let is_telling = |share: &EditShare| is_recent(share) && share.is_surely_this_project;
        if self.lines() * 2 < self.changed_lines {
            Some("the session wrote less than half of the commit")
        } else if by_tools * 2 < self.changed_lines {
            Some("the change was made through the shell, and the log does not show it exactly")
        } else if self.lines() < FEW_LINES && !self.wrote.iter().any(is_telling) {
            Some("so few lines can match by chance")
        } else {
            None
        }
    }

    /// All that [`Contribution::credits`] will ask the dialogues about.
    pub fn origins(&self) -> impl Iterator<Item = &LogOrigin> {
        let edits = self.wrote.iter().chain(&self.reworked).map(|share| &share.edit.origin);
        edits.chain(self.command.iter().map(|found| &found.command.origin))
    }

    /// The session's turns, by the lines that they wrote. With no such turn, the one that committed.
    pub fn credits(&self, dialogues: &Dialogues) -> Vec<Credit> {
        let mut credits = self.writing_turns(dialogues);
        match &self.command {
            Some(found) if credits.is_empty() => credits.push(Credit::new(&found.command.origin, evidence_of(found))),
            Some(found) => credits.iter_mut().for_each(|credit| credit.evidence.push(evidence_of(found))),
            None if credits.is_empty() => return Vec::from_iter(self.reworked_turn()),
            None => {}
        }
        if let Some(doubt) = self.doubt() {
            credits.iter_mut().for_each(|credit| credit.doubt(EvidenceKind::Doubt, doubt));
        }
        credits
    }

    fn writing_turns(&self, dialogues: &Dialogues) -> Vec<Credit> {
        let lines_of = |turn: &[&EditShare]| turn.iter().map(|share| share.wrote).sum::<usize>();
        let mut turns = credit::by_turn(dialogues, &self.wrote, |share| &share.edit.origin);
        turns.sort_by_key(|turn| Reverse(lines_of(turn)));
        let credit = |turn: &Vec<&EditShare>| {
            let lines = lines_of(turn);
            let detail = format!("wrote {lines} of {}", counted(self.changed_lines, "changed line"));
            let weight = (lines as f64 / self.changed_lines as f64).sqrt();
            Credit { weight, ..Credit::of_edit(turn[0].edit, Evidence::new(EvidenceKind::Lines, detail)) }
        };
        turns.iter().map(credit).collect()
    }

    fn reworked_turn(&self) -> Option<Credit> {
        let share = self.reworked.first()?;
        let age = if share.age < HOUR {
            counted(share.age / MINUTE + 1, "minute")
        } else {
            counted(share.age / HOUR + 1, "hour")
        };
        let detail = format!("no log has the change itself, but it reworks code that the turn wrote {age} before");
        let credit = Credit::of_edit(share.edit, Evidence::new(EvidenceKind::Reworked, detail));
        // What was said then is the reason for the old lines, and not for the commit.
        Some(Credit { confidence: Confidence::Weak, weight: 0.0, ..credit })
    }
}

fn evidence_of(found: &CommitCommand) -> Evidence {
    let verb = if found.made_it_first { "made" } else { "amended or rebased" };
    match found.sign {
        Sign::Hash => Evidence::new(EvidenceKind::Hash, format!("the session {verb} the commit")),
        Sign::Subject => Evidence::new(
            EvidenceKind::Command,
            format!("the session {verb} a commit with this subject at that moment"),
        ),
        Sign::Time => Evidence::new(EvidenceKind::Command, format!("the session {verb} a commit at that moment")),
    }
}
