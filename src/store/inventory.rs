//! Files into sessions, with each transcript counted once however many roots hold it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::session::Remembered;
use super::{DiskFile, FileKey, LogFile, Root, RootKey, Run, Session, SessionKey, reference};
use crate::agent::{Agent, CopiedHistory, FoundTranscript, RebuiltTranscript, holds_messages};
use crate::basics::error::{Error, Result};
use crate::basics::{file, path};
use crate::model::FastSet;

/// How many bytes are compared to tell whether a copy has gone its own way.
const SAMPLE_BYTES: u64 = 1024;

/// The files that were found for one session.
struct Gathered {
    agent: &'static dyn Agent,
    transcripts: BTreeMap<TranscriptKey, Copies>,
}

/// What tells the transcripts of one session apart. The current main transcript, with neither, sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TranscriptKey {
    subagent: Option<String>,
    version: Option<String>,
}

/// The places where one transcript was found.
#[derive(Default)]
struct Copies {
    files: Vec<DiskFile>,
    title: Option<String>,
    copied_from: Option<String>,
    rebuilt: Option<Box<RebuiltTranscript>>,
}

/// The sessions in `roots`, in order of id.
pub fn sessions(run: &Run, roots: &[Root], with_prompts_only: bool) -> Vec<Session> {
    let mut by_id: BTreeMap<String, Gathered> = BTreeMap::new();
    // The ids of the sessions and subagents that have a transcript.
    let mut threads: FastSet<String> = FastSet::default();
    for (index, root) in roots.iter().enumerate() {
        let found = root.agent.transcripts(&root.path, &run.problems);
        for (found, disk) in measured(run, found, Some(RootKey::new(index))) {
            threads.insert(found.subagent.as_ref().unwrap_or(&found.session).clone());
            let new = || Gathered { agent: root.agent, transcripts: BTreeMap::new() };
            let session = by_id.entry(found.session).or_insert_with(new);
            let copies = session
                .transcripts
                .entry(TranscriptKey { subagent: found.subagent, version: found.version })
                .or_default();
            copies.files.push(disk);
            copies.title = copies.title.take().or(found.title);
            copies.copied_from = found.copied_from;
        }
    }
    if with_prompts_only {
        add_prompts_only(run, roots, &mut by_id);
    }
    let ids = by_id.iter().map(|(id, gathered)| (id.as_str(), gathered.agent.names().shortest_id));
    let short_ids = reference::short_ids(&Vec::from_iter(ids));
    let mut sessions = Vec::with_capacity(by_id.len());
    for ((id, gathered), short_id) in by_id.into_iter().zip(short_ids) {
        let key = SessionKey::new(sessions.len());
        let mut files = Vec::new();
        for (TranscriptKey { subagent, version }, copies) in gathered.transcripts {
            let (disk, twins) = choose_copy(run, gathered.agent, copies.files, roots);
            files.push(LogFile {
                key: FileKey::new(key, files.len()),
                subagent,
                version,
                title: copies.title,
                copied: match copies.copied_from {
                    Some(original) if threads.contains(&original) => CopiedHistory::OriginalIsRead,
                    Some(_) => CopiedHistory::OriginalIsGone,
                    None => CopiedHistory::None,
                },
                rebuilt: copies.rebuilt,
                disk,
                twins,
            });
        }
        sessions.push(Session { key, agent: gathered.agent, id, short_id, files, remembered: Remembered::default() });
    }
    sessions
}

/// Gives a rebuilt transcript to each session whose prompts no transcript has, either its own or an import of it.
fn add_prompts_only(run: &Run, roots: &[Root], by_id: &mut BTreeMap<String, Gathered>) {
    let mut known: FastSet<String> = FastSet::default();
    for (id, gathered) in by_id.iter() {
        for (_, copies) in gathered.transcripts.iter().filter(|(name, _)| name.subagent.is_none()) {
            known.insert(id.clone());
            known.extend(copies.copied_from.clone());
        }
    }
    for (index, root) in roots.iter().enumerate() {
        for rebuilt in root.agent.rebuilt_transcripts(&root.path, &|id| known.contains(id), &run.problems) {
            known.insert(rebuilt.session.clone());
            let path = format!("{}#{}", rebuilt.source.display(), rebuilt.session).into();
            let disk = DiskFile { path, root: Some(RootKey::new(index)), bytes: 0, modified: None };
            let new = || Gathered { agent: root.agent, transcripts: BTreeMap::new() };
            let session = by_id.entry(rebuilt.session.clone()).or_insert_with(new);
            let copies = Copies { files: vec![disk], rebuilt: Some(Box::new(rebuilt)), ..Copies::default() };
            session.transcripts.insert(TranscriptKey { subagent: None, version: None }, copies);
        }
    }
}

/// The only session of a store: a named file with the subagents beside it. References to it go by its path.
pub fn lone_session(run: &Run, agent: &'static dyn Agent, named: &Path, is_in_a_root: bool) -> Result<Session> {
    let key = SessionKey::new(0);
    let root = if is_in_a_root { Some(RootKey::new(0)) } else { None };
    let path = path::resolve(named);
    let main = DiskFile::at(&path, root)
        .map_err(|error| Error::system(format!("could not read {}", named.display()), error))?;
    let mut files = vec![LogFile {
        key: FileKey::new(key, 0),
        subagent: None,
        version: None,
        title: None,
        copied: CopiedHistory::OriginalIsGone,
        rebuilt: None,
        disk: main,
        twins: Vec::new(),
    }];
    for (found, disk) in measured(run, agent.subagents_beside(&path, &run.problems), root) {
        files.push(LogFile {
            key: FileKey::new(key, files.len()),
            subagent: found.subagent,
            version: found.version,
            title: None,
            copied: CopiedHistory::None,
            rebuilt: None,
            disk,
            twins: Vec::new(),
        });
    }
    let (id, short_id) = (agent.session_id_of(&path), named.display().to_string());
    Ok(Session { key, agent, id, short_id, files, remembered: Remembered::default() })
}

/// Each transcript that is still there, with its size and time.
fn measured(run: &Run, found: Vec<FoundTranscript>, root: Option<RootKey>) -> Vec<(FoundTranscript, DiskFile)> {
    let measure = |found: FoundTranscript| match DiskFile::at(&found.path, root) {
        Ok(disk) => Some((found, disk)),
        Err(error) => {
            run.problems.could_not_read(&found.path, error);
            None
        }
    };
    found.into_par_iter().filter_map(measure).collect()
}

/// Splits the copies of one transcript into the one to read and its twins. The one to read is the
/// longest live one, unless an archive has the same bytes and more.
fn choose_copy(
    run: &Run,
    agent: &'static dyn Agent,
    mut copies: Vec<DiskFile>,
    roots: &[Root],
) -> (DiskFile, Vec<DiskFile>) {
    let is_archived = |copy: &DiskFile| copy.root.is_some_and(|root| roots[root.index()].is_archive);
    copies.sort_by_key(|copy| (is_archived(copy), Reverse(copy.bytes), copy.root, copy.path.clone()));
    let mut best = copies.remove(0);
    for copy in &mut copies {
        if copy.bytes > best.bytes && file::is_start_of(&best.path, &copy.path).unwrap_or(false) {
            std::mem::swap(&mut best, copy);
        } else if ends_differently(copy, &best).unwrap_or(false) && holds_messages(agent, &copy.path) {
            // A session that moves can leave a stub of bookkeeping under its id. That is no differing copy.
            if holds_messages(agent, &best.path) {
                run.problems.warn(format!(
                    "read {} and not {}, a differing copy of it",
                    best.path.display(),
                    copy.path.display()
                ));
            } else {
                std::mem::swap(&mut best, copy);
            }
        }
        log::debug!("skipped {}: it is a copy of {}", copy.path.display(), best.path.display());
    }
    (best, copies)
}

/// A quick test for a copy that has gone its own way: the last bytes of the shorter are not where the longer has them.
fn ends_differently(a: &DiskFile, b: &DiskFile) -> io::Result<bool> {
    let end = a.bytes.min(b.bytes);
    Ok(file::bytes_before(&a.path, end, SAMPLE_BYTES)? != file::bytes_before(&b.path, end, SAMPLE_BYTES)?)
}
