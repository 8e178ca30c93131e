//! The turns behind a commit: those whose edits wrote its lines, and the one that ran `git commit`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::Logs;
use super::acts::{self, Act};
use super::checkouts::{Checkouts, Kinship, KnownLines};
use super::committing::{self, CLOCK_SLACK, Committing};
use super::lines::{self, EditLines, FEW_LINES, squeeze};
use super::story::{self, Lead};
use super::{Answer, Evidence, Match};
use crate::basics::git::{Commit, FileDiff, Repo};
use crate::basics::path::PathKey;
use crate::basics::text::counted;
use crate::basics::time::{DAY, HOUR, MINUTE};
use crate::store::{Occurrence, SessionKey};

/// What one session did towards the commit.
#[derive(Default)]
struct Contribution<'a> {
    /// Its edits, each weighed by the commit's lines that it was the last to write.
    wrote: Vec<Lead<'a>>,
    /// Its edits, each weighed by the lines that it wrote and the commit takes out again.
    reworked: Vec<Lead<'a>>,
    committing: Option<Committing<'a>>,
    /// Whether more than a line or two says that it worked on this project.
    is_this_project: bool,
}

fn lines_of(leads: &[Lead]) -> usize {
    leads.iter().map(|lead| lead.weight).sum()
}

/// How long before the commit was first made `act` was done. Negative for an amendment.
fn age(act: &Occurrence<Act>, commit: &Commit) -> i64 {
    act.time.map_or(i64::MAX, |time| commit.authored.plus(CLOCK_SLACK).since(time))
}

/// Best first.
pub fn explain_commit(store: &Logs, repo: &Repo, commit: &Commit) -> Result<Answer> {
    let files = repo.changes(commit)?;
    let paths: Vec<PathKey> = files.iter().flat_map(|file| &file.paths).map(|path| PathKey::new(path)).collect();
    let acts = acts::gather(store, &paths, Some(&commit.hash));
    let mut checkouts = Checkouts::of(repo);
    let mut sessions: BTreeMap<SessionKey, Contribution> = BTreeMap::new();
    let total: usize = files.iter().map(|file| credit(file, &acts, commit, &mut checkouts, &mut sessions)).sum();
    for act in &acts {
        let wrote_some = sessions.get(&act.session).is_some_and(|session| !session.wrote.is_empty());
        if let Some(found) = committing::recognise(act, commit, wrote_some, &mut checkouts) {
            let best = &mut sessions.entry(act.session).or_default().committing;
            best.take_if(|best| !best.printed_hash);
            best.get_or_insert(found);
        }
    }

    let (mut direct, others): (Vec<_>, Vec<_>) =
        sessions.into_values().partition(|session| session.is_direct(total, commit));
    // A session that only rebased or amended the commit knows less than the one that wrote it.
    let made_it = |session: &Contribution| {
        session.committing.as_ref().is_some_and(|made| made.is_first_version) && !session.wrote.is_empty()
    };
    direct.sort_by_key(|session| Reverse((made_it(session), lines_of(&session.wrote))));
    let mut matches: Vec<Match> = direct.iter().flat_map(|session| session.matches(store, total, commit)).collect();
    if matches.is_empty() {
        matches.extend(reworked_match(store, &others, commit));
    }
    Ok(Answer { matches, namesakes: 0 })
}

/// The turn whose command first made the commit. One that amended or rebased it was busy with something else.
pub(super) fn explain_committing(store: &Logs, repo: &Repo, commit: &Commit) -> Option<Match> {
    let (acts, mut checkouts) = (acts::gather(store, [], Some(&commit.hash)), Checkouts::of(repo));
    let recognised = acts.iter().filter_map(|act| committing::recognise(act, commit, false, &mut checkouts));
    let made = recognised.filter(|made| made.is_first_version).min_by_key(|made| !made.printed_hash)?;
    let turn = story::turns(store, &[Lead { act: made.act, weight: 0, focus: None }]).pop()?;
    Some(turn.into_match(false, vec![made.evidence]))
}

/// Shares the file's changed lines out among the edits, and gives their number.
fn credit<'a>(
    file: &FileDiff,
    acts: &'a [Occurrence<Act>],
    commit: &Commit,
    checkouts: &mut Checkouts,
    sessions: &mut BTreeMap<SessionKey, Contribution<'a>>,
) -> usize {
    let paths: Vec<PathKey> = file.paths.iter().map(|path| PathKey::new(path)).collect();
    let mut edits: Vec<(&Occurrence<Act>, Kinship, EditLines)> = Vec::new();
    for act in acts.iter().filter(|act| act.time.is_some_and(|time| time <= commit.committed.plus(CLOCK_SLACK))) {
        let kinship = paths.iter().filter_map(|path| Some(checkouts.of_edit(&act.item, path)?.1)).max();
        if let (Some(kinship), Some((_, edit))) =
            (kinship.filter(|kinship| *kinship != Kinship::Foreign), act.item.edit())
        {
            edits.push((act, kinship, EditLines::of(edit)));
        }
    }
    // Where only its lines can tie an edit to this project, at least one must.
    let known = KnownLines::new(file.kept.iter().chain(&file.added).chain(&file.removed).map(String::as_str));
    edits.retain(|(_, kinship, edit)| *kinship != Kinship::Unknown || known.agreement(&edit.seen).known > 0);
    // The last to write a line gets it. But after the commit was first made, an edit is more likely
    // later work than an amendment.
    edits.sort_by_key(|(act, kinship, _)| {
        let (age, is_rewrite) = (age(act, commit), act.item.edit().is_some_and(|(_, edit)| lines::is_rewrite(edit)));
        Reverse((*kinship, age >= 0, age <= DAY, (!is_rewrite).then_some(act.time), Reverse(act.time)))
    });

    let (added, removed) = telling_lines(file);
    let mut shares = vec![(0, 0); edits.len()];
    let first = |test: &dyn Fn(&EditLines) -> bool| edits.iter().position(|(.., lines)| test(lines));
    let writers = added.iter().filter_map(|line| first(&|edit| edit.wrote(line) || edit.turned_into(line, &removed)));
    let erasers = removed.iter().filter_map(|line| first(&|edit| edit.erased(line) || edit.turned_from(line, &added)));
    writers.chain(erasers).for_each(|at| shares[at].0 += 1);
    let distinctive = removed.iter().filter(|line| lines::is_distinctive(line));
    distinctive.filter_map(|line| first(&|edit| edit.wrote(line))).for_each(|at| shares[at].1 += 1);

    for (&(act, kinship, ref edit), (wrote, reworked)) in edits.iter().zip(shares) {
        let session = sessions.entry(act.session).or_default();
        session.is_this_project |= kinship != Kinship::Unknown || known.agreement(&edit.seen).known >= FEW_LINES;
        let lead = |weight: usize| (weight > 0).then_some(Lead { act, weight, focus: None });
        session.wrote.extend(lead(wrote));
        session.reworked.extend(lead(reworked).filter(|_| (0..=DAY).contains(&age(act, commit))));
    }
    added.len() + removed.len()
}

/// The added lines that the file did not have already, and the removed ones that it has no more.
fn telling_lines(file: &FileDiff) -> (HashSet<String>, HashSet<String>) {
    let set = |lines: &[String]| {
        lines.iter().map(|line| squeeze(line)).filter(|line| lines::has_words(line)).collect::<HashSet<_>>()
    };
    let (added, removed, kept) = (set(&file.added), set(&file.removed), set(&file.kept));
    let telling = (&(&added - &removed) - &kept, &(&removed - &added) - &kept);
    if telling.0.is_empty() && telling.1.is_empty() { (&added - &removed, &removed - &added) } else { telling }
}

impl Contribution<'_> {
    fn is_recent(&self, commit: &Commit) -> bool {
        self.wrote.iter().any(|lead| (0..=DAY).contains(&age(lead.act, commit)))
    }

    /// A small share of the lines can match by chance, or be left over from other work.
    fn is_direct(&self, total: usize, commit: &Commit) -> bool {
        let share_needed = if self.is_recent(commit) { 10 } else { 2 };
        self.committing.is_some() || (!self.wrote.is_empty() && lines_of(&self.wrote) * share_needed >= total)
    }

    /// The session's turns, by the lines that they wrote. With no such turn, the one that committed.
    fn matches(&self, store: &Logs, total: usize, commit: &Commit) -> Vec<Match> {
        let lines = lines_of(&self.wrote);
        let is_strong = match &self.committing {
            Some(made) if made.is_first_version && (made.printed_hash || lines > 0) => true,
            // With every edit after the commit was first made, the lines may have been there before them.
            None if self.wrote.iter().all(|lead| age(lead.act, commit) < 0) => false,
            _ => lines * 2 >= total.max(1) && (lines >= FEW_LINES || (self.is_recent(commit) && self.is_this_project)),
        };
        let command = self.committing.as_ref().map(|made| Lead { act: made.act, weight: 0, focus: None });
        let mut turns = story::turns(store, if self.wrote.is_empty() { command.as_slice() } else { &self.wrote });
        turns.sort_by_key(|turn| Reverse(turn.weight));
        let to_match = |turn: story::Turn| {
            let in_all =
                if turn.weight < lines { format!(" (the whole session wrote {lines})") } else { String::new() };
            let detail =
                format!("this turn's edits wrote {} of {}{in_all}", turn.weight, counted(total, "changed line"));
            let wrote = (turn.weight > 0).then_some(Evidence { kind: "lines", detail });
            turn.into_match(is_strong, self.committing.iter().map(|made| made.evidence.clone()).chain(wrote).collect())
        };
        turns.into_iter().map(to_match).collect()
    }
}

/// With the change itself in no log, the session that had just written the code that it changes is the best lead.
fn reworked_match(store: &Logs, sessions: &[Contribution], commit: &Commit) -> Option<Match> {
    let youngest = |session: &Contribution| session.reworked.iter().map(|lead| age(lead.act, commit)).min();
    let (age, session) =
        sessions.iter().filter_map(|session| Some((youngest(session)?, session))).min_by_key(|(age, _)| *age)?;
    let turn = story::turns(store, &session.reworked).into_iter().max_by_key(|turn| turn.weight)?;
    let detail = format!(
        "the change itself is in no log; it reworks {} that this turn wrote, and the session was still at work on the code {} before it",
        counted(turn.weight, "line"),
        if age < HOUR { counted(age / MINUTE + 1, "minute") } else { counted(age / HOUR + 1, "hour") }
    );
    Some(turn.into_match(false, vec![Evidence { kind: "reworked", detail }]))
}
