//! Comparing lines of code in ways that survive a formatter. Nothing here knows about sessions or runs git.

mod edit_index;
mod edit_lines;
mod function;
mod generated;
mod replacement;
mod rewrapping;

pub use crate::query::history::lines::{
    FEW_LINES, has_words, identifiers, is_comment, is_compound, is_distinctive, neighbours, squeeze,
};
pub use edit_index::{EditIndex, count_pieces};
pub use edit_lines::{EditLines, hunks_of};
pub use function::{enclosing_function, lines_of_function};
pub use generated::is_generated;
pub use replacement::{EarlierLine, LineChange, replacements};
