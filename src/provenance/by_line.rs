//! The turn that wrote one line.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail};

use super::acts::SHORT_HASH;
use super::by_commit;
use super::by_file::{FileEdit, FileTarget};
use super::committing::CLOCK_SLACK;
use super::lines::{self, EditLines, squeeze};
use super::story::{self, Lead};
use super::{Answer, Evidence, Logs, Match};
use crate::git::{Commit, Repo};
use crate::text;

/// The lines on each side that tell one `}` or `return err` from another.
const NEIGHBOURS: usize = 3;

struct Candidate<'e> {
    edit: &'e FileEdit,
    neighbours_written: usize,
    /// Neighbours that the edit wrote or quoted as context.
    neighbours_seen: usize,
}

/// Also gives the text of the line.
pub fn explain_line(logs: Logs, target: &FileTarget, number: usize) -> Result<(Answer, String)> {
    let FileTarget::Existing { path, repo, .. } = target else {
        bail!("a line number needs the file itself, which is not here. Leave the number out to see all its edits");
    };
    let content = crate::file::read_text(path).with_context(|| format!("could not read {}", path.display()))?;
    let file: Vec<&str> = content.lines().collect();
    let text = number
        .checked_sub(1)
        .and_then(|at| file.get(at))
        .with_context(|| format!("no line {number}: the file has lines 1 to {}", file.len()))?;
    let line = squeeze(text);
    let nearest = |side: &mut dyn Iterator<Item = &&str>| {
        side.map(|line| squeeze(line)).filter(|line| lines::has_words(line)).take(NEIGHBOURS).collect::<Vec<_>>()
    };
    let neighbours = [nearest(&mut file[..number - 1].iter().rev()), nearest(&mut file[number..].iter())].concat();
    let is_alone = lines::has_words(&line) && file.iter().filter(|other| squeeze(other) == line).count() == 1;
    let is_telling = is_alone && lines::is_distinctive(&line);

    let blame = repo.as_ref().and_then(|(repo, relative)| repo.blame(relative, number));
    let (edits, namesakes) = target.edits(logs, blame.as_ref().map(|(_, name)| name.as_str()));
    let commit = blame.as_ref().map(|(commit, _)| commit);
    let in_time =
        |edit: &&FileEdit| commit.is_none_or(|commit| edit.act.time <= Some(commit.committed.plus(CLOCK_SLACK)));
    let candidates = edits.iter().filter(in_time).filter_map(|edit| candidate(edit, &line, &neighbours));
    // A line that could stand anywhere needs its neighbours to place it.
    let best =
        candidates.filter(|found| is_alone || found.neighbours_seen > neighbours.len() / 2).max_by_key(|found| {
            let (_, edit) = found.edit.act.item.edit().unzip();
            // Rewriting a whole file repeats lines that an earlier edit had a reason for.
            let is_rewrite = edit
                .is_some_and(|edit| edit.patch.is_empty() && edit.changes.iter().all(|change| change.old.is_empty()));
            let age = if is_rewrite { Err(Reverse(found.edit.act.time)) } else { Ok(found.edit.act.time) };
            (if is_telling { 0 } else { found.neighbours_seen }, age.is_ok(), age)
        });
    let matches = match (best, repo.as_ref().zip(commit)) {
        (Some(best), _) => written_by(logs, &best, text, is_telling, commit, neighbours.len()),
        (None, Some(((repo, _), commit))) => committed_by(logs, repo, commit),
        (None, None) => Vec::new(),
    };
    Ok((Answer { matches, namesakes }, text.trim().to_owned()))
}

fn candidate<'e>(edit: &'e FileEdit, line: &str, neighbours: &[String]) -> Option<Candidate<'e>> {
    let (_, made) = edit.act.item.edit()?;
    let changed = Some(EditLines::of(made)).filter(|changed| changed.wrote(line))?;
    let quoted = squeeze(&crate::log::unified(&made.diff()));
    Some(Candidate {
        edit,
        neighbours_written: neighbours.iter().filter(|neighbour| changed.wrote(neighbour)).count(),
        neighbours_seen: neighbours.iter().filter(|neighbour| quoted.contains(neighbour.as_str())).count(),
    })
}

fn written_by(
    logs: Logs,
    best: &Candidate,
    text: &str,
    is_telling: bool,
    commit: Option<&Commit>,
    neighbours: usize,
) -> Vec<Match> {
    let around = match best.neighbours_written {
        0 => String::new(),
        written => format!(" and {written} of the {neighbours} lines around it"),
    };
    let wrote = Evidence { kind: "line", detail: format!("its edit wrote this line{around}") };
    let evidence: Vec<Evidence> =
        [Some(wrote), commit.map(blamed), best.edit.inference.clone()].into_iter().flatten().collect();
    let is_strong = (is_telling && best.edit.is_certain) || best.neighbours_seen >= NEIGHBOURS;
    let turns = story::turns(logs.store, &[Lead { act: &best.edit.act, weight: 1, focus: Some(text) }]);
    turns.into_iter().map(|turn| turn.into_match(is_strong, evidence.clone())).collect()
}

/// A change made through the shell leaves no edit, but the session that committed it may still be known.
fn committed_by(logs: Logs, repo: &Repo, commit: &Commit) -> Vec<Match> {
    let caveat = Evidence {
        kind: "no_edit",
        detail: "no recorded edit wrote this line; it may come from a shell command or from you".into(),
    };
    let mut matches = by_commit::explain_committing(logs, repo, commit);
    matches.truncate(1);
    for found in &mut matches {
        found.is_strong = false;
        found.evidence.splice(0..0, [caveat.clone(), blamed(commit)]);
    }
    matches
}

fn blamed(commit: &Commit) -> Evidence {
    Evidence {
        kind: "blame",
        detail: format!("git blames {} {}", &commit.hash[..SHORT_HASH], text::one_line(&commit.subject)),
    }
}
