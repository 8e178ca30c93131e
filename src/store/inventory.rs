//! Files into sessions, with each transcript counted once however many roots hold it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::layout::{self, FileKind, Found};
use super::monitor::Monitor;
use super::reference;
use super::roots::Root;
use super::session::{LogFile, Session};
use crate::agent::claude::{Next, Sieve};
use crate::basics::file;
use crate::basics::path;

pub fn sessions(roots: &[Root], monitor: &Monitor) -> Vec<Session> {
    let walk = |(index, root): (usize, &Root)| {
        let projects = root.projects();
        layout::walk(&projects, &projects, monitor).into_iter().map(move |found| (index, found))
    };
    let found: Vec<(usize, Found)> = roots.iter().enumerate().flat_map(walk).collect();
    let files: Vec<_> = found.into_par_iter().filter_map(|(root, found)| transcript(root, found, monitor)).collect();

    let mut by_session: BTreeMap<String, Vec<LogFile>> = BTreeMap::new();
    for (id, file) in files {
        by_session.entry(id).or_default().push(file);
    }
    let session = |(id, files)| Session { id, files: without_twins(files, roots, monitor), ..Session::default() };
    let mut sessions: Vec<Session> = by_session.into_iter().map(session).collect();
    reference::assign_short_ids(&mut sessions);
    sessions
}

/// A named file with the subagents beside it. References to it go by its path.
pub fn lone_session(named: &Path, monitor: &Monitor) -> Result<Session> {
    let path = path::resolve(named);
    let main = log_file(&path, 0, None).with_context(|| format!("could not read {}", named.display()))?;
    let above = path.ancestors().nth(2).unwrap_or(Path::new(""));
    let beside = layout::walk(above, &path.with_extension(""), monitor).into_iter();
    let subagents =
        beside.filter_map(|found| Some(transcript(0, found, monitor)?.1)).filter(|file| file.agent.is_some());
    Ok(Session {
        id: layout::unnumbered(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        short_id: named.display().to_string(),
        files: std::iter::once(main).chain(subagents).collect(),
        ..Session::default()
    })
}

/// The file and the id of its session.
fn transcript(root: usize, found: Found, monitor: &Monitor) -> Option<(String, LogFile)> {
    let (id, agent) = match found.kind {
        // A link is the same transcript as its target, under whatever name.
        FileKind::Main { .. } if found.is_link => {
            (path::resolve(&found.path).file_stem()?.to_string_lossy().into_owned(), None)
        }
        FileKind::Main { id } => (id, None),
        FileKind::Subagent { parent, agent } => {
            let parent = parent.or_else(|| recorded_session(&found.path, monitor));
            (parent.unwrap_or_else(|| format!("agent-{agent}")), Some(agent))
        }
        FileKind::Sidecar | FileKind::Stray | FileKind::Unrelated => return None,
    };
    let file = log_file(&found.path, root, agent).inspect_err(|error| monitor.could_not_read(&found.path, error));
    Some((id, file.ok()?))
}

fn log_file(path: &Path, root: usize, agent: Option<String>) -> io::Result<LogFile> {
    let metadata = path.metadata()?;
    let modified = metadata.modified().ok().map(Into::into);
    Ok(LogFile { path: path.to_owned(), root, bytes: metadata.len(), modified, agent, twins: Vec::new() })
}

fn recorded_session(path: &Path, monitor: &Monitor) -> Option<String> {
    let mut id = None;
    monitor.read(path, &Sieve::EVERY_LINE, |event| {
        id = event.session_id().map(String::from);
        if id.is_some() { Next::Stop } else { Next::Line }
    });
    id
}

/// Of one session's files, keeps one copy of each: the longest live one, unless an archive has
/// the same bytes and more.
fn without_twins(mut files: Vec<LogFile>, roots: &[Root], monitor: &Monitor) -> Vec<LogFile> {
    let archived = |file: &LogFile| roots[file.root].is_archive;
    files.sort_by(|a, b| {
        let rank = |file: &LogFile| (archived(file), Reverse(file.bytes), file.root);
        a.agent.cmp(&b.agent).then(rank(a).cmp(&rank(b))).then_with(|| a.path.cmp(&b.path))
    });
    let mut kept: Vec<LogFile> = Vec::new();
    for mut file in files {
        let Some(best) = kept.last_mut().filter(|best| best.agent == file.agent) else {
            kept.push(file);
            continue;
        };
        if file.bytes > best.bytes && file::is_start_of(&best.path, &file.path).unwrap_or(false) {
            file.twins = std::mem::take(&mut best.twins);
            std::mem::swap(best, &mut file);
        } else if ends_differently(&file, best).unwrap_or(false) {
            monitor.warn(format!(
                "read {} and not {}, a differing copy of it",
                best.path.display(),
                file.path.display()
            ));
        }
        best.twins.push(file);
    }
    kept
}

/// A quick test for a copy that has gone its own way: the last bytes of the shorter are not where the longer has them.
fn ends_differently(a: &LogFile, b: &LogFile) -> io::Result<bool> {
    let end = a.bytes.min(b.bytes);
    let length = end.min(1024);
    let sample = |file: &LogFile| {
        let mut bytes = vec![0; length as usize];
        let mut file = File::open(&file.path)?;
        file.seek(SeekFrom::Start(end - length))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    };
    Ok(sample(a)? != sample(b)?)
}
