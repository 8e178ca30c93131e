//! From an edit to the words around it: the request, the decisions on the way, and the passages that say why.
//!
//! | Files | Job |
//! |---|---|
//! | `dialogue`, `dialogues`, `options`, `reviews` | What was said in a thread, and where each edit falls in that |
//! | `passages`, `wording`, `terms`, `topic` | Cutting it into passages, and what each is about |
//! | `ranking` | Scoring passages. All the weights are here |
//! | `reasons`, `exchange`, `explanation`, `mentions` | The parts of an answer |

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
pub use explanation::ExplanationSource;
pub use mentions::{MentionSearch, mentions};
pub use passages::shortened;
pub use quotation::{Quotation, SaidBy};
pub use reasons::{OPENING_QUOTATIONS, WeightedOrigin, reasons};
pub use renaming::speaks_of_renaming;
pub use topic::CodeTopic;
