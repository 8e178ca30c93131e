//! The calls of the editing tools, and the patches that their results record.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::record::{Block, ResultDetails};
use crate::jsonl::{Json, Members};
use crate::model::{DiffLine, Edit, EditsWanted, Replacement};

pub const EDIT_TOOLS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
/// The key of a shell command's result that lists the files that it changed.
pub const SHELL_CHANGES: &str = "bashEditDiff";

/// The edit that `call` asks for, if it is one and is wanted.
pub fn requested(call: &Block, wanted: EditsWanted) -> Option<Edit> {
    if !EDIT_TOOLS.contains(&&*call.name.text()?) {
        return None;
    }
    let input = call.input.members();
    let path = edited_path(&input).words().filter(|path| wanted.admits(path))?;
    let replacements = if wanted.needs_text() { replacements(&input) } else { Vec::new() };
    Some(Edit { path: path.into_owned(), replacements, ..Edit::default() })
}

/// The edits that a successful call made, given those that it asked for and the details of its result.
pub fn made(mut requested: Vec<Edit>, details: &ResultDetails, wanted: EditsWanted) -> Vec<Edit> {
    // A staged edit was held for review, and changed nothing.
    if details.staged.is_true() {
        return Vec::new();
    }
    if let Some(edit) = requested.first_mut()
        && wanted.needs_text()
    {
        edit.patch = patch(details.patch);
    }
    requested
}

/// The changes that the client saw in the working tree after a shell command.
pub fn made_through_the_shell(changes: Json, wanted: EditsWanted) -> Vec<Edit> {
    let changes = changes.members();
    let mut hunks_by_path: BTreeMap<Cow<str>, Json> = BTreeMap::new();
    // A command that changed many files has only the names of the later ones.
    for path in changes.get("changedFiles").items().into_iter().filter_map(Json::words) {
        hunks_by_path.insert(path, Json::default());
    }
    for file in changes.get("files").items().into_iter().map(Json::members) {
        hunks_by_path.extend(file.get("filePath").words().map(|path| (path, file.get("hunks"))));
    }
    let mut edits = Vec::new();
    for (path, hunks) in hunks_by_path.into_iter().filter(|(path, _)| wanted.admits(path)) {
        let patch = if wanted.needs_text() { patch(hunks) } else { Vec::new() };
        edits.push(Edit { path: path.into_owned(), patch, is_through_shell: true, ..Edit::default() });
    }
    edits
}

pub fn edited_path<'e>(input: &Members<'e>) -> Json<'e> {
    let path = input.get("file_path");
    if path.is_set() { path } else { input.get("notebook_path") }
}

/// The text that an edit puts in, whichever tool made it.
pub fn new_text<'e>(input: &Members<'e>) -> Option<Json<'e>> {
    ["new_string", "content", "new_source"].iter().map(|key| input.get(key)).find(|text| text.is_string())
}

/// `MultiEdit` has a list of replacements. The input of each other tool is one.
fn replacements(input: &Members) -> Vec<Replacement> {
    let listed = input.get("edits").items();
    if listed.is_empty() {
        return vec![replacement(input)];
    }
    listed.iter().map(|item| replacement(&item.members())).collect()
}

fn replacement(fields: &Members) -> Replacement {
    let text = |json: Json| json.text().unwrap_or_default().into_owned();
    Replacement { old: text(fields.get("old_string")), new: text(new_text(fields).unwrap_or_default()) }
}

fn patch(hunks: Json) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    for hunk in hunks.items() {
        if !lines.is_empty() {
            lines.push(DiffLine::Gap);
        }
        lines.extend(hunk.get("lines").items().iter().filter_map(|line| DiffLine::parse(&line.text()?)));
    }
    lines
}
