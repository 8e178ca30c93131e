//! What one call did to files: its input, its command and its result, made into one account.

use crate::basics::path::{self, PathKey};
use crate::model::edit::{Edit, EditBasis, EditsWanted, Operation};
use crate::model::shell;

/// The wanted edits that `command` spells out. See [`shell::edits_in`].
pub fn edits_of_command(command: &str, folder: &str, wanted: EditsWanted, has_failed: bool) -> Vec<Edit> {
    let mut edits = shell::edits_in(command, folder, has_failed);
    edits.retain(|edit| wanted.admits(&edit.path));
    if !wanted.needs_text() {
        edits.iter_mut().for_each(|edit| edit.replacements.clear());
    }
    edits
}

pub fn made_absolute(mut edits: Vec<Edit>, folder: &str) -> Vec<Edit> {
    // An exported log can have a working directory that is itself relative.
    for edit in edits.iter_mut().filter(|_| path::is_absolute(folder)) {
        edit.path = path::joined(folder, &edit.path);
        edit.moved_from = edit.moved_from.take().map(|from| path::joined(folder, &from));
    }
    edits
}

/// Joins the edits that a command spells out to those that the client `recorded` for the same call.
/// Where both name a file, the edit is certain and counts once.
pub fn joined_with_notices(mut spelled: Vec<Edit>, recorded: Vec<Edit>) -> Vec<Edit> {
    let mut others = Vec::new();
    for mut notice in recorded {
        let file = PathKey::new(&notice.path);
        let is_of_the_file = |edit: &Edit| PathKey::new(&edit.path) == file;
        let mut own: Vec<&mut Edit> = spelled.iter_mut().filter(|edit| is_of_the_file(edit)).collect();
        own.iter_mut().for_each(|edit| edit.basis = EditBasis::Certain);
        let are_exact = own.iter().all(|edit| edit.operation != Operation::Unclear);
        match own.as_mut_slice() {
            [] => others.push(notice),
            [only] if are_exact => (only.patch, only.before) = (notice.patch, notice.before),
            [first, ..] if are_exact => first.before = notice.before,
            // Only the notice has the lines as they came out.
            _ => {
                notice.basis = EditBasis::Certain;
                if notice.patch.is_empty() {
                    notice.replacements = own.iter().flat_map(|edit| edit.replacements.clone()).collect();
                }
                spelled.retain(|edit| !is_of_the_file(edit));
                others.push(notice);
            }
        }
    }
    spelled.extend(others);
    spelled
}
