//! What a query wants from a log. Each agent turns that into a prefilter of its own.

use std::sync::OnceLock;

use super::{ALL, Agent};
use crate::jsonl::{Needles, Prefilter};

/// A kind of thing that events hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// The events for which `is_message` is true.
    Messages,
    /// The events that have a bill or a running total.
    Bills,
    Labels,
    /// The events that have parts, or that are steps of the input queue.
    Conversation,
    /// The calls that edit files, and the results that record edits of their own.
    Edits,
    /// The calls that run a shell command.
    ShellCalls,
    /// The calls of the tool that reads files, and the events that have sightings.
    Sightings,
}

/// Which ordinary tool calls and results are wanted. They are most of a log.
///
/// A call that holds a plan or a subagent's task is not ordinary, and nor is a result that holds the person's words.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ToolTraffic {
    #[default]
    All,
    /// The calls that edit a file or run a command, and the results that record edits of their own.
    /// The assistant's thinking is left out too.
    Calls,
    /// Of those calls, only the ones that edit a file, run git or open a pull request.
    Changes,
    None,
}

/// How an agent tells ordinary tool traffic by a line's raw bytes. In doubt, the answer is false.
pub(super) trait TrafficTest {
    /// Whether `line` only repeats the conversation for the client's own ends, so that no want is for it.
    fn is_bookkeeping(_line: &[u8]) -> bool {
        false
    }

    fn is_ordinary_result(line: &[u8]) -> bool;

    fn is_ordinary_call_or_result(line: &[u8]) -> bool;

    /// Whether `line` is an ordinary result, an ordinary call that neither edits nor runs a command, or only thinking.
    fn neither_edits_nor_runs(line: &[u8]) -> bool {
        Self::is_ordinary_result(line)
    }

    /// Whether `line` is an ordinary result, an ordinary call that neither edits nor publishes, or only thinking.
    fn changes_nothing(line: &[u8]) -> bool {
        Self::is_ordinary_result(line)
    }
}

/// The lines that a query needs parsed: those with any of some topics or words. It may be given others too.
#[derive(Default)]
pub struct Want {
    topics: Vec<Topic>,
    words: Vec<String>,
    are_file_names: bool,
    tool_traffic: ToolTraffic,
    /// Each agent's prefilter is compiled when it is first needed.
    prefilters: [OnceLock<Prefilter>; ALL.len()],
}

impl Want {
    /// Wants the events that hold any of `topics`.
    pub fn topics(topics: &[Topic]) -> Want {
        Want { topics: topics.to_vec(), ..Want::default() }
    }

    /// Wants the events whose text holds any of `words`, in any case or width. With no words, it wants every event.
    pub fn words(words: &[String]) -> Want {
        Want { words: words.to_vec(), ..Want::default() }
    }

    /// Wants the events that name a file with one of these `names`, in a text or in a key.
    pub fn file_names(names: &[String]) -> Want {
        Want { are_file_names: true, ..Want::words(names) }
    }

    pub fn with_tool_traffic(self, tool_traffic: ToolTraffic) -> Want {
        Want { tool_traffic, ..self }
    }

    pub(super) fn includes(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    /// The prefilter that passes the lines with `needles`, except for the tool traffic that is not wanted.
    pub(super) fn prefilter_with<T: TrafficTest>(&self, needles: Needles) -> Prefilter {
        let is_irrelevant: fn(&[u8]) -> bool = match self.tool_traffic {
            ToolTraffic::All if self.topics.is_empty() => |_| false,
            ToolTraffic::All => T::is_bookkeeping,
            ToolTraffic::Calls => |line| T::is_bookkeeping(line) || T::neither_edits_nor_runs(line),
            ToolTraffic::Changes => |line| T::is_bookkeeping(line) || T::changes_nothing(line),
            ToolTraffic::None => |line| T::is_bookkeeping(line) || T::is_ordinary_call_or_result(line),
        };
        Prefilter { sieve: needles.into_sieve(), is_irrelevant }
    }

    /// The needles for the words, and for each topic the names that `names_for` gives.
    pub(super) fn needles(&self, names_for: impl Fn(Topic) -> Vec<&'static str>) -> Needles {
        let mut needles = Needles::default();
        if self.topics.is_empty() && self.words.is_empty() {
            needles.add_every_line();
        }
        for &topic in &self.topics {
            needles.add_names(&names_for(topic));
        }
        for word in &self.words {
            if self.are_file_names { needles.add_file_name(word) } else { needles.add_word(word) }
        }
        needles
    }

    /// The prefilter of the agent at `position` in [`ALL`].
    pub(super) fn prefilter(&self, position: usize) -> &Prefilter {
        let agent: &dyn Agent = ALL[position];
        self.prefilters[position].get_or_init(|| agent.prefilter(self))
    }
}
