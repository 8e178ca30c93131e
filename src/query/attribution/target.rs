//! What the user typed, as a question: a file, some of its lines, or commits.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::source::Lines;
use crate::basics::error::{Error, Result};
use crate::basics::git::{Commit, Repo};
use crate::basics::path::{self, PathKey};
use crate::basics::spelling;
use crate::basics::text::pattern;
use crate::query::history::SourceFile;

/// The forms that a target can take, for a user who has typed none of them.
pub const FORMS: &str = "a target is PATH, PATH:LINE, PATH:FIRST-LAST, PATH:FUNCTION, COMMIT, A..B or --pr N";

/// What `why` is asked about.
pub enum CodeTarget {
    /// A file on this disk.
    File(SourceFile),
    /// The end of a path that is not on this disk.
    PathEnding(PathKey),
    Lines(Lines),
    /// A commit that is no merge.
    Commit(Repo, Commit),
    /// The commits of a range or a merge, newest first.
    Commits(Repo, Vec<Commit>),
    PullRequest(Option<Repo>, u64),
}

/// Where the user's words are looked up.
pub struct TargetResolver {
    /// The folder that `--repo` names.
    repo_folder: Option<PathBuf>,
}

impl TargetResolver {
    pub fn new(repo_folder: Option<&Path>) -> Result<TargetResolver> {
        let repo_folder = repo_folder.map(path::expand);
        if let Some(folder) = repo_folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Error::not_found(format!("--repo {}: no such folder", folder.display())));
        }
        Ok(TargetResolver { repo_folder })
    }

    /// An existing path wins over a commit of the same name.
    pub fn target(&self, typed: &str) -> Result<CodeTarget> {
        if typed.is_empty() {
            return Err(Error::bad_request("name a file, a line or a commit").hint(FORMS));
        }
        if let Some(file) = self.file(typed) {
            return Ok(CodeTarget::File(file));
        }
        if path::expand(Path::new(typed)).is_dir() {
            return Err(Error::bad_request(format!("{typed} is a folder")).hint("name a file in it, or pass --commit"));
        }
        if let Some(lines) = self.part_of_a_file(typed)? {
            return Ok(CodeTarget::Lines(lines));
        }
        if looks_like_a_revision(typed) {
            return self.commits(typed);
        }
        // A path with a slash or an extension can be answered without git. A bare word may well be a branch.
        let commits = match self.repo() {
            Ok(Some(repo)) => commits_named(repo, typed)?,
            Err(error) if !typed.contains(['.', '/', '\\']) => return Err(error),
            Ok(None) | Err(_) => None,
        };
        Ok(commits.unwrap_or_else(|| CodeTarget::PathEnding(path_ending(typed))))
    }

    /// `typed` as a commit or a range, whatever files there are.
    pub fn commits(&self, typed: &str) -> Result<CodeTarget> {
        let Some(repo) = self.repo()? else {
            return Err(Error::bad_request("a commit needs its repository").hint("run this there, or pass --repo"));
        };
        if is_hash(typed) && repo.resolve(typed)?.is_none() && repo.is_ambiguous(typed)? {
            return Err(Error::bad_request(format!("the hash `{typed}` is ambiguous")).hint("give more of it"));
        }
        let mut missing = Error::not_found(format!("{} has no commit `{typed}`", repo.top.display()));
        if repo.is_shallow {
            missing = missing.hint("the clone is shallow: `git fetch --unshallow` gets the rest");
        }
        commits_named(repo, typed)?.ok_or(missing)
    }

    /// `PATH` or a part of it, for `blame`.
    pub fn lines(&self, typed: &str) -> Result<Lines> {
        if let Some(file) = self.file_with_lines(typed)? {
            return Lines::all_of(file);
        }
        self.part_of_a_file(typed)?.ok_or_else(|| Error::not_found(format!("{typed}: no such file")))
    }

    pub fn repo(&self) -> Result<Option<Repo>> {
        Ok(Repo::containing(self.repo_folder.as_deref().unwrap_or(Path::new(".")))?)
    }

    /// `typed` is looked for in the current folder, and then in the repository's.
    fn file(&self, typed: &str) -> Option<SourceFile> {
        let slashed = PathBuf::from(typed.replace('\\', "/"));
        let in_repo = self.repo_folder.as_ref().map(|folder| folder.join(&slashed));
        let mut places = [path::expand(Path::new(typed)), slashed].into_iter().chain(in_repo);
        places.find(|place| place.is_file()).map(|found| SourceFile::at(&found))
    }

    /// The same, or else the repository's only file whose path ends in `typed`, as a stack trace may give it.
    fn file_with_lines(&self, typed: &str) -> Result<Option<SourceFile>> {
        const LISTED: usize = 10;
        if let Some(file) = self.file(typed) {
            return Ok(Some(file));
        }
        let Ok(Some(repo)) = self.repo() else { return Ok(None) };
        let ending = path_ending(typed);
        let mut paths = repo.paths_at_head()?;
        paths.retain(|path| PathKey::of(&repo.top.join(path)).strip_tail(&ending).is_some());
        match paths.as_slice() {
            [] => Ok(None),
            [only] => Ok(Some(repo.top.join(only)).filter(|path| path.is_file()).map(|path| SourceFile::at(&path))),
            several => {
                let listed: String = several.iter().take(LISTED).map(|path| format!("\n  {path}")).collect();
                let message = format!("{} paths of this repository end in `{typed}`:{listed}", several.len());
                Err(Error::bad_request(message).hint("give more of the path"))
            }
        }
    }

    /// `None` if `typed` does not have the form of lines or of a function.
    fn part_of_a_file(&self, typed: &str) -> Result<Option<Lines>> {
        if let Some((name, numbers)) = split_line_numbers(typed)? {
            let Some(file) = self.file_with_lines(name)? else {
                let hint =
                    "lines need the file itself. Without the number, `why` finds the edits of a file that is gone";
                return Err(Error::not_found(format!("{name}: no such file")).hint(hint));
            };
            return Lines::numbered(file, numbers).map(Some);
        }
        // The name of a function can hold colons too, so each colon is tried as the end of the path.
        for (colon, mark) in typed.match_indices([':', '：']) {
            if let Some(file) = self.file_with_lines(&typed[..colon])? {
                return Lines::of_function(file, &typed[colon + mark.len()..]).map(Some);
            }
        }
        static FUNCTION_OF_A_FILE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(.+\.[0-9A-Za-z]+):[A-Za-z_][0-9A-Za-z_]*$"));
        match FUNCTION_OF_A_FILE.captures(typed) {
            Some(found) => Err(Error::not_found(format!("{}: no such file", &found[1]))),
            None => Ok(None),
        }
    }
}

/// `a.rs:12` or `a.rs:12-20`, also with the column that compilers add, or as a link's `a.rs#L12-L20`.
fn split_line_numbers(typed: &str) -> Result<Option<(&str, RangeInclusive<usize>)>> {
    static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(.+?)(?:[:：]|#L)([0-9０-９]+)(?:(?:[-,－–〜～]|\.\.)L?([0-9０-９]+))?(?::[0-9]+)?:?$")
    });
    let Some(found) = NUMBERS.captures(typed) else { return Ok(None) };
    let number =
        |digits: &str| spelling::usual(digits).parse().map_err(|_| Error::not_found(format!("no line {digits}")));
    let first = number(&found[2])?;
    let last = found.get(3).map_or(Ok(first), |digits| number(digits.as_str()))?;
    Ok(found.get(1).map(|name| (name.as_str(), first..=last)))
}

fn is_hash(typed: &str) -> bool {
    (4..=64).contains(&typed.len()) && typed.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn looks_like_a_revision(typed: &str) -> bool {
    static REVISION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:[0-9a-fA-F]{7,64}|HEAD)[~^]*$|[~^][0-9]+$|^\^|\^$|[^./\\]\.\.\.?(?:[^./\\]|$)|^\.\.[^./\\]|@\{")
    });
    REVISION.is_match(typed)
}

fn path_ending(typed: &str) -> PathKey {
    let expanded = path::expand(Path::new(typed));
    let starts_here = matches!(typed.split(['/', '\\']).next(), Some("." | ".."));
    PathKey::of(&if starts_here { path::resolve(&expanded) } else { expanded })
}

/// `None` if `typed` names no commit and no range.
fn commits_named(repo: Repo, typed: &str) -> Result<Option<CodeTarget>> {
    let ends = ["...", ".."].into_iter().find_map(|dots| Some((dots, typed.split_once(dots)?)));
    if let Some((dots, (from, to))) = ends {
        let resolve = |end: &str| repo.resolve(if end.is_empty() { "HEAD" } else { end });
        let (Some(from), Some(to)) = (resolve(from)?, resolve(to)?) else { return Ok(None) };
        let commits = repo.commits_in(&format!("{from}{dots}{to}"))?;
        return Ok(Some(CodeTarget::Commits(repo, commits)));
    }
    let Some(hash) = repo.resolve(typed)? else { return Ok(None) };
    let Some(commit) = repo.commits(&[&hash])?.pop() else { return Ok(None) };
    if !commit.is_merge() {
        return Ok(Some(CodeTarget::Commit(repo, commit)));
    }
    let brought_in = repo.commits_in(&format!("{}..{hash}", commit.parents[0]))?;
    Ok(Some(CodeTarget::Commits(repo, brought_in)))
}
