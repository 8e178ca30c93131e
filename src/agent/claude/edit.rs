//! The calls of the editing tools, and the patches that their results record.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::event::ClaudeEvent;
use super::record::{Block, ResultDetails};
use crate::jsonl::{Json, Members};
use crate::model::{
    DiffLine, Edit, EditBasis, EditsWanted, FileView, NumberedLines, Operation, Placement, Replacement, WholeText,
};

pub const EDIT_TOOLS: [&str; 4] = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
/// The key of a shell command's result that lists the files that it changed.
pub const SHELL_CHANGES: &str = "bashEditDiff";
/// Before this version, `Write` gave a file the line ends that it or its neighbours had.
const WRITES_OWN_LINE_ENDS_FROM: [u32; 3] = [2, 1, 77];

/// The edit that `call` asks for, if it is one and is wanted.
pub fn requested(event: &ClaudeEvent, call: &Block, wanted: EditsWanted) -> Option<Edit> {
    let operation = match &*call.name.text()? {
        "Edit" | "MultiEdit" => Operation::Replace,
        "Write" => Operation::Write { has_own_line_ends: !event.is_older_than(WRITES_OWN_LINE_ENDS_FROM) },
        name if EDIT_TOOLS.contains(&name) => Operation::Unclear,
        _ => return None,
    };
    let input = call.input.members();
    let path = edited_path(&input).words().filter(|path| wanted.admits(path))?;
    let replacements = if wanted.needs_text() { replacements(&input) } else { Vec::new() };
    // A call that has lost its text must not pass for one that empties the file.
    let has_its_text = new_text(&input).is_some() || input.get("edits").is_array();
    let operation = if has_its_text { operation } else { Operation::Unclear };
    Some(Edit { path: path.into_owned(), operation, replacements, ..Edit::default() })
}

/// The edits that a successful call made, given those that it asked for and the details of its result.
pub fn made(mut requested: Vec<Edit>, details: &ResultDetails, wanted: EditsWanted) -> Vec<Edit> {
    // A staged edit was held for review, and changed nothing.
    if details.staged.is_true() {
        return Vec::new();
    }
    let Some(edit) = requested.first_mut().filter(|_| wanted.needs_text()) else { return requested };
    edit.patch = patch(details.patch);
    if wanted.needs_copies() {
        add_copies(edit, details);
    }
    requested
}

fn add_copies(edit: &mut Edit, details: &ResultDetails) {
    // The client adapts the call's texts to the file's quotes, and the person may have changed them.
    if let [only] = edit.replacements.as_mut_slice() {
        for (own, recorded) in [
            (&mut only.old, details.old_string.text()),
            (&mut only.new, details.new_string.text().or(details.written.text())),
        ] {
            if let Some(recorded) = recorded {
                *own = recorded.into_owned();
            }
        }
    }
    let original = details.original_file.words().or(details.original_contents.words());
    edit.before = match original {
        _ if details.kind.is("create") => Some(FileView::Absent),
        Some(text) => Some(FileView::Whole(WholeText { text: text.into_owned(), has_own_line_ends: false })),
        None => None,
    };
    for hunk in details.patch.items().into_iter().map(Json::members) {
        let text = replacement_of_hunk(&hunk).new;
        let first = hunk.get("newStart").count().map(|first| first as usize);
        edit.after.extend(first.map(|first| NumberedLines { first, text, has_own_spacing: false }));
    }
}

/// The changes that the client saw in the working tree after a shell command.
pub fn made_through_the_shell(changes: Json, wanted: EditsWanted) -> Vec<Edit> {
    let changes = changes.members();
    let mut files_by_path: BTreeMap<Cow<str>, Json> = BTreeMap::new();
    // A command that changed many files has only the names of the later ones.
    for path in changes.get("changedFiles").items().into_iter().filter_map(Json::words) {
        files_by_path.insert(path, Json::default());
    }
    for file in changes.get("files").items() {
        files_by_path.extend(file.get("filePath").words().map(|path| (path, file)));
    }
    let mut edits = Vec::new();
    for (path, file) in files_by_path.into_iter().filter(|(path, _)| wanted.admits(path)) {
        let file = file.members();
        let hunks = if wanted.needs_text() { file.get("hunks") } else { Json::default() };
        let replacements = Vec::from_iter(hunks.items().iter().map(|hunk| replacement_of_hunk(&hunk.members())));
        let operation = if replacements.is_empty() { Operation::Unclear } else { Operation::ReplaceWithoutTabs };
        edits.push(Edit {
            path: path.into_owned(),
            operation: if file.get("deleted").is_true() { Operation::Delete } else { operation },
            replacements,
            patch: patch(hunks),
            basis: EditBasis::Notice,
            before: file.get("created").is_true().then_some(FileView::Absent),
            // The notice is about all that the command did.
            step: usize::MAX,
            ..Edit::default()
        });
    }
    edits
}

fn replacement_of_hunk(hunk: &Members) -> Replacement {
    let first = hunk.get("oldStart").count().unwrap_or(1) as usize;
    let lines = hunk.get("lines").items().into_iter().filter_map(Json::text);
    Replacement::of_hunk(lines, Placement::AfterLines(first.saturating_sub(1)))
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
    let placement = if fields.get("replace_all").is_true() { Placement::Everywhere } else { Placement::Once };
    Replacement { old: text(fields.get("old_string")), new: text(new_text(fields).unwrap_or_default()), placement }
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
