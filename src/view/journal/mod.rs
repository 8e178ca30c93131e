//! The journal as text and as Markdown. Both tell the same things, which `digest` chooses.

mod digest;
mod markdown;
mod text;

pub use digest::Length;
pub use markdown::markdown;
pub use text::text;

use super::pieces::Tags;
use super::units;
use crate::basics::text::counted;
use crate::basics::time::Clock;
use crate::query::journal::{Figures, JournalResponse, RepositoryTotal};

/// The days that were asked about. An open end is the first or last day with work.
fn period(response: &JournalResponse, clock: &Clock) -> String {
    let first = response.since.map(|since| clock.day(since)).or(response.days.first().map(|day| day.date));
    let last = response.until.map(|until| clock.day(until)).or(response.days.last().map(|day| day.date));
    match (first, last) {
        (Some(first), Some(last)) if first == last => first.to_string(),
        (Some(first), Some(last)) => format!("{first} to {last}"),
        (Some(first), None) => format!("{first} or later"),
        (None, Some(last)) => format!("{last} or earlier"),
        (None, None) => "any day".into(),
    }
}

/// `3h 05m, 4 commits, $12.30`.
fn brief(figures: &Figures) -> String {
    let commits = if figures.commits > 0 { format!(", {}", counted(figures.commits, "commit")) } else { String::new() };
    format!("{}{commits}, {}", units::duration(figures.active_seconds), cost(figures))
}

/// The figures of the whole period.
fn total(response: &JournalResponse) -> String {
    let total = &response.total;
    let (time, days) = (units::duration(total.active_seconds), counted(response.days.len(), "day"));
    let (prompts, commits) = (counted(total.prompts, "prompt"), counted(total.commits, "commit"));
    format!("{time} active on {days}, {prompts}, {commits}, {}", cost(total))
}

fn cost(figures: &Figures) -> String {
    units::cost(figures.cost_usd, figures.is_lower_bound)
}

fn tags(response: &JournalResponse) -> Tags {
    let projects = response.days.iter().flat_map(|day| &day.projects);
    Tags::for_list(projects.flat_map(|project| &project.sessions).map(|session| session.agent))
}

/// What the figures are, and are not.
fn note_on_figures(response: &JournalResponse) -> String {
    let mut note = "Active time leaves out breaks of over 10 minutes. Cost is the API list price.".to_owned();
    if !response.unpriced.is_empty() {
        let models = Vec::from_iter(response.unpriced.iter().map(String::as_str)).join(", ");
        note += &format!(" A cost with + is incomplete: a rate of {models} is not known.");
    } else if response.is_lower_bound {
        note += " A cost with + may be low, and `cclog usage` says why.";
    }
    note
}

/// What to say of a period with no work, so that it is plain where to look instead.
fn nothing_done(response: &JournalResponse, clock: &Clock) -> String {
    let mut sentence = format!("No work on {}.", period(response, clock));
    if let Some(time) = response.last_active {
        sentence += &format!(" The last day with any was {}.", clock.day(time));
    }
    sentence
}

/// The repository, if all the work was in one. It is then named once, and not on each day.
fn only_repository(response: &JournalResponse) -> Option<&RepositoryTotal> {
    if response.projects.len() == 1 { response.projects.first() } else { None }
}

/// Whether a table of the repositories would tell more than the days do.
fn needs_summary_table(response: &JournalResponse) -> bool {
    response.days.len() > 1 && response.projects.len() > 1
}
