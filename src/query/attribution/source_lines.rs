//! Lines of a source file in a response.

use std::ops::Range;

use similar::Algorithm;

use crate::query::{Field, Maskable};

/// Some lines of a file. The whole file is kept, because a line of a private key is known only among the others.
#[derive(Clone, PartialEq)]
pub struct SourceLines {
    path: String,
    all: Vec<String>,
    /// The indexes of those that are shown.
    shown: Range<usize>,
}

impl SourceLines {
    pub(super) fn new(path: String, all: Vec<String>, shown: Range<usize>) -> SourceLines {
        SourceLines { path, all, shown }
    }

    /// The lines that are shown, each with its number.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &str)> {
        self.shown.clone().map(|index| (index + 1, self.all[index].as_str()))
    }
}

/// A secret of many lines may be masked as one. Every other line keeps its number all the same.
impl Maskable for SourceLines {
    fn each_field(&mut self, visit: &mut dyn FnMut(Field)) {
        let mut text = self.all.join("\n");
        visit(Field::FileContent { path: &self.path, text: &mut text });
        let masked: Vec<String> = text.split('\n').map(String::from).collect();
        if masked.len() == self.all.len() {
            self.all = masked;
            return;
        }
        for operation in similar::capture_diff_slices(Algorithm::Myers, &self.all, &masked) {
            let mut replacements = masked[operation.new_range()].iter().cloned();
            for line in &mut self.all[operation.old_range()] {
                *line = replacements.next().unwrap_or_default();
            }
        }
    }
}
