//! Finding commits, and what they say about themselves.

use super::{GitError, Repo, command};
use crate::basics::time::Time;

/// Enough of a hash to find it as git abbreviates it.
pub const SHORT_HASH: usize = 7;

/// The fields of a [`Commit`], each after a NUL, which no message can hold.
const FORMAT: &str = "--format=%x00%H%x00%P%x00%at%x00%ct%x00%s%x00%b%x00";
/// The fields of `FORMAT`, and the line that `rev-list` prints before them.
const FIELDS_PER_COMMIT: usize = 7;

/// A commit, without its changes.
#[derive(Clone, Debug)]
pub struct Commit {
    pub hash: String,
    pub parents: Vec<String>,
    /// When the commit was first made.
    pub authored: Time,
    /// Later than `authored` after an amend or a rebase.
    pub committed: Time,
    pub subject: String,
    pub body: String,
}

impl Commit {
    pub fn short_hash(&self) -> &str {
        &self.hash[..SHORT_HASH]
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// The body of the message without its trailers.
    pub fn prose(&self) -> &str {
        without_trailers(&self.body)
    }
}

/// A commit's `body` without the closing lines like `Signed-off-by: …`.
pub fn without_trailers(body: &str) -> &str {
    let is_trailer = |line: &str| line.split_once(": ").is_some_and(|(key, _)| key.contains('-') && !key.contains(' '));
    let mut prose = body.trim_end();
    while let Some(last) = prose.lines().last().filter(|last| is_trailer(last)) {
        prose = prose[..prose.len() - last.len()].trim_end();
    }
    prose
}

impl Repo {
    /// The hash of the commit that `revision` names, or `None` if it names none.
    pub fn resolve(&self, revision: &str) -> Result<Option<String>, GitError> {
        // The first would be an option, and the second excludes a commit.
        if revision.starts_with(['-', '^']) || revision.contains("..") {
            return Ok(None);
        }
        // In two steps, because a suffix would become part of the pattern in `:/fix`.
        let Some(object) = command::look_up(&self.top, &["rev-parse", "--verify", "--quiet", revision])? else {
            return Ok(None);
        };
        let peeled = format!("{}^{{commit}}\n", object.trim());
        let answer = command::run_with_input(&self.top, &["cat-file", "--batch-check"], &peeled)?;
        match answer.split_whitespace().collect::<Vec<_>>()[..] {
            [hash, "commit", _size] => Ok(Some(hash.to_owned())),
            _ => Ok(None),
        }
    }

    /// Whether several objects have a hash that starts with `prefix`.
    pub fn is_ambiguous(&self, prefix: &str) -> Result<bool, GitError> {
        Ok(self.git(&["rev-parse", &format!("--disambiguate={prefix}")])?.lines().count() > 1)
    }

    /// The commits with these hashes, in the same order.
    pub fn commits(&self, hashes: &[&str]) -> Result<Vec<Commit>, GitError> {
        if hashes.is_empty() {
            return Ok(Vec::new());
        }
        self.list_commits(&["--no-walk=unsorted", "--stdin"], &(hashes.join("\n") + "\n"))
    }

    /// The commits of a range such as `HASH..HASH`, newest first and without merges.
    pub fn commits_in(&self, range: &str) -> Result<Vec<Commit>, GitError> {
        self.list_commits(&["--no-merges", "--date-order", range, "--"], "")
    }

    /// The latest `limit` commits up to `hash` that changed `path`, newest first and without merges.
    pub fn commits_changing(&self, hash: &str, path: &str, limit: usize) -> Result<Vec<Commit>, GitError> {
        self.list_commits(&["--no-merges", "--date-order", &format!("--max-count={limit}"), hash, "--", path], "")
    }

    /// The commits that gave `path` a new content, merges too, newest first. They are those of `branch`
    /// if the repository still has it, or else those of `HEAD`.
    pub fn commits_of_path(&self, branch: Option<&str>, path: &str) -> Result<Vec<Commit>, GitError> {
        let branch = branch.filter(|name| !name.contains("..")).map(|name| format!("refs/heads/{name}"));
        for tip in branch.as_deref().into_iter().chain(["HEAD"]) {
            let commits = self.list_commits(&["--ignore-missing", "--date-order", tip, "--", path], "")?;
            if !commits.is_empty() {
                return Ok(commits);
            }
        }
        Ok(Vec::new())
    }

    /// The commits on any branch whose message holds `words`, newest first.
    pub fn commits_saying(&self, words: &str) -> Result<Vec<Commit>, GitError> {
        self.list_commits(&["--all", "--fixed-strings", &format!("--grep={words}"), "--"], "")
    }

    /// The hashes of the commits with no parent, which all clones share.
    pub fn first_commits(&self) -> Result<Vec<String>, GitError> {
        let Some(head) = self.resolve("HEAD")? else {
            return Ok(Vec::new());
        };
        Ok(self.git(&["rev-list", "--max-parents=0", &head, "--"])?.lines().map(String::from).collect())
    }

    fn list_commits(&self, selection: &[&str], input: &str) -> Result<Vec<Commit>, GitError> {
        let arguments = [&["rev-list", "--encoding=UTF-8", FORMAT], selection].concat();
        let printed = command::run_with_input(&self.top, &arguments, input)?;
        let fields: Vec<&str> = printed.split('\0').collect();
        fields.chunks_exact(FIELDS_PER_COMMIT).map(parse_commit).collect()
    }
}

fn parse_commit(fields: &[&str]) -> Result<Commit, GitError> {
    let [_heading, hash, parents, authored, committed, subject, body] = fields else {
        return Err(GitError::Unreadable);
    };
    if hash.len() < SHORT_HASH || !hash.is_ascii() {
        return Err(GitError::Unreadable);
    }
    // git prints no date for a commit whose date is malformed.
    let time = |seconds: &str| Time::from_seconds(seconds.parse().unwrap_or(0));
    Ok(Commit {
        hash: hash.to_string(),
        parents: parents.split_whitespace().map(String::from).collect(),
        authored: time(authored),
        committed: time(committed),
        subject: subject.to_string(),
        body: body.trim().to_owned(),
    })
}
