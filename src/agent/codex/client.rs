//! Codex as a program: its names, its command line and its models' ids.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Codex;
use super::layout::{ARCHIVED_SESSIONS, DEFAULT_ROOT, SESSIONS};
use crate::agent::{Cleanup, Client, ModelKey, Names, Worktree};
use crate::basics::path;
use crate::basics::text::pattern;

static NAMES: Names = Names {
    id: "codex",
    product: "Codex",
    assistant: "Codex",
    root_variable: "CODEX_HOME",
    default_root: DEFAULT_ROOT,
    logs_folder: SESSIONS,
    // An id begins with its time. Eight characters are the same for a whole minute, and thirteen for a millisecond.
    shortest_id: 13,
};

impl Client for Codex {
    fn names(&self) -> &'static Names {
        &NAMES
    }

    fn runs_to_resume(&self, id: &str, transcript: &Path) -> Vec<Vec<String>> {
        // An id comes from a file, and one that starts with a dash must not become a flag.
        let run = |command: &str| {
            if id.starts_with('-') {
                vec![command.into(), "--".into(), id.into()]
            } else {
                vec![command.into(), id.into()]
            }
        };
        // Codex refuses to resume a thread that it has archived.
        let is_archived = transcript.ancestors().any(|folder| folder.ends_with(ARCHIVED_SESSIONS));
        if is_archived { vec![run("unarchive"), run("resume")] } else { vec![run("resume")] }
    }

    /// Codex's sandbox lets it read any folder.
    fn arguments_to_start(&self, prompt: &str, _folder: &Path) -> Vec<String> {
        vec![prompt.into()]
    }

    fn worktree_at(&self, folder: &str) -> Option<Worktree> {
        static WORKTREE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"[/\\]\.codex[/\\]worktrees[/\\][^/\\]+[/\\][^/\\]+"));
        Some(Worktree::NamedAs(folder[..WORKTREE.find(folder)?.end()].to_owned()))
    }

    fn is_own_file(&self, path: &str) -> bool {
        path::folded(path).contains("/.codex/memories/")
    }

    fn price_table(&self) -> &'static str {
        include_str!("prices.json")
    }

    fn model_key(&self, model: &str) -> ModelKey {
        static WRAPPING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^openai[/.]|-[0-9]{4}-[0-9]{2}-[0-9]{2}$"));
        ModelKey { bare_id: WRAPPING.replace_all(&model.trim().to_lowercase(), "").into_owned(), is_regional: false }
    }

    /// Codex deletes no logs.
    fn cleanup(&self) -> Option<&dyn Cleanup> {
        None
    }
}
