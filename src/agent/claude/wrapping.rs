//! Taking off the tags and sentences that the client puts around what somebody wrote.

use super::author::{PEER_INTRODUCTION, PEER_TAGS, PLAN_PREFIX};
use crate::jsonl::Json;
use crate::model::{InputKind, Part, PeerMessage, Plan};

/// How the paragraph starts that the client adds to an accepted plan.
const PLAN_POSTSCRIPT: &str = "If you need specific details from before exiting plan mode";
/// The words in that paragraph before the path of the transcript in which the plan was drawn up.
const PLAN_POINTER: &str = "read the full transcript at: ";
/// How the paragraphs start that the client adds to words typed mid-turn.
const MID_TURN_POSTSCRIPTS: [&str; 2] = ["\n\nIMPORTANT: After completing", "\n\nThis is how Claude Code surfaces"];

/// The slash commands that only set the client up or ask about it.
const SETUP_COMMANDS: &str = "add-dir agents branch chrome clear color compact config context copy cost desktop diff doctor \
    effort exit export fast feedback fork help hooks ide keybindings login logout mcp memory model new \
    output-style permissions plugin plugins privacy-settings release-notes reload-plugins remote-control rename \
    resume rewind sandbox skills stats status tasks teleport terminal-setup theme upgrade usage vim voice";

/// A command as it was typed, without the client's tags.
pub fn command(text: &str) -> Part<'static> {
    if text.starts_with("<bash-input>") {
        return Part::Input(InputKind::ShellCommand, element(text, "bash-input").unwrap_or_default().to_owned());
    }
    let name = element(text, "command-name").or_else(|| element(text, "command-message")).unwrap_or_default();
    let typed = format!("{name} {}", element(text, "command-args").unwrap_or_default());
    Part::Input(
        if is_setup_command(name.trim_start_matches('/')) { InputKind::SetupCommand } else { InputKind::SlashCommand },
        typed.trim_end().to_owned(),
    )
}

pub fn is_setup_command(name: &str) -> bool {
    SETUP_COMMANDS.split_whitespace().any(|setup| setup == name)
}

/// An accepted plan with what the person said on accepting it, and then whatever the client added to it.
pub fn plan(text: &str, feedback: Option<&str>) -> Vec<Part<'static>> {
    let text = text.trim_start_matches(PLAN_PREFIX).trim_start();
    let pointers_line = || Some(text[..text.rfind(PLAN_POINTER)?].rfind('\n')? + 1);
    let (plan, postscript) = text.split_at(text.rfind(PLAN_POSTSCRIPT).or_else(pointers_line).unwrap_or(text.len()));
    let mut parts = vec![Part::Plan(Plan {
        text: feedback.map_or(plan.trim_end().to_owned(), |words| format!("{}\n\n{words}", plan.trim_end())),
        drawn_up_in: planning_session(text).map(String::from),
    })];
    if !postscript.is_empty() {
        parts.push(Part::Context(postscript.to_owned()));
    }
    parts
}

/// The client ends a plan with the path of the transcript in which it was drawn up.
fn planning_session(plan: &str) -> Option<&str> {
    let (_, after) = plan.rsplit_once(PLAN_POINTER)?;
    let path = after.lines().next()?.trim();
    let id = path.rsplit(['/', '\\']).next()?.strip_suffix(".jsonl")?;
    // A tool that scrubs logs may have put something else in the id's place.
    id.chars().all(|c| c == '-' || c.is_ascii_alphanumeric()).then_some(id)
}

/// A compaction's summary, between what the client puts before and after it.
pub fn summary(text: &str) -> Vec<Part<'static>> {
    const OPENING: &str = "\nSummary:\n";
    let (preamble, rest) = text.split_at(text.find(OPENING).map_or(0, |at| at + OPENING.len()));
    let (summary, postscript) = rest.split_at(rest.rfind("\n\nIf you need specific details").unwrap_or(rest.len()));
    let context = |words: &str| (!words.is_empty()).then(|| Part::Context(words.trim().to_owned()));
    [context(preamble), Some(Part::Summary(summary.to_owned())), context(postscript)].into_iter().flatten().collect()
}

/// Another session's words. One event can hold several messages.
pub fn peer_message(text: String) -> Part<'static> {
    let mut messages: Vec<&str> = PEER_TAGS.iter().flat_map(|tag| tagged_messages(&text, tag)).collect();
    if messages.is_empty() {
        messages.push(text.trim_start_matches(PEER_INTRODUCTION).trim());
    }
    // Teammates also send each other signals, such as that they are idle. Those are JSON, and nobody's words.
    messages.retain(|message| !Json::parsed(message).get("type").is_string());
    if messages.is_empty() {
        return Part::Context(text);
    }
    Part::PeerMessage(PeerMessage { body: messages.join("\n\n"), text })
}

/// The text inside each `<tag …>` element.
fn tagged_messages<'t>(text: &'t str, tag: &str) -> Vec<&'t str> {
    let (opening, closing) = (format!("<{tag}"), format!("</{tag}>"));
    let mut messages = Vec::new();
    for element in text.split(&opening).skip(1) {
        // An attribute can hold a `>`, but the one that ends the tag follows a quote or the tag's name.
        let inside =
            element.strip_prefix('>').or_else(|| Some(element.split_once("\">").or(element.split_once('>'))?.1));
        messages.extend(inside.and_then(|inside| inside.split(&closing).next()).map(str::trim));
    }
    messages
}

/// What the person typed to a subagent, without the line with which the client introduces it.
pub fn without_introduction(text: &str) -> String {
    let mut words = match text.split_once('\n') {
        Some((introduction, words)) if introduction.trim_end().ends_with(':') => words,
        _ => text,
    };
    for postscript in MID_TURN_POSTSCRIPTS {
        words = words.split(postscript).next().unwrap_or(words);
    }
    words.trim().to_owned()
}

/// Newer clients put a tag on a line of its own around what the person pasted.
pub fn without_paste_tags(text: String) -> String {
    if !text.contains("<pasted_content id=") {
        return text;
    }
    let is_tag =
        |line: &str| line.trim_start_matches(['<', '/']).starts_with("pasted_content id=") && line.ends_with('>');
    text.lines().filter(|line| !is_tag(line)).collect::<Vec<_>>().join("\n")
}

/// The text between `<tag>` and `</tag>`.
fn element<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inner, _)| inner).trim())
}
