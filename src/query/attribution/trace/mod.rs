//! From lines and commits to the logged edits and commands that made them. What was said about them is in `talk`.

mod authors;
mod changed_lines;
mod committing;
mod file_edits;
mod file_history;
mod moves;
mod shares;
mod uncommitted;
mod versions;

pub use authors::{AuthorFinder, LineAuthor};
pub use committing::{CommitCommand, CommitCommands, Sign};
pub use file_edits::{FileEdit, Identification, edits_in_any_checkout};
pub use file_history::FileHistory;
pub use shares::{CommitShares, EditShare, EditsByName};
pub use versions::{LineHistories, Version};
