//! Choosing the assistant's words that say why: those that give a reason, and are about this edit.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::story::Lead;
use crate::basics::text::{self, pattern};
use crate::model::{Body, DiffLine, Entry, Outcome, Plan};

/// In bytes. A longer paragraph is taken a line at a time.
const LONGEST_PASSAGE: usize = 900;
/// A shorter one is mostly a remark, such as "Tests pass."
const SHORTEST_PASSAGE: usize = 40;

static REASON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u:\b(?:because|since|so|instead|rather than|otherwise|reason|caused?s?|problem|issue|bug|avoids?|prevents?|ensures?|safer|simpler|due to|in order to|which means|that way|this way|no longer|would|trade-?off|the fix|why)\b)|ため|ので|から[、。で]|原因|理由|問題|代わり|ではなく|防[ぐぎ]|避け|ように",
    )
});
static NARRATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^[[:punct:]\ ]* (?i-u: (?: good | great | perfect | excellent | ok | okay | done | now | next | first | then | finally | also | and ) \b [,!.]? \ * )*
            (?: $ | (?i-u: let\ me | let's | i'll | i\ will | i'm\ going\ to | i\ (?:also\ )?need\ to ) | (?i-u: update | add | run | fix | remove | check ) \  .* :$ )
        | ^(?i-u:now)\ (?: .*:$ | (?i-u: add | create | fix | implement | remove | run | update | write )\  )
        | ^(?: では | 次に | まず | 続いて | それでは | 最後に ) .* ます[。:：]?$ | (?: 確認 | 編集 | 実行 ) します[。:：]?$",
    )
});

/// The conversation from a request to the end of the turn that made the edit.
pub struct Scene<'s> {
    pub entries: &'s [&'s Entry],
    /// The reply that a terse request answers.
    pub preceding: Option<&'s Entry>,
    /// The edit's entry.
    pub at: usize,
    /// The entry of a go-ahead, which points at the proposal before it.
    pub approved_at: Option<usize>,
    /// The latest accepted plan, and whether it was accepted since the request.
    pub plan: Option<(&'s str, bool)>,
    /// The thread of the subagent that made the edit.
    pub subagent: &'s [Entry],
    pub lead: &'s Lead<'s>,
}

struct Passage {
    text: String,
    /// Which reply it is from.
    source: usize,
    gives_a_reason: bool,
    is_on_topic: bool,
    score: f64,
}

/// A text of the assistant's.
struct Source<'s> {
    text: &'s str,
    /// What its place in the conversation adds to the score of its passages.
    standing: f64,
    /// It may belong to other work, so only what is plainly about this edit counts.
    must_be_on_topic: bool,
}

fn reply(entry: &Entry) -> Option<&str> {
    if let Body::Reply(text) = &entry.body { Some(text) } else { None }
}

fn sources<'s>(scene: &Scene<'s>) -> Vec<Source<'s>> {
    let last_reply = |entries: &[&Entry]| entries.iter().rposition(|entry| reply(entry).is_some());
    let closing = last_reply(scene.entries).filter(|&index| index > scene.at);
    let proposal = scene.approved_at.and_then(|approval| last_reply(&scene.entries[..approval]));
    let is_objection = |entry: &&Entry| matches!(entry.outcome(), Some(Outcome::Refused { feedback: Some(_) }));
    let overruled = scene.entries[..=scene.at].iter().rposition(is_objection);
    let in_scene = scene.entries.iter().enumerate().filter_map(|(index, entry)| {
        let nearness = 3.0 / (1.0 + scene.at.abs_diff(index) as f64 / 4.0);
        let (text, standing) = match &entry.body {
            Body::Reply(text) if Some(index) == proposal => (text, 8.0),
            Body::Reply(text) if Some(index) == closing => (text, 1.5),
            Body::Reply(text) => (text, if index <= scene.at { nearness } else { 0.0 }),
            // Reasoning is often the only reason given, but it also weighs options that were dropped.
            Body::Thinking(text) if index <= scene.at => (text, nearness - 3.0),
            _ => return None,
        };
        Some(Source { text, standing, must_be_on_topic: Some(index) < overruled && Some(index) != proposal })
    });
    let preceding = scene.preceding.and_then(reply).map(|text| Source { text, standing: 0.0, must_be_on_topic: true });
    let plan = scene.plan.map(|(text, is_current)| Source { text, standing: -1.0, must_be_on_topic: !is_current });
    let subagent =
        scene.subagent.iter().filter_map(reply).map(|text| Source { text, standing: 0.0, must_be_on_topic: false });
    preceding.into_iter().chain(in_scene).chain(plan).chain(subagent).collect()
}

pub fn choose(scene: &Scene) -> Option<String> {
    let topic = Topic::of(scene.lead);
    let mut candidates: Vec<Passage> = Vec::new();
    for (index, source) in sources(scene).iter().enumerate() {
        for text in passages(source.text) {
            let (reasons, relevance) = (REASON.find_iter(&text).take(2).count(), topic.relevance(&text));
            let brevity = if text.len() < SHORTEST_PASSAGE { 2.0 } else { 0.0 };
            let (score, is_on_topic) = (source.standing + 2.0 * reasons as f64 + relevance - brevity, relevance >= 1.0);
            if is_on_topic || !source.must_be_on_topic {
                candidates.push(Passage { text, source: index, gives_a_reason: reasons > 0, is_on_topic, score });
            }
        }
    }
    // Around a bare `git commit` a question is about what to do next.
    candidates.retain(|passage| {
        passage.gives_a_reason || scene.lead.act.item.edit().is_some() || !passage.text.contains(['?', '？'])
    });
    let highest = |test: &dyn Fn(&Passage) -> bool| {
        (0..candidates.len())
            .rev()
            .filter(|&at| test(&candidates[at]))
            .max_by(|&a, &b| candidates[a].score.total_cmp(&candidates[b].score))
    };
    let first = highest(&|passage| passage.score > 0.0)?;
    let best = &candidates[first];
    // The best may say what was done and leave the why to another.
    let second = highest(&|other| {
        let belongs = other.is_on_topic || other.source == best.source;
        other.text != best.text && other.gives_a_reason && belongs && other.score * 2.0 >= best.score
    });
    let chosen: BTreeSet<usize> =
        second.filter(|_| best.text.len() < LONGEST_PASSAGE / 2).into_iter().chain([first]).collect();
    Some(chosen.iter().map(|&at| candidates[at].text.as_str()).collect::<Vec<_>>().join("\n\n"))
}

/// The title of a plan and its opening paragraph, which is where plans give their motive.
pub fn summary_of_plan(plan: &str) -> String {
    let title = Plan::title_of(plan);
    passages(plan)
        .into_iter()
        .find(|opening| opening != title)
        .map_or(title.to_owned(), |opening| format!("{title}\n{opening}"))
}

/// The prose paragraphs of `markdown`, without code, tables, headings and "Now let me…".
fn passages(markdown: &str) -> Vec<String> {
    let mut paragraphs = vec![String::new()];
    let mut in_code = false;
    for line in text::nfc(markdown).lines().map(str::trim) {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        let last = paragraphs.len() - 1;
        if in_code
            || is_fence
            || line.starts_with(['#', '|'])
            || (line.is_empty() && !paragraphs[last].ends_with(":\n"))
        {
            paragraphs.push(String::new());
        } else if let Some(kept) = Some(without_narration(line)).filter(|kept| kept.contains(char::is_alphabetic)) {
            paragraphs[last].extend([kept.trim(), "\n"]);
        }
    }
    let split = |paragraph: &String| match paragraph.len() > LONGEST_PASSAGE {
        true => paragraph.lines().map(String::from).collect(),
        false => vec![paragraph.trim_end().to_owned()],
    };
    paragraphs.iter().filter(|paragraph| !paragraph.is_empty()).flat_map(split).collect()
}

fn without_narration(line: &str) -> String {
    let sentences = line
        .split_inclusive('。')
        .flat_map(|piece| piece.split_inclusive(". "))
        .flat_map(|piece| piece.split_inclusive("! "));
    sentences.filter(|sentence| !NARRATION.is_match(sentence.trim()) || REASON.is_match(sentence)).collect()
}

/// The words by which a passage can be seen to be about the edit.
struct Topic {
    file: Option<String>,
    /// Of the line that was asked about.
    focus: BTreeSet<String>,
    changed: BTreeSet<String>,
}

impl Topic {
    fn of(lead: &Lead) -> Topic {
        let edit = lead.act.item.edit();
        let diff = edit.map(|(_, edit)| edit.diff()).unwrap_or_default();
        let changed = diff.iter().filter_map(|line| {
            if let DiffLine::Added(text) | DiffLine::Removed(text) = line { Some(text) } else { None }
        });
        Topic {
            file: edit.map(|(path, _)| path.name().to_lowercase()),
            focus: lead.focus.into_iter().flat_map(terms).map(str::to_lowercase).collect(),
            changed: changed.flat_map(|line| terms(line)).map(str::to_lowercase).collect(),
        }
    }

    fn relevance(&self, passage: &str) -> f64 {
        let said: BTreeSet<&str> = terms(passage).collect();
        // `retry_with_backoff` is a far better sign than `retry`.
        let weight =
            |term: &&str| if term.contains('_') || term[1..].contains(char::is_uppercase) { 1.5 } else { 0.25 };
        let shared = |terms: &BTreeSet<String>| {
            said.iter().filter(|term| terms.contains(&term.to_lowercase())).map(weight).sum::<f64>()
        };
        let names_the_file = self.file.as_ref().is_some_and(|name| passage.to_lowercase().contains(name));
        shared(&self.changed).min(4.0) + (2.0 * shared(&self.focus)).min(3.0) + f64::from(u8::from(names_the_file))
    }
}

fn terms(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|term| term.len() >= 5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narration_code_and_headings_are_no_passage() {
        let reply = "## Fix\nPerfect! The lock was held twice. Now let me edit the file.\n\n```\ncode\n```\n\nNow update the tests:\n\n\
                     Now implement the store.\n\nでは、ファイルを編集します。\n\nI'll use a queue because order matters.";
        assert_eq!(passages(reply), ["The lock was held twice.", "I'll use a queue because order matters."]);
    }
}
