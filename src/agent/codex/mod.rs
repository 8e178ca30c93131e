//! OpenAI's Codex. No module outside this folder names one of its fields, tags, tools or folders.
//!
//! A transcript is called a rollout, and holds one thread. Most things are in it twice: as a
//! `response_item`, which the model sees, and as an `event_msg`, which the screen shows. cclog takes the
//! person's words from the second, and everything else from the first.
//!
//! | To change | Look in |
//! |---|---|
//! | Where the logs are | `layout` |
//! | Which fields are read, and which types are known | `record`, `kinds`, `drift` |
//! | What earlier lines say about later ones | `state`, `repeats` |
//! | Who said what | `parts`, `wrapping`, `call`, `result`, and `prefilter` beside them |
//! | Edits and tokens | `patch`, `execution`, `tokens`, `prices.json` |

mod call;
mod client;
mod decoder;
mod drift;
mod event;
mod execution;
mod kinds;
mod layout;
mod parts;
mod patch;
mod prefilter;
mod presentation;
mod record;
mod repeats;
mod result;
mod state;
mod step;
mod tokens;
mod wrapping;

use super::{Agent, Decoder, FileContext, LogFormat, Want};
use crate::jsonl::Prefilter;

/// OpenAI's Codex, whose terminal, desktop and editor clients share one format.
pub struct Codex;

impl Agent for Codex {}

impl LogFormat for Codex {
    fn decoder(&self, context: FileContext) -> Box<dyn Decoder> {
        Box::new(decoder::CodexDecoder::new(context))
    }

    fn prefilter(&self, want: &Want) -> Prefilter {
        prefilter::for_want(want)
    }

    fn is_record(&self, object: &str, _before: &str) -> bool {
        kinds::is_record(object)
    }

    fn is_own_record(&self, json: &str) -> bool {
        kinds::is_record(json) || kinds::is_of_the_bare_dialect(json)
    }

    /// A fork's copy has new times, so `state` tells it by its place in the file, and never counts it.
    fn shares_events_between_sessions(&self) -> bool {
        false
    }

    fn has_independent_records(&self) -> bool {
        false
    }

    /// Codex starts one whenever the person edits an earlier prompt.
    fn goes_on_in_further_files(&self) -> bool {
        true
    }

    fn describe_type(&self, name: &str) -> Option<&'static str> {
        kinds::describe_type(name)
    }
}

#[cfg(test)]
mod tests;
