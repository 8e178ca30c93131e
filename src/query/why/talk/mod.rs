//! From an edit to the words around it: the request, the decisions on the way, and the passages that say why.

mod dialogue;
mod dialogues;
mod explanation;
mod mentions;
mod options;
mod passages;
mod ranking;
mod reasons;
mod renaming;
mod reviews;
mod story;
mod topic;
mod wording;

pub use dialogues::Dialogues;
pub use mentions::{MentionSearch, mentions};
pub use passages::{shortened, without_bold};
pub use reasons::{Anchor, reasons};
pub use renaming::speaks_of_renaming;
pub use story::{Story, request_behind};
pub use topic::Topic;
