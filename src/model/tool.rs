//! Tool calls, their results, and the pairing of the two.

use std::borrow::Cow;

use super::edit::{Edit, EditsWanted};
use super::identity::{CallId, FastMap, Identity};
use super::sighting::{FileView, ReadRequest};
use crate::jsonl::Json;

/// The assistant's request to run a tool.
pub trait ToolCall {
    fn id(&self) -> CallId;

    fn identity(&self) -> Identity;

    fn name(&self) -> Cow<'_, str>;

    /// The file, command or query that the call is about.
    fn subject(&self) -> String;

    /// The whole input, as `key: value` lines.
    fn input(&self) -> String;

    /// The whole input without its keys, which are nobody's words and so are not searched.
    fn input_values(&self) -> String;

    /// What it runs in a shell.
    fn shell_command(&self) -> Option<Cow<'_, str>>;

    /// The edits that it asks for. Only the result says whether they were made.
    fn edits(&self, wanted: EditsWanted) -> Vec<Edit>;

    /// The folder in which its command runs, if it names one.
    fn workdir(&self) -> Option<String> {
        None
    }

    /// The file that it asks to see, if it is a tool for that.
    fn read_request(&self) -> Option<ReadRequest> {
        None
    }

    /// What it asks of a subagent.
    fn task(&self) -> Option<Cow<'_, str>>;

    /// The plan that it asks the person to accept.
    fn plan(&self) -> Option<Cow<'_, str>> {
        None
    }

    /// The questions that it puts to the person, each after the id by which the result names it.
    fn questions(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// What it does to the assistant's to-do list.
    fn todo_change(&self) -> Option<TodoChange> {
        None
    }

    /// Whether another call's script made it, and not the model.
    fn is_step_of_a_script(&self) -> bool {
        false
    }

    /// Whether it is a script whose commands the log also records one by one, as steps.
    fn has_steps(&self) -> bool {
        false
    }

    /// The [`ToolResult::running_process`] whose further output it asks for.
    fn awaited_process(&self) -> Option<CallId> {
        None
    }
}

/// What came of a tool call.
pub trait ToolResult {
    fn call_id(&self) -> CallId;

    /// It may equal the identity of the call.
    fn identity(&self) -> Identity;

    /// Whether the call failed or was refused. This is much cheaper than [`ToolResult::outcome`].
    fn is_error(&self) -> bool;

    fn outcome(&self) -> Outcome;

    /// The text that the tool gave back.
    fn output(&self) -> Cow<'_, str>;

    /// The media types of the images that the tool gave back.
    fn media(&self) -> Vec<String>;

    /// The edits that were really made, given those that the call asked for.
    fn edits(&self, requested: Vec<Edit>, wanted: EditsWanted) -> Vec<Edit>;

    /// What it shows of the file that the call asked to see. It is `None` if the client may have cut or trimmed that.
    fn file_view(&self, request: &ReadRequest) -> Option<FileView>;

    /// Whether the call's command ran to its end. One that failed may also have been blocked or killed.
    fn has_exit_status(&self) -> bool;

    /// The id of the subagent that the call started.
    fn subagent_id(&self) -> Option<String>;

    /// Where the client put output that was too large for the log.
    fn saved_output(&self) -> Option<String> {
        None
    }

    /// The plan as the person accepted it, which may differ from the one proposed.
    fn accepted_plan(&self) -> Option<Cow<'_, str>> {
        None
    }

    /// The id of the command's process, if that had not ended when the result was given.
    fn running_process(&self) -> Option<CallId> {
        None
    }

    /// The hash of a commit that the client itself saw the command make.
    fn recorded_commit(&self) -> Option<String> {
        None
    }
}

/// A change to the assistant's to-do list.
#[derive(Clone, Debug, PartialEq)]
pub enum TodoChange {
    /// The whole list is written anew.
    Replace { unfinished: Vec<String> },
    /// One item is added. The call's output gives its number, after a `#`.
    Add(String),
    /// The item with this number is done, or dropped.
    Close(String),
}

impl TodoChange {
    /// A whole list, in which each item has a `status`, and its words under `key`.
    pub fn of_list(list: Json, key: &str) -> TodoChange {
        let unfinished = list.items().into_iter().filter(|item| !item.get("status").is("completed"));
        TodoChange::Replace {
            unfinished: unfinished.filter_map(|item| Some(item.get(key).words()?.into_owned())).collect(),
        }
    }
}

/// How a tool call ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Done,
    Failed,
    /// The person did not allow it, and may have said why.
    Refused {
        feedback: Option<String>,
    },
    /// It put questions to the person.
    Answered(Vec<Answer>),
}

/// The person's answer to one of the assistant's questions.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub question: String,
    pub answer: String,
}

impl Outcome {
    /// What the person wrote or chose.
    pub fn persons_words(self) -> Option<String> {
        match self {
            Outcome::Refused { feedback } => feedback,
            Outcome::Answered(answers) => {
                let answers: Vec<String> = answers.into_iter().map(|pair| pair.answer).collect();
                Some(answers.join("\n"))
            }
            Outcome::Done | Outcome::Failed => None,
        }
    }
}

/// The calls of one file that await their results, each with what its reader wants to remember of it.
#[derive(Clone)]
pub struct OpenCalls<T> {
    by_id: FastMap<CallId, T>,
}

impl<T> Default for OpenCalls<T> {
    fn default() -> Self {
        OpenCalls { by_id: FastMap::default() }
    }
}

impl<T> OpenCalls<T> {
    pub fn open(&mut self, call: &dyn ToolCall, memo: T) {
        self.by_id.insert(call.id(), memo);
    }

    /// What was remembered of the call that `result` answers. It is `None` if that call was never opened.
    pub fn close(&mut self, result: &dyn ToolResult) -> Option<T> {
        self.by_id.remove(&result.call_id())
    }
}
