//! What marks a root as an archive, and the record of where its files came from. `docs/archive.md` has the format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::basics::error::{Error, Result};
use crate::basics::file;

pub const ARCHIVE_MARKER: &str = "cclog-archive.json";
pub const ARCHIVE_LOCK: &str = "cclog-archive.lock";
const FORMAT_VERSION: u64 = 1;

/// The lock counts too: an archive that lost its marker must not pass for a root that the client may clean up.
pub fn is_archive(folder: &Path) -> bool {
    [ARCHIVE_MARKER, ARCHIVE_LOCK].iter().any(|name| folder.join(name).is_file())
}

/// The content of an archive's marker.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    /// The root that each file came from, by the file's path in the archive with `/` between the names.
    #[serde(default)]
    files: BTreeMap<String, String>,
}

impl Manifest {
    /// Reads the manifest of `archive`. A folder that is no archive yet has an empty one.
    pub fn read(archive: &Path) -> Result<Manifest> {
        let path = archive.join(ARCHIVE_MARKER);
        if !path.exists() {
            return Ok(Manifest { version: FORMAT_VERSION, files: BTreeMap::new() });
        }
        let failed = format!("could not read {}", path.display());
        let text = file::read_text(&path).map_err(|error| Error::system(&failed, error))?;
        Manifest::parse(&text).map_err(|error| error.about(&failed))
    }

    /// Replaces the marker of `archive` in one step. `scratch` is a folder on the same disk.
    pub fn write(&self, archive: &Path, scratch: &Path) -> Result<()> {
        let path = archive.join(ARCHIVE_MARKER);
        let write = || file::replace(&path, &serde_json::to_vec_pretty(self)?, scratch);
        write().map_err(|error| Error::system(format!("could not write {}", path.display()), error))
    }

    /// The root that the file at `relative` was copied from.
    pub fn origin(&self, relative: &Path) -> Option<PathBuf> {
        self.files.get(&key(relative)).map(PathBuf::from)
    }

    pub fn record(&mut self, relative: &Path, root: &Path) {
        self.files.insert(key(relative), root.to_string_lossy().into_owned());
    }

    fn parse(text: &str) -> Result<Manifest> {
        let malformed = |error: serde_json::Error| Error::bad_file(error.to_string());
        // The version is read first, since a later format may have other fields.
        let manifest: serde_json::Value = serde_json::from_str(text).map_err(malformed)?;
        let version = manifest["version"].as_u64().unwrap_or(0);
        if version > FORMAT_VERSION {
            return Err(Error::bad_file(format!("it has format version {version}, and needs a newer cclog")));
        }
        serde_json::from_value(manifest).map_err(malformed)
    }
}

fn key(relative: &Path) -> String {
    relative.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}
