//! Looking at the files and folders of a root, any of which may be missing.

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::basics::file;
use crate::basics::problems::Problems;

/// Whether `path` is a folder. One that may be there, but cannot be looked at, is reported.
pub fn is_folder(path: &Path, problems: &Problems) -> bool {
    match path.metadata() {
        Ok(metadata) => metadata.is_dir(),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => false,
        Err(error) => {
            problems.could_not_read(path, error);
            false
        }
    }
}

/// The text of the file at `path`. It is empty if there is none, and one that cannot be read is reported.
pub fn text_if_any(path: &Path, problems: &Problems) -> String {
    file::read_lossy(path).unwrap_or_else(|error| {
        if path.exists() {
            problems.could_not_read(path, error);
        }
        String::new()
    })
}

/// Every file below `folder`, following links. What cannot be listed is reported, and the rest is still given.
pub fn files_below(folder: &Path, problems: &Problems) -> Vec<DirEntry> {
    let mut files = Vec::new();
    // A folder that cannot be looked at may well exist, and the walk will say what is wrong with it.
    if matches!(folder.try_exists(), Ok(false)) {
        return files;
    }
    for entry in WalkDir::new(folder).follow_links(true) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A loop of links has no I/O error, and hides nothing: its files are reached the direct way.
                if let Some(cause) = error.into_io_error() {
                    problems.could_not_read(&path, cause);
                }
            }
        }
    }
    files
}
