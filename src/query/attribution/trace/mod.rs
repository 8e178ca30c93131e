//! From lines and commits to the logged edits and commands that made them. What was said about them is in `talk`.

mod authors;
mod changed_lines;
mod committing;
mod file_history;
mod moves;
mod shares;
mod uncommitted;
mod versions;

pub use authors::{AuthorFinder, FileEdit, LineAuthor};
pub use committing::{CommitCommand, CommitCommands, Sign};
pub use file_history::FileHistory;
pub use shares::{CommitShares, EditShare, EditsByName};
pub use versions::{LineHistories, Version};
