//! A conversation's entries as a dialogue.

use std::sync::LazyLock;

use regex::Regex;

use super::answers;
use super::dialogue::{Dialogue, RemarkKind};
use crate::basics::text::pattern;
use crate::model::{Body, Call, Entry, InputKind, Outcome, Plan};

/// Whether a shell command prints what reviewers wrote, on GitHub or GitLab.
pub fn prints_reviews(command: &str) -> bool {
    static PRINTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?-u:\b)(?:gh|glab) (?:api [^|;]*(?:comments|reviews|review[A-Z]|notes)|(?:pr|mr|issue) view)")
    });
    PRINTS.is_match(command)
}

pub fn dialogue_of(entries: &[Entry]) -> Dialogue {
    let mut dialogue = Dialogue::default();
    for (position, entry) in entries.iter().enumerate() {
        let Entry { line, time, .. } = *entry;
        match &entry.body {
            Body::Input(kind, words) if sets_to_work(*kind, words, entries.get(position + 1)) => {
                let words = if words.is_empty() { "(an image)" } else { words };
                dialogue.add_prompt(line, time, words.to_owned(), *kind == InputKind::MidTurn);
            }
            Body::Plan(plan) => {
                let kind = RemarkKind::Plan { starts_a_turn: true, drawn_up_in: plan.drawn_up_in.clone() };
                dialogue.add(line, time, kind, without_pointer(plan));
            }
            Body::PeerMessage(message) => dialogue.add(line, time, RemarkKind::Report, message.body.clone()),
            Body::Reply(words) => dialogue.add(line, time, RemarkKind::Reply, words.clone()),
            Body::Rewind { replaced } => dialogue.rewind(*replaced),
            Body::Call(call) => add_call(&mut dialogue, entry, call),
            _ => {}
        }
    }
    dialogue
}

/// The plan without the client's note of where it was drawn up.
fn without_pointer(plan: &Plan) -> String {
    let is_pointer = |line: &&str| plan.drawn_up_in.as_ref().is_some_and(|id| line.contains(id));
    plan.text.lines().take_while(|line| !is_pointer(line)).collect::<Vec<_>>().join("\n")
}

/// A slash command is a request only if the assistant takes it up.
fn sets_to_work(kind: InputKind, words: &str, next: Option<&Entry>) -> bool {
    match kind {
        InputKind::ShellCommand => false,
        InputKind::SlashCommand => {
            let is_taken_up = next.is_none_or(|next| matches!(next.body, Body::Reply(_) | Body::Call(_)));
            is_taken_up && !answers::is_setup_command(words)
        }
        InputKind::Prompt | InputKind::MidTurn | InputKind::Scripted => true,
    }
}

fn add_call(dialogue: &mut Dialogue, entry: &Entry, call: &Call) {
    let Entry { line, time, .. } = *entry;
    let Some(result) = &call.result else { return };
    match &result.outcome {
        Outcome::Refused { feedback: Some(words) } => dialogue.add_objection(line, time, words.clone()),
        Outcome::Answered(answers) => {
            for pair in answers {
                dialogue.add(line, time, RemarkKind::Answer, format!("{} → {}", pair.question, pair.answer));
            }
        }
        Outcome::Done => {
            if let Some(plan) = &call.plan {
                dialogue.add(line, time, RemarkKind::Plan { starts_a_turn: false, drawn_up_in: None }, plan.clone());
            } else if let Some(output) = &result.output {
                if call.task.is_some() {
                    dialogue.add(line, time, RemarkKind::Report, output.clone());
                } else {
                    dialogue.add(line, time, RemarkKind::Review, review_comments(output));
                }
            }
        }
        Outcome::Failed | Outcome::Refused { feedback: None } => {}
    }
}

/// The comments in what `gh` printed, as Markdown with a rule between them. Output that is no JSON is taken whole.
/// JSON is not parsed as a whole, because it is often cut off by `head` or by the client.
fn review_comments(output: &str) -> String {
    static BODY: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[a-z_]*(?:body|Body|comment)": ?("(?:[^"\\]|\\.)*")"#));
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?s)<!--.*?-->|</?(?:a|p|img|source|picture|details|summary|sup|sub|div)(?: [^>]*)?>")
    });
    let bodies: Vec<String> =
        BODY.captures_iter(output).filter_map(|found| serde_json::from_str(&found[1]).ok()).collect();
    let is_json = output.trim_start().starts_with(['{', '[']) && output.contains("\":");
    let markdown = if is_json || !bodies.is_empty() { bodies.join("\n\n---\n\n") } else { output.to_owned() };
    MARKUP.replace_all(&markdown, "").into_owned()
}
