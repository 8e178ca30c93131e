//! From an edit to the words around it: the request, the decisions on the way, and the passages that say why.

mod dialogue;
mod dialogues;
mod exchange;
mod explanation;
mod mentions;
mod options;
mod passages;
mod quotation;
mod ranking;
mod reasons;
mod renaming;
mod reviews;
mod terms;
mod topic;
mod wording;

pub use dialogues::Dialogues;
pub use exchange::{DecisionKind, Exchange, UserDecision, request_behind};
pub use mentions::{MentionSearch, mentions};
pub use passages::shortened;
pub use quotation::{Quotation, SaidBy};
pub use reasons::{WeightedOrigin, reasons};
pub use renaming::speaks_of_renaming;
pub use topic::CodeTopic;
