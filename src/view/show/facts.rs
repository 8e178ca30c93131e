//! The title and the facts that a conversation opens with, in words that every format uses.

use crate::basics::text::{self, counted};
use crate::basics::time::Clock;
use crate::query::show::{Header, Outcomes};
use crate::view::{pieces, units};

/// A label, and the lines that go with it. No line holds a newline or a control character.
pub struct Fact {
    pub label: &'static str,
    pub lines: Vec<String>,
}

pub fn title(header: &Header) -> String {
    pieces::title(header.title.as_deref(), usize::MAX).to_string()
}

/// The facts that the log gives. Those that it does not give are left out.
pub fn of(header: &Header, clock: &Clock) -> Vec<Fact> {
    let span = header.ended.map(|ended| {
        format!("{} to {} (UTC{})", clock.minute(header.started), clock.minute(Some(ended)), clock.offset(ended))
    });
    let mut facts = vec![
        fact("Session", [&header.session.id]),
        fact("Note", header.prompts_only.then_some("Prompts only: the transcript is gone")),
        fact("Subagent", &header.subagent),
        fact("Fork of", &header.relatives.forked_from),
        fact("Plan from", &header.relatives.planned_in),
        fact("Plan to", &header.relatives.carried_out_in),
        fact("Project", &header.project),
        fact("Branch", &header.branch),
        fact("When", span),
    ];
    facts.extend(header.outcomes.iter().flat_map(of_outcomes));
    facts.retain(|fact| !fact.lines.is_empty());
    facts
}

fn of_outcomes(outcomes: &Outcomes) -> Vec<Fact> {
    let mut shown = vec![counted(outcomes.prompts, "prompt")];
    if outcomes.other_inputs > 0 {
        shown.push(counted(outcomes.other_inputs, "other input"));
    }
    shown.push(counted(outcomes.tool_calls, "tool call"));
    let files = outcomes.files.iter().map(|file| {
        let lines = file.lines.map(|(added, removed)| format!(", +{added} -{removed}"));
        format!("{} ({}{})", file.path, counted(file.edits, "edit"), lines.unwrap_or_default())
    });
    let commits = outcomes
        .commits
        .iter()
        .map(|commit| format!("{} {}", commit.hash.as_deref().unwrap_or("(no hash)"), commit.subject));
    vec![
        fact("Size", [units::size(outcomes.bytes)]),
        fact("Shown", [shown.join(", ")]),
        fact("Edited", files),
        fact("Commits", commits),
        fact("PRs", outcomes.pull_requests.iter().map(|request| &request.url)),
    ]
}

fn fact(label: &'static str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Fact {
    Fact { label, lines: lines.into_iter().map(|line| text::one_line(line.as_ref())).collect() }
}
