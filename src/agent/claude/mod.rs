//! Claude Code. No module outside this folder names one of its fields, tags, tools or folders.
//!
//! | To change | Look in |
//! |---|---|
//! | Where the logs are | `roots`, `layout`, `file_kind`, `history` |
//! | Which fields are read, and which types are known | `record`, `kinds`, `drift` |
//! | Who said what | `author`, `parts`, `wrapping`, `tool`, `queue`, and `prefilter` beside them |
//! | Edits and tokens | `edit`, `reply`, `prices.json` |
//! | Reads, attached files and backups | `sighting` |
//! | Resuming, and the cleanup | `client`, `cleanup` |

mod author;
mod cleanup;
mod client;
mod drift;
mod edit;
mod event;
mod file_kind;
mod history;
mod kinds;
mod layout;
mod parts;
mod prefilter;
mod presentation;
mod queue;
mod record;
mod reply;
mod roots;
mod sighting;
mod tool;
mod wrapping;

use std::path::{Path, PathBuf};

use super::{
    Agent, Decoder, FileContext, FoundTranscript, Home, Layout, LogFormat, RebuiltTranscript, UsualRoot, Want,
};
use crate::basics::problems::Problems;
use crate::jsonl::{Json, Prefilter};
use crate::model::Event;

/// Anthropic's Claude Code.
pub struct Claude;

impl Agent for Claude {}

impl Layout for Claude {
    fn usual_roots(&self, home: &Home, problems: &Problems) -> Vec<UsualRoot> {
        roots::usual(home, problems)
    }

    fn usual_places(&self, home: &Home) -> Vec<PathBuf> {
        roots::usual_places(home)
    }

    fn root_at(&self, folder: &Path) -> Option<PathBuf> {
        roots::at(folder)
    }

    fn root_holding(&self, file: &Path) -> Option<PathBuf> {
        roots::holding(file)
    }

    fn transcripts(&self, root: &Path, problems: &Problems) -> Vec<FoundTranscript> {
        layout::transcripts(root, problems)
    }

    fn rebuilt_transcripts(
        &self,
        root: &Path,
        is_known: &dyn Fn(&str) -> bool,
        problems: &Problems,
    ) -> Vec<RebuiltTranscript> {
        history::rebuilt(root, is_known, problems)
    }

    fn session_id_of(&self, file: &Path) -> String {
        layout::session_id_of(file)
    }

    fn subagents_beside(&self, file: &Path, problems: &Problems) -> Vec<FoundTranscript> {
        layout::subagents_beside(file, problems)
    }

    fn place_for(&self, root: &Path, project: &str, file: &Path) -> PathBuf {
        layout::place_for(root, project, file)
    }

    fn folder_of(&self, main: &Path) -> Option<PathBuf> {
        Some(main.with_extension("")).filter(|folder| folder.is_dir())
    }

    fn saved_outputs(&self, transcript: &Path) -> Vec<PathBuf> {
        layout::saved_outputs(transcript)
    }

    fn backup_folder(&self, root: &Path, session: &str) -> Option<PathBuf> {
        Some(root.join(layout::BACKUPS).join(session))
    }

    fn is_log(&self, path: &Path) -> bool {
        layout::is_log(path)
    }
}

impl LogFormat for Claude {
    fn decoder(&self, context: FileContext) -> Box<dyn Decoder> {
        Box::new(ClaudeDecoder { title: context.title.map(String::from) })
    }

    fn prefilter(&self, want: &Want) -> Prefilter {
        prefilter::for_want(want)
    }

    fn is_record(&self, object: &str, before: &str) -> bool {
        kinds::is_record(object, before)
    }

    fn is_own_record(&self, json: &str) -> bool {
        Json::parsed(json).get("sessionId").is_string()
    }

    fn shares_events_between_sessions(&self) -> bool {
        true
    }

    fn has_independent_records(&self) -> bool {
        true
    }

    fn goes_on_in_further_files(&self) -> bool {
        false
    }

    fn describe_type(&self, name: &str) -> Option<&'static str> {
        kinds::describe_type(name)
    }
}

/// Each of Claude Code's records stands alone, so there is little to remember between lines.
struct ClaudeDecoder {
    /// It is kept until the first event takes it.
    title: Option<String>,
}

impl Decoder for ClaudeDecoder {
    fn decode(&mut self, json: &str, line: u64, visit: &mut dyn FnMut(&dyn Event)) -> bool {
        event::parse(json, line, |event| {
            event.title_from_elsewhere = self.title.take();
            visit(event);
        })
    }
}

#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;
