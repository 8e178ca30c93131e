//! Which lines can be skipped unparsed, for each thing that a query may want.
//!
//! Every name here comes from the module that interprets it, so that the two cannot drift apart.
//! The property tests in `tests.rs` hold each prefilter to a plain read.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::edit::{EDIT_TOOLS, SHELL_CHANGES};
use super::kinds::{ASSISTANT, COST_STATE, LABEL_TYPES, QUEUE_OPERATION, USER};
use super::parts::OTHER_SOURCES;
use super::reply::{SEARCH_KEYS, SEARCH_OUTPUT};
use super::sighting::{READ_TOOL, SIGHTING_TYPES};
use super::tool::{ANSWER_KEYS, ANSWERED, PLAN_TOOLS, REFUSAL_START, SHELL_TOOLS, SUBAGENT_TOOLS};
use crate::agent::want::TrafficTest;
use crate::agent::{Topic, Want};
use crate::basics::text::byte_pattern;
use crate::jsonl::{ESCAPED_ASCII, Prefilter};

pub fn for_want(want: &Want) -> Prefilter {
    let mut needles = want.needles(names_for);
    if want.includes(Topic::Bills) {
        needles.add_fragment(SEARCH_OUTPUT);
    }
    want.prefilter_with::<ClaudeTraffic>(needles)
}

/// A line with `topic` holds one of these as a whole JSON string.
fn names_for(topic: Topic) -> Vec<&'static str> {
    match topic {
        // These are roles as well as types, so a line that has lost either one is still seen, and its drift reported.
        Topic::Messages => vec![USER, ASSISTANT],
        Topic::Bills => [&[ASSISTANT, COST_STATE][..], &SEARCH_KEYS].concat(),
        Topic::Labels => LABEL_TYPES.to_vec(),
        Topic::Conversation => [&[USER, ASSISTANT, QUEUE_OPERATION][..], &OTHER_SOURCES].concat(),
        Topic::Edits => [&EDIT_TOOLS[..], &[SHELL_CHANGES]].concat(),
        Topic::ShellCalls => SHELL_TOOLS.to_vec(),
        Topic::Sightings => [&[READ_TOOL][..], &SIGHTING_TYPES].concat(),
    }
}

/// Tells Claude Code's ordinary tool traffic by its raw bytes.
struct ClaudeTraffic;

impl TrafficTest for ClaudeTraffic {
    /// The log of a request names every role and tool, and so passes every sieve.
    fn is_bookkeeping(line: &[u8]) -> bool {
        static GLUED_RECORD: LazyLock<Regex> = LazyLock::new(|| {
            let names = [&["uuid", QUEUE_OPERATION, COST_STATE][..], &LABEL_TYPES].concat();
            byte_pattern(&format!(r#""(?:{})"|{ESCAPED_ASCII}"#, names.join("|")))
        });
        line.starts_with(br#"{"type":"api-request"#) && !GLUED_RECORD.is_match(line)
    }

    fn is_ordinary_call_or_result(line: &[u8]) -> bool {
        let mut marks = MARKS.find_iter(line);
        let Some(message) = marks.next().filter(|mark| mark.as_bytes().starts_with(b"\"message")) else {
            return false;
        };
        // The block must follow `message`, or it could be in a stub that a record of words is glued to.
        TOOL_BLOCK.is_match(&line[message.end()..]) && marks.next().is_none()
    }
}

/// Anything that could make a line more than one ordinary call or result. Such a line has just one
/// of these marks, which is its own `message`. A second `message` is another record, glued on.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let names = [
        &[QUEUE_OPERATION, SHELL_CHANGES][..],
        &OTHER_SOURCES,
        &LABEL_TYPES,
        &ANSWER_KEYS,
        &PLAN_TOOLS,
        &SUBAGENT_TOOLS,
    ];
    let mut marks: Vec<String> = names.concat().iter().map(|name| format!("\"{name}\"")).collect();
    marks.extend(ANSWERED.iter().chain([&REFUSAL_START]).map(|phrase| regex::escape(phrase)));
    marks.push(r#""(?:message|text|thinking)"[ \t\r]*:"#.into());
    marks.push(ESCAPED_ASCII.into());
    byte_pattern(&marks.join("|"))
});

static TOOL_BLOCK: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r#""type"[ \t\r]*:[ \t\r]*"tool_(?:use|result)""#));
