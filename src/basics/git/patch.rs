//! What commits changed.

use super::{Commit, GitError, Repo, command};

/// `--text` overrides the attributes that would hide a file's lines. Real binaries are dropped after parsing.
const DIFF_TREE: [&str; 10] = [
    "diff-tree",
    "--stdin",
    "--root",
    "-r",
    "--text",
    "--no-ext-diff",
    "--no-textconv",
    "--diff-algorithm=myers",
    "--find-renames",
    "-l1000",
];

/// The changes of one commit.
#[derive(Debug, Default, PartialEq)]
pub struct CommitPatch {
    pub hash: String,
    pub files: Vec<FilePatch>,
}

/// The changes of one commit to one file. Paths start at the top of the repository.
#[derive(Debug, Default, PartialEq)]
pub struct FilePatch {
    /// `None` for a file that the commit created.
    pub old_path: Option<String>,
    /// `None` for a file that the commit deleted.
    pub new_path: Option<String>,
    pub hunks: Vec<Hunk>,
}

/// Lines that were replaced by other lines. Either side may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk {
    /// The number of the hunk's first line in the new file, from 1.
    pub new_start: usize,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The unchanged lines among and around them, if they were asked for.
    pub kept: Vec<String>,
    /// For each place where lines were added, how many of the unchanged lines come before it.
    pub insertions: Vec<usize>,
}

impl FilePatch {
    /// The file's name, or both of them if it was renamed.
    pub fn paths(&self) -> Vec<&str> {
        let mut paths: Vec<&str> = self.new_path.iter().chain(&self.old_path).map(String::as_str).collect();
        paths.dedup();
        paths
    }
}

impl Repo {
    /// The lines that `commits` changed in the files at `paths`. A merge has none.
    pub fn patches(&self, commits: &[&Commit], paths: &[&str]) -> Result<Vec<CommitPatch>, GitError> {
        Ok(parse(&self.diff_tree(commits, &[&["-p", "-U0", "--"], paths].concat())?))
    }

    /// The lines that `commits` changed in all the files that were there before them.
    pub fn patches_of_old_files(&self, commits: &[&Commit]) -> Result<Vec<CommitPatch>, GitError> {
        Ok(parse(&self.diff_tree(commits, &["-p", "-U0", "--diff-filter=DMR"])?))
    }

    /// The changes of `commits`, each file as one hunk that also has all its unchanged lines.
    pub fn patches_with_whole_files(&self, commits: &[&Commit]) -> Result<Vec<CommitPatch>, GitError> {
        Ok(parse(&self.diff_tree(commits, &["-p", "-U10000000"])?))
    }

    /// The paths that any of `commits` changed, some of them more than once.
    pub fn changed_paths(&self, commits: &[&Commit]) -> Result<Vec<String>, GitError> {
        let printed = self.diff_tree(commits, &["--no-commit-id", "--no-renames", "--name-only", "-z"])?;
        Ok(printed.split_terminator('\0').map(String::from).collect())
    }

    /// The name that the file at `path` had before `commit`, if that commit renamed it.
    pub fn renamed_from(&self, commit: &Commit, path: &str) -> Result<Option<String>, GitError> {
        let printed = self.diff_tree(&[commit], &["--no-commit-id", "--diff-filter=R", "--name-status", "-z"])?;
        let fields: Vec<&str> = printed.split('\0').collect();
        // Each rename is a status, the old name and the new one.
        Ok(fields.chunks_exact(3).find(|rename| rename[2] == path).map(|rename| rename[1].to_owned()))
    }

    fn diff_tree(&self, commits: &[&Commit], options: &[&str]) -> Result<String, GitError> {
        if commits.is_empty() {
            return Ok(String::new());
        }
        let hashes: String = commits.iter().map(|commit| format!("{}\n", commit.hash)).collect();
        command::run_with_input(&self.top, &[&DIFF_TREE, options].concat(), &hashes)
    }
}

/// Reads what `git diff-tree --stdin -p` prints: each commit's hash on a line of its own, and then its patch.
fn parse(printed: &str) -> Vec<CommitPatch> {
    let mut commits: Vec<CommitPatch> = Vec::new();
    for line in printed.lines() {
        if line.len() >= 40 && line.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            commits.push(CommitPatch { hash: line.to_owned(), files: Vec::new() });
        } else if let Some(commit) = commits.last_mut() {
            if line.starts_with("diff --git ") {
                commit.files.push(FilePatch::default());
            } else if let Some(file) = commit.files.last_mut() {
                read_line(file, line);
            }
        }
    }
    for commit in &mut commits {
        commit.files.retain(|file| !file.paths().is_empty() && !is_binary(file));
    }
    commits
}

fn read_line(file: &mut FilePatch, line: &str) {
    if let Some(ranges) = line.strip_prefix("@@ ") {
        let new_start = ranges.split(['+', ' ']).nth(2).and_then(|range| range.split(',').next()?.parse().ok());
        file.hunks.push(Hunk { new_start: new_start.unwrap_or(0), ..Hunk::default() });
    } else if let Some(hunk) = file.hunks.last_mut() {
        match line.split_at_checked(1) {
            Some(("+", text)) => {
                hunk.added.push(text.into());
                if hunk.insertions.last() != Some(&hunk.kept.len()) {
                    hunk.insertions.push(hunk.kept.len());
                }
            }
            Some(("-", text)) => hunk.removed.push(text.into()),
            Some((" ", text)) => hunk.kept.push(text.into()),
            _ => {}
        }
    } else if let Some(name) = line.strip_prefix("--- ") {
        file.old_path = unquoted(name).strip_prefix("a/").map(String::from);
    } else if let Some(name) = line.strip_prefix("+++ ") {
        file.new_path = unquoted(name).strip_prefix("b/").map(String::from);
    } else if let Some(name) = line.strip_prefix("rename from ") {
        file.old_path = Some(unquoted(name));
    } else if let Some(name) = line.strip_prefix("rename to ") {
        file.new_path = Some(unquoted(name));
    }
}

fn is_binary(file: &FilePatch) -> bool {
    let mut changed = file.hunks.iter().flat_map(|hunk| hunk.added.iter().chain(&hunk.removed));
    changed.any(|line| line.contains('\0'))
}

/// git quotes a name that has a quote, a backslash or a tab, and ends one that has a space with a tab.
pub(super) fn unquoted(name: &str) -> String {
    let name = name.trim_end_matches('\t');
    serde_json::from_str(name).unwrap_or_else(|_| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HASH: &str = "0123456789012345678901234567890123456789";

    #[test]
    fn lines_that_look_like_headers_are_still_lines() {
        let printed = format!(
            "{HASH}\ndiff --git a/old b/new 名\nrename from old\nrename to new 名\n--- a/old\n+++ b/new 名\t\n\
             @@ -1,2 +7,2 @@ a + b\n same\n--- a/comment\n+++ b/sum\n\\ No newline at end of file\n"
        );
        let hunk = Hunk {
            new_start: 7,
            removed: vec!["-- a/comment".into()],
            added: vec!["++ b/sum".into()],
            kept: vec!["same".into()],
            insertions: vec![1],
        };
        let file = FilePatch { old_path: Some("old".into()), new_path: Some("new 名".into()), hunks: vec![hunk] };
        assert_eq!(parse(&printed), [CommitPatch { hash: HASH.into(), files: vec![file] }]);
    }

    #[test]
    fn a_binary_file_has_no_lines() {
        let printed =
            format!("{HASH}\ndiff --git a/a.png b/a.png\n--- /dev/null\n+++ b/a.png\n@@ -0,0 +1 @@\n+PNG\0\n");
        assert_eq!(parse(&printed)[0].files, []);
    }
}
