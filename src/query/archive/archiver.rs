//! Deciding where in the archive each file goes, so that no byte that was once archived is ever lost.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::ArchiveResponse;
use super::locked::LockedArchive;
use crate::basics::error::{Error, Result};
use crate::basics::{file, path};
use crate::store::{ARCHIVE_MARKER, Manifest};

/// A file in a live root.
pub struct Original<'r> {
    pub root: &'r Path,
    /// Its path below the root, which is also its path below the archive.
    pub relative: PathBuf,
}

impl Original<'_> {
    pub fn path(&self) -> PathBuf {
        self.root.join(&self.relative)
    }

    pub fn bytes(&self) -> u64 {
        self.path().metadata().map_or(0, |metadata| metadata.len())
    }
}

/// What has to be done for one file.
enum Decision {
    AlreadyThere,
    /// Write it under this name, which is free or holds the start of the same bytes.
    WriteAs(PathBuf),
    /// The log was rewritten. Keep the archived copy under this name, and then replace it.
    SetAsideAs(PathBuf),
}

/// One run of `archive`.
pub struct Archiver<'a> {
    folder: &'a Path,
    /// It is `None` in a dry run.
    locked: Option<LockedArchive>,
    manifest: Manifest,
    /// The manifest as it is on disk, if it is.
    saved_manifest: Option<Manifest>,
    /// In a dry run, the file that each name would by now be a copy of.
    pretended: HashMap<PathBuf, PathBuf>,
    counts: ArchiveResponse,
}

impl<'a> Archiver<'a> {
    pub fn open(folder: &'a Path, is_dry_run: bool) -> Result<Archiver<'a>> {
        let cannot_write = |error| Error::system(format!("could not write to {}", folder.display()), error);
        let locked = if is_dry_run { None } else { Some(LockedArchive::lock(folder).map_err(cannot_write)?) };
        let manifest = Manifest::read(folder)?;
        let saved_manifest = if folder.join(ARCHIVE_MARKER).exists() { Some(manifest.clone()) } else { None };
        Ok(Archiver {
            folder,
            locked,
            manifest,
            saved_manifest,
            pretended: HashMap::new(),
            counts: ArchiveResponse::default(),
        })
    }

    /// Writes the marker, with the root of each file that is new to the archive.
    pub fn announce(&mut self, originals: &[Original]) -> Result<()> {
        for original in originals {
            if self.manifest.origin(&original.relative).is_none() {
                self.manifest.record(&original.relative, original.root);
            }
        }
        self.save_manifest()
    }

    /// Copies one file, unless the archive has all of it already.
    pub fn take(&mut self, original: &Original) -> io::Result<()> {
        let path = original.path();
        let mut decision = self.decide(original, &path)?;
        let mut snapshot = None;
        if !matches!(decision, Decision::AlreadyThere) {
            snapshot = self.snapshot(&path)?;
        }
        // The log may have changed meanwhile, so the decision is made again on the very bytes that will be stored.
        if let Some(snapshot) = &snapshot {
            decision = self.decide(original, snapshot.path())?;
        }
        let name = match decision {
            Decision::AlreadyThere => {
                self.counts.unchanged += 1;
                return Ok(());
            }
            Decision::WriteAs(name) => name,
            Decision::SetAsideAs(aside) => {
                let archived = self.content_of(&original.relative);
                self.store(&aside, original.root, &archived, self.snapshot(&archived)?)?;
                self.counts.differing += 1;
                original.relative.clone()
            }
        };
        self.counts.differing += u64::from(name != original.relative);
        self.store(&name, original.root, &path, snapshot)?;
        self.counts.copied += 1;
        self.counts.bytes += self.content_of(&name).metadata()?.len();
        Ok(())
    }

    pub fn finish(mut self) -> Result<ArchiveResponse> {
        self.save_manifest()?;
        Ok(self.counts)
    }

    /// Looks through `name`, `name.1`, `name.2` and so on for a copy that the file `content` continues or repeats.
    fn decide(&self, original: &Original, content: &Path) -> io::Result<Decision> {
        // The root that the name first came from keeps the plain name. Other roots' differing copies get numbers.
        let owns_the_name = self.manifest.origin(&original.relative).as_deref() == Some(original.root);
        let mut number = 0;
        loop {
            let name = path::numbered(&original.relative, number);
            let kept = self.content_of(&name);
            if !kept.try_exists()? {
                return Ok(if number > 0 && owns_the_name {
                    Decision::SetAsideAs(name)
                } else {
                    Decision::WriteAs(name)
                });
            }
            if number == 0 || !owns_the_name {
                if file::is_start_of(content, &kept)? {
                    return Ok(Decision::AlreadyThere);
                }
                if file::is_start_of(&kept, content)? {
                    return Ok(Decision::WriteAs(name));
                }
            }
            number += 1;
        }
    }

    /// A copy of `source` that is ready to be put in place. A dry run makes none.
    fn snapshot(&self, source: &Path) -> io::Result<Option<NamedTempFile>> {
        self.locked.as_ref().map(|locked| locked.snapshot(source)).transpose()
    }

    /// Puts `snapshot`, which is a copy of `source` from `root`, under `name`.
    fn store(&mut self, name: &Path, root: &Path, source: &Path, snapshot: Option<NamedTempFile>) -> io::Result<()> {
        match (&self.locked, snapshot) {
            (Some(locked), Some(snapshot)) => locked.put(snapshot, &self.folder.join(name))?,
            _ => drop(self.pretended.insert(name.to_owned(), source.to_owned())),
        }
        self.manifest.record(name, root);
        Ok(())
    }

    /// The file that has the bytes that the archive holds under `name`.
    fn content_of(&self, name: &Path) -> PathBuf {
        self.pretended.get(name).cloned().unwrap_or_else(|| self.folder.join(name))
    }

    fn save_manifest(&mut self) -> Result<()> {
        if let Some(locked) = &self.locked
            && self.saved_manifest.as_ref() != Some(&self.manifest)
        {
            self.manifest.write(self.folder, &locked.scratch)?;
            self.saved_manifest = Some(self.manifest.clone());
        }
        Ok(())
    }
}
