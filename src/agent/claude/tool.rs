//! Tool calls and their results.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::event::{Event, Identity};
use super::json::Json;
use super::record::Block;
use crate::basics::text::pattern;

pub(super) const SHELL_TOOLS: [&str; 2] = ["Bash", "PowerShell"];
pub(super) const PLAN_TOOLS: [&str; 2] = ["ExitPlanMode", "exit_plan_mode"];
pub(super) const AGENT_TOOLS: [&str; 2] = ["Task", "Agent"];
pub(super) const REFUSALS: [&str; 2] = ["The user doesn't want to proceed", "The user doesn’t want to proceed"];
pub(super) const ANSWERED: [&str; 3] =
    ["User has answered your question", "Your questions have been answered", "The user answered: "];
/// The input that says most about a call, best first.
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

pub struct ToolCall<'e> {
    pub(super) event: &'e Event<'e>,
    pub(super) block: &'e Block<'e>,
}

impl<'e> ToolCall<'e> {
    pub fn id(&self) -> Cow<'e, str> {
        self.block.id.text().unwrap_or_default()
    }

    pub fn identity(&self) -> Identity {
        self.event.identity_by(self.block.id.words())
    }

    pub fn name(&self) -> Cow<'e, str> {
        self.block.name.words().unwrap_or(Cow::Borrowed("(no name)"))
    }

    /// The file, command or query that the call is about.
    pub fn subject(&self) -> String {
        let input = self.block.input.entries();
        let question = || input.get("questions").items().first()?.get("question").words();
        let known = SUBJECT_KEYS.iter().find_map(|key| input.get(key).words()).or_else(question);
        known.map_or_else(|| self.input(), Cow::into_owned)
    }

    /// The whole input, as `key: value` lines.
    pub fn input(&self) -> String {
        self.block.input.flatten(true)
    }

    pub(super) fn input_values(&self) -> String {
        self.block.input.flatten(false)
    }

    pub fn shell_command(&self) -> Option<Cow<'e, str>> {
        self.input_of(&SHELL_TOOLS, "command")
    }

    /// The shell command, if it has git make a commit.
    pub fn commit_command(&self) -> Option<Cow<'e, str>> {
        static COMMITS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?-u:\b)git(?:\.exe)? [^|;&\n]*?(?-u:\b)(?:commit|cherry-pick|revert|merge|rebase)(?:\s|$)")
        });
        self.shell_command().filter(|command| COMMITS.is_match(command))
    }

    /// The subject that the command gives to `git commit`, as far as it can be read off.
    pub fn commit_subject(&self) -> Option<String> {
        static SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"git [^|;&\n]*?commit [^|;&\n]*?(?:(?:<<-? ?['"]?[A-Za-z_]+['"]?|@['"])[^\n]*\n\s*([^\n]+)|-[a-z]*m ?(?:"([^"$\n][^"\n]*)|'([^'\n]+)))"#,
            )
        });
        let command = self.commit_command()?;
        Some(SUBJECT.captures(&command)?.iter().skip(1).flatten().next()?.as_str().to_owned())
    }

    /// The plan that the call asks the person to accept.
    pub fn plan(&self) -> Option<Cow<'e, str>> {
        self.input_of(&PLAN_TOOLS, "plan")
    }

    /// What the call asks of a subagent.
    pub fn brief(&self) -> Option<Cow<'e, str>> {
        self.input_of(&AGENT_TOOLS, "prompt")
    }

    fn input_of(&self, tools: &[&str], key: &str) -> Option<Cow<'e, str>> {
        tools.contains(&&*self.name()).then(|| self.block.input.get(key).text())?
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub question: String,
    pub answer: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Done,
    Failed,
    Refused { feedback: Option<String> },
    Answered(Vec<Answer>),
}

pub struct ToolResult<'e> {
    pub(super) event: &'e Event<'e>,
    pub(super) block: &'e Block<'e>,
}

impl<'e> ToolResult<'e> {
    pub fn call_id(&self) -> Cow<'e, str> {
        self.block.tool_use_id.text().unwrap_or_default()
    }

    pub fn identity(&self) -> Identity {
        self.event.identity_by(self.block.tool_use_id.words())
    }

    pub fn is_error(&self) -> bool {
        self.block.is_error.is_true()
    }

    pub fn output(&self) -> Cow<'e, str> {
        let content = self.block.content;
        content.text().unwrap_or_else(|| {
            let texts: Vec<_> = content.items().iter().filter_map(|block| block.get("text").text()).collect();
            texts.join("\n").into()
        })
    }

    /// The types of the images in the output.
    pub fn media(&self) -> Vec<String> {
        let blocks = self.block.content.items();
        blocks.iter().filter_map(|block| Some(block.get("source").get("media_type").words()?.into_owned())).collect()
    }

    pub fn outcome(&self) -> Outcome {
        if self.is_error() {
            let output = self.output();
            return match REFUSALS.iter().any(|refusal| output.starts_with(refusal)) {
                true => Outcome::Refused { feedback: self.feedback(&output) },
                false => Outcome::Failed,
            };
        }
        match self.answers() {
            answers if answers.is_empty() => Outcome::Done,
            answers => Outcome::Answered(answers),
        }
    }

    /// The person's words in a refusal, without the paragraphs that the client adds to them.
    fn feedback(&self, output: &str) -> Option<String> {
        let given = self.event.record.user_feedback.words();
        let markers = ["the user said:", "reason for the rejection:"];
        let quoted = markers.iter().filter_map(|marker| Some(output.find(marker)? + marker.len())).min();
        let words = given.as_deref().or(quoted.map(|start| &output[start..]))?;
        let words = words.split("\n\nNote: The user's next message").next()?.split("<system-reminder>").next()?.trim();
        (!words.is_empty() && !words.starts_with("The user wants to clarify")).then(|| words.to_owned())
    }

    fn answers(&self) -> Vec<Answer> {
        static PAIR: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)"(.*?)"="(.*?)"(?:, |\. |\.?$)"#));
        let details = &self.event.record.details;
        if details.answers.is_object() {
            let annotations = details.annotations.entries();
            let answer = |(question, chosen): (Cow<str>, Json)| {
                let notes = annotations.get(&question).get("notes").words().unwrap_or_default();
                Answer {
                    answer: format!("{}\n{notes}", chosen.flatten(false)).trim().to_owned(),
                    question: question.into_owned(),
                }
            };
            return details.answers.entries().0.into_iter().map(answer).collect();
        }
        // Some results have only the sentence that the assistant was given.
        if details.present || !self.starts_with_any(&ANSWERED) {
            return Vec::new();
        }
        PAIR.captures_iter(&self.output())
            .map(|pair| Answer { question: pair[1].into(), answer: pair[2].into() })
            .collect()
    }

    /// Tests the start of the output without decoding all of it.
    fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.block.content.may_start_with(prefix) && self.output().starts_with(prefix))
    }

    /// Where the client put output that was too large for the log.
    pub fn saved_output(&self) -> Option<String> {
        let named = || {
            let output = self.starts_with_any(&["<persisted-output>"]).then(|| self.output())?;
            Some(output.split_once("saved to: ")?.1.lines().next()?.to_owned())
        };
        self.event.record.details.saved_output.words().map(Cow::into_owned).or_else(named)
    }

    pub fn agent_id(&self) -> Option<Cow<'e, str>> {
        self.event.record.details.agent_id.words()
    }

    pub fn accepted_plan(&self) -> Option<Cow<'e, str>> {
        self.event.record.details.plan.words()
    }

    /// The hash and subject of each commit that a shell command reported making.
    pub fn commits(&self) -> Vec<(String, String)> {
        static MADE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] ?([^\r\n]*)"));
        let mut commits: Vec<_> =
            MADE.captures_iter(&self.output()).map(|made| (made[1].into(), made[2].into())).collect();
        if commits.is_empty() {
            let recorded = self.event.record.details.git.get("commit").get("sha").words();
            commits.extend(recorded.map(|hash| (hash.into_owned(), String::new())));
        }
        commits
    }
}
