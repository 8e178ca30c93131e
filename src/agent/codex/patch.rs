//! Patches, as the model writes them and as the client records them. One patch can change several files.

use crate::basics::path;
use crate::jsonl::Json;
use crate::model::{DiffLine, Edit, EditsWanted};

pub const BEGINNING: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
const FILE_HEADINGS: [&str; 3] = ["*** Add File: ", "*** Update File: ", "*** Delete File: "];
const MOVE_HEADING: &str = "*** Move to: ";

/// The edits that the patch in `text` asks for. A relative path starts at `folder`, if the call names one.
pub fn requested(text: &str, folder: Option<&str>, wanted: EditsWanted) -> Vec<Edit> {
    let Some((_, patch)) = text.split_once(BEGINNING) else {
        return Vec::new();
    };
    let located = |path: &str| match folder {
        Some(folder) if !path::is_absolute(path) => format!("{folder}/{}", path.trim()),
        _ => path.trim().to_owned(),
    };
    let mut edits: Vec<Edit> = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with(END)) {
        if let Some(path) = FILE_HEADINGS.iter().find_map(|heading| line.strip_prefix(heading)) {
            edits.push(Edit { path: located(path), ..Edit::default() });
        } else if let Some(edit) = edits.last_mut() {
            match line.strip_prefix(MOVE_HEADING) {
                Some(path) => edit.path = located(path),
                None if wanted.needs_text() => add_hunk_line(&mut edit.patch, line),
                None => {}
            }
        }
    }
    edits.retain(|edit| wanted.admits(&edit.path));
    edits
}

/// The edits in the `changes` that the client recorded, in order of path.
pub fn recorded(changes: Json, wanted: EditsWanted) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (path, change) in changes.members().0 {
        let change = change.members();
        let path = change.get("move_path").words().unwrap_or(path);
        if !wanted.admits(&path) {
            continue;
        }
        let mut edit = Edit { path: path.into_owned(), ..Edit::default() };
        if wanted.needs_text() {
            let whole_file = if change.get("type").is("delete") { DiffLine::Removed } else { DiffLine::Added };
            edit.patch
                .extend(change.get("content").text().unwrap_or_default().lines().map(|line| whole_file(line.into())));
            let diff = change.get("unified_diff").text().unwrap_or_default();
            // Before the first hunk, lines that start with a sign are the names of the files.
            diff.lines()
                .skip_while(|line| line.starts_with("---") || line.starts_with("+++"))
                .for_each(|line| add_hunk_line(&mut edit.patch, line));
        }
        edits.push(edit);
    }
    edits.sort_by(|a, b| a.path.cmp(&b.path));
    edits
}

fn add_hunk_line(patch: &mut Vec<DiffLine>, line: &str) {
    if !line.starts_with("@@") {
        patch.extend(DiffLine::parse(line));
    } else if patch.last().is_some_and(|last| *last != DiffLine::Gap) {
        patch.push(DiffLine::Gap);
    }
}
