//! The figures that `stats` gives.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::basics::time::Day;
use crate::query::census::Census;
use crate::query::maskable;

/// The selected logs, and the work in them.
#[derive(Default, Serialize)]
pub struct StatsResponse {
    /// How many main transcripts there are, with or without a conversation.
    pub sessions: u64,
    pub files: u64,
    pub size: SessionSizes,
    #[serde(flatten)]
    pub census: Census,
    pub prompts: u64,
    pub replies: u64,
    pub tool_calls: u64,
    pub tools: BTreeMap<String, u64>,
    /// It includes the refusals.
    pub tool_errors: u64,
    pub rejections: u64,
    pub interrupts: u64,
    pub roots: Vec<RootShare>,
    pub projects: Vec<Share>,
    pub active_seconds: u64,
    /// The projects again, with subfolders and worktrees under their repositories.
    pub repositories: Vec<RepositoryShare>,
    #[serde(skip)]
    pub without_conversation: u64,
    /// The short id of the largest session.
    #[serde(skip)]
    pub largest: Option<String>,
    #[serde(skip)]
    pub prompts_by_day: BTreeMap<Day, u64>,
}

maskable!(StatsResponse { census, roots, projects, repositories } except {
    sessions, files, size, prompts, replies, tool_calls, tools, tool_errors, rejections, interrupts, active_seconds,
    without_conversation, largest, prompts_by_day,
});

/// The sizes of the sessions, in whole bytes.
#[derive(Default, Serialize)]
pub struct SessionSizes {
    pub mean: u64,
    pub median: u64,
    pub max: u64,
}

/// How much of the logs belongs to one root or project.
#[derive(Clone, Default, Serialize)]
pub struct Share {
    pub path: String,
    pub sessions: u64,
    pub prompts: u64,
    pub bytes: u64,
}

maskable!(Share { path } except { sessions, prompts, bytes });

/// How much of the logs lies in one root.
#[derive(Serialize)]
pub struct RootShare {
    #[serde(flatten)]
    pub share: Share,
    pub agent: &'static str,
}

maskable!(RootShare { share } except { agent });

/// How much of the logs and of the active time belongs to one repository.
#[derive(Serialize)]
pub struct RepositoryShare {
    #[serde(flatten)]
    pub share: Share,
    pub active_seconds: u64,
}

maskable!(RepositoryShare { share } except { active_seconds });

impl SessionSizes {
    pub(super) fn of(mut sizes: Vec<u64>) -> SessionSizes {
        sizes.sort_unstable();
        let Some(&max) = sizes.last() else {
            return SessionSizes::default();
        };
        let count = sizes.len();
        let median = (sizes[(count - 1) / 2] + sizes[count / 2]) / 2;
        SessionSizes { mean: sizes.iter().sum::<u64>() / count as u64, median, max }
    }
}

impl Share {
    pub(super) fn empty(path: &str) -> Share {
        Share { path: path.to_owned(), ..Share::default() }
    }

    pub(super) fn add(&mut self, other: &Share) {
        self.sessions += other.sessions;
        self.prompts += other.prompts;
        self.bytes += other.bytes;
    }
}
