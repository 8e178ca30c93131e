//! From an edit to the words around it: the request, the decisions on the way, and the passages that say why.

mod answers;
mod dialogue;
mod dialogues;
mod explanation;
mod mentions;
mod options;
mod passages;
mod ranking;
mod reading;
mod reasons;
mod story;
mod topic;
mod wording;

pub use answers::{is_go_ahead, is_setup_command, speaks_of_renaming};
pub use dialogues::{Dialogues, TurnKey};
pub use mentions::{MentionSearch, mentions};
pub use passages::{shortened, without_bold};
pub use reasons::{Anchor, reasons};
pub use story::{Story, request_behind};
pub use topic::Topic;
