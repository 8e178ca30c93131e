//! What an editing tool did to a file.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::json::{Entries, Json};
use super::tool::{ToolCall, ToolResult};

pub(super) const EDIT_TOOLS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

#[derive(Clone, Debug, PartialEq)]
pub enum DiffLine {
    Kept(String),
    Added(String),
    Removed(String),
    /// Between two parts of a file.
    Gap,
}

#[derive(Clone, Debug, Default)]
pub struct Change {
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: String,
    /// As the call asked for them. They may start and end inside a line.
    pub changes: Vec<Change>,
    /// The whole lines that changed, if the result records them.
    pub patch: Vec<DiffLine>,
}

impl Edit {
    pub fn diff(&self) -> Vec<DiffLine> {
        if !self.patch.is_empty() {
            return self.patch.clone();
        }
        let hunks: Vec<Vec<DiffLine>> = self.changes.iter().map(Change::diff).collect();
        hunks.join(&DiffLine::Gap)
    }
}

impl Change {
    fn diff(&self) -> Vec<DiffLine> {
        let (old, new): (Vec<&str>, Vec<&str>) = (self.old.lines().collect(), self.new.lines().collect());
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
        let line = |change: similar::Change<&str>| match change.tag() {
            ChangeTag::Equal => DiffLine::Kept(change.value().into()),
            ChangeTag::Insert => DiffLine::Added(change.value().into()),
            ChangeTag::Delete => DiffLine::Removed(change.value().into()),
        };
        diff.iter_all_changes().map(line).collect()
    }
}

/// One string, so that a secret that spans lines can be masked as one.
pub fn unified(diff: &[DiffLine]) -> String {
    let line = |line: &DiffLine| match line {
        DiffLine::Kept(text) => format!(" {text}\n"),
        DiffLine::Added(text) => format!("+{text}\n"),
        DiffLine::Removed(text) => format!("-{text}\n"),
        DiffLine::Gap => "@@\n".into(),
    };
    diff.iter().map(line).collect()
}

pub(super) fn edited_path<'e>(input: &Entries<'e>) -> Json<'e> {
    Some(input.get("file_path")).filter(|path| path.is_set()).unwrap_or(input.get("notebook_path"))
}

/// The text that an edit puts in, whichever tool made it.
pub(super) fn new_text<'e>(input: &Entries<'e>) -> Option<Json<'e>> {
    ["new_string", "content", "new_source"].iter().map(|key| input.get(key)).find(|text| text.is_string())
}

impl ToolCall<'_> {
    /// The edit that the call asks for, if its file is `wanted`. Only the result says if it was made.
    pub fn edit(&self, wanted: impl FnOnce(&str) -> bool) -> Option<Edit> {
        let input = EDIT_TOOLS.contains(&&*self.name()).then(|| self.block.input.entries())?;
        let path = edited_path(&input).words().filter(|path| wanted(path))?.into_owned();
        let text = |json: Json| json.text().unwrap_or_default().into_owned();
        let change = |edit: &Entries| Change {
            old: text(edit.get("old_string")),
            new: text(new_text(edit).unwrap_or_default()),
        };
        let changes = match input.get("edits").items() {
            edits if edits.is_empty() => vec![change(&input)],
            edits => edits.iter().map(|edit| change(&edit.entries())).collect(),
        };
        Some(Edit { path, changes, patch: Vec::new() })
    }
}

impl ToolResult<'_> {
    pub fn patch(&self) -> Vec<DiffLine> {
        let line = |json: Json| {
            let text = json.text()?;
            match text.split_at_checked(1)? {
                ("+", rest) => Some(DiffLine::Added(rest.into())),
                ("-", rest) => Some(DiffLine::Removed(rest.into())),
                (" ", rest) => Some(DiffLine::Kept(rest.into())),
                _ => None,
            }
        };
        let hunk = |hunk: Json| hunk.get("lines").items().into_iter().filter_map(line).collect::<Vec<_>>();
        self.event.record.details.patch.items().into_iter().map(hunk).collect::<Vec<_>>().join(&DiffLine::Gap)
    }
}
