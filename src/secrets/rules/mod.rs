//! The rules that recognise a secret. No list of shapes is ever complete, so they go by one principle: the more the
//! surroundings speak of secrets, the less a value must look like one.
//!
//! | The surroundings | Rules | The value |
//! |---|---|---|
//! | Syntax gives it to a secret's name or place | `name`, `link`, `assignment`, `url`, `command` | Any word |
//! | Its sentence, table, file or command speaks of secrets | `nearby`, `table`, `origin` | Looks chosen or drawn |
//! | A user or a host stands beside it | `login` | Looks like nothing but a password |
//! | Nothing | `token`, `vendor`, `private_key` | Is long noise, or has its issuer's form |
//!
//! The work is linear in the text. `pass`, `login` and `token` each go over it once, and a rule reads a bounded stretch
//! around the place that it is given. It may read further only through a secret, which the pass then skips.

mod assignment;
mod clues;
mod command;
mod link;
mod login;
mod name;
mod nearby;
mod origin;
mod pass;
mod private_key;
mod table;
mod token;
mod url;
mod vendor;

pub use origin::Origin;
#[cfg(test)]
pub use {clues::ARGUMENTS, clues::CLUES, origin::SOURCES};

use super::reading::{randomness, syntax, value, word_search, words};
use super::{Found, SecretKind};

/// The secrets in a text that has no escapes left. The spans may overlap.
pub(super) fn find(text: &str, origin: Origin) -> Vec<Found> {
    let mut found = pass::find(text);
    found.extend(login::find(text));
    found.extend(token::find(text));
    found.extend(origin.find(text));
    found
}
