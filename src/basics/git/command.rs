//! Running git so that nothing but the repository's content decides what it prints.
//!
//! The user's configuration is still read, because `safe.directory` lives there. So cclog uses plumbing
//! commands, which ignore most settings, and overrides the few that they do read.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::basics::error::{Error, ErrorKind};

/// The settings that reach the commands that cclog runs, each with git's default or a safe value.
const FIXED_SETTINGS: [&str; 7] = [
    "core.quotePath=false",
    "core.fsmonitor=",
    "core.disambiguate=none",
    "core.useReplaceRefs=false",
    "diff.algorithm=myers",
    "diff.indentHeuristic=true",
    "diff.suppressBlankEmpty=false",
];

/// Why git gave no answer. Its message is fit to show to the user.
#[derive(Debug)]
pub enum GitError {
    /// The program is missing or could not be started.
    NotRun(io::Error),
    /// git ran and failed. `complaint` is empty where its status alone means "no".
    Failed { complaint: String },
    /// git needed an object that a partial clone has left on the server.
    NotFetched,
    /// git succeeded, but printed something else than was asked for.
    Unreadable,
}

impl fmt::Display for GitError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            GitError::NotRun(cause) => write!(formatter, "could not run git: {cause}"),
            GitError::Failed { complaint } if complaint.is_empty() => write!(formatter, "git failed"),
            GitError::Failed { complaint } => write!(formatter, "git failed: {complaint}"),
            GitError::NotFetched => write!(
                formatter,
                "this partial clone lacks some of its history, and cclog does not fetch. \
                 `git fetch --refetch --no-filter` gets it"
            ),
            GitError::Unreadable => write!(formatter, "git printed an answer that cclog cannot read"),
        }
    }
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Error {
        Error::new(ErrorKind::Git, error.to_string())
    }
}

/// Runs git in `folder`, and gives what it printed as text.
pub fn run(folder: &Path, arguments: &[&str]) -> Result<String, GitError> {
    run_with_input(folder, arguments, "")
}

/// As [`run`], for a command that reads a list. A list on the command line would be too long for Windows.
pub fn run_with_input(folder: &Path, arguments: &[&str], input: &str) -> Result<String, GitError> {
    let printed = succeeded(folder, execute(folder, arguments, input)?)?;
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

/// As [`run_with_input`], for content that need not be UTF-8.
pub fn run_for_bytes(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, GitError> {
    succeeded(folder, execute(folder, arguments, input)?)
}

/// As [`run`], for a command that says "there is none" by exiting with 1 in silence.
pub fn look_up(folder: &Path, arguments: &[&str]) -> Result<Option<String>, GitError> {
    let output = execute(folder, arguments, "")?;
    if output.status.code() == Some(1) && output.stderr.is_empty() {
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&succeeded(folder, output)?).into_owned()))
}

fn execute(folder: &Path, arguments: &[&str], input: &str) -> Result<Output, GitError> {
    log::debug!("git -C {} {}", folder.display(), arguments.join(" "));
    let mut command = isolated_git(folder);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(GitError::NotRun)?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    // git prints while it reads, so one thread doing both would fill a pipe and wait for ever.
    std::thread::scope(|scope| {
        // If git stops reading, its status says why.
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().map_err(GitError::NotRun)
    })
}

fn isolated_git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    for (name, _) in std::env::vars_os() {
        // A container gives its `safe.directory` through `GIT_CONFIG_*`. The fixed settings win over those too.
        let upper = name.to_string_lossy().to_ascii_uppercase();
        if upper.starts_with("GIT_") && !upper.starts_with("GIT_CONFIG_") {
            command.env_remove(name);
        }
    }
    // A partial clone would fetch what it lacks. Older versions know only the second variable.
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    command.env("GIT_OPTIONAL_LOCKS", "0").env("LC_ALL", "C");
    command.arg("-C").arg(folder).args(["--literal-pathspecs", "--no-replace-objects"]);
    for setting in FIXED_SETTINGS {
        command.args(["-c", setting]);
    }
    command
}

fn succeeded(folder: &Path, output: Output) -> Result<Vec<u8>, GitError> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    log::debug!("git ended with {}: {}", output.status, stderr.trim());
    let mut complaints =
        stderr.lines().filter_map(|line| line.strip_prefix("fatal: ").or(line.strip_prefix("error: ")));
    let complaint = complaints.next().or(stderr.lines().next()).unwrap_or_default();
    // git has many ways to say that an object is missing, and each gives its whole hash.
    let names_an_object = stderr.split(|c: char| !c.is_ascii_hexdigit()).any(|word| word.len() >= 40);
    if names_an_object && is_partial_clone(folder) {
        return Err(GitError::NotFetched);
    }
    Err(GitError::Failed { complaint: complaint.to_owned() })
}

fn is_partial_clone(folder: &Path) -> bool {
    let question = ["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"];
    execute(folder, &question, "").is_ok_and(|output| output.status.success())
}
