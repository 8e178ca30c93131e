//! Pairing the lines of a file on the disk with those of its last commit.
//!
//! `git blame` could do this, but it would run the user's filters on the file, and it trips over a byte order mark.

use similar::{Algorithm, DiffOp};

use crate::basics::git::{GitError, Hunk, Repo};
use crate::basics::text;
use crate::query::attribution::code::{self, EarlierLine, squeeze};

/// How a line on the disk stands to the last commit.
#[derive(Clone)]
pub enum WorkingLine {
    /// The commit has it, formatting aside, under this number.
    Committed { number: usize },
    /// It is new, or it replaces a committed line.
    Uncommitted(Option<EarlierLine>),
}

impl WorkingLine {
    pub fn number_in_head(&self) -> Option<usize> {
        match self {
            WorkingLine::Committed { number } => Some(*number),
            WorkingLine::Uncommitted(_) => None,
        }
    }
}

/// For each of `lines`, how it stands to the file at `path` in the commit `head`.
pub fn compare_with_head(repo: &Repo, head: &str, path: &str, lines: &[String]) -> Result<Vec<WorkingLine>, GitError> {
    let committed = lines_of(&repo.file_content(head, path)?.unwrap_or_default());
    let squeezed = |lines: &[String]| lines.iter().map(|line| squeeze(line)).collect::<Vec<_>>();
    let mut working_lines = vec![WorkingLine::Uncommitted(None); lines.len()];
    let mut hunks = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Patience, &squeezed(&committed), &squeezed(lines)) {
        let (old, new) = (operation.old_range(), operation.new_range());
        if matches!(operation, DiffOp::Equal { .. }) {
            for (old_index, new_index) in old.zip(new) {
                working_lines[new_index] = WorkingLine::Committed { number: old_index + 1 };
            }
        } else {
            let new_start = new.start + 1;
            hunks.push(Hunk {
                new_start,
                removed: committed[old].to_vec(),
                added: lines[new].to_vec(),
                ..Hunk::default()
            });
        }
    }
    for (hunk, replacements) in hunks.iter().zip(code::replacements(&hunks)) {
        for (offset, replacement) in replacements.into_iter().enumerate() {
            working_lines[hunk.new_start - 1 + offset] = WorkingLine::Uncommitted(replacement);
        }
    }
    Ok(working_lines)
}

fn lines_of(stored: &[u8]) -> Vec<String> {
    let content = text::decoded_lossy(stored).expect("reading from memory does not fail");
    content.lines().map(String::from).collect()
}
