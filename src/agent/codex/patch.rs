//! Patches, as the model writes them and as the client records them. One patch can change several files.

use crate::jsonl::{Json, Members};
use crate::model::{DiffLine, Edit, EditsWanted, FileView, Operation, Placement, Replacement, WholeText};

pub const BEGINNING: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
const WRITE: Operation = Operation::Write { has_own_line_ends: true };
const FILE_HEADINGS: [(&str, Operation); 3] =
    [("*** Add File: ", WRITE), ("*** Update File: ", Operation::Replace), ("*** Delete File: ", Operation::Delete)];
const MOVE_HEADING: &str = "*** Move to: ";
const END_OF_FILE: &str = "*** End of File";

/// The edits that the patch in `text` asks for.
pub fn requested(text: &str, wanted: EditsWanted) -> Vec<Edit> {
    let Some((_, patch)) = text.split_once(BEGINNING) else {
        return Vec::new();
    };
    let mut files: Vec<(Edit, Vec<&str>)> = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with(END)) {
        let heading =
            FILE_HEADINGS.iter().find_map(|(heading, operation)| Some((line.strip_prefix(heading)?, *operation)));
        if let Some((path, operation)) = heading {
            files.push((Edit { path: path.trim().to_owned(), operation, ..Edit::default() }, Vec::new()));
        } else if let Some((edit, lines)) = files.last_mut() {
            match line.strip_prefix(MOVE_HEADING) {
                Some(path) => edit.moved_from = Some(std::mem::replace(&mut edit.path, path.trim().to_owned())),
                None => lines.push(line),
            }
        }
    }
    files.retain(|(edit, _)| is_wanted(edit, wanted));
    for (edit, lines) in files.iter_mut().filter(|_| wanted.needs_text()) {
        if edit.operation == WRITE {
            edit.replacements.push(Replacement::of_hunk(&*lines, Placement::Once));
        } else {
            lines.iter().for_each(|line| add_hunk_line(&mut edit.patch, line));
            edit.replacements = requested_hunks(lines);
        }
    }
    files.into_iter().map(|(edit, _)| edit).collect()
}

/// A move is part of the history of the file's old path too.
fn is_wanted(edit: &Edit, wanted: EditsWanted) -> bool {
    wanted.admits(&edit.path)
        || (wanted.needs_copies() && edit.moved_from.as_ref().is_some_and(|from| wanted.admits(from)))
}

/// These hunks have no line numbers. The text after `@@` is a line that comes somewhere before the hunk.
fn requested_hunks(lines: &[&str]) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    for mut hunk in lines.chunk_by(|_, next| !next.starts_with("@@")) {
        if let Some(landmark) = hunk[0].strip_prefix("@@").map(str::trim) {
            if !landmark.is_empty() {
                replacements
                    .push(Replacement { placement: Placement::Landmark, ..Replacement::new(landmark, landmark) });
            }
            hunk = &hunk[1..];
        }
        let is_last = hunk.contains(&END_OF_FILE) || hunk.iter().all(|line| line.starts_with('+'));
        if !hunk.is_empty() {
            replacements
                .push(Replacement::of_hunk(hunk, if is_last { Placement::LastLines } else { Placement::NextLines }));
        }
    }
    replacements
}

/// The edits in the `changes` that the client recorded, in order of path.
pub fn recorded(changes: Json, wanted: EditsWanted) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (path, change) in changes.members().0 {
        let change = change.members();
        let mut edit = Edit { path: path.into_owned(), ..Edit::default() };
        if let Some(path) = change.get("move_path").words() {
            edit.moved_from = Some(std::mem::replace(&mut edit.path, path.into_owned()));
        }
        if is_wanted(&edit, wanted) {
            if wanted.needs_text() {
                add_recorded_text(&mut edit, &change);
            }
            edits.push(edit);
        }
    }
    edits.sort_by(|a, b| a.path.cmp(&b.path));
    edits
}

fn add_recorded_text(edit: &mut Edit, change: &Members) {
    let content = change.get("content").text();
    if change.get("type").is("delete") {
        edit.operation = Operation::Delete;
        edit.patch.extend(content.iter().flat_map(|text| text.lines()).map(|line| DiffLine::Removed(line.into())));
        edit.before = content.map(|text| FileView::Whole(WholeText { text: text.into(), has_own_line_ends: true }));
    } else if let Some(content) = content {
        (edit.operation, edit.replacements) = (WRITE, vec![Replacement::new("", &content)]);
    } else if let Some(diff) = change.get("unified_diff").text() {
        // Before the first hunk, lines that start with a sign are the names of the files.
        let is_a_name = |line: &&str| line.starts_with("---") || line.starts_with("+++");
        let lines: Vec<&str> = diff.split('\n').filter(|line| !line.is_empty()).skip_while(is_a_name).collect();
        lines.iter().for_each(|line| add_hunk_line(&mut edit.patch, line.trim_end_matches('\r')));
        let hunks = lines.chunk_by(|_, next| !next.starts_with("@@"));
        let hunks = hunks.map(|hunk| Some(Replacement::of_hunk(&hunk[1..], placement_in(hunk[0])?)));
        if let Some(replacements) = hunks.collect() {
            (edit.operation, edit.replacements) = (Operation::Replace, replacements);
        }
    }
}

/// The place in a header like `@@ -12,3 +12,4 @@`. A hunk with no old lines names the line before it.
fn placement_in(header: &str) -> Option<Placement> {
    let old = header.strip_prefix("@@ -")?.split(' ').next()?;
    let (start, count) = old.split_once(',').unwrap_or((old, "1"));
    let start: usize = start.parse().ok()?;
    Some(Placement::AfterLines(if count == "0" { start } else { start.saturating_sub(1) }))
}

fn add_hunk_line(patch: &mut Vec<DiffLine>, line: &str) {
    if !line.starts_with("@@") {
        patch.extend(DiffLine::parse(line));
    } else if patch.last().is_some_and(|last| *last != DiffLine::Gap) {
        patch.push(DiffLine::Gap);
    }
}
