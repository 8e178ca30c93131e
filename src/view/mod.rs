//! Responses as people read them: lines of styled spans, Markdown, HTML, JSON or CSV.
//!
//! A view takes a masked response, and does not know where its lines will be drawn. The terminal
//! and the browser draw the same spans, and colour is applied last, by [`palette`].

// One module for each query.
pub mod archive;
pub mod blame;
pub mod brief;
pub mod diff;
pub mod doctor;
pub mod find;
pub mod journal;
pub mod locate;
pub mod recover;
pub mod resume;
pub mod rows;
pub mod search;
pub mod sessions;
pub mod show;
pub mod stats;
pub mod types;
pub mod usage;
pub mod why;

// What they are made with.
mod commonmark;
pub mod data;
pub mod export;
pub mod palette;
pub mod pieces;
pub mod prose;
mod span;
mod style;
pub mod table;
pub mod units;
mod wrap;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

pub use span::{Line, Span, Text};
pub use style::{Meaning, Style};

use crate::basics::time::Clock;

/// All that a view knows of its reader.
#[derive(Clone)]
pub struct Screen {
    /// The columns to fit text to. It is `None` in a pipe or a file, where nothing is cut or wrapped.
    pub width: Option<usize>,
    pub clock: Clock,
    /// The reader's home folder, which is shown as `~`.
    pub home: Option<PathBuf>,
}

impl Screen {
    /// The columns that are left beside `used` ones.
    pub fn room(&self, used: usize) -> usize {
        self.width.map_or(usize::MAX, |width| width.saturating_sub(used))
    }

    /// A path of this machine, with `~` for the home folder.
    pub fn local_path(&self, path: &str) -> String {
        match self.home.as_ref().and_then(|home| Path::new(path).strip_prefix(home).ok()) {
            Some(rest) => format!("~{MAIN_SEPARATOR}{}", rest.display()),
            None => path.to_owned(),
        }
    }
}
