//! Taking off the tags, headings and markup that the client puts around what somebody wrote.

use std::sync::LazyLock;

use regex::Regex;

use super::record::Payload;
use crate::basics::text::pattern;
use crate::jsonl::Json;

/// An app puts its context in front of one of these lines, and the person's words after it.
const REQUEST_HEADINGS: [&str; 2] = ["## My request for Codex:", "## My request:"];
/// The client writes these in the person's name when they accept a plan. The plan follows.
const PLAN_PREFIXES: [&str; 2] = ["PLEASE IMPLEMENT THIS PLAN:", "A previous agent produced the plan below"];
/// How the prompt starts that points to an accepted plan. The client titles the thread with it, which says nothing.
pub const PLAN_IN_A_FILE: &str = "Read the approved plan at ";
/// The name of an accepted plan in its attachment's folder.
pub const PLAN_FILE: &str = "approved-plan.md";
const ANSWER_TAG: &str = "send_user_message_question_reply";
const DELEGATION_TAG: &str = "codex_delegation";

/// What a text is that reached the model as a prompt.
pub enum Unwrapped {
    /// The words of whoever drives the thread, and what the client put with them.
    Request { words: String, context: String },
    /// A plan that the person accepted.
    /// It is empty if the plan is the assistant's last reply.
    Plan(String),
    /// A plan that the person accepted, and that the client put in the attachment with this id.
    AttachedPlan(String),
    /// What another thread asks of this one.
    Delegation(String),
    /// The client's own words, such as the heartbeat of an automation.
    Generated,
}

impl Unwrapped {
    pub fn of(prompt: &str) -> Unwrapped {
        if let Some(message) = element_at_start(prompt, DELEGATION_TAG) {
            let input = message.find("<input>").and_then(|start| element_at_start(&message[start..], "input"));
            return Unwrapped::Delegation(input.unwrap_or(message).to_owned());
        }
        if prompt.starts_with("<heartbeat>") {
            return Unwrapped::Generated;
        }
        if prompt == "Implement the plan." {
            return Unwrapped::Plan(String::new());
        }
        if let Some(id) = attachment_of_plan(prompt) {
            return Unwrapped::AttachedPlan(id.to_owned());
        }
        if PLAN_PREFIXES.iter().any(|prefix| prompt.starts_with(prefix)) {
            return Unwrapped::Plan(prompt.split_once('\n').map_or("", |(_introduction, plan)| plan.trim()).to_owned());
        }
        let splits = REQUEST_HEADINGS.iter().filter_map(|heading| prompt.split_once(heading));
        let (context, words) = splits.min_by_key(|(context, _)| context.len()).unwrap_or(("", prompt));
        let words = words.trim();
        match element_at_start(words, ANSWER_TAG) {
            Some(json) => answers(json),
            None => Unwrapped::Request {
                words: words.strip_prefix("/goal ").unwrap_or(words).trim_start().to_owned(),
                context: context.trim().to_owned(),
            },
        }
    }
}

/// The id in `Read the approved plan at …/attachments/ID/approved-plan.md and implement it.`
fn attachment_of_plan(prompt: &str) -> Option<&str> {
    let path = prompt.strip_prefix(PLAN_IN_A_FILE)?.strip_suffix(" and implement it.")?;
    let id = path.strip_suffix(PLAN_FILE)?.rsplit(['/', '\\']).nth(1)?;
    // The id becomes the name of a folder, and must not lead out of the root.
    if id.bytes().all(|byte| byte == b'-' || byte.is_ascii_alphanumeric()) { Some(id) } else { None }
}

/// The person's answers, which are one JSON object or a list of them. The questions are not the person's words.
fn answers(json: &str) -> Unwrapped {
    let whole = Json::parsed(json);
    let pairs = if whole.is_array() { whole.items() } else { vec![whole] };
    let all_of = |keys: &[&str]| {
        let values = pairs.iter().flat_map(|pair| keys.iter().map(|key| pair.get(key))).filter(|value| value.is_set());
        Vec::from_iter(values.map(|value| value.values_as_lines().trim().to_owned())).join("\n")
    };
    let words = all_of(&["answer", "answers"]);
    if words.is_empty() {
        // In a form that is not known, all of it is kept.
        return Unwrapped::Request { words: json.to_owned(), context: String::new() };
    }
    Unwrapped::Request { words, context: all_of(&["question"]) }
}

/// The text inside the element `tag`, if `text` starts with one.
fn element_at_start<'t>(text: &'t str, tag: &str) -> Option<&'t str> {
    let rest = text.strip_prefix('<')?.strip_prefix(tag)?.strip_prefix('>')?;
    Some(rest.rsplit_once(&format!("</{tag}>")).map_or(rest, |(inside, _)| inside).trim())
}

/// A reply without the citations, the tags of a plan and the directives to the app, which the screen does not show as text.
pub fn without_hidden_markup(reply: String) -> String {
    static CODE_OR_MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?sx)
              (?<code> ```.*?``` | `[^`\n]*` )
            | <proposed_plan> \n? | </proposed_plan>
            | <oai-mem-citation> .*? </oai-mem-citation>
            | :: (?: git-[a-z-]+ | archive[a-z-]* | inbox-item | created-thread | automation-update )
              \{ (?: "(?:[^"\\\n]|\\.)*" | [^}"\n] )* \}"#,
        )
    });
    if !reply.contains("::") && !reply.contains("<oai-") && !reply.contains("<proposed_plan>") {
        return reply;
    }
    CODE_OR_MARKUP.replace_all(&reply, "$code").trim_end().to_owned()
}

/// The text of a string, or of the blocks in a list.
pub fn text_of(content: Json) -> String {
    if let Some(text) = content.text() {
        return text.into_owned();
    }
    let texts: Vec<_> = content.items().iter().filter_map(|block| block.get("text").text()).collect();
    texts.join("\n")
}

/// The text of a prompt in either dialect, of a goal, or of input that an app delivered.
pub fn prompt_text(payload: &Payload) -> String {
    let places = [payload.item.content, payload.message, payload.goal.get("objective"), payload.output];
    text_of(places.into_iter().find(|place| place.is_set()).unwrap_or_default()).trim().to_owned()
}
