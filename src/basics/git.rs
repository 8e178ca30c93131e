//! Questions for the user's own git.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::basics::path;
use crate::basics::time::Time;

/// How far back a file's history is read for its former names and lines.
const HISTORY_COMMITS: &str = "--max-count=300";
const PLAIN_DIFF: [&str; 5] = ["--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];

pub struct Repo {
    /// The top of the working tree, or the folder of a bare repository.
    pub top: PathBuf,
}

pub struct Commit {
    pub hash: String,
    pub authored: Time,
    /// Later than `authored` after an amend or a rebase.
    pub committed: Time,
    pub subject: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct FileDiff {
    /// From the top of the repository. A renamed file has both names.
    pub paths: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub kept: Vec<String>,
}

fn git<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Result<String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).arg("--literal-pathspecs");
    for setting in ["core.quotePath=false", "core.fsmonitor=false", "log.showSignature=false", "protocol.allow=never"] {
        command.args(["-c", setting]);
    }
    // A partial clone would fetch what it lacks, and a hook's variables would redirect `-C`.
    command
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE");
    let arguments = Vec::from_iter(arguments);
    log::debug!("git -C {} {}", folder.display(), arguments.join(" "));
    let output = command.args(arguments).stdin(Stdio::null()).output().context("could not run git")?;
    if !output.status.success() {
        bail!("git: {}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("failed"));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

impl Repo {
    pub fn containing(folder: &Path) -> Result<Repo> {
        let ask = |question: &str| git(folder, ["rev-parse", question]);
        let top = ask("--show-toplevel").or_else(|_| ask("--absolute-git-dir"))?;
        Ok(Repo { top: path::resolve(Path::new(top.trim_end_matches(['\r', '\n']))) })
    }

    /// `None` if `revision` names no commit.
    pub fn commit(&self, revision: &str) -> Result<Option<Commit>> {
        let verify = |revision: &str| git(&self.top, ["rev-parse", "--verify", "--end-of-options", revision]);
        let verified = verify(revision).and_then(|object| verify(&format!("{}^{{commit}}", object.trim())));
        let hash = match verified {
            Err(error) if error.to_string().contains("ambiguous") => return Err(error),
            Err(_) => return Ok(None),
            // `^HEAD` excludes a commit, and names none.
            Ok(hash) if hash.starts_with('^') => return Ok(None),
            Ok(hash) => hash.trim().to_owned(),
        };
        let facts = git(
            &self.top,
            ["log", "-1", "--encoding=UTF-8", "--format=%at%n%ct%n%s", "--end-of-options", &hash, "--"],
        )?;
        let mut lines = facts.lines();
        let mut time = || lines.next()?.parse().ok().map(Time::from_seconds);
        let (authored, committed) = time().zip(time()).context("git gave no dates for the commit")?;
        Ok(Some(Commit { hash, authored, committed, subject: lines.next().unwrap_or_default().into() }))
    }

    /// Against the first parent, with each changed file in full.
    pub fn changes(&self, commit: &Commit) -> Result<Vec<FileDiff>> {
        let log = ["log", "-1", "--format=", "--root", "-m", "--first-parent", "-M", "-p", "-U1000000"];
        Ok(parse_diffs(&git(&self.top, log.into_iter().chain(PLAIN_DIFF).chain([commit.hash.as_str(), "--"]))?))
    }

    /// The recent changes to a file, through its renames.
    pub fn history(&self, file: &str) -> Vec<FileDiff> {
        let log = ["log", "--follow", "--format=", "-p", "-U0", HISTORY_COMMITS];
        git(&self.top, log.into_iter().chain(PLAIN_DIFF).chain(["--", file]))
            .map(|log| parse_diffs(&log))
            .unwrap_or_default()
    }

    /// The commit that wrote a line, seen through moves and re-indenting, and the file's name in it.
    /// `None` for a line that is not committed.
    pub fn blame(&self, file: &str, line: usize) -> Option<(Commit, String)> {
        let range = format!("-L{line},{line}");
        let blame =
            git(&self.top, ["blame", "--porcelain", "--no-textconv", "-w", "-M", "-C", &range, "--", file]).ok()?;
        let name = blame.lines().find_map(|line| line.strip_prefix("filename "))?;
        Some((self.commit(blame.split(' ').next()?).ok()??, unquoted(name)))
    }

    pub fn worktrees(&self) -> Vec<PathBuf> {
        let list = git(&self.top, ["worktree", "list", "--porcelain"]).unwrap_or_default();
        list.lines().filter_map(|line| line.strip_prefix("worktree ")).map(PathBuf::from).collect()
    }

    pub fn remote_urls(&self) -> Vec<String> {
        let list = git(&self.top, ["config", "--get-regexp", r"^remote\..*\.url$"]).unwrap_or_default();
        list.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned())).collect()
    }

    /// The commits with no parent, which all clones share.
    pub fn first_commits(&self) -> Vec<String> {
        git(&self.top, ["rev-list", "--max-parents=0", "HEAD", "--"])
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect()
    }
}

fn parse_diffs(patch: &str) -> Vec<FileDiff> {
    let mut files: Vec<FileDiff> = Vec::new();
    let mut in_hunk = false;
    for line in patch.lines() {
        if line.starts_with("diff --git ") {
            files.push(FileDiff::default());
            in_hunk = false;
        }
        in_hunk |= line.starts_with("@@");
        let Some(file) = files.last_mut() else { continue };
        if in_hunk {
            match line.split_at_checked(1) {
                Some(("+", text)) => file.added.push(text.into()),
                Some(("-", text)) => file.removed.push(text.into()),
                Some((" ", text)) => file.kept.push(text.into()),
                _ => {}
            }
        } else if let Some(path) = header_path(line).filter(|path| !file.paths.contains(path)) {
            file.paths.push(path);
        }
    }
    files.retain(|file| !file.paths.is_empty());
    files
}

fn header_path(line: &str) -> Option<String> {
    let after = |prefixes: [&str; 2]| prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)).map(unquoted);
    let with_side = || Some(after(["--- ", "+++ "]).filter(|name| name != "/dev/null")?.get(2..)?.to_owned());
    after(["rename from ", "rename to "]).or_else(with_side)
}

/// git quotes a name that has a quote, a backslash or a tab, and ends one that has a space with a tab.
fn unquoted(name: &str) -> String {
    let name = name.trim_end_matches('\t');
    serde_json::from_str(name).unwrap_or_else(|_| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_look_like_headers_are_still_lines() {
        let patch = "diff --git a/old b/new 名\nrename from old\nrename to new 名\n--- a/old\n+++ b/new 名\t\n\
                     @@ -1,2 +1,2 @@\n same\n--- a/comment\n+++ b/sum\n\\ No newline at end of file\n";
        let lines = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect();
        let want = FileDiff {
            paths: lines(&["old", "new 名"]),
            added: lines(&["++ b/sum"]),
            removed: lines(&["-- a/comment"]),
            kept: lines(&["same"]),
        };
        assert_eq!(parse_diffs(patch), [want]);
    }
}
