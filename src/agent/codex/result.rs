//! Tool results: the response items whose type ends in `_output`.
//!
//! No field says that a call failed. The client tells the model in words, and so those are read.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;

use super::event::CodexEvent;
use super::execution::{PatchEnd, is_failing_status};
use super::wrapping::text_of;
use crate::basics::text::pattern;
use crate::jsonl::Json;
use crate::model::{Answer, CallId, Edit, EditsWanted, Event, FileView, Identity, Outcome, ReadRequest, ToolResult};

/// The key under which the person's answers to questions come back.
pub const ANSWERS: &str = "answers";
const PATCH_APPLIED: &str = "Success. Updated the following files:";
/// How the output starts of a call that could not run at all.
const FAILURES: [&str; 7] = [
    "apply_patch verification failed",
    "patch rejected",
    "exec command rejected",
    "exec_command failed",
    "write_stdin failed",
    "failed to parse function arguments",
    "aborted by user",
];

/// The record of a call's output.
pub struct OutputRecord<'e> {
    event: &'e CodexEvent<'e>,
    output: OnceCell<ParsedOutput>,
}

/// An output, taken apart.
#[derive(Default)]
struct ParsedOutput {
    /// What the tool itself printed.
    text: String,
    has_failed: bool,
    /// Whether it is all that one command printed before it ended, with its status.
    is_of_an_ended_command: bool,
    /// The id under which a later call can wait for the rest, if the command has not ended.
    process: Option<CallId>,
}

impl<'e> OutputRecord<'e> {
    pub fn new(event: &'e CodexEvent<'e>) -> OutputRecord<'e> {
        OutputRecord { event, output: OnceCell::new() }
    }

    fn parsed(&self) -> &ParsedOutput {
        self.output.get_or_init(|| ParsedOutput::parse(text_of(self.event.record.payload.output)))
    }

    fn patch_end(&self) -> Option<&PatchEnd> {
        self.event.thread.note_on(self.call_id())?.patch_end.as_ref()
    }

    fn answers(&self) -> Vec<Answer> {
        let mut answers = Vec::new();
        for (question, chosen) in Json::parsed(&self.parsed().text).get(ANSWERS).members().0 {
            let chosen = chosen.get(ANSWERS);
            if !chosen.items().is_empty() {
                answers.push(Answer { question: question.into_owned(), answer: chosen.values_as_lines() });
            }
        }
        answers
    }
}

impl ToolResult for OutputRecord<'_> {
    fn call_id(&self) -> CallId {
        CallId::new(&self.event.record.payload.call_id.text().unwrap_or_default())
    }

    fn identity(&self) -> Identity {
        self.event.identity()
    }

    fn is_error(&self) -> bool {
        self.parsed().has_failed || self.patch_end().is_some_and(|end| end.outcome != Outcome::Done)
    }

    fn outcome(&self) -> Outcome {
        if !self.is_error() {
            let answers = self.answers();
            return if answers.is_empty() { Outcome::Done } else { Outcome::Answered(answers) };
        }
        let text = &self.parsed().text;
        if FAILURES.iter().any(|failure| text.starts_with(failure)) && text.contains("rejected by user") {
            return Outcome::Refused { feedback: None };
        }
        self.patch_end()
            .map(|end| end.outcome.clone())
            .filter(|outcome| *outcome != Outcome::Done)
            .unwrap_or(Outcome::Failed)
    }

    fn output(&self) -> Cow<'_, str> {
        Cow::Borrowed(&self.parsed().text)
    }

    fn media(&self) -> Vec<String> {
        let blocks = self.event.record.payload.output.items();
        blocks.iter().filter(|block| block.get("type").is("input_image")).map(|_| "image".to_owned()).collect()
    }

    /// The client's own record is preferred, since its paths are absolute. Older clients wrote none.
    fn edits(&self, requested: Vec<Edit>, wanted: EditsWanted) -> Vec<Edit> {
        if requested.is_empty() {
            return requested;
        }
        match self.patch_end() {
            Some(end) => end.edits(wanted),
            None if self.parsed().text.contains(PATCH_APPLIED) => requested,
            None => Vec::new(),
        }
    }

    fn file_view(&self, request: &ReadRequest) -> Option<FileView> {
        let output = self.parsed();
        (output.is_of_an_ended_command && !is_cut(&output.text)).then(|| request.view_of(&output.text))
    }

    fn has_exit_status(&self) -> bool {
        self.parsed().is_of_an_ended_command
    }

    fn subagent_id(&self) -> Option<String> {
        let noted = self.event.thread.note_on(self.call_id()).and_then(|note| note.subagent.clone());
        noted.or_else(|| Json::parsed(&self.parsed().text).get("agent_id").words().map(String::from))
    }

    fn running_process(&self) -> Option<CallId> {
        self.parsed().process
    }
}

impl ParsedOutput {
    fn parse(whole: String) -> ParsedOutput {
        // Older clients wrap the output in JSON.
        let wrapper = Json::parsed(&whole).members();
        if let Some(text) = wrapper.get("output").text()
            && wrapper.get("metadata").is_object()
        {
            let exit_code = wrapper.get("metadata").get("exit_code");
            let has_failed = is_failing_status(exit_code);
            return ParsedOutput { text: text.into_owned(), has_failed, is_of_an_ended_command: true, process: None };
        }
        match split_header(&whole) {
            Some((header, text)) => ParsedOutput::with_header(header, text),
            None => ParsedOutput {
                has_failed: FAILURES.iter().any(|failure| whole.starts_with(failure)),
                text: whole,
                ..ParsedOutput::default()
            },
        }
    }

    fn with_header(header: &str, text: &str) -> ParsedOutput {
        static FAILED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^(?:(?:Process exited with code|Exit code:) -?[1-9]|Script failed)"));
        static RUNNING: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?m)^(?:Process|Script) running with (?:session|cell) ID (\S+)"));
        // A script that has ended may have printed the id of a command that has not.
        static LEFT_RUNNING: LazyLock<Regex> = LazyLock::new(|| pattern(r#""session_id":\s*([0-9]+)"#));
        let left_running = || if header.starts_with("Script") { LEFT_RUNNING.captures(text) } else { None };
        let process = RUNNING.captures(header).or_else(left_running).map(|found| CallId::new(&found[1]));
        ParsedOutput {
            text: text.strip_prefix('\n').unwrap_or(text).to_owned(),
            has_failed: FAILED.is_match(header),
            is_of_an_ended_command: header.contains("Process exited with code") || header.contains("Exit code: "),
            process,
        }
    }
}

/// Whether the client left out a part of a command's output.
pub fn is_cut(output: &str) -> bool {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^Total output lines: |^Warning: truncated output|[0-9] (?:tokens|chars|bytes|lines) (?:truncated|omitted)|\[\.\.\. omitted ",
        )
    });
    MARK.is_match(output)
}

/// Splits a command's output into the client's lines about it, and what it printed.
fn split_header(whole: &str) -> Option<(&str, &str)> {
    // Some clients repeat the command first, and that can hold anything.
    let from_header = if whole.starts_with("Command: ") { whole.split_once("\nChunk ID: ")?.1 } else { whole };
    let has_header = ["Command: ", "Chunk ID: ", "Exit code: ", "Wall time", "Process ", "Script "]
        .iter()
        .any(|start| whole.starts_with(start));
    if has_header { from_header.split_once("\nOutput:") } else { None }
}
