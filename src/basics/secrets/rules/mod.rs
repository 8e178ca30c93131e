//! The rules that recognise a secret. No list of shapes is ever complete, so they go by four things:
//!
//! - the name near it (`name`, `link`, `assignment`, `nearby`, `table`), or its place (`url`, `command`);
//! - the file or command that it came from (`origin`);
//! - how random it looks (`token`);
//! - the form that its issuer gave it (`vendor`, `private_key`).
//!
//! The work is linear in the text. `clue` and `token` each make one pass, and a rule reads a bounded stretch around
//! the place that it is given. It may read further only through a secret, which the pass then skips.
//!
//! To change a rule, first add a line to `tests/places.txt` or to `tests/innocent.txt`.

mod assignment;
mod clue;
mod command;
mod link;
mod name;
mod nearby;
mod origin;
mod private_key;
mod table;
mod token;
mod url;
mod vendor;

pub use origin::Origin;

use super::reading::{randomness, syntax, value, word_search, words};
use super::{Found, Kind};

/// The secrets in a text that has no escapes left. The spans may overlap.
pub(super) fn find(text: &str, origin: Origin) -> Vec<Found> {
    let mut found = clue::find(text);
    found.extend(token::find(text));
    found.extend(origin.find(text));
    found
}
