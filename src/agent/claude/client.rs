//! Claude Code as a program: its names, its command line and its models' ids.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Claude;
use super::layout::PROJECTS;
use crate::agent::{Cleanup, Client, ModelKey, Names, Worktree};
use crate::basics::text::pattern;

static NAMES: Names = Names {
    id: "claude",
    product: "Claude Code",
    assistant: "Claude",
    root_variable: "CLAUDE_CONFIG_DIR",
    default_root: ".claude",
    logs_folder: PROJECTS,
    shortest_id: 8,
};

/// What Bedrock and Vertex put before a model's id, and the date, version and `[1m]` that can follow it.
static WRAPPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
          ^ (?: arn:[^/]*/ )? (?: [a-z-]+\. )? anthropic\.
        | ^ (?: projects/.*/ )? publishers/anthropic/models/
        | (?: -v[0-9]+ )? (?: [-@][0-9]{8} )? (?: -v[0-9]+ (?: :[0-9]+ )? )? (?: \[1m\] )? $",
    )
});

/// The `us.` or `global.` that Bedrock puts first.
static BEDROCK_REGION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|/)([a-z-]+)\.anthropic\."));

impl Client for Claude {
    fn names(&self) -> &'static Names {
        &NAMES
    }

    fn runs_to_resume(&self, id: &str, _transcript: &Path) -> Vec<Vec<String>> {
        // An id is a file's name, and one that starts with a dash must not become a flag.
        vec![if id.starts_with('-') { vec![format!("--resume={id}")] } else { vec!["--resume".into(), id.into()] }]
    }

    fn arguments_to_start(&self, prompt: &str, folder: &Path) -> Vec<String> {
        // `--add-dir` would open with a question about trust. This rule names the folder by its random name alone,
        // which is spelt the same on every system. The flag takes every argument that follows it.
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        vec![prompt.into(), "--allowedTools".into(), format!("Read(//**/{name}/*)")]
    }

    fn worktree_at(&self, folder: &str) -> Option<Worktree> {
        static WORKTREES: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)[/\\]\.claude[/\\]worktrees[/\\]"));
        Some(Worktree::OfFolder(folder[..WORKTREES.find(folder)?.start()].to_owned()))
    }

    fn is_own_file(&self, path: &str) -> bool {
        // Plans lie in the root, memory notes beside a project's logs, and scratch files in a temporary folder.
        static OWN: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"/\.claude[^/]*/plans/|/projects/[^/]*-[^/]*/memory/|/te?mp/claude(?:-[0-9]+)?/")
        });
        OWN.is_match(&crate::basics::path::folded(path))
    }

    fn price_table(&self) -> &'static str {
        include_str!("prices.json")
    }

    fn model_key(&self, model: &str) -> ModelKey {
        let model = model.trim().to_lowercase();
        // Another vendor's `-v3` is part of its name.
        let bare_id = if model.contains("claude") {
            WRAPPING.replace_all(&model, "")
        } else {
            model.trim_end_matches("[1m]").into()
        };
        let is_regional = BEDROCK_REGION.captures(&model).is_some_and(|found| &found[1] != "global");
        ModelKey { bare_id: bare_id.into_owned(), is_regional }
    }

    fn cleanup(&self) -> Option<&dyn Cleanup> {
        Some(self)
    }
}
