//! The turn that wrote one line.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail};

use super::Logs;
use super::acts::SHORT_HASH;
use super::by_commit;
use super::by_file::{FileEdit, FileTarget};
use super::committing::CLOCK_SLACK;
use super::lines::{self, EditLines, squeeze};
use super::story::{self, Lead};
use super::{Answer, Evidence, Match};
use crate::basics::file;
use crate::basics::git::{Commit, Repo};
use crate::basics::text;
use crate::basics::time::DAY;

/// The lines on each side that tell one `}` or `return err` from another.
const NEIGHBOURS: usize = 3;
/// A shorter piece of a line is in many lines by chance.
const SHORTEST_FRAGMENT: usize = 8;
/// An edit this much older than the line's commit may have been undone, and the line typed again.
const STALE: i64 = 14 * DAY;

/// The line that was asked about, squeezed, in its file.
struct Line {
    text: String,
    file: Vec<String>,
    neighbours: Vec<String>,
    /// Whether it has words, and the file has no other line like it.
    is_alone: bool,
}

struct Candidate<'e> {
    edit: &'e FileEdit,
    /// False if the edit wrote only a part of the line.
    is_whole: bool,
    /// Whether what it wrote could not be another line.
    is_telling: bool,
    neighbours_written: usize,
    /// Neighbours that the edit wrote or quoted as context.
    neighbours_seen: usize,
}

/// Also gives the text of the line.
pub fn explain_line(store: &Logs, target: &FileTarget, number: usize) -> Result<(Answer, String)> {
    let FileTarget::Existing { path, repo, .. } = target else {
        bail!("a line number needs the file itself, which is not here. Leave the number out to see all its edits");
    };
    let content = file::read_lossy(path).with_context(|| format!("could not read {}", path.display()))?;
    let text = number.checked_sub(1).and_then(|at| content.lines().nth(at));
    let text =
        text.with_context(|| format!("no line {number}: the file has lines 1 to {}", content.lines().count()))?;
    let line = Line::new(&content, number - 1);

    let blame = repo.as_ref().and_then(|(repo, relative)| repo.blame(relative, number));
    let (edits, namesakes) = target.edits(store, blame.as_ref().map(|(_, name)| name.as_str()));
    let commit = blame.as_ref().map(|(commit, _)| commit);
    let in_time =
        |edit: &&FileEdit| commit.is_none_or(|commit| edit.act.time <= Some(commit.committed.plus(CLOCK_SLACK)));
    let best = edits.iter().filter(in_time).filter_map(|edit| line.candidate(edit)).max_by_key(|found| {
        let FileEdit { act, is_certain, is_this_checkout, .. } = found.edit;
        let is_rewrite = act.item.edit().is_some_and(|(_, edit)| lines::is_rewrite(edit));
        let fit = if found.is_telling { usize::MAX } else { found.neighbours_seen };
        // The latest edit, or else the first to write the whole file.
        (found.is_whole, fit, *is_certain, *is_this_checkout, (!is_rewrite).then_some(act.time), Reverse(act.time))
    });
    let matches = match (best, repo.as_ref().zip(commit)) {
        (Some(best), _) => written_by(store, &best, text, commit, line.neighbours.len()),
        (None, Some(((repo, _), commit))) => Vec::from_iter(committed_by(store, repo, commit)),
        (None, None) => Vec::new(),
    };
    Ok((Answer { matches, namesakes }, text.trim().to_owned()))
}

impl Line {
    fn new(content: &str, at: usize) -> Line {
        let file: Vec<String> = content.lines().map(squeeze).collect();
        let has_words = |line: &&String| lines::has_words(line);
        let (before, after) = (file[..at].iter().rev().filter(has_words), file[at + 1..].iter().filter(has_words));
        let neighbours = before.take(NEIGHBOURS).chain(after.take(NEIGHBOURS)).cloned().collect();
        let is_alone = file.iter().filter(has_words).filter(|other| **other == file[at]).count() == 1;
        Line { text: file[at].clone(), neighbours, is_alone, file }
    }

    fn candidate<'e>(&self, edit: &'e FileEdit) -> Option<Candidate<'e>> {
        let changed = EditLines::of(edit.act.item.edit()?.1);
        let neighbours_seen = self.neighbours.iter().filter(|neighbour| changed.seen.contains(*neighbour)).count();
        let is_whole = changed.wrote(&self.text);
        let is_telling = if is_whole {
            // A line that could stand anywhere needs its neighbours to place it.
            (self.is_alone || neighbours_seen > self.neighbours.len() / 2).then_some(())?;
            self.is_alone && lines::is_distinctive(&self.text)
        } else {
            // A piece that is a whole line of the file was written as that line.
            let is_piece = |(old, new): &&(String, String)| {
                self.text.contains(new) && !self.text.contains(old) && !self.file.contains(new)
            };
            let (_, piece) = changed.fragments.iter().find(is_piece)?;
            let is_only_here = self.file.iter().filter(|line| line.contains(piece)).count() == 1;
            let is_long = piece.len() >= SHORTEST_FRAGMENT;
            (is_only_here || is_long).then_some(is_only_here && is_long)?
        };
        let neighbours_written = self.neighbours.iter().filter(|neighbour| changed.wrote(neighbour)).count();
        Some(Candidate { edit, is_whole, is_telling, neighbours_written, neighbours_seen })
    }
}

fn written_by(store: &Logs, best: &Candidate, text: &str, commit: Option<&Commit>, neighbours: usize) -> Vec<Match> {
    let age = commit.zip(best.edit.act.time).map_or(0, |(commit, time)| commit.authored.since(time));
    let details = [
        Some(format!("its edit wrote {}this line", if best.is_whole { "" } else { "part of " })),
        (best.neighbours_written > 0)
            .then(|| format!(" and {} of the {neighbours} lines around it", best.neighbours_written)),
        (age > STALE).then(|| format!(", but {} days before it was committed", age / DAY)),
    ];
    let wrote = Evidence { kind: "line", detail: details.into_iter().flatten().collect() };
    let evidence: Vec<Evidence> =
        [Some(wrote), commit.map(blamed), best.edit.inference.clone()].into_iter().flatten().collect();
    let is_strong = age <= STALE && ((best.is_telling && best.edit.is_certain) || best.neighbours_seen >= NEIGHBOURS);
    let turns = story::turns(store, &[Lead { act: &best.edit.act, weight: 1, focus: Some(text) }]);
    turns.into_iter().map(|turn| turn.into_match(is_strong, evidence.clone())).collect()
}

/// A change made through the shell leaves no edit, but the session that committed it may still be known.
fn committed_by(store: &Logs, repo: &Repo, commit: &Commit) -> Option<Match> {
    let caveat = Evidence {
        kind: "no_edit",
        detail: "no recorded edit wrote this line; it may come from a shell command or from you".into(),
    };
    let mut found = by_commit::explain_committing(store, repo, commit)?;
    found.evidence.splice(0..0, [caveat, blamed(commit)]);
    Some(found)
}

fn blamed(commit: &Commit) -> Evidence {
    Evidence {
        kind: "blame",
        detail: format!("git blames {} {}", &commit.hash[..SHORT_HASH], text::one_line(&commit.subject)),
    }
}
