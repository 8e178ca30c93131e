//! The files below a root's `projects` folder, and the sessions that they belong to.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::DirEntry;

use super::Claude;
use super::file_kind::{FileKind, SUBAGENT_PREFIX, SUBAGENTS, TOOL_RESULTS, TranscriptName};
use crate::agent::{FoundTranscript, holds_messages, peek, walk};
use crate::basics::problems::Problems;
use crate::basics::{file, path};
use crate::jsonl::{Json, mend_surrogates};
use crate::model::FastMap;

pub const PROJECTS: &str = "projects";
/// The folder in a root that has a folder of file backups for each session.
pub const BACKUPS: &str = "file-history";

/// A file that belongs to a session.
struct SessionFile {
    entry: DirEntry,
    kind: FileKind,
}

pub fn transcripts(root: &Path, problems: &Problems) -> Vec<FoundTranscript> {
    let projects = root.join(PROJECTS);
    let files = files_of_sessions(&projects, &projects, problems);
    let titles: FastMap<String, String> = files.par_iter().filter_map(session_and_title).collect();
    let mut found: Vec<FoundTranscript> =
        files.into_par_iter().filter_map(|file| as_transcript(file, problems)).collect();
    for main in found.iter_mut().filter(|found| found.subagent.is_none()) {
        main.title = titles.get(&main.session).cloned();
    }
    found
}

/// The transcripts below `root`, with all that is kept beside them and their backups of files.
pub fn session_files(root: &Path, problems: &Problems) -> Vec<PathBuf> {
    let projects = root.join(PROJECTS);
    let mut files =
        Vec::from_iter(files_of_sessions(&projects, &projects, problems).into_iter().map(|file| file.entry));
    if walk::is_folder(&root.join(BACKUPS), problems) {
        files.extend(walk::files_below(&root.join(BACKUPS), problems));
    }
    files.into_iter().map(DirEntry::into_path).collect()
}

pub fn subagents_beside(main: &Path, problems: &Problems) -> Vec<FoundTranscript> {
    let transcripts = files_beside(main, problems).into_iter().filter_map(|file| as_transcript(file, problems));
    transcripts.filter(|found| found.subagent.is_some()).collect()
}

/// The files in the session folder of `main` that are no transcripts.
pub fn sidecars_beside(main: &Path) -> Vec<PathBuf> {
    let mut files = files_beside(main, &Problems::default());
    files.retain(|file| !matches!(file.kind, FileKind::Main(_) | FileKind::Subagent { .. }));
    files.into_iter().map(|file| file.entry.into_path()).collect()
}

/// The main transcript in whose session folder the subagent's `transcript` lies.
pub fn main_above(transcript: &Path) -> Option<PathBuf> {
    let subagents = transcript.ancestors().find(|folder| folder.ends_with(SUBAGENTS))?;
    Some(subagents.parent()?.with_extension("jsonl"))
}

pub fn session_id_of(main: &Path) -> String {
    match TranscriptName::of(main) {
        Some(name) => name.id,
        None => main.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    }
}

/// The client names a project's folder after its path, if that has up to 200 characters.
pub fn place_for(root: &Path, project: &str, file: &Path) -> PathBuf {
    let folder = project.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    root.join(PROJECTS).join(folder).join(path::unnumbered(file).file_name().unwrap_or_default())
}

pub fn saved_outputs(transcript: &Path) -> Vec<PathBuf> {
    let Ok(entries) = transcript.with_extension("").join(TOOL_RESULTS).read_dir() else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

/// Whether `path` is named as a transcript or another version of one, or lies among a session's files.
pub fn is_log(path: &Path) -> bool {
    let is_session_folder = |folder: &Path| {
        let lies_in_a_session = folder.ancestors().nth(3).is_some_and(|above| above.ends_with(PROJECTS));
        lies_in_a_session && (folder.ends_with(SUBAGENTS) || folder.ends_with(TOOL_RESULTS))
    };
    TranscriptName::of(path).is_some() || path.ancestors().any(is_session_folder)
}

/// The files in the folder that has the name of the transcript `main`.
fn files_beside(main: &Path, problems: &Problems) -> Vec<SessionFile> {
    let as_if_projects = main.ancestors().nth(2).unwrap_or(Path::new(""));
    let folder = main.with_extension("");
    if folder.is_dir() { files_of_sessions(as_if_projects, &folder, problems) } else { Vec::new() }
}

/// The files in `folder` that belong to a session. Their kinds go by their paths below `projects`.
fn files_of_sessions(projects: &Path, folder: &Path, problems: &Problems) -> Vec<SessionFile> {
    let with_kind = |entry: DirEntry| match FileKind::of(entry.path().strip_prefix(projects).unwrap_or(entry.path())) {
        FileKind::Unrelated => {
            log::debug!("skipped {}: it belongs to no session", entry.path().display());
            None
        }
        kind => Some(SessionFile { entry, kind }),
    };
    walk::files_below(folder, problems).into_par_iter().filter_map(with_kind).collect()
}

fn as_transcript(SessionFile { entry, kind }: SessionFile, problems: &Problems) -> Option<FoundTranscript> {
    let (session, subagent, version) = match kind {
        // A link is the same transcript as its target, under whatever name.
        FileKind::Main(name) if entry.path_is_symlink() => {
            (session_id_of(&path::resolve(entry.path())), None, name.version)
        }
        FileKind::Main(name) => (name.id, None, name.version),
        FileKind::Subagent { parent, name } => {
            let parent = parent.or_else(|| recorded_session(entry.path()));
            (parent.unwrap_or_else(|| format!("{SUBAGENT_PREFIX}{}", name.id)), Some(name.id), name.version)
        }
        // A newer client's bookkeeping is no loss, but a conversation is.
        FileKind::Stray if holds_messages(&Claude, entry.path()) => {
            problems.warn(format!("skipped {}: no client keeps a transcript there", entry.path().display()));
            return None;
        }
        _ => return None,
    };
    Some(FoundTranscript { path: entry.into_path(), session, subagent, version, title: None, copied_from: None })
}

fn recorded_session(path: &Path) -> Option<String> {
    peek(&Claude, path, |event| Json::parsed(event.source()).get("sessionId").words().map(String::from))
}

fn session_and_title(file: &SessionFile) -> Option<(String, String)> {
    let FileKind::Title { session } = &file.kind else {
        return None;
    };
    let content = file::read_text(file.entry.path()).ok()?;
    Some((
        session.clone(),
        Json::parsed(&mend_surrogates(content.trim_start())).get("customTitle").words()?.into_owned(),
    ))
}
