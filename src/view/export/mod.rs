//! A conversation as a document to share.

mod html;
mod markdown;

pub use super::commonmark::{escaped, inline_code, link};
pub use html::html;
pub use markdown::markdown;

use crate::query::show::Message;
use crate::view::show::share_a_heading;

/// The messages in runs that go under one heading.
fn sections(messages: &[Message]) -> Vec<&[Message]> {
    messages.chunk_by(share_a_heading).collect()
}
