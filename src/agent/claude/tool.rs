//! `tool_use` and `tool_result` blocks.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::event::ClaudeEvent;
use super::record::Block;
use super::{edit, sighting};
use crate::basics::text::pattern;
use crate::model::{
    Answer, CallId, Edit, EditsWanted, FileView, Identity, Outcome, ReadRequest, TodoChange, ToolCall, ToolResult,
};

pub const SHELL_TOOLS: [&str; 2] = ["Bash", "PowerShell"];
pub const PLAN_TOOLS: [&str; 2] = ["ExitPlanMode", "exit_plan_mode"];
pub const SUBAGENT_TOOLS: [&str; 2] = ["Task", "Agent"];
/// How the output of a refused call starts.
const REFUSALS: [&str; 2] = ["The user doesn't want to proceed", "The user doesn’t want to proceed"];
/// The part of those that is plain ASCII, and so has only one spelling in JSON.
pub const REFUSAL_START: &str = "The user doesn";
/// How the output starts when the person has answered questions.
pub const ANSWERED: [&str; 3] =
    ["User has answered your question", "Your questions have been answered", "The user answered: "];
/// The keys of a result's details that hold the person's answers.
pub const ANSWER_KEYS: [&str; 2] = ["answers", "response"];
/// The inputs that say most about a call, best first.
const SUBJECT_KEYS: [&str; 12] = [
    "command",
    "file_path",
    "notebook_path",
    "pattern",
    "url",
    "query",
    "skill",
    "subject",
    "description",
    "summary",
    "path",
    "plan",
];

/// A `tool_use` block, and the event that holds it.
pub struct CallBlock<'e> {
    pub event: &'e ClaudeEvent<'e>,
    pub block: &'e Block<'e>,
}

/// A `tool_result` block, and the event that holds it and its details.
pub struct ResultBlock<'e> {
    pub event: &'e ClaudeEvent<'e>,
    pub block: &'e Block<'e>,
}

impl ToolCall for CallBlock<'_> {
    fn id(&self) -> CallId {
        CallId::new(&self.block.id.text().unwrap_or_default())
    }

    fn identity(&self) -> Identity {
        self.event.identity_of(self.block.id.words())
    }

    fn name(&self) -> Cow<'_, str> {
        self.block.name.words().unwrap_or(Cow::Borrowed("(no name)"))
    }

    fn subject(&self) -> String {
        let input = self.block.input.members();
        let first_question = || input.get("questions").items().first()?.get("question").words();
        match SUBJECT_KEYS.iter().find_map(|key| input.get(key).words()).or_else(first_question) {
            Some(subject) => subject.into_owned(),
            None => self.input(),
        }
    }

    fn input(&self) -> String {
        self.block.input.pairs_as_lines()
    }

    fn input_values(&self) -> String {
        self.block.input.values_as_lines()
    }

    fn shell_command(&self) -> Option<Cow<'_, str>> {
        self.input_of(&SHELL_TOOLS, "command")
    }

    fn edits(&self, wanted: EditsWanted) -> Vec<Edit> {
        Vec::from_iter(edit::requested(self.event, self.block, wanted))
    }

    fn read_request(&self) -> Option<ReadRequest> {
        sighting::read_request(self.block)
    }

    fn todo_change(&self) -> Option<TodoChange> {
        let input = |key: &str| self.block.input.get(key);
        match &*self.name() {
            "TodoWrite" => Some(TodoChange::of_list(input("todos"), "content")),
            "TaskCreate" => Some(TodoChange::Add(input("subject").words()?.into_owned())),
            "TaskUpdate" if input("status").is("completed") || input("status").is("deleted") => {
                Some(TodoChange::Close(input("taskId").source().trim_matches('"').to_owned()))
            }
            _ => None,
        }
    }

    fn task(&self) -> Option<Cow<'_, str>> {
        self.input_of(&SUBAGENT_TOOLS, "prompt")
    }

    fn plan(&self) -> Option<Cow<'_, str>> {
        self.input_of(&PLAN_TOOLS, "plan")
    }
}

impl CallBlock<'_> {
    /// The input `key`, if this is a call of one of `tools`.
    fn input_of(&self, tools: &[&str], key: &str) -> Option<Cow<'_, str>> {
        if tools.contains(&&*self.name()) { self.block.input.get(key).text() } else { None }
    }
}

impl ToolResult for ResultBlock<'_> {
    fn call_id(&self) -> CallId {
        CallId::new(&self.block.tool_use_id.text().unwrap_or_default())
    }

    fn identity(&self) -> Identity {
        self.event.identity_of(self.block.tool_use_id.words())
    }

    fn is_error(&self) -> bool {
        self.block.is_error.is_true()
    }

    fn outcome(&self) -> Outcome {
        if !self.is_error() {
            let answers = self.answers();
            return if answers.is_empty() { Outcome::Done } else { Outcome::Answered(answers) };
        }
        // The client words a call that the person stopped while it ran as a refusal, though it may have done its work.
        let is_refused = self.starts_with_any(&REFUSALS) && !self.event.record.call_ended.is("stopped_during_run");
        if is_refused { Outcome::Refused { feedback: self.feedback() } } else { Outcome::Failed }
    }

    fn output(&self) -> Cow<'_, str> {
        if let Some(text) = self.block.content.text() {
            return text;
        }
        let texts: Vec<_> = self.block.content.items().iter().filter_map(|block| block.get("text").text()).collect();
        texts.join("\n").into()
    }

    fn media(&self) -> Vec<String> {
        let blocks = self.block.content.items();
        blocks.iter().filter_map(|block| block.get("source").get("media_type").words()).map(String::from).collect()
    }

    fn edits(&self, requested: Vec<Edit>, wanted: EditsWanted) -> Vec<Edit> {
        let details = &self.event.record.details;
        let mut edits = if self.is_error() { Vec::new() } else { edit::made(requested, details, wanted) };
        edits.extend(edit::made_through_the_shell(details.shell_changes, wanted));
        edits
    }

    fn file_view(&self, request: &ReadRequest) -> Option<FileView> {
        let details = &self.event.record.details;
        if request.is_by_shell {
            // The client trims what a command prints.
            None
        } else if details.present {
            sighting::recorded_read(details.file)
        } else {
            sighting::printed_read(&self.output(), request)
        }
    }

    fn has_exit_status(&self) -> bool {
        !self.is_error() || self.starts_with_any(&["Exit code "])
    }

    fn subagent_id(&self) -> Option<String> {
        self.event.record.details.agent_id.words().map(String::from)
    }

    fn saved_output(&self) -> Option<String> {
        if let Some(path) = self.event.record.details.saved_output.words() {
            return Some(path.into_owned());
        }
        if !self.starts_with_any(&["<persisted-output>"]) {
            return None;
        }
        Some(self.output().split_once("saved to: ")?.1.lines().next()?.to_owned())
    }

    fn accepted_plan(&self) -> Option<Cow<'_, str>> {
        self.event.record.details.plan.words()
    }

    fn recorded_commit(&self) -> Option<String> {
        self.event.record.details.git.get("commit").get("sha").words().map(String::from)
    }
}

impl ResultBlock<'_> {
    /// Tests the start of the output, mostly without decoding it.
    fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.block.content.may_start_with(prefix) && self.output().starts_with(prefix))
    }

    /// The person's words in a refusal, without the paragraphs that the client adds to them.
    fn feedback(&self) -> Option<String> {
        let output = self.output();
        let recorded = self.event.record.user_feedback.words();
        let mut words = recorded.as_deref().or_else(|| quoted_feedback(&output))?;
        for addition in ["\n\nNote: The user's next message", "<system-reminder>"] {
            words = words.split(addition).next().unwrap_or(words);
        }
        let words = words.trim();
        if words.is_empty() || words.starts_with("The user wants to clarify") { None } else { Some(words.to_owned()) }
    }

    fn answers(&self) -> Vec<Answer> {
        let details = &self.event.record.details;
        // Some results have no details, but only the sentence that the assistant was given.
        if !details.present && self.starts_with_any(&ANSWERED) {
            return answers_in_sentence(&self.output());
        }
        let annotations = details.annotations.members();
        let mut answers = Vec::new();
        for (question, chosen) in details.answers.members().0 {
            let annotation = annotations.get(&question).members();
            let is_skipped = annotation.get("unanswered").is_set() && !annotation.get("unanswered").is_false();
            let chosen = if is_skipped { String::new() } else { chosen.values_as_lines() };
            let answer = format!("{chosen}\n{}", annotation.get("notes").words().unwrap_or_default()).trim().to_owned();
            if !answer.is_empty() {
                answers.push(Answer { question: question.into_owned(), answer });
            }
        }
        // The person can also write freely in place of answering. Other tools use this key for their own output.
        if (details.questions.is_array() || details.answers.is_object())
            && let Some(words) = details.response.words()
        {
            let questions: Vec<_> =
                details.questions.items().iter().filter_map(|item| item.get("question").words()).collect();
            answers.push(Answer { question: questions.join("\n"), answer: words.into_owned() });
        }
        answers
    }
}

/// What follows the first of the phrases with which the client quotes the person.
fn quoted_feedback(output: &str) -> Option<&str> {
    let phrases = ["the user said:", "reason for the rejection:"];
    let start = phrases.iter().filter_map(|phrase| Some(output.find(phrase)? + phrase.len())).min()?;
    Some(&output[start..])
}

/// The pairs in `… "Which?"="Redis", "When?"="Now". …`.
fn answers_in_sentence(sentence: &str) -> Vec<Answer> {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)"(.*?)"="(.*?)"(?:, |\. |\.?$)"#));
    PAIR.captures_iter(sentence).map(|pair| Answer { question: pair[1].into(), answer: pair[2].into() }).collect()
}
