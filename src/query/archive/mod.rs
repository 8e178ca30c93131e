//! Copying logs to where the client's cleanup does not reach. `docs/archive.md` has the format.

mod archiver;
mod locked;

use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::maskable;
use crate::agent;
use crate::basics::error::{Error, Result};
use crate::basics::path;
use crate::store::{Root, RootRequest, Run, is_archive};
use archiver::{Archiver, Original};

/// What to archive, and where to.
pub struct ArchiveRequest {
    pub roots: RootRequest,
    /// Without it, the archive lies beside the default root.
    pub folder: Option<PathBuf>,
    /// Count what would be copied, and write nothing.
    pub is_dry_run: bool,
}

/// What was copied, or would be.
#[derive(Default, Serialize)]
pub struct ArchiveResponse {
    pub copied: u64,
    pub unchanged: u64,
    /// The size of the files copied.
    pub bytes: u64,
    /// How many files differ from a copy that was already there, so that both were kept.
    pub differing: u64,
    #[serde(skip)]
    pub folder: String,
    #[serde(skip)]
    pub is_dry_run: bool,
    /// Whether other commands, given the same flags, will not find the archive.
    #[serde(skip)]
    pub is_out_of_sight: bool,
}

maskable!(ArchiveResponse { folder } except { copied, unchanged, bytes, differing, is_dry_run, is_out_of_sight });

/// It takes no store, because it copies files and reads no events.
pub fn archive(run: &Run, request: &ArchiveRequest) -> Result<ArchiveResponse> {
    let folder = path::resolve(&match &request.folder {
        Some(typed) => path::expand(typed),
        // This name makes the archive one of the usual roots.
        None => request.roots.home()?.join(format!("{}-archive", agent::DEFAULT.names().default_root)),
    });
    let mut live = request.roots.discover(run)?;
    let products: Vec<&str> = live.iter().map(|root| root.agent.names().product).collect();
    live.retain(|root| root.agent.cleanup().is_some());
    if live.is_empty() {
        return Err(Error::not_found(format!("there is nothing to archive: {} deletes no logs", products[0])));
    }
    live.retain(|root| !root.is_archive);
    check_destination(&live, &folder)?;
    if live.is_empty() {
        run.problems.warn(
            "there is no live root to copy, and an archive is never archived. To move one, move its folder".into(),
        );
    }
    let mut archiver = Archiver::open(&folder, request.is_dry_run)?;
    let originals: Vec<Original> = live.iter().flat_map(|root| originals_in(run, root)).collect();
    // The marker comes before any log, so that a killed run never leaves what looks like a live root.
    archiver.announce(&originals)?;
    run.plan(originals.iter().map(Original::bytes).sum());
    for original in &originals {
        copy(run, &mut archiver, original)?;
    }
    let counts = archiver.finish()?;
    let is_found = request.roots.discover(&Run::default())?.iter().any(|root| root.path == folder);
    Ok(ArchiveResponse {
        folder: folder.to_string_lossy().into_owned(),
        is_dry_run: request.is_dry_run,
        is_out_of_sight: !is_found && !request.is_dry_run,
        ..counts
    })
}

/// One file that fails does not stop the others, unless the disk is full.
fn copy(run: &Run, archiver: &mut Archiver, original: &Original) -> Result<()> {
    let path = original.path();
    match archiver.take(original) {
        Ok(()) => run.advance(original.bytes()),
        Err(error) if matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) => {
            return Err(
                Error::system("the archive is incomplete", error).hint("make room, and the next run will finish it")
            );
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.exists() => {
            run.problems.could_not_read(&path, error)
        }
        Err(error) => run.problems.fail(Error::system(format!("could not archive {}", path.display()), error)),
    }
    Ok(())
}

/// Refuses a place where a client's cleanup could reach the archive.
fn check_destination(live: &[Root], archive: &Path) -> Result<()> {
    let refuse = |reason: String| {
        Err(Error::bad_request(format!("{} {reason}", archive.display())).hint("choose another folder"))
    };
    if let Some(root) = live.iter().find(|root| overlaps(root, archive)) {
        return refuse(format!("is, holds or lies in a folder that {} cleans up", root.agent.names().product));
    }
    if archive.ancestors().skip(1).any(is_archive) {
        return refuse("lies in another archive".into());
    }
    for agent in agent::ALL {
        // The order of the two tests matters: another run writes the marker first, and the logs after it.
        if let Some(sign) = agent.cleanup().and_then(|cleanup| cleanup.sign_of_use(archive))
            && !is_archive(archive)
        {
            return refuse(format!(
                "has `{sign}` and is no archive, so it may be a folder that {} cleans up",
                agent.names().product
            ));
        }
    }
    Ok(())
}

fn overlaps(root: &Root, archive: &Path) -> bool {
    // The folder of logs can be a link to somewhere outside the root.
    let logs = path::resolve(&root.path.join(root.agent.names().logs_folder));
    archive.starts_with(&root.path) || archive.starts_with(logs) || root.path.starts_with(archive)
}

/// The files of `root` that its client may delete. A client with no cleanup has none.
fn originals_in<'r>(run: &Run, root: &'r Root) -> Vec<Original<'r>> {
    let Some(cleanup) = root.agent.cleanup() else {
        return Vec::new();
    };
    let mut files = cleanup.files_at_risk(&root.path, &run.problems);
    files.sort();
    let relatives = files.iter().filter_map(|file| file.strip_prefix(&root.path).ok());
    relatives.map(|relative| Original { root: &root.path, relative: relative.to_owned() }).collect()
}
