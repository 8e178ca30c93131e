//! Which lines can be skipped unparsed, for each thing that a query may want.
//!
//! Every name here comes from the module that interprets it, so that the two cannot drift apart.
//! The property tests in `tests.rs` hold each prefilter to a plain read.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::call::{QUESTION_TOOL, SHELL_TOOLS, SUBAGENT_TOOL};
use super::kinds::{
    COMMAND_ITEM, COMPACTED, NAME_UPDATED, PATCH_ENDS, RESPONSE_ITEM, ROLLED_BACK, SUBAGENT_ITEM, TOKEN_COUNT,
    TURN_ABORTED, USAGE_RECORD, WEB_SEARCH,
};
use super::patch;
use super::result::ANSWERS;
use super::state::STATE_NAMES;
use crate::agent::want::TrafficTest;
use crate::agent::{Topic, Want};
use crate::basics::text::byte_pattern;
use crate::jsonl::{ESCAPED_ASCII, Prefilter};

pub fn for_want(want: &Want) -> Prefilter {
    let mut needles = want.needles(names_for);
    needles.add_names(&STATE_NAMES);
    if want.includes(Topic::Edits) {
        needles.add_fragment(patch::BEGINNING);
    }
    want.prefilter_with::<CodexTraffic>(needles)
}

/// A line with `topic` holds one of these as a whole JSON string, unless it is one that every prefilter passes.
fn names_for(topic: Topic) -> Vec<&'static str> {
    match topic {
        Topic::Messages => vec![RESPONSE_ITEM],
        Topic::Bills => vec![TOKEN_COUNT, USAGE_RECORD, WEB_SEARCH],
        Topic::Labels => vec![NAME_UPDATED],
        Topic::Conversation => {
            [&[RESPONSE_ITEM, COMMAND_ITEM, SUBAGENT_ITEM, TURN_ABORTED, ROLLED_BACK, COMPACTED][..], &PATCH_ENDS]
                .concat()
        }
        Topic::Edits => PATCH_ENDS.to_vec(),
        // Codex sees files only through the shell.
        Topic::ShellCalls | Topic::Sightings => [&SHELL_TOOLS[..], &[COMMAND_ITEM]].concat(),
    }
}

/// Anything that could make a line more than one ordinary call or result. Such a line has just one
/// of these marks, which is its own `payload`. A second `payload` is another record, glued on.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    byte_pattern(&format!(r#""payload"|"{SUBAGENT_TOOL}"|"{QUESTION_TOOL}"|"{ANSWERS}\\?"|{ESCAPED_ASCII}"#))
});

static CALL: LazyLock<Regex> = LazyLock::new(|| of_type(&format!("function_call|custom_tool_call|{COMMAND_ITEM}")));
static RESULT: LazyLock<Regex> =
    LazyLock::new(|| of_type("function_call_output|custom_tool_call_output|exec_command_end"));

/// An output that answers no call is input from an app.
static CALL_ID: LazyLock<Regex> = LazyLock::new(|| byte_pattern(r#""call_id"[ \t\r]*:[ \t\r]*""#));

fn of_type(names: &str) -> Regex {
    byte_pattern(&format!(
        r#"^[ \t\r]*:[ \t\r]*\{{(?:[^{{]*"item"[ \t\r]*:[ \t\r]*\{{)?[ \t\r]*"type"[ \t\r]*:[ \t\r]*"(?:{names})""#
    ))
}

/// Tells Codex's ordinary tool traffic by its raw bytes.
struct CodexTraffic;

impl TrafficTest for CodexTraffic {
    fn is_ordinary_call_or_result(line: &[u8]) -> bool {
        is_ordinary(line, &CALL) || (is_ordinary(line, &RESULT) && CALL_ID.is_match(line))
    }
}

/// Whether `line` is one record, whose payload starts as `kind` does, and nothing else.
/// The client writes a payload's type first. A line that is written otherwise is simply parsed.
fn is_ordinary(line: &[u8], kind: &Regex) -> bool {
    let mut marks = MARKS.find_iter(line);
    let Some(payload) = marks.next().filter(|mark| mark.as_bytes() == b"\"payload\"") else {
        return false;
    };
    kind.is_match(&line[payload.end()..]) && marks.next().is_none()
}
