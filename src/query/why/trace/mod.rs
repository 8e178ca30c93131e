//! From lines and commits to the logged edits and commands that made them. What was said about them is in `talk`.

mod authors;
mod changed_lines;
mod committing;
mod credit;
mod file_edits;
mod file_history;
mod moves;
mod uncommitted;
mod versions;

pub use authors::{Author, AuthorFinder};
pub use committing::{CommitCommand, CommitCommands, Sign};
pub use credit::{CommitCredit, EditShare, EditsByName};
pub use file_edits::{FileEdit, Identification, edits_in_any_checkout};
pub use file_history::FileHistory;
pub use versions::{Lineage, Version};

/// git rounds its times down to the second, so an act can seem this many milliseconds later than its commit.
const CLOCK_SLACK: i64 = 2000;
