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

/// How an agent tells by a line's raw bytes that it can be skipped. In doubt, the answer is false.
pub(super) trait TrafficTest {
    /// Whether `line` only repeats the conversation for the client's own ends, so that no want is for it.
    fn is_bookkeeping(_line: &[u8]) -> bool {
        false
    }

    /// A call that holds a plan or a subagent's task is not ordinary, and nor is a result that holds the person's words.
    fn is_ordinary_call_or_result(line: &[u8]) -> bool;
}

/// The lines that a query needs parsed: those with any of some topics or words. It may be given others too.
#[derive(Default)]
pub struct Want {
    topics: Vec<Topic>,
    words: Vec<String>,
    are_file_names: bool,
    skips_tool_traffic: bool,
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

    /// Leaves out the ordinary tool calls and results, which are most of a log.
    pub fn without_tool_traffic(self) -> Want {
        Want { skips_tool_traffic: true, ..self }
    }

    pub(super) fn includes(&self, topic: Topic) -> bool {
        self.topics.contains(&topic)
    }

    /// The prefilter that passes the lines with `needles`, except for the tool traffic that is not wanted.
    pub(super) fn prefilter_with<T: TrafficTest>(&self, needles: Needles) -> Prefilter {
        let is_irrelevant: fn(&[u8]) -> bool = if self.skips_tool_traffic {
            |line| T::is_bookkeeping(line) || T::is_ordinary_call_or_result(line)
        } else if self.topics.is_empty() {
            |_| false
        } else {
            T::is_bookkeeping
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
