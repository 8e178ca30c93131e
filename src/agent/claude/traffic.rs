//! Telling, without parsing, a line that is one ordinary tool call or result and nothing else.
//!
//! Such lines are most of a log, and hold no words of the person or the assistant.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::sieve::ESCAPED_NAME;
use super::tool::{AGENT_TOOLS, ANSWERED, PLAN_TOOLS, REFUSALS};

/// Anything that could make a line more than that. An ordinary line has one of them, its own
/// `message`; a second `message` is another record, glued on.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let names = ["answers", "queued_command", "queue-operation", "local_command", "summary", "relocated"];
    let strings = names.iter().chain(&PLAN_TOOLS).chain(&AGENT_TOOLS).map(|name| format!("\"{name}\""));
    let phrases = ANSWERED.iter().chain(&REFUSALS).map(|phrase| regex::escape(phrase));
    let others = [r#""(?:message|text|thinking)"[ \t\r]*:"#, "-title\"", ESCAPED_NAME].map(String::from);
    Regex::new(&strings.chain(phrases).chain(others).collect::<Vec<_>>().join("|"))
        .expect("a built-in pattern is valid")
});

static TOOL_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""type"[ \t\r]*:[ \t\r]*"tool_(?:use|result)""#).expect("a built-in pattern is valid")
});

pub fn is_ordinary(line: &[u8]) -> bool {
    let mut marks = MARKS.find_iter(line);
    // The block must follow `message`, or it could be in a stub that a record of words is glued to.
    let own_message = marks.next().filter(|mark| mark.as_bytes().starts_with(b"\"message"));
    own_message.is_some_and(|message| TOOL_BLOCK.is_match(&line[message.end()..])) && marks.next().is_none()
}
