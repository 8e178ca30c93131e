//! Who wrote a `user` event. Most are tool results, and many of the rest come from the client.

use super::event::Event;
use super::json::Json;
use super::kind::Kind;
use super::record::Content;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserClass {
    Human,
    ToolResult,
    Command,
    Interrupt,
    Subagent,
    Scripted,
    Injected(Injection),
}

impl UserClass {
    pub const ALL: [UserClass; 7] = [
        UserClass::Human,
        UserClass::Command,
        UserClass::Interrupt,
        UserClass::Scripted,
        UserClass::ToolResult,
        UserClass::Subagent,
        UserClass::Injected(Injection::Other),
    ];

    pub fn name(self) -> &'static str {
        match self {
            UserClass::Human => "human",
            UserClass::ToolResult => "tool_result",
            UserClass::Command => "command",
            UserClass::Interrupt => "interrupt",
            UserClass::Subagent => "subagent",
            UserClass::Scripted => "scripted",
            UserClass::Injected(_) => "injected",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Injection {
    /// A plan that the person accepted, handed to a fresh context.
    Plan,
    /// A message from another session, as a teammate's task is.
    Peer,
    Other,
}

pub(super) const PLAN_PREFIX: &str = "Implement the following plan:";
const CONTEXT_TAGS: [&str; 3] = ["system-reminder", "ide_opened_file", "ide_selection"];
const INTERRUPTS: [&str; 2] = ["[Request interrupted by user]", "[Request interrupted by user for tool use]"];
const COMMANDS: [&str; 3] = ["<command-name>", "<command-message>", "<bash-input>"];
const COMMAND_OUTPUT: [&str; 4] =
    ["<local-command-stdout>", "<local-command-stderr>", "<bash-stdout>", "<bash-stderr>"];
const TEAMMATE: &str = "<teammate-message";
const NOTIFICATIONS: [&str; 6] = [
    "<task-notification>",
    TEAMMATE,
    "Another Claude session sent a message:",
    "<session-start-hook>",
    "<tick>",
    "<goal>",
];
const CLIENT_NOTICES: [&str; 3] = ["Operation stopped by hook:", "Unknown skill: ", "Unknown slash command: "];

/// A message's text, apart from the context that the client put in front of it.
#[derive(Default)]
pub(super) struct Split {
    pub text: String,
    pub context: String,
}

impl Split {
    pub fn of(content: &Content) -> Split {
        let mut split = Split::default();
        for block in content.texts() {
            let rest = without_context(&block);
            for (whole, piece) in [(&mut split.context, &block[..block.len() - rest.len()]), (&mut split.text, rest)] {
                let piece = piece.trim();
                if !piece.is_empty() {
                    whole.extend([if whole.is_empty() { "" } else { "\n" }, piece]);
                }
            }
        }
        split
    }
}

fn without_context(block: &str) -> &str {
    let mut rest = block.trim_start();
    let opens = |rest: &str, tag: &str| rest.strip_prefix('<')?.strip_prefix(tag)?.starts_with('>').then_some(());
    while let Some(tag) = CONTEXT_TAGS.iter().find(|tag| opens(rest, tag).is_some()) {
        let Some((_, after)) = rest.split_once(&format!("</{tag}>")) else { break };
        rest = after.trim_start();
    }
    rest
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

pub(super) fn is_interrupt(text: &str) -> bool {
    INTERRUPTS.contains(&text)
}

pub(super) fn is_command(text: &str) -> bool {
    starts_with_any(text, &COMMANDS)
}

/// For text that no flag describes, such as queued input.
pub(super) fn is_generated(text: &str) -> bool {
    starts_with_any(text, &NOTIFICATIONS) || text == "Tool loaded."
}

/// `Some(true)` if the origin is a person. An origin that cclog does not know is not one.
pub(super) fn is_human_origin(origin: Json) -> Option<bool> {
    origin.get("kind").text().map(|kind| kind == "human")
}

/// Newer clients put a tag on a line of its own around what the person pasted.
pub(super) fn without_paste_tags(text: String) -> String {
    let is_tag =
        |line: &&str| line.trim_start_matches(['<', '/']).starts_with("pasted_content id=") && line.ends_with('>');
    match text.contains("<pasted_content id=") {
        true => text.lines().filter(|line| !is_tag(line)).collect::<Vec<_>>().join("\n"),
        false => text,
    }
}

/// What injected text is about, for a title or a one-line mention.
pub fn gist(kind: Injection, text: &str) -> &str {
    let body = match kind {
        Injection::Peer => text.split_once('>').map_or(text, |(_, body)| body),
        Injection::Plan | Injection::Other => text,
    };
    body.trim_start().lines().next().unwrap_or_default().trim_start_matches(['#', ' ']).trim_start_matches("Plan: ")
}

/// The id of the session in which `plan` was drawn up, if the client noted it at the end.
pub fn planning_session(plan: &str) -> Option<&str> {
    let path = plan.rsplit_once("read the full transcript at: ")?.1.lines().next()?.trim();
    path.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")
}

/// Whether a subagent was only started to warm the cache.
pub fn is_warmup(brief: &str) -> bool {
    brief == "Warmup"
}

/// The text between `<tag>` and `</tag>`.
pub(super) fn element<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inner, _)| inner).trim())
}

impl Event<'_> {
    /// `None` for any other type of event.
    pub fn user_class(&self) -> Option<UserClass> {
        (self.kind == Kind::User).then(|| self.classify(&Split::of(&self.record.message.content).text))
    }

    /// The first rule that fits decides.
    pub(super) fn classify(&self, text: &str) -> UserClass {
        const INJECTED: UserClass = UserClass::Injected(Injection::Other);
        let record = &self.record;
        let has_block = |name: &str| record.message.content.blocks().iter().any(|block| block.kind.is(name));
        if has_block("tool_result") {
            return UserClass::ToolResult;
        }
        let human_origin = is_human_origin(record.origin);
        let source = record.prompt_source.text().unwrap_or_default();
        let is_plan = text.strip_prefix(PLAN_PREFIX).is_some_and(|rest| rest.starts_with(['\n', '\r']));
        let notification = if text.starts_with(TEAMMATE) { UserClass::Injected(Injection::Peer) } else { INJECTED };
        if record.is_compact_summary.is_true() || human_origin == Some(false) || record.is_meta.is_true() {
            notification
        } else if is_interrupt(text) {
            UserClass::Interrupt
        } else if self.is_subagent() {
            UserClass::Subagent
        } else if is_command(text) {
            UserClass::Command
        } else if starts_with_any(text, &COMMAND_OUTPUT) {
            INJECTED
        } else if human_origin == Some(true) || matches!(&*source, "typed" | "queued" | "suggestion_accepted") {
            UserClass::Human
        } else if starts_with_any(text, &NOTIFICATIONS) || source == "system" {
            notification
        } else if record.plan_content.is_set() || is_plan {
            UserClass::Injected(Injection::Plan)
        } else if starts_with_any(text, &CLIENT_NOTICES) {
            INJECTED
        } else if source == "sdk" || record.entrypoint.is("sdk-cli") {
            UserClass::Scripted
        } else if text.is_empty() && !has_block("image") && !has_block("document") {
            INJECTED
        } else {
            UserClass::Human
        }
    }
}
