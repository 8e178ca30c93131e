//! What a file below `projects` is, as far as its path tells.

use std::path::Path;

use crate::basics::path;

pub const SUBAGENTS: &str = "subagents";
pub const TOOL_RESULTS: &str = "tool-results";
pub const SUBAGENT_PREFIX: &str = "agent-";
const TITLE_FILE: &str = "custom-title.json";

/// The part that a file plays.
#[derive(Debug, PartialEq)]
pub enum FileKind {
    Main(TranscriptName),
    /// In one layout the path does not name the parent session, and only the records do.
    Subagent {
        parent: Option<String>,
        name: TranscriptName,
    },
    /// It holds the title that the person gave this session.
    Title {
        session: String,
    },
    /// It belongs to a session, but is no transcript.
    Sidecar,
    /// It is named like a transcript, in a place where no client is known to put one.
    Stray,
    Unrelated,
}

/// The name of a transcript's file, taken apart.
#[derive(Debug, PartialEq)]
pub struct TranscriptName {
    pub id: String,
    /// It is set for a file that the client set aside, or that an archive keeps under a number.
    pub version: Option<String>,
}

impl TranscriptName {
    /// Reads `ID.jsonl`, `ID.orphaned-….jsonl` and `ID.jsonl.superseded-…`, each perhaps with an archive's number.
    pub fn of(file: &Path) -> Option<TranscriptName> {
        let plain = path::unnumbered(file);
        let name = plain.file_name()?.to_string_lossy();
        let (name, superseded) = split_suffix(&name, "superseded-");
        let (stem, extension) = name.rsplit_once('.')?;
        if !extension.eq_ignore_ascii_case("jsonl") {
            return None;
        }
        let (id, orphaned) = split_suffix(stem, "orphaned-");
        let number = path::number_of(file).map(|number| format!("v{number}"));
        let marks: Vec<&str> = [orphaned, superseded, number.as_deref()].into_iter().flatten().collect();
        Some(TranscriptName { id: id.to_owned(), version: if marks.is_empty() { None } else { Some(marks.join(".")) } })
    }
}

/// Splits off what follows the last dot of `name`, if that begins with `start`.
fn split_suffix<'n>(name: &'n str, start: &str) -> (&'n str, Option<&'n str>) {
    match name.rsplit_once('.') {
        Some((before, suffix)) if suffix.starts_with(start) => (before, Some(suffix)),
        _ => (name, None),
    }
}

impl FileKind {
    /// `relative` starts below `projects`, with the name of a project's folder.
    pub fn of(relative: &Path) -> FileKind {
        let names: Vec<String> = relative.iter().map(|name| name.to_string_lossy().into_owned()).collect();
        let Some((file_name, folders)) = names.split_last() else {
            return FileKind::Unrelated;
        };
        let below_project = folders.get(1..).unwrap_or_default();
        let is_in = |folder: &str| below_project.iter().any(|name| name == folder);
        // macOS leaves `._` files on foreign disks.
        if file_name.starts_with("._") || below_project.first().is_some_and(|folder| folder == "memory") {
            return FileKind::Unrelated;
        }
        if let Some(name) = TranscriptName::of(relative).filter(|name| name.id != "journal" && !is_in(TOOL_RESULTS)) {
            return FileKind::of_transcript(name, below_project);
        }
        match below_project {
            [session] if file_name == TITLE_FILE => FileKind::Title { session: session.clone() },
            [session, ..] if is_uuid(session) || is_in(SUBAGENTS) || is_in(TOOL_RESULTS) => FileKind::Sidecar,
            _ if file_name.starts_with(SUBAGENT_PREFIX) => FileKind::Sidecar,
            _ => FileKind::Unrelated,
        }
    }

    fn of_transcript(mut name: TranscriptName, below_project: &[String]) -> FileKind {
        let is_named_as_a_subagent = name.id.starts_with(SUBAGENT_PREFIX);
        if is_named_as_a_subagent {
            name.id.drain(..SUBAGENT_PREFIX.len());
        }
        if let Some(depth) = below_project.iter().position(|folder| folder == SUBAGENTS) {
            FileKind::Subagent { parent: below_project[..depth].last().cloned(), name }
        } else if is_named_as_a_subagent {
            FileKind::Subagent { parent: None, name }
        } else if below_project.is_empty() || is_uuid(&name.id) {
            FileKind::Main(name)
        } else {
            FileKind::Stray
        }
    }
}

fn is_uuid(name: &str) -> bool {
    name.len() == 36 && name.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    const UUID: &str = "8a0a41c7-52d1-4c0e-9f3b-6d7e8f901a2b";

    fn name(id: &str, version: Option<&str>) -> TranscriptName {
        TranscriptName { id: id.into(), version: version.map(String::from) }
    }

    #[test]
    fn every_layout_is_told_apart() {
        let subagent =
            |parent: Option<&str>| FileKind::Subagent { parent: parent.map(String::from), name: name("a1", None) };
        for (path, kind) in [
            ("P/s1.jsonl", FileKind::Main(name("s1", None))),
            ("P/S1.JSONL", FileKind::Main(name("S1", None))),
            ("subagents/s1.jsonl", FileKind::Main(name("s1", None))),
            ("P/agent-a1.jsonl", subagent(None)),
            ("P/s1/subagents/agent-a1.jsonl", subagent(Some("s1"))),
            ("P/s1/subagents/workflows/w/agent-a1.jsonl", subagent(Some("s1"))),
            ("P/s1/subagents/workflows/w/journal.jsonl", FileKind::Sidecar),
            ("P/s1/subagents/agent-a1.meta.json", FileKind::Sidecar),
            ("P/s1/tool-results/out.jsonl", FileKind::Sidecar),
            ("P/s1/custom-title.json", FileKind::Title { session: "s1".into() }),
            (&format!("P/{UUID}/workflows/scripts/run.js"), FileKind::Sidecar),
            ("P/s1/new/thing.jsonl", FileKind::Stray),
            ("P/memory/notes.md", FileKind::Unrelated),
            ("P/._s1.jsonl", FileKind::Unrelated),
        ] {
            assert_eq!(FileKind::of(Path::new(path)), kind, "{path}");
        }
    }

    #[test]
    fn another_version_keeps_the_id_of_its_session() {
        for (file, version) in [
            ("s1.jsonl.1", "v1"),
            ("s1.orphaned-17-ab.jsonl", "orphaned-17-ab"),
            ("s1.jsonl.superseded-17", "superseded-17"),
            ("s1.jsonl.superseded-17.2", "superseded-17.v2"),
        ] {
            assert_eq!(TranscriptName::of(Path::new(file)), Some(name("s1", Some(version))));
        }
    }
}
