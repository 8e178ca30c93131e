//! What the rest of cclog asks of an agent.

use std::path::{Path, PathBuf};

use super::want::Want;
use crate::basics::problems::Problems;
use crate::basics::time::Time;
use crate::jsonl::Prefilter;
use crate::model::Event;

/// A coding agent: where it keeps its logs, how it writes them, and how it is run.
pub trait Agent: Layout + LogFormat + Client + Sync {}

/// Where an agent keeps its logs.
pub trait Layout {
    /// The folders that are roots for someone who has set no variable of the agent's.
    fn usual_roots(&self, home: &Home, problems: &Problems) -> Vec<UsualRoot>;

    /// Where [`Layout::usual_roots`] looks, for a message that says that nothing was found.
    fn usual_places(&self, home: &Home) -> Vec<PathBuf>;

    /// The root that `folder` is, or whose folder of logs it is.
    fn root_at(&self, folder: &Path) -> Option<PathBuf>;

    /// The root that the transcript `file` lies in.
    fn root_holding(&self, file: &Path) -> Option<PathBuf>;

    /// Every transcript below `root`.
    fn transcripts(&self, root: &Path, problems: &Problems) -> Vec<FoundTranscript>;

    /// The prompts that `root` still has of the sessions whose ids `is_known` denies. Only a client that deletes
    /// transcripts has any.
    fn rebuilt_transcripts(
        &self,
        _root: &Path,
        _is_known: &dyn Fn(&str) -> bool,
        _problems: &Problems,
    ) -> Vec<RebuiltTranscript> {
        Vec::new()
    }

    /// The id of the session that the user means by naming `file`, which lies in no known root.
    fn session_id_of(&self, file: &Path) -> String;

    /// The transcripts of the subagents that belong with such a file.
    fn subagents_beside(&self, file: &Path, problems: &Problems) -> Vec<FoundTranscript>;

    /// Where in `root` the client would look for `file`, a main transcript of a session in `project`.
    fn place_for(&self, root: &Path, project: &str, file: &Path) -> PathBuf;

    /// The folder beside the main transcript `main` that holds the rest of its session, if there is one.
    fn folder_of(&self, main: &Path) -> Option<PathBuf>;

    /// The tool outputs that were too large for `transcript`, and that the client saved beside it.
    fn saved_outputs(&self, transcript: &Path) -> Vec<PathBuf>;

    /// The folder in `root` with the client's copies of the files that `session` edited, if it makes any.
    fn backup_folder(&self, _root: &Path, _session: &str) -> Option<PathBuf> {
        None
    }

    /// Whether `path` has the name or the place of a log, so that cclog must not write there.
    fn is_log(&self, path: &Path) -> bool;
}

/// How an agent writes its records.
pub trait LogFormat {
    /// A decoder for the start of a file.
    fn decoder(&self, context: FileContext) -> Box<dyn Decoder>;

    /// A prefilter that passes at least the lines that could hold what is wanted.
    fn prefilter(&self, want: &Want) -> Prefilter;

    /// Whether an object on a damaged line is a record. See [`crate::jsonl::Consumer::is_record`].
    fn is_record(&self, object: &str, before: &str) -> bool;

    /// Whether the line `json` shows that this agent wrote the file, and no other.
    fn is_own_record(&self, json: &str) -> bool;

    /// Whether an event can have the identity of one in another session, as in a fork's copy of its history.
    fn shares_events_between_sessions(&self) -> bool;

    /// Whether a record means the same without the lines before it, so that a file can be read in pieces.
    fn has_independent_records(&self) -> bool;

    /// Whether a further file of a thread goes on where the one before it stops, and is no other version of that.
    fn goes_on_in_further_files(&self) -> bool;

    /// A few words on a type of event. It is `None` for a type that cclog does not know.
    fn describe_type(&self, name: &str) -> Option<&'static str>;
}

/// Turns the records of one file into events. It holds whatever earlier lines say about later ones.
pub trait Decoder: Send + Sync {
    /// Gives `visit` the event in `json`, which is lent because it is too large to move about.
    /// It is false unless `json` is exactly one JSON object.
    fn decode(&mut self, json: &str, line: u64, visit: &mut dyn FnMut(&dyn Event)) -> bool;
}

/// What is known of a transcript from outside it.
#[derive(Clone, Copy, Default)]
pub struct FileContext<'a> {
    /// The title from [`FoundTranscript`], which the file's first event will have as a label.
    pub title: Option<&'a str>,
    pub copied: CopiedHistory,
    /// The root that the file lies in, where the client may keep what a record only points to.
    pub root: Option<&'a Path>,
}

/// What has become of the history that a transcript starts with a copy of. See [`FoundTranscript::copied_from`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CopiedHistory {
    /// The transcript is not known to have such a copy.
    #[default]
    None,
    /// The original is among the logs, so the copy says nothing.
    OriginalIsRead,
    /// The copy is all that is left.
    OriginalIsGone,
}

/// The agent as a program that people run and pay for.
pub trait Client {
    fn names(&self) -> &'static Names;

    /// The runs of the program, each by its arguments, that make it go on with the session `id` in `transcript`.
    fn runs_to_resume(&self, id: &str, transcript: &Path) -> Vec<Vec<String>>;

    /// The arguments that start a new session on `prompt`, in which the program may read `folder` without asking.
    fn arguments_to_start(&self, prompt: &str, folder: &Path) -> Vec<String>;

    /// What the path of a working directory says, if it lies in a worktree that the client made.
    fn worktree_at(&self, folder: &str) -> Option<Worktree>;

    /// Whether an edited file is one of the client's own notes, plans or scratch files, and no part of the user's work.
    fn is_own_file(&self, path: &str) -> bool;

    /// The list prices of its models, as JSON in the form that `query/usage/prices.rs` reads.
    fn price_table(&self) -> &'static str;

    /// How the price table knows the model that a log calls `model`.
    fn model_key(&self, model: &str) -> ModelKey;

    /// Its cleanup of old logs, if it has one.
    fn cleanup(&self) -> Option<&dyn Cleanup>;
}

/// A client's habit of deleting old logs, which `doctor` warns of and `archive` gets round.
pub trait Cleanup {
    /// How long the client keeps the logs in `root` when it is started in `project`, or in a folder with no settings.
    fn retention(&self, root: &Path, project: Option<&Path>, problems: &Problems) -> Retention;

    /// The time from which the client may delete `transcript`. It is `None` if the client keeps it for ever.
    fn deadline(&self, retention: &Retention, transcript: &Path) -> Option<Time>;

    /// The files besides transcripts that are deleted with `transcript`, by their paths from its folder.
    fn companions(&self, transcript: &Path) -> Vec<PathBuf>;

    /// What the user can do to keep logs for longer, as the end of a sentence.
    fn advice(&self, retention: &Retention) -> &'static str;

    /// Every file below `root` that belongs to a session.
    fn files_at_risk(&self, root: &Path, problems: &Problems) -> Vec<PathBuf>;

    /// The name of something in `folder` that suggests that the client uses it.
    fn sign_of_use(&self, folder: &Path) -> Option<&'static str>;
}

/// For how many days a client keeps logs. `None` is for ever.
#[derive(Clone, Debug, PartialEq)]
pub struct Retention {
    pub days: Option<f64>,
    /// The same for the sessions of its desktop app.
    pub desktop_days: Option<f64>,
    /// The project whose own settings gave `days`, if one did. They still apply to every log in the root.
    pub project: Option<PathBuf>,
}

/// What an agent and its parts are called.
#[derive(Debug, PartialEq)]
pub struct Names {
    /// Its name in JSON and in flags, which is also the name of its program.
    pub id: &'static str,
    /// Its name in a sentence.
    pub product: &'static str,
    /// The name over the assistant's words in a conversation.
    pub assistant: &'static str,
    /// The environment variable that tells it where its root is.
    pub root_variable: &'static str,
    /// The folder in the home folder that is its root without that variable.
    pub default_root: &'static str,
    /// The folder in a root that holds the logs.
    pub logs_folder: &'static str,
    /// How many characters of a session's id are shown at least, so that a reference stays unique as sessions are added.
    pub shortest_id: usize,
}

/// The home folder in which to look for roots.
pub struct Home {
    pub folder: PathBuf,
    /// The folder for programs' settings, which is `.config` there unless a variable says otherwise.
    pub config_folder: PathBuf,
}

/// A root that was found by looking in the usual places.
pub struct UsualRoot {
    pub folder: PathBuf,
    pub source: RootSource,
}

/// How a root was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootSource {
    /// The agent's own variable names it, so this is where the client writes now.
    AgentVariable,
    /// `CCLOG_ROOTS` names it.
    RootsVariable,
    Home,
    Xdg,
    /// Another app runs the client with a root of its own.
    App,
    Flag,
}

/// A transcript, and the session that it belongs to.
#[derive(Debug, PartialEq)]
pub struct FoundTranscript {
    pub path: PathBuf,
    pub session: String,
    /// The subagent's id. It is `None` for a main transcript.
    pub subagent: Option<String>,
    /// What tells it from the current file of the same thread, if it is an earlier or a set-aside one.
    pub version: Option<String>,
    /// A title for the session that the client keeps outside the transcript.
    pub title: Option<String>,
    /// The session or subagent whose history it starts with, in a copy that has lost its ids and its times.
    pub copied_from: Option<String>,
}

/// What stands in for a transcript that is gone: the session's prompts, as records of the agent's.
#[derive(Debug)]
pub struct RebuiltTranscript {
    pub session: String,
    /// The file that the prompts were taken from.
    pub source: PathBuf,
    pub text: String,
}

/// The repository that a worktree belongs to, as far as the worktree's path tells.
#[derive(Debug, PartialEq)]
pub enum Worktree {
    /// The repository is in this folder.
    OfFolder(String),
    /// The repository is elsewhere, in a folder with the same name as this one.
    NamedAs(String),
}

/// A model's id as a price table has it.
#[derive(Debug, PartialEq)]
pub struct ModelKey {
    /// The id in lower case, without a date or a cloud's wrapping.
    pub bare_id: String,
    /// Whether the wrapping names a cloud's endpoint for one region, which costs more.
    pub is_regional: bool,
}
