//! Codex's root, the rollouts in it, and the sessions that they make up.
//!
//! No folder or file name tells a subagent's thread from a main one, so each rollout's first record is read.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::state::Driver;
use super::{Codex, kinds};
use crate::agent::{FoundTranscript, Home, Layout, RootSource, UsualRoot, peek, walk};
use crate::basics::problems::Problems;
use crate::basics::text::counted;
use crate::basics::{compressed, path};
use crate::jsonl::Json;
use crate::model::FastMap;

pub const DEFAULT_ROOT: &str = ".codex";
pub const SESSIONS: &str = "sessions";
pub const ARCHIVED_SESSIONS: &str = "archived_sessions";
const INDEX: &str = "session_index.jsonl";
const IMPORTS: &str = "external_agent_session_imports.json";
const UUID_LENGTH: usize = 36;
/// A longer chain of parents is taken for a cycle.
const DEEPEST_SUBAGENT: usize = 64;

/// One file, and what its name and its first record say.
struct Rollout {
    path: PathBuf,
    thread: String,
    /// The second id in the name of a thread that was reverted, and so has several files.
    version: Option<String>,
    is_subagent: bool,
    parent: Option<String>,
    /// The thread whose history the file starts with a copy of.
    copied_from: Option<String>,
    is_bare: bool,
}

impl Layout for Codex {
    fn usual_roots(&self, home: &Home, problems: &Problems) -> Vec<UsualRoot> {
        let folder = home.folder.join(DEFAULT_ROOT);
        let has_logs = [SESSIONS, ARCHIVED_SESSIONS].iter().any(|name| walk::is_folder(&folder.join(name), problems));
        if has_logs { vec![UsualRoot { folder, source: RootSource::Home }] } else { Vec::new() }
    }

    fn usual_places(&self, home: &Home) -> Vec<PathBuf> {
        vec![home.folder.join(DEFAULT_ROOT).join(SESSIONS)]
    }

    fn root_at(&self, folder: &Path) -> Option<PathBuf> {
        let real = path::resolve(folder);
        let root = if real.ends_with(SESSIONS) && !looks_like_a_root(&real) { real.parent()?.to_owned() } else { real };
        if looks_like_a_root(&root) { Some(root) } else { None }
    }

    fn root_holding(&self, file: &Path) -> Option<PathBuf> {
        let logs = file.ancestors().find(|folder| folder.ends_with(SESSIONS) || folder.ends_with(ARCHIVED_SESSIONS))?;
        Some(logs.parent()?.to_owned())
    }

    fn transcripts(&self, root: &Path, problems: &Problems) -> Vec<FoundTranscript> {
        let (bare, rollouts): (Vec<Rollout>, Vec<Rollout>) =
            rollout_files(root, problems).into_par_iter().map(Rollout::read).partition(|rollout| rollout.is_bare);
        if !bare.is_empty() {
            let files = counted(bare.len(), "file");
            problems
                .warn(format!("skipped {files} of Codex in the bare dialect of 2025, which has no times or tokens"));
        }
        as_transcripts(&rollouts, &titles(root, problems), &imports(root, problems))
    }

    fn session_id_of(&self, file: &Path) -> String {
        Rollout::read(file.to_owned()).thread
    }

    fn subagents_beside(&self, file: &Path, _problems: &Problems) -> Vec<FoundTranscript> {
        let id = self.session_id_of(file);
        // What is wrong with other logs is no concern of someone who named a file.
        let mut found =
            self.root_holding(file).map(|root| self.transcripts(&root, &Problems::default())).unwrap_or_default();
        found.retain(|found| found.session == id && found.subagent.is_some() && found.path != file);
        found
    }

    fn place_for(&self, root: &Path, _project: &str, file: &Path) -> PathBuf {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        // The name goes on with the day: `rollout-2026-10-01T…`.
        let day = name.strip_prefix("rollout-").and_then(|rest| rest.get(..10)).unwrap_or_default();
        root.join(SESSIONS).join(PathBuf::from_iter(day.split('-'))).join(&*name)
    }

    fn folder_of(&self, _main: &Path) -> Option<PathBuf> {
        None
    }

    fn saved_outputs(&self, _transcript: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn is_log(&self, path: &Path) -> bool {
        path::has_extension(&compressed::uncompressed_name(path), "jsonl")
    }
}

/// Other programs have a `sessions` folder too. Codex's is empty, or holds years or rollouts.
fn looks_like_a_root(folder: &Path) -> bool {
    let is_codexs = |name: &str| name.starts_with("rollout-") || (name.len() == 4 && name.parse::<u16>().is_ok());
    let Ok(entries) = folder.join(SESSIONS).read_dir() else {
        return folder.join(ARCHIVED_SESSIONS).is_dir();
    };
    let names: Vec<String> = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.is_empty() || names.iter().any(|name| is_codexs(name))
}

fn rollout_files(root: &Path, problems: &Problems) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in [SESSIONS, ARCHIVED_SESSIONS].iter().flat_map(|name| walk::files_below(&root.join(name), problems)) {
        let plain = compressed::uncompressed_name(entry.path());
        // Codex unpacks a compressed rollout when it goes on with the thread, and then the plain one counts.
        let is_superseded = plain != entry.path() && plain.is_file();
        // macOS leaves `._` files on foreign disks.
        if path::has_extension(&plain, "jsonl")
            && !is_superseded
            && !entry.file_name().to_string_lossy().starts_with("._")
        {
            files.push(entry.into_path());
        } else {
            log::debug!("skipped {}: it is no current rollout", entry.path().display());
        }
    }
    files
}

impl Rollout {
    fn read(path: PathBuf) -> Rollout {
        // The name is `rollout-TIME-ID`, perhaps with `_ID` after it.
        let stem = compressed::uncompressed_name(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (name, version) = match stem.rsplit_once('_') {
            Some((name, version)) if version.len() == UUID_LENGTH => (name, Some(version.to_owned())),
            _ => (stem.as_str(), None),
        };
        let id_in_name = name.get(name.len().saturating_sub(UUID_LENGTH)..).unwrap_or(name);
        let first_record = peek(&Codex, &path, |event| Some(event.source().to_owned())).unwrap_or_default();
        let record = Json::parsed(&first_record).members();
        let meta = if record.get("type").is(kinds::SESSION_META) {
            record.get("payload").members()
        } else {
            Default::default()
        };
        let spawned_by = meta.get("source").get("subagent").get("thread_spawn").get("parent_thread_id");
        let parent =
            [meta.get("session_id"), meta.get("parent_thread_id"), spawned_by].into_iter().filter_map(Json::words);
        let thread = meta.get("id").words().map_or(id_in_name.to_owned(), String::from);
        Rollout {
            parent: parent.map(String::from).find(|parent| *parent != thread),
            is_subagent: Driver::of(meta.get("source")) == Driver::ParentAgent,
            // A fork with a `history_base` points at its parent's file, and copies nothing.
            copied_from: meta
                .get("forked_from_id")
                .words()
                .filter(|_| !meta.get("history_base").is_set())
                .map(String::from),
            is_bare: kinds::is_of_the_bare_dialect(&first_record),
            thread,
            version,
            path,
        }
    }
}

/// A subagent belongs to the main thread at the top of its chain of parents.
fn as_transcripts(
    rollouts: &[Rollout],
    titles: &FastMap<String, String>,
    imports: &FastMap<String, String>,
) -> Vec<FoundTranscript> {
    let subagents = rollouts.iter().filter(|rollout| rollout.is_subagent);
    let parents: FastMap<&str, &str> =
        subagents.filter_map(|rollout| Some((rollout.thread.as_str(), rollout.parent.as_deref()?))).collect();
    // The ids in the names of a thread's further files begin with their time, so they sort in order.
    let mut first_versions: FastMap<&str, &Option<String>> = FastMap::default();
    for rollout in rollouts {
        let first = first_versions.entry(&rollout.thread).or_insert(&rollout.version);
        *first = std::cmp::min(*first, &rollout.version);
    }
    let mut found = Vec::new();
    for rollout in rollouts {
        let chain = std::iter::successors(Some(rollout.thread.as_str()), |thread| parents.get(thread).copied());
        found.push(FoundTranscript {
            path: rollout.path.clone(),
            session: chain.take(DEEPEST_SUBAGENT).last().unwrap_or_default().to_owned(),
            subagent: if rollout.is_subagent { Some(rollout.thread.clone()) } else { None },
            // With its first file gone, the next file of a reverted thread stands for it.
            version: rollout.version.clone().filter(|_| *first_versions[rollout.thread.as_str()] != rollout.version),
            title: titles.get(&rollout.thread).cloned(),
            copied_from: rollout.copied_from.clone().or_else(|| imports.get(&rollout.thread).cloned()),
        });
    }
    found
}

/// The titles in the root's index, by thread. The last entry for a thread wins, and the index need not exist.
fn titles(root: &Path, problems: &Problems) -> FastMap<String, String> {
    let mut titles = FastMap::default();
    for entry in walk::text_if_any(&root.join(INDEX), problems).lines().map(|line| Json::parsed(line.trim()).members())
    {
        if let (Some(id), Some(title)) = (entry.get("id").words(), entry.get("thread_name").words()) {
            titles.insert(id.into_owned(), title.into_owned());
        }
    }
    titles
}

/// By thread, the id of the session of Claude Code that it was imported from.
fn imports(root: &Path, problems: &Problems) -> FastMap<String, String> {
    let text = walk::text_if_any(&root.join(IMPORTS), problems);
    let thread_and_session = |import: Json| {
        let source = import.get("source_path").words()?;
        let session = source.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")?;
        Some((import.get("imported_thread_id").words()?.into_owned(), session.to_owned()))
    };
    Json::parsed(text.trim_start()).get("records").items().into_iter().filter_map(thread_and_session).collect()
}
