//! Tool calls: the response items whose type ends in `_call`.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;

use super::event::CodexEvent;
use super::patch;
use super::record::Payload;
use crate::basics::text::pattern;
use crate::jsonl::Json;
use crate::model::{CallId, Edit, EditsWanted, Event, Identity, TodoChange, ToolCall, unescaped};

/// The tool whose input is JavaScript that calls the other tools.
const SCRIPT_TOOL: &str = "exec";
const PATCH_TOOL: &str = "apply_patch";
/// The names of the tools that run commands. The last is a type of record, whose calls have no name.
pub const SHELL_TOOLS: [&str; 6] =
    [SCRIPT_TOOL, "exec_command", "shell", "shell_command", "container.exec", "local_shell_call"];
pub const SUBAGENT_TOOL: &str = "spawn_agent";
pub const QUESTION_TOOL: &str = "request_user_input";
/// The inputs that say most about a call, best first.
const SUBJECT_KEYS: [&str; 8] = ["task_name", "query", "url", "path", "message", "explanation", "target", "chars"];

/// The record of a call.
pub struct CallRecord<'e> {
    event: &'e CodexEvent<'e>,
    /// The input, once it has been decoded. It is JSON for most tools, and plain text for patches and scripts.
    input: OnceCell<Cow<'e, str>>,
}

impl<'e> CallRecord<'e> {
    pub fn new(event: &'e CodexEvent<'e>) -> CallRecord<'e> {
        CallRecord { event, input: OnceCell::new() }
    }

    fn payload(&self) -> &'e Payload<'e> {
        &self.event.record.payload
    }

    fn raw_input(&self) -> &str {
        let payload = self.payload();
        self.input.get_or_init(|| {
            let given = [payload.arguments, payload.input, payload.action].into_iter().find(|json| json.is_set());
            // `arguments` is JSON inside a string.
            given.map(|json| json.text().unwrap_or_else(|| json.source().into())).unwrap_or_default()
        })
    }

    /// The input as JSON. That of a patch or a script is no object, and so has no members.
    fn arguments(&self) -> Json<'_> {
        if self.payload().input.is_set() { Json::default() } else { Json::parsed(self.raw_input().trim_start()) }
    }

    fn is_script(&self) -> bool {
        self.payload().name.is(SCRIPT_TOOL)
    }
}

impl ToolCall for CallRecord<'_> {
    fn id(&self) -> CallId {
        CallId::new(&self.payload().call_id.text().unwrap_or_default())
    }

    fn identity(&self) -> Identity {
        self.event.identity()
    }

    fn name(&self) -> Cow<'_, str> {
        self.payload().name.words().or(self.payload().kind.text()).unwrap_or_default()
    }

    fn subject(&self) -> String {
        let arguments = self.arguments().members();
        if let Some(process) = arguments.get("session_id").count()
            && arguments.get("chars").words().is_none()
        {
            return format!("wait for process {process}");
        }
        let subject = self.shell_command().or_else(|| SUBJECT_KEYS.iter().find_map(|key| arguments.get(key).words()));
        let first_question = || Some(self.questions().into_iter().next()?.1);
        subject.map(Cow::into_owned).or_else(first_question).unwrap_or_else(|| self.input())
    }

    fn input(&self) -> String {
        if self.arguments().is_object() { self.arguments().pairs_as_lines() } else { self.raw_input().to_owned() }
    }

    fn input_values(&self) -> String {
        if self.arguments().is_object() { self.arguments().values_as_lines() } else { self.raw_input().to_owned() }
    }

    fn shell_command(&self) -> Option<Cow<'_, str>> {
        if !SHELL_TOOLS.contains(&&*self.name()) {
            return None;
        }
        if self.is_script() {
            return commands_in_script(self.raw_input()).map(Cow::Owned);
        }
        let arguments = self.arguments().members();
        arguments.get("cmd").text().or_else(|| command_line(arguments.get("command")))
    }

    /// The patches in a script are known only from the client's own records, which are steps.
    fn edits(&self, wanted: EditsWanted) -> Vec<Edit> {
        let is_patch_tool = self.payload().name.is(PATCH_TOOL);
        if self.is_script() || !(is_patch_tool || self.raw_input().contains(patch::BEGINNING)) {
            return Vec::new();
        }
        let arguments = self.arguments().members();
        let text = if is_patch_tool {
            arguments.get("input").text().or(Some(self.raw_input().into()))
        } else {
            self.shell_command().filter(|command| command.contains(PATCH_TOOL) || command.contains("applypatch"))
        };
        patch::requested(&text.unwrap_or_default(), wanted)
    }

    /// For a script it is the first folder that the script names.
    fn workdir(&self) -> Option<String> {
        static WORKDIR: LazyLock<Regex> = LazyLock::new(|| pattern(r#"workdir["']?\s*:\s*["'`]([^"'`]+)"#));
        if self.is_script() {
            return Some(unescaped(&WORKDIR.captures(self.raw_input())?[1]));
        }
        let arguments = self.arguments().members();
        arguments.get("workdir").words().or(arguments.get("working_directory").words()).map(String::from)
    }

    fn todo_change(&self) -> Option<TodoChange> {
        self.payload().name.is("update_plan").then(|| TodoChange::of_list(self.arguments().get("plan"), "step"))
    }

    fn task(&self) -> Option<Cow<'_, str>> {
        if self.payload().name.is(SUBAGENT_TOOL) { self.arguments().get("message").text() } else { None }
    }

    fn questions(&self) -> Vec<(String, String)> {
        if !self.payload().name.is(QUESTION_TOOL) {
            return Vec::new();
        }
        let pair =
            |item: Json| Some((item.get("id").words()?.into_owned(), item.get("question").words()?.into_owned()));
        self.arguments().get("questions").items().into_iter().filter_map(pair).collect()
    }

    /// Only the paginated dialect records a script's commands.
    fn has_steps(&self) -> bool {
        self.is_script() && self.event.ordinal().is_some()
    }

    fn awaited_process(&self) -> Option<CallId> {
        static PROCESS: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?:session_id|cell_id)"?\s*:\s*"?([A-Za-z0-9_:-]+)"#));
        let polls = matches!(&*self.name(), "write_stdin" | "wait")
            || (self.is_script() && self.raw_input().contains("write_stdin"));
        if polls { Some(CallId::new(&PROCESS.captures(self.raw_input())?[1])) } else { None }
    }
}

/// A command that is given as a string, or as a program and its arguments. A shell's script stands for itself.
pub fn command_line(command: Json<'_>) -> Option<Cow<'_, str>> {
    if !command.is_array() {
        return command.text();
    }
    let words: Vec<Cow<str>> = command.items().into_iter().filter_map(Json::text).collect();
    match words.as_slice() {
        [_shell, .., flag, script] if matches!(&**flag, "-c" | "-lc" | "-Command") => Some(script.clone()),
        _ => Some(words.join(" ").into()),
    }
}

/// The commands that a script gives to `exec_command` as literal strings, each on its own line.
fn commands_in_script(script: &str) -> Option<String> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?s)(?-u:\b)(?:cmd|command)["']?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"#)
    });
    let mut commands = Vec::new();
    for found in COMMAND.captures_iter(script) {
        let literal = &found[1];
        commands.push(
            Json::parsed(literal).text().map_or_else(|| unescaped(&literal[1..literal.len() - 1]), Cow::into_owned),
        );
    }
    if commands.is_empty() { None } else { Some(commands.join("\n")) }
}
