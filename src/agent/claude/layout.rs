//! The files below a root's `projects` folder, and what each one is.

use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::DirEntry;

use super::Claude;
use crate::agent::{Cursor, FoundTranscript, Next, walk};
use crate::basics::problems::Problems;
use crate::basics::{path, text};
use crate::jsonl::Json;

pub const PROJECTS: &str = "projects";
const SUBAGENTS: &str = "subagents";
const TOOL_RESULTS: &str = "tool-results";
const SUBAGENT_PREFIX: &str = "agent-";

/// What a file is, as far as its path tells.
#[derive(Debug, PartialEq)]
enum FileKind {
    Main {
        id: String,
    },
    /// In one layout the path does not name the parent session, and only the records do.
    Subagent {
        parent: Option<String>,
        id: String,
    },
    /// It belongs to a session, but is no transcript.
    Sidecar,
    /// It looks like a transcript, in a place where no client is known to put one.
    Stray,
    Unrelated,
}

impl FileKind {
    /// `relative` starts below `projects`, with the name of a project's folder.
    fn of(relative: &Path) -> FileKind {
        let names: Vec<String> = relative.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        let Some((name, folders)) = names.split_last() else {
            return FileKind::Unrelated;
        };
        let below_project = folders.get(1..).unwrap_or_default();
        let is_in = |folder: &str| below_project.iter().any(|name| name == folder);
        let stem = match transcript_stem(name) {
            Some(stem) if stem != "journal" && !is_in(TOOL_RESULTS) => stem,
            _ if is_in(SUBAGENTS) || is_in(TOOL_RESULTS) || name.starts_with(SUBAGENT_PREFIX) => {
                return FileKind::Sidecar;
            }
            _ => return FileKind::Unrelated,
        };
        // macOS leaves `._` files on foreign disks.
        if name.starts_with("._") || is_in("memory") {
            return FileKind::Unrelated;
        }
        let subagent_id = stem.strip_prefix(SUBAGENT_PREFIX);
        if let Some(depth) = below_project.iter().position(|name| name == SUBAGENTS) {
            let parent = below_project[..depth].last().cloned();
            FileKind::Subagent { parent, id: subagent_id.unwrap_or(stem).into() }
        } else if let Some(id) = subagent_id {
            FileKind::Subagent { parent: None, id: id.into() }
        } else if below_project.is_empty() || is_uuid(stem) {
            FileKind::Main { id: stem.into() }
        } else {
            FileKind::Stray
        }
    }
}

/// A file that belongs to a session.
struct SessionFile {
    entry: DirEntry,
    kind: FileKind,
}

pub fn transcripts(root: &Path, problems: &Problems) -> Vec<FoundTranscript> {
    let projects = root.join(PROJECTS);
    files_of_sessions(&projects, &projects, problems).into_par_iter().filter_map(as_transcript).collect()
}

/// The transcripts below `root`, with all that is kept beside them.
pub fn session_files(root: &Path, problems: &Problems) -> Vec<PathBuf> {
    let projects = root.join(PROJECTS);
    files_of_sessions(&projects, &projects, problems).into_iter().map(|file| file.entry.into_path()).collect()
}

pub fn subagents_beside(main: &Path, problems: &Problems) -> Vec<FoundTranscript> {
    let as_if_projects = main.ancestors().nth(2).unwrap_or(Path::new(""));
    let beside = files_of_sessions(as_if_projects, &main.with_extension(""), problems);
    beside.into_iter().filter_map(as_transcript).filter(|found| found.subagent.is_some()).collect()
}

pub fn session_id_of(main: &Path) -> String {
    path::unnumbered(main).file_stem().unwrap_or_default().to_string_lossy().into_owned()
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

/// Whether `path` is named as a transcript or an archive's earlier copy of one, or lies among a session's files.
pub fn is_log(path: &Path) -> bool {
    let is_session_folder = |folder: &Path| {
        let lies_in_a_session = folder.ancestors().nth(3).is_some_and(|above| above.ends_with(PROJECTS));
        lies_in_a_session && (folder.ends_with(SUBAGENTS) || folder.ends_with(TOOL_RESULTS))
    };
    path::has_extension(&path::unnumbered(path), "jsonl") || path.ancestors().any(is_session_folder)
}

/// The files in `folder` that belong to a session. Their kinds go by their paths below `projects`.
fn files_of_sessions(projects: &Path, folder: &Path, problems: &Problems) -> Vec<SessionFile> {
    let mut files = Vec::new();
    for entry in walk::files_below(folder, problems) {
        let shown = entry.path().display();
        match FileKind::of(entry.path().strip_prefix(projects).unwrap_or(entry.path())) {
            FileKind::Unrelated => log::debug!("skipped {shown}: it belongs to no session"),
            FileKind::Stray => problems.warn(format!("skipped {shown}: no client keeps a transcript there")),
            kind => files.push(SessionFile { entry, kind }),
        }
    }
    files
}

fn as_transcript(SessionFile { entry, kind }: SessionFile) -> Option<FoundTranscript> {
    let (session, subagent) = match kind {
        // A link is the same transcript as its target, under whatever name.
        FileKind::Main { .. } if entry.path_is_symlink() => (session_id_of(&path::resolve(entry.path())), None),
        FileKind::Main { id } => (id, None),
        FileKind::Subagent { parent, id } => {
            let parent = parent.or_else(|| recorded_session(entry.path()));
            (parent.unwrap_or_else(|| format!("{SUBAGENT_PREFIX}{id}")), Some(id))
        }
        FileKind::Sidecar | FileKind::Stray | FileKind::Unrelated => return None,
    };
    Some(FoundTranscript { path: entry.into_path(), session, subagent })
}

/// The first session id in the file. If the file cannot be read, the query that needs it will say so.
fn recorded_session(path: &Path) -> Option<String> {
    let mut id = None;
    let read = Cursor::new(&Claude).read(text::decoded(File::open(path).ok()?), &mut |event| {
        id = Json::parsed(event.source()).get("sessionId").words().map(String::from);
        if id.is_some() { Next::Stop } else { Next::EveryLine }
    });
    read.ok().and(id)
}

fn transcript_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    if extension.eq_ignore_ascii_case("jsonl") { Some(stem) } else { None }
}

fn is_uuid(name: &str) -> bool {
    name.len() == 36 && name.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout() {
        let subagent = |parent: Option<&str>| FileKind::Subagent { parent: parent.map(String::from), id: "a1".into() };
        for (path, kind) in [
            ("P/s1.jsonl", FileKind::Main { id: "s1".into() }),
            ("P/S1.JSONL", FileKind::Main { id: "S1".into() }),
            ("subagents/s1.jsonl", FileKind::Main { id: "s1".into() }),
            ("P/agent-a1.jsonl", subagent(None)),
            ("P/s1/subagents/agent-a1.jsonl", subagent(Some("s1"))),
            ("P/s1/subagents/workflows/w/agent-a1.jsonl", subagent(Some("s1"))),
            ("P/s1/subagents/workflows/w/journal.jsonl", FileKind::Sidecar),
            ("P/s1/subagents/agent-a1.meta.json", FileKind::Sidecar),
            ("P/s1/tool-results/out.jsonl", FileKind::Sidecar),
            ("P/s1/new/thing.jsonl", FileKind::Stray),
            ("P/memory/notes.md", FileKind::Unrelated),
            ("P/._s1.jsonl", FileKind::Unrelated),
            ("P/s1.jsonl.1", FileKind::Unrelated),
        ] {
            assert_eq!(FileKind::of(Path::new(path)), kind, "{path}");
        }
    }
}
