//! Following lines back through git: each version that a line has had, and the commit that made it.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::file_history::{Addition, FileHistory};
use super::moves::Removals;
use super::uncommitted::{self, WorkingLine};
use crate::basics::git::{Commit, GitError, Repo};
use crate::basics::path::PathKey;
use crate::query::attribution::code::{self, LineChange, squeeze};

/// The lines on each side that tell one `}` or `return err` from another.
pub const NEIGHBOURS: usize = 3;
/// A line is followed through this many versions, and this many moves from file to file.
const MOST_VERSIONS: usize = 12;
const MOST_MOVES: usize = 3;

/// One version of a line.
pub struct Version {
    /// The line, squeezed.
    pub text: String,
    /// Which of the `LineHistories::files` it was in.
    pub file: usize,
    /// `None` if it is not committed, or if git could not be asked.
    pub commit: Option<Arc<Commit>>,
    /// What it did to the version before it.
    pub change: LineChange,
    /// The squeezed lines around it that came with it.
    pub companions: Vec<String>,
}

/// The versions of some lines of a file.
pub struct LineHistories {
    /// The file itself, and then those that lines were moved from.
    pub files: Vec<FileHistory>,
    /// For each line, its versions from the present one back. A line's versions do not depend on the other lines.
    pub lines: Vec<Vec<Version>>,
}

impl LineHistories {
    /// For lines that git knows nothing about: each has only its present version.
    pub fn without_git(lines: &[String]) -> LineHistories {
        LineHistories {
            files: vec![FileHistory::default()],
            lines: lines.iter().map(|line| vec![bare(line)]).collect(),
        }
    }

    /// Traces the `wanted` indexes of `lines`, which are those of the file at `path` as it is on the disk.
    pub fn trace(repo: &Repo, path: &str, lines: &[String], wanted: Range<usize>) -> Result<LineHistories, GitError> {
        let Some(head) = repo.resolve("HEAD")? else {
            let files = vec![FileHistory::read(repo, None, path)?];
            return Ok(LineHistories { files, ..LineHistories::without_git(&lines[wanted]) });
        };
        let mut histories =
            LineHistories { files: vec![FileHistory::read(repo, Some(&head), path)?], lines: Vec::new() };
        let working_lines = uncommitted::compare_with_head(repo, &head, path, lines)?;
        histories.start_lines(repo, &head, path, &lines[wanted.clone()], &working_lines[wanted])?;
        let mut unfinished: Vec<usize> = (0..histories.lines.len()).collect();
        for _ in 0..MOST_MOVES {
            unfinished = histories.follow_moves(repo, &head, &unfinished)?;
        }
        Ok(histories)
    }

    /// Gives each line its present version, by `git blame`, and its earlier versions in the same file.
    fn start_lines(
        &mut self,
        repo: &Repo,
        head: &str,
        path: &str,
        lines: &[String],
        working_lines: &[WorkingLine],
    ) -> Result<(), GitError> {
        let numbers: Vec<usize> = working_lines.iter().filter_map(WorkingLine::number_in_head).collect();
        let blamed = match (numbers.first(), numbers.last()) {
            (Some(&first), Some(&last)) => repo.blame(head, path, first..=last)?,
            _ => HashMap::new(),
        };
        let history = &self.files[0];
        let commits = commits_by_hash(repo, history, blamed.values().map(|line| line.hash.as_str()))?;

        for (line, working_line) in lines.iter().zip(working_lines) {
            let mut versions = vec![bare(line)];
            let mut earlier = None;
            match working_line {
                WorkingLine::Committed { number } => {
                    let origin = blamed.get(number).ok_or(GitError::Unreadable)?;
                    versions[0].commit = commits.get(&origin.hash).cloned();
                    if let Some(addition) = history.addition_at(&origin.hash, origin.number) {
                        versions[0].companions = history.added_beside(addition, NEIGHBOURS);
                        earlier = history.replaced_by(addition);
                    }
                }
                WorkingLine::Uncommitted(replacement) => earlier = replacement.as_ref(),
            }
            if let Some(replacement) = earlier {
                versions[0].change = replacement.change;
                add_earlier_versions(&mut versions, history, 0, &replacement.earlier);
            }
            self.lines.push(versions);
        }
        Ok(())
    }

    /// Looks in other files for those of `lines` that seem to start in a commit, and gives the ones that it found.
    fn follow_moves(&mut self, repo: &Repo, head: &str, lines: &[usize]) -> Result<Vec<usize>, GitError> {
        let mut by_commit: BTreeMap<String, (Arc<Commit>, Vec<usize>)> = BTreeMap::new();
        for &line in lines {
            let oldest = self.lines[line].last().expect("a line has a version");
            if let Some(commit) = oldest.commit.as_ref().filter(|commit| !commit.parents.is_empty())
                && oldest.change == LineChange::Wrote
                && code::is_distinctive(&oldest.text)
            {
                by_commit.entry(commit.hash.clone()).or_insert((commit.clone(), Vec::new())).1.push(line);
            }
        }
        let commits: Vec<&Commit> = by_commit.values().map(|(commit, _)| commit.as_ref()).collect();
        let mut moved = Vec::new();
        for patch in repo.patches_of_old_files(&commits)? {
            let removals = Removals::of(&patch);
            for &line in by_commit.get(&patch.hash).map_or(&[][..], |(_, lines)| lines) {
                let oldest = self.lines[line].last().expect("a line has a version");
                let Some(source) = removals.source_of(&oldest.text, &oldest.companions, &self.files[oldest.file].names)
                else {
                    continue;
                };
                let text = oldest.text.clone();
                let file = self.history_of(repo, head, source)?;
                let versions = &mut self.lines[line];
                versions.last_mut().expect("a line has a version").change = LineChange::Moved;
                add_earlier_versions(versions, &self.files[file], file, &text);
                moved.push(line);
            }
        }
        Ok(moved)
    }

    /// The index of the file at `path`, whose history is read the first time.
    fn history_of(&mut self, repo: &Repo, head: &str, path: &str) -> Result<usize, GitError> {
        if let Some(known) = self.files.iter().position(|file| file.names[0] == PathKey::new(path)) {
            return Ok(known);
        }
        self.files.push(FileHistory::read(repo, Some(head), path)?);
        Ok(self.files.len() - 1)
    }
}

fn bare(line: &str) -> Version {
    Version { text: squeeze(line), file: 0, commit: None, change: LineChange::Wrote, companions: Vec::new() }
}

/// The history has most of the commits that blame names, but no merges and not the oldest.
fn commits_by_hash<'h>(
    repo: &Repo,
    history: &FileHistory,
    hashes: impl Iterator<Item = &'h str>,
) -> Result<HashMap<String, Arc<Commit>>, GitError> {
    let mut commits: HashMap<String, Arc<Commit>> =
        history.commits().map(|commit| (commit.hash.clone(), commit.clone())).collect();
    let mut missing: Vec<&str> = hashes.filter(|hash| !commits.contains_key(*hash)).collect();
    missing.sort_unstable();
    missing.dedup();
    commits.extend(repo.commits(&missing)?.into_iter().map(|commit| (commit.hash.clone(), Arc::new(commit))));
    Ok(commits)
}

/// Adds the version that had the squeezed `text`, and those before it, as far as `history` shows them.
fn add_earlier_versions(versions: &mut Vec<Version>, history: &FileHistory, file: usize, text: &str) {
    let mut text = text;
    while versions.len() < MOST_VERSIONS {
        let later = versions.last().expect("a line has a version");
        let Some(addition) = find_addition(history, text, later) else { return };
        let replacement = history.replaced_by(addition);
        versions.push(Version {
            text: text.to_owned(),
            file,
            commit: Some(history.commit_of(addition).clone()),
            change: replacement.map_or(LineChange::Wrote, |replacement| replacement.change),
            companions: history.added_beside(addition, NEIGHBOURS),
        });
        let Some(replacement) = replacement else { return };
        text = &replacement.earlier;
    }
}

/// Where `text` was added before the `later` version. A line that was added in many places needs its neighbours.
fn find_addition(history: &FileHistory, text: &str, later: &Version) -> Option<Addition> {
    /// Enough for a line that was moved about, and a bound on the work for one like `return nil`.
    const MOST_TRIED: usize = 20;
    let additions = history.additions_before(text, later.commit.as_deref());
    let additions = &additions[..additions.len().min(MOST_TRIED)];
    let is_fresh = |addition: &&Addition| history.replaced_by(**addition).is_none_or(|old| old.earlier != text);
    let fresh: Vec<Addition> = additions.iter().filter(is_fresh).copied().collect();
    if let [only] = fresh[..] {
        return Some(only);
    }
    let shared_neighbours = |addition: &Addition| {
        history.added_beside(*addition, NEIGHBOURS).iter().filter(|line| later.companions.contains(line)).count()
    };
    // Of equals `max_by_key` takes the last, which here is the newest.
    let best = fresh.into_iter().rev().max_by_key(shared_neighbours)?;
    if shared_neighbours(&best) == 0 && !code::is_distinctive(text) {
        log::debug!("stopped following `{text}`: it was added in several places");
        return None;
    }
    Some(best)
}
