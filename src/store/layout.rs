//! The files below a root's `projects` folder, and what each one is.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::monitor::Monitor;

pub const PROJECTS: &str = "projects";
const SUBAGENTS: &str = "subagents";
const TOOL_RESULTS: &str = "tool-results";
const AGENT_PREFIX: &str = "agent-";

#[derive(Debug, PartialEq)]
pub enum FileKind {
    Main {
        id: String,
    },
    /// In one layout the path does not name the parent session, and only the records do.
    Subagent {
        parent: Option<String>,
        agent: String,
    },
    /// Belongs to a session, but is no transcript.
    Sidecar,
    /// Looks like a transcript, in a place where no client is known to put one.
    Stray,
    Unrelated,
}

impl FileKind {
    /// `relative` starts below `projects`.
    pub fn of(relative: &Path) -> FileKind {
        let names: Vec<String> = relative.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        let Some((name, folders)) = names.split_last() else {
            return FileKind::Unrelated;
        };
        let below = |folder: &str| folders.iter().skip(1).position(|name| name == folder);
        let subagents = below(SUBAGENTS);
        let Some(stem) = transcript_stem(name).filter(|&stem| stem != "journal" && below(TOOL_RESULTS).is_none())
        else {
            let is_sidecar = subagents.or(below(TOOL_RESULTS)).is_some() || name.starts_with(AGENT_PREFIX);
            return if is_sidecar { FileKind::Sidecar } else { FileKind::Unrelated };
        };
        let agent = stem.strip_prefix(AGENT_PREFIX);
        match (subagents, agent) {
            _ if name.starts_with("._") || below("memory").is_some() => FileKind::Unrelated,
            (Some(at), _) => FileKind::Subagent {
                parent: (at > 0).then(|| folders[at].clone()),
                agent: agent.unwrap_or(stem).into(),
            },
            (None, Some(agent)) => FileKind::Subagent { parent: None, agent: agent.into() },
            (None, None) if folders.len() <= 1 || is_uuid(stem) => FileKind::Main { id: stem.into() },
            (None, None) => FileKind::Stray,
        }
    }
}

/// Where the client keeps the logs of a working directory whose path has up to 200 characters.
pub fn folder_for(root: &Path, project: &str) -> PathBuf {
    root.join(PROJECTS).join(project.replace(|c: char| !c.is_ascii_alphanumeric(), "-"))
}

/// Where the client saves the oversized tool outputs of a main transcript.
pub fn outputs_folder(main: &Path) -> PathBuf {
    main.with_extension("").join(TOOL_RESULTS)
}

pub fn saved_outputs(main: &Path) -> Vec<PathBuf> {
    let entries = outputs_folder(main).read_dir();
    entries.into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

pub fn transcript_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("jsonl").then_some(stem)
}

/// The name under which an archive keeps another version of `path`. Number 0 is `path` itself.
pub fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(if number == 0 { String::new() } else { format!(".{number}") });
    name.into()
}

pub fn unnumbered(path: &Path) -> PathBuf {
    let is_numbered = path.extension().is_some_and(|number| number.to_string_lossy().parse::<u32>().is_ok());
    if is_numbered { path.with_extension("") } else { path.to_owned() }
}

/// Whether `path` is named as a transcript or an archive's earlier copy of one, or lies among a session's files.
pub fn is_log(path: &Path) -> bool {
    let plain = unnumbered(path);
    let name = plain.file_name().unwrap_or_default().to_string_lossy();
    let is_session_folder = |folder: &Path| {
        (folder.ends_with(SUBAGENTS) || folder.ends_with(TOOL_RESULTS))
            && folder.ancestors().nth(3).is_some_and(|above| above.ends_with(PROJECTS))
    };
    transcript_stem(&name).is_some() || path.ancestors().any(is_session_folder)
}

fn is_uuid(name: &str) -> bool {
    name.len() == 36 && name.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

pub struct Found {
    pub path: PathBuf,
    pub kind: FileKind,
    pub is_link: bool,
}

/// The files in `folder` that belong to a session, following links. Kinds go by the path below `projects`.
pub fn walk(projects: &Path, folder: &Path, monitor: &Monitor) -> Vec<Found> {
    let mut found = Vec::new();
    if !folder.exists() {
        return found;
    }
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_file() => entry,
            Ok(_) => continue,
            Err(error) => {
                // A loop has no I/O error, and hides nothing: its files are reached the direct way.
                if let Some(cause) = error.io_error() {
                    monitor.could_not_read(error.path().unwrap_or(folder), cause);
                }
                continue;
            }
        };
        match FileKind::of(entry.path().strip_prefix(projects).unwrap_or(entry.path())) {
            FileKind::Unrelated => {}
            FileKind::Stray => {
                monitor.warn(format!("skipped {}: no client keeps a transcript there", entry.path().display()))
            }
            kind => found.push(Found { kind, is_link: entry.path_is_symlink(), path: entry.into_path() }),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout() {
        let subagent =
            |parent: Option<&str>| FileKind::Subagent { parent: parent.map(String::from), agent: "a1".into() };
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
