//! Copying logs to where the client's cleanup does not reach. `docs/archive.md` has the format.

mod folder;
mod manifest;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

pub use manifest::Manifest;

use crate::basics::file;
use crate::basics::path;
use crate::store::{ARCHIVE_MARKER, Monitor, Root, is_archive, layout};
use folder::Folder;

#[derive(Default)]
pub struct Tally {
    pub copied: u64,
    pub unchanged: u64,
    /// The size of the files copied.
    pub bytes: u64,
    /// Copies that differ from one already there, so that both were kept.
    pub differing: u64,
}

struct Source<'r> {
    root: &'r Path,
    /// Below the root, and below the archive.
    relative: PathBuf,
}

enum Step {
    Nothing,
    /// To a name that is free, or that holds the start of the same bytes.
    Write(PathBuf),
    /// The log was rewritten. The archived copy is first kept under this name.
    SetAsideAs(PathBuf),
}

pub fn run(roots: &[Root], archive: &Path, dry_run: bool, monitor: &Monitor) -> Result<Tally> {
    let live: Vec<&Root> = roots.iter().filter(|root| !root.is_archive).collect();
    check_destination(&live, archive)?;
    if live.is_empty() {
        monitor.warn(
            "there is no live root to copy, and an archive is never archived. To move one, move its folder".into(),
        );
    }
    let folder = (!dry_run)
        .then(|| Folder::lock(archive))
        .transpose()
        .with_context(|| format!("could not write to {}", archive.display()))?;
    let sources: Vec<Source> = live.iter().flat_map(|root| sources(root, monitor)).collect();
    let mut archiver = Archiver {
        archive,
        folder,
        manifest: Manifest::read(archive)?,
        planned: HashMap::new(),
        tally: Tally::default(),
    };

    // The marker comes before any log, so that a killed run never leaves what looks like a live root.
    let mut saved = archive.join(ARCHIVE_MARKER).exists().then(|| archiver.manifest.clone());
    for source in &sources {
        if archiver.manifest.origin(&source.relative).is_none() {
            archiver.manifest.record(&source.relative, source.root);
        }
    }
    archiver.save_manifest(&mut saved)?;
    monitor.plan(sources.iter().map(Source::bytes).sum());
    for source in &sources {
        match archiver.take(source) {
            Err(error) if is_out_of_room(&error) => {
                return Err(error).context("the archive is incomplete; the next run will finish it");
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound && !source.path().exists() => {
                monitor.could_not_read(&source.path(), &error)
            }
            Err(error) => monitor.fail(format!("could not archive {}: {error}", source.path().display())),
            Ok(()) => monitor.advance(source.bytes()),
        }
    }
    archiver.save_manifest(&mut saved)?;
    Ok(archiver.tally)
}

fn is_out_of_room(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
}

fn check_destination(live: &[&Root], archive: &Path) -> Result<()> {
    let shown = archive.display();
    let overlaps = |root: &&Root| {
        archive.starts_with(&root.path)
            || archive.starts_with(path::resolve(&root.projects()))
            || root.path.starts_with(archive)
    };
    ensure!(
        !live.iter().any(overlaps),
        "{shown} is, holds or lies in a folder that Claude Code cleans up. Choose another"
    );
    ensure!(
        !archive.ancestors().skip(1).any(is_archive),
        "{shown} lies in another archive. Name that one, or choose another"
    );
    let client_files = [layout::PROJECTS, "settings.json", "history.jsonl", ".credentials.json"];
    // In this order: another run writes the marker first and `projects` after it.
    if let Some(name) = client_files.iter().find(|name| archive.join(name).exists()).filter(|_| !is_archive(archive)) {
        bail!(
            "{shown} has `{name}` and is no archive, so it may be a folder that Claude Code cleans up. Choose another"
        );
    }
    Ok(())
}

fn sources<'r>(root: &'r Root, monitor: &Monitor) -> Vec<Source<'r>> {
    let found = layout::walk(&root.projects(), &root.projects(), monitor);
    let mut relatives: Vec<PathBuf> =
        found.iter().filter_map(|found| Some(found.path.strip_prefix(&root.path).ok()?.to_owned())).collect();
    relatives.sort();
    relatives.into_iter().map(|relative| Source { root: &root.path, relative }).collect()
}

impl Source<'_> {
    fn path(&self) -> PathBuf {
        self.root.join(&self.relative)
    }

    fn bytes(&self) -> u64 {
        self.path().metadata().map_or(0, |metadata| metadata.len())
    }
}

struct Archiver<'a> {
    archive: &'a Path,
    /// `None` in a dry run.
    folder: Option<Folder>,
    manifest: Manifest,
    /// In a dry run, the file that each name would by now be a copy of.
    planned: HashMap<PathBuf, PathBuf>,
    tally: Tally,
}

impl Archiver<'_> {
    fn save_manifest(&self, saved: &mut Option<Manifest>) -> Result<()> {
        if let Some(folder) = self.folder.as_ref().filter(|_| saved.as_ref() != Some(&self.manifest)) {
            self.manifest.write(self.archive, &folder.scratch)?;
            *saved = Some(self.manifest.clone());
        }
        Ok(())
    }

    fn take(&mut self, source: &Source) -> io::Result<()> {
        let path = source.path();
        let mut step = self.decide(source, &path)?;
        let mut snapshot = None;
        if let Some(folder) = self.folder.as_ref().filter(|_| !matches!(step, Step::Nothing)) {
            // Decided again on the very bytes that will be stored: the log may have changed meanwhile.
            step = self.decide(source, snapshot.insert(folder.snapshot(&path)?).path())?;
        }
        let name = match step {
            Step::Nothing => {
                self.tally.unchanged += 1;
                return Ok(());
            }
            Step::Write(name) => name,
            Step::SetAsideAs(earlier) => {
                let current = self.content(&source.relative);
                let copy = self.folder.as_ref().map(|folder| folder.snapshot(&current)).transpose()?;
                self.store(&earlier, source.root, &current, copy)?;
                self.tally.differing += 1;
                source.relative.clone()
            }
        };
        self.tally.differing += u64::from(name != source.relative);
        self.store(&name, source.root, &path, snapshot)?;
        self.tally.copied += 1;
        self.tally.bytes += self.content(&name).metadata()?.len();
        Ok(())
    }

    fn store(
        &mut self,
        name: &Path,
        root: &Path,
        original: &Path,
        snapshot: Option<tempfile::NamedTempFile>,
    ) -> io::Result<()> {
        match self.folder.as_ref().zip(snapshot) {
            Some((folder, snapshot)) => folder.put(snapshot, &self.archive.join(name))?,
            None => drop(self.planned.insert(name.to_owned(), original.to_owned())),
        }
        self.manifest.record(name, root);
        Ok(())
    }

    /// Where the bytes under `name` are.
    fn content(&self, name: &Path) -> PathBuf {
        self.planned.get(name).cloned().unwrap_or_else(|| self.archive.join(name))
    }

    fn is_own(&self, source: &Source) -> bool {
        self.manifest.origin(&source.relative).as_deref() == Some(source.root)
    }

    /// Looks through `name`, `name.1`, `name.2` and so on for a copy that `bytes` continues or repeats.
    fn decide(&self, source: &Source, bytes: &Path) -> io::Result<Step> {
        let mut number = 0;
        loop {
            let name = layout::numbered(&source.relative, number);
            let kept = self.content(&name);
            if !kept.try_exists()? {
                return Ok(if number > 0 && self.is_own(source) { Step::SetAsideAs(name) } else { Step::Write(name) });
            }
            // A root's own log keeps the plain name, which is the one that commands read.
            if number == 0 || !self.is_own(source) {
                if file::is_start_of(bytes, &kept)? {
                    return Ok(Step::Nothing);
                }
                if file::is_start_of(&kept, bytes)? {
                    return Ok(Step::Write(name));
                }
            }
            number += 1;
        }
    }
}
