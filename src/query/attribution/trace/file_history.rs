//! The commits that changed one file, through its renames.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use crate::basics::git::{Commit, GitError, Hunk, Repo};
use crate::basics::path::PathKey;
use crate::query::attribution::code::{self, EarlierLine, squeeze};

/// How far back a file's history is read.
const MOST_COMMITS: usize = 300;

/// What git records of a file's past.
#[derive(Default)]
pub struct FileHistory {
    /// The file's paths from the top of the repository, the latest first.
    pub names: Vec<PathKey>,
    /// Newest first.
    revisions: Vec<Revision>,
    /// Each place where a squeezed line was added, newest first.
    additions: HashMap<String, Vec<Addition>>,
}

/// What one commit did to the file.
struct Revision {
    commit: Arc<Commit>,
    hunks: Vec<Hunk>,
    /// Worked out only for the few commits that a question leads to.
    replacements: OnceLock<Vec<Vec<Option<EarlierLine>>>>,
}

/// One added line in a [`FileHistory`].
#[derive(Clone, Copy)]
pub struct Addition {
    revision: usize,
    hunk: usize,
    line: usize,
}

impl FileHistory {
    /// The history of the file at `path` up to the commit `head`. The file may have been deleted by then.
    pub fn read(repo: &Repo, head: Option<&str>, path: &str) -> Result<FileHistory, GitError> {
        let mut history = FileHistory::default();
        let mut path = path.to_owned();
        let mut until = head.map(String::from);
        loop {
            history.names.push(PathKey::new(&path));
            let Some(hash) = until else { break };
            history.add_commits(repo, &hash, &path)?;
            let Some(former) = history.follow_rename(repo, &path)? else { break };
            until = history.revisions.last().and_then(|renaming| renaming.commit.parents.first().cloned());
            path = former;
        }
        history.index_additions();
        Ok(history)
    }

    fn add_commits(&mut self, repo: &Repo, until: &str, path: &str) -> Result<(), GitError> {
        let commits = repo.commits_changing(until, path, MOST_COMMITS - self.revisions.len())?;
        let mut hunks_by_hash: HashMap<String, Vec<Hunk>> = HashMap::new();
        for patch in repo.patches(&Vec::from_iter(&commits), &[path])? {
            hunks_by_hash.insert(patch.hash, patch.files.into_iter().flat_map(|file| file.hunks).collect());
        }
        for commit in commits {
            let hunks = hunks_by_hash.remove(&commit.hash).unwrap_or_default();
            self.revisions.push(Revision { commit: Arc::new(commit), hunks, replacements: OnceLock::new() });
        }
        Ok(())
    }

    /// If the oldest commit so far did not create the file but renamed it, corrects its hunks and gives the old name.
    fn follow_rename(&mut self, repo: &Repo, path: &str) -> Result<Option<String>, GitError> {
        if self.revisions.len() >= MOST_COMMITS {
            return Ok(None);
        }
        let Some(oldest) = self.revisions.last_mut().filter(|oldest| !oldest.commit.parents.is_empty()) else {
            return Ok(None);
        };
        let Some(former) = repo.renamed_from(&oldest.commit, path)? else {
            return Ok(None);
        };
        let files = repo.patches(&[&oldest.commit], &[&former, path])?.into_iter().flat_map(|patch| patch.files);
        oldest.hunks = files.flat_map(|file| file.hunks).collect();
        Ok(Some(former))
    }

    fn index_additions(&mut self) {
        for (revision, changes) in self.revisions.iter().enumerate() {
            for (hunk, lines) in changes.hunks.iter().enumerate() {
                for (line, text) in lines.added.iter().enumerate() {
                    self.additions.entry(squeeze(text)).or_default().push(Addition { revision, hunk, line });
                }
            }
        }
    }

    /// Every line that the history shows, squeezed, and those that the file has at `present`.
    pub fn known_lines(&self, present: &[String]) -> HashSet<String> {
        let removed = self.revisions.iter().flat_map(|revision| &revision.hunks).flat_map(|hunk| &hunk.removed);
        removed.map(|line| squeeze(line)).chain(self.additions.keys().chain(present).cloned()).collect()
    }

    /// Newest first.
    pub fn commits(&self) -> impl Iterator<Item = &Arc<Commit>> {
        self.revisions.iter().map(|revision| &revision.commit)
    }

    /// The line that the commit `hash` added as line `number` of the file.
    pub fn addition_at(&self, hash: &str, number: usize) -> Option<Addition> {
        let revision = self.position_of(hash)?;
        let hunks = &self.revisions[revision].hunks;
        let hunk = hunks.partition_point(|hunk| hunk.new_start + hunk.added.len() <= number);
        let line = number.checked_sub(hunks.get(hunk)?.new_start)?;
        Some(Addition { revision, hunk, line })
    }

    /// The places where the squeezed `line` was added before `commit`, newest first. With no commit, all of them.
    pub fn additions_before(&self, line: &str, commit: Option<&Commit>) -> &[Addition] {
        let additions = self.additions.get(line).map_or(&[][..], Vec::as_slice);
        let Some(commit) = commit else { return additions };
        let first_older = match self.position_of(&commit.hash) {
            Some(position) => position + 1,
            None => self.revisions.iter().take_while(|newer| newer.commit.committed >= commit.committed).count(),
        };
        &additions[additions.partition_point(|addition| addition.revision < first_older)..]
    }

    pub fn commit_of(&self, addition: Addition) -> &Arc<Commit> {
        &self.revisions[addition.revision].commit
    }

    /// The line that the added one replaced, in the same file.
    pub fn replaced_by(&self, addition: Addition) -> Option<&EarlierLine> {
        let revision = &self.revisions[addition.revision];
        let replacements = revision.replacements.get_or_init(|| code::replacements(&revision.hunks));
        replacements[addition.hunk][addition.line].as_ref()
    }

    /// The squeezed lines with words that were added together with this one, up to `reach` on each side.
    pub fn added_beside(&self, addition: Addition, reach: usize) -> Vec<String> {
        let added = &self.revisions[addition.revision].hunks[addition.hunk].added;
        code::neighbours(added, addition.line, reach).map(|line| squeeze(line)).collect()
    }

    fn position_of(&self, hash: &str) -> Option<usize> {
        self.revisions.iter().position(|revision| revision.commit.hash == hash)
    }
}
