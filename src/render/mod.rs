//! A conversation as text, Markdown or HTML.

mod commonmark;
pub mod html;
pub mod markdown;
mod page;
pub mod prose;
pub mod resume;
pub mod story;
pub mod terminal;

pub use page::{Block, Item, Page, PageBuilder, Speaker, Tool};
