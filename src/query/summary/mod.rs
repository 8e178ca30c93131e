//! Counting what the logs hold: events, sessions and the work done in them.

mod census;
mod listing;
mod overview;
mod whereabouts;
mod work;

pub use census::Census;
pub use listing::{Listed, list};
pub use overview::{Overview, Share, overview};
pub use whereabouts::{Folder, RootSummary, folders_of, summarise_roots};
