//! `cclog-archive.json`: the mark of an archive, its format's version, and where each file came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::basics::file;
use crate::store::ARCHIVE_MARKER;

const VERSION: u64 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    /// The root of each file, by its path in the archive with `/` between the names.
    #[serde(default)]
    files: BTreeMap<String, String>,
}

impl Manifest {
    /// An empty one, for a folder that is no archive yet.
    pub fn read(archive: &Path) -> Result<Manifest> {
        let path = archive.join(ARCHIVE_MARKER);
        if !path.exists() {
            return Ok(Manifest { version: VERSION, files: BTreeMap::new() });
        }
        let parse = || -> Result<Manifest> {
            let manifest: serde_json::Value = serde_json::from_str(&file::read_text(&path)?)?;
            let version = manifest["version"].as_u64().unwrap_or(0);
            ensure!(version <= VERSION, "it has format version {version}, and needs a newer cclog");
            Ok(serde_json::from_value(manifest)?)
        };
        parse().with_context(|| format!("could not read {}", path.display()))
    }

    pub fn write(&self, archive: &Path, scratch: &Path) -> Result<()> {
        let path = archive.join(ARCHIVE_MARKER);
        file::replace(&path, &serde_json::to_vec_pretty(self)?, scratch)
            .with_context(|| format!("could not write {}", path.display()))
    }

    pub fn origin(&self, relative: &Path) -> Option<PathBuf> {
        self.files.get(&key(relative)).map(PathBuf::from)
    }

    pub fn record(&mut self, relative: &Path, root: &Path) {
        self.files.insert(key(relative), root.to_string_lossy().into_owned());
    }
}

fn key(relative: &Path) -> String {
    relative.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}
