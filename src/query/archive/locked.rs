//! The archive on disk. A file reaches its name only whole and flushed, by a rename from a scratch folder.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::basics::file;
use crate::store::ARCHIVE_LOCK;

/// Outside `projects`, so that nothing in it is ever taken for a log.
const SCRATCH: &str = "cclog-archive.tmp";

/// An archive that this process alone may write to.
pub struct LockedArchive {
    pub scratch: PathBuf,
    /// The system releases it however the process ends.
    _lock: File,
}

impl LockedArchive {
    /// Waits for any other run, then clears what a killed one left behind.
    pub fn lock(path: &Path) -> io::Result<LockedArchive> {
        create_private_folder(path)?;
        #[cfg(unix)]
        if path.read_dir()?.next().is_none() {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let lock = options.create(true).write(true).truncate(false).open(path.join(ARCHIVE_LOCK))?;
        lock.lock()?;
        let scratch = path.join(SCRATCH);
        if scratch.exists() {
            fs::remove_dir_all(&scratch)?;
        }
        create_private_folder(&scratch)?;
        Ok(LockedArchive { scratch, _lock: lock })
    }

    /// A copy of `source` as it is now, with its modification time.
    pub fn snapshot(&self, source: &Path) -> io::Result<NamedTempFile> {
        let source = File::open(source)?;
        let metadata = source.metadata()?;
        let mut copy = NamedTempFile::new_in(&self.scratch)?;
        // The client may be appending. What it adds from here on is for the next run.
        io::copy(&mut io::Read::take(source, metadata.len()), copy.as_file_mut())?;
        copy.as_file().set_modified(metadata.modified()?)?;
        copy.as_file().sync_all()?;
        Ok(copy)
    }

    pub fn put(&self, snapshot: NamedTempFile, target: &Path) -> io::Result<()> {
        target.parent().map_or(Ok(()), create_private_folder)?;
        file::move_into_place(snapshot, target)
    }
}

impl Drop for LockedArchive {
    fn drop(&mut self) {
        // If this fails, the next run clears it.
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
