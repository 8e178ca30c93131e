//! Which commit last changed each line of a file.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::patch::unquoted;
use super::{GitError, Repo};

/// Where a line comes from. Line numbers start at 1.
#[derive(Clone, Debug, PartialEq)]
pub struct BlamedLine {
    pub hash: String,
    /// The file's name in that commit.
    pub path: String,
    /// The line's number in that commit.
    pub number: usize,
}

impl Repo {
    /// The origin of each of `lines` in the commit `hash`, by line number. Changes of white space are passed over.
    ///
    /// Moved lines are not followed: git would find them or not by the size of the range that it is asked about.
    pub fn blame(
        &self,
        hash: &str,
        path: &str,
        lines: RangeInclusive<usize>,
    ) -> Result<HashMap<usize, BlamedLine>, GitError> {
        let range = format!("-L{},{}", lines.start(), lines.end());
        let options = ["blame", "--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"];
        let printed = self.git(&[&options[..], &[&range, hash, "--", path]].concat())?;
        parse(&printed).ok_or(GitError::Unreadable)
    }
}

/// Each run of lines starts with `HASH NUMBER_THEN NUMBER_NOW COUNT` and ends with `filename PATH`.
fn parse(printed: &str) -> Option<HashMap<usize, BlamedLine>> {
    let mut blamed = HashMap::new();
    let mut lines = printed.lines();
    while let Some(heading) = lines.next() {
        let [hash, then, now, count] = heading.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let then: usize = then.parse().ok()?;
        let now: usize = now.parse().ok()?;
        let path = unquoted(lines.find_map(|line| line.strip_prefix("filename "))?);
        for offset in 0..count.parse().ok()? {
            blamed.insert(now + offset, BlamedLine { hash: hash.into(), path: path.clone(), number: then + offset });
        }
    }
    Some(blamed)
}
