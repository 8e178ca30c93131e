//! One conversation, whichever files hold it. Every question about what was said and done starts here.
//!
//! | File | Job |
//! |---|---|
//! | `entry`, `call` | What a thread is made of |
//! | `turn` | How its entries fall into turns, and which were taken back |
//! | `correction`, `todo` | Where the person pushed back, and what the assistant left undone |
//! | `keep` | What a question needs of a thread |
//! | `builder`, `pairing`, `file_effects` | Events into entries |
//! | `changes` | The files, commits and pull requests that came of some entries |

mod builder;
mod call;
mod changes;
mod conversation;
mod correction;
mod entry;
mod file_effects;
mod keep;
mod pairing;
mod todo;
mod turn;

pub use builder::ThreadBuilder;
pub use call::{Call, CallResult, SubagentStart};
pub use changes::{Changes, EditedFile};
pub use conversation::{InlineSubagent, Thread};
pub use correction::Correction;
pub use entry::{Entry, Kind, Marker, Speech, SpeechKind};
pub use keep::{CallTest, CallsKept, CommitsKept, Keep};
pub use todo::open_todos;
pub use turn::Turn;
