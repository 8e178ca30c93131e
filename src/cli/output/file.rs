//! The file that `-o` names. It is never one of an agent's, and is never left half written.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cclog::agent::{self, Agent};
use cclog::basics::{file, path};
use cclog::store::{ARCHIVE_MARKER, AgentChoice, RootRequest, Run, is_archive};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

/// Takes the next piece of an answer.
pub type WriteBytes<'w> = dyn FnMut(&[u8]) -> Result<()> + 'w;

/// A file that the user named for an answer.
pub struct OutputFile {
    /// As it was typed, with `~` expanded.
    pub path: PathBuf,
}

impl OutputFile {
    pub(super) fn new(typed: &Path) -> OutputFile {
        OutputFile { path: path::expand(typed) }
    }

    /// A folder, a device or a pipe does not count, since writing replaces none of them.
    pub(super) fn exists(&self) -> bool {
        self.path.is_file()
    }

    pub(super) fn begins_with(&self, opening: &str) -> bool {
        let mut start = vec![0; opening.len()];
        let is_read = self.exists() && File::open(&self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        is_read && start == opening.as_bytes()
    }

    /// Fails if writing would replace a log or any file in a root, or make a file that passes for a log.
    pub(super) fn ensure_no_agents_file(&self, roots: &RootRequest, is_json_lines: bool) -> Result<()> {
        let shown = self.path.display();
        let absolute = std::path::absolute(&self.path)?;
        // A root's file may be a link to somewhere else, so both ends count.
        let link = path::resolve(absolute.parent().unwrap_or(&absolute)).join(absolute.file_name().unwrap_or_default());
        for place in [path::resolve(&absolute), link] {
            ensure!(!place.ends_with(ARCHIVE_MARKER), "-o {shown}: that name marks an archive");
            if agent::ALL.iter().any(|agent| agent.is_log(&place)) {
                let is_harmless = is_json_lines && !self.exists() && !is_in_a_root(&place, roots);
                ensure!(is_harmless, "-o {shown}: that is a log's name or place, and cclog never writes one");
            }
            ensure!(
                !(self.exists() && is_in_a_root(&place, roots)),
                "-o {shown}: that file is in an agent's config folder or an archive, where cclog replaces nothing"
            );
        }
        Ok(())
    }

    /// Gives the file all that `produce` writes. If that fails, the file stays as it was.
    pub fn write(&self, produce: impl FnOnce(&mut WriteBytes) -> Result<()>) -> Result<()> {
        let failure = || format!("could not write {}", self.path.display());
        // A device or a pipe is written to, not replaced.
        if self.path.exists() && !self.exists() {
            let mut device = File::create(&self.path).with_context(failure)?;
            return produce(&mut |bytes| device.write_all(bytes).with_context(failure));
        }
        let target = path::resolve(&self.path);
        let folder = target.parent().unwrap_or(&target);
        ensure!(folder.is_dir(), "-o {}: no such folder", self.path.display());
        let mut draft = NamedTempFile::new_in(folder).with_context(failure)?;
        produce(&mut |bytes| draft.write_all(bytes).with_context(failure))?;
        file::replace_with(draft, &target).with_context(failure)
    }
}

/// Whether `file` lies in a root of any agent: one that this run names, a usual one, or any folder that holds logs.
fn is_in_a_root(file: &Path, named: &RootRequest) -> bool {
    let requests = [named.with_agents(AgentChoice::All), RootRequest::default().with_agents(AgentChoice::All)];
    let mut roots = requests.iter().flat_map(|request| request.discover(&Run::default()).unwrap_or_default());
    let is_root = |folder: &Path| is_archive(folder) || agent::ALL.into_iter().any(|agent| has_logs(agent, folder));
    roots.any(|root| file.starts_with(root.path)) || file.ancestors().skip(1).any(is_root)
}

/// Many a home has a `projects` folder, so a root is told by a log that is named after a session.
fn has_logs(agent: &dyn Agent, folder: &Path) -> bool {
    const DEEPEST_LOG: usize = 4;
    const MOST_ENTRIES: usize = 1000;
    const SESSION_ID_LENGTH: usize = 36;
    let entries = WalkDir::new(folder.join(agent.names().logs_folder)).max_depth(DEEPEST_LOG).into_iter();
    let mut entries = entries.take(MOST_ENTRIES).flatten();
    entries.any(|entry| entry.file_name().len() > SESSION_ID_LENGTH && agent.is_log(entry.path()))
}
