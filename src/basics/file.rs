//! Whole-file operations.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::basics::text;

/// Reads a settings file, which an editor may have saved with a byte order mark or as UTF-16.
pub fn read_text(path: &Path) -> io::Result<String> {
    io::read_to_string(text::decoded(File::open(path)?))
}

/// Reads a source file or a tool's output, where a byte that is not UTF-8 must not hide the rest.
pub fn read_lossy(path: &Path) -> io::Result<String> {
    text::decoded_lossy(File::open(path)?)
}

/// Whether `whole` begins with all the bytes of `start`.
pub fn is_start_of(start: &Path, whole: &Path) -> io::Result<bool> {
    let mut start = BufReader::with_capacity(1 << 16, File::open(start)?);
    let mut whole = File::open(whole)?;
    let mut other = Vec::new();
    loop {
        let chunk = start.fill_buf()?;
        let length = chunk.len();
        other.clear();
        (&mut whole).take(length as u64).read_to_end(&mut other)?;
        if length == 0 || chunk != other {
            return Ok(length == 0);
        }
        start.consume(length);
    }
}

/// The last `count` bytes before the offset `end` of a file, or all of them if there are fewer.
pub fn bytes_before(path: &Path, end: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.min(end) as usize];
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(end.saturating_sub(count)))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Leaves `path` as it was or with all of `bytes`, never in between. `scratch` is a folder on the same disk.
pub fn replace(path: &Path, bytes: &[u8], scratch: &Path) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(scratch)?;
    file.write_all(bytes)?;
    replace_with(file, path)
}

/// Puts the finished `file` in the place of `path`.
/// A file that is there keeps its permissions. A new one is for its owner alone, since logs hold secrets.
pub fn replace_with(file: NamedTempFile, path: &Path) -> io::Result<()> {
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file().sync_all()?;
    move_into_place(file, path)
}

/// Renames `file` to `path`. Unlike tempfile's own `persist`, this replaces a file that is open on Windows.
pub fn move_into_place(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let temporary = file.into_temp_path().keep()?;
    std::fs::rename(&temporary, path).inspect_err(|_| {
        // The rename's error is the one worth telling.
        let _ = std::fs::remove_file(&temporary);
    })
}
