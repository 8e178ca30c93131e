//! A conversation as text, Markdown or HTML.

mod commonmark;
pub mod data;
pub mod html;
pub mod markdown;
mod page;
pub mod prose;
pub mod resume;
pub mod story;
pub mod style;
pub mod table;
pub mod terminal;
pub mod units;

pub use page::{Block, Item, Page, PageBuilder, Speaker, Tool};
