//! The journal as a report to paste. Text from a log stays text in it.

use super::digest::{self, Digest, Length, Limits};
use crate::basics::text::grouped;
use crate::basics::time::Clock;
use crate::query::Masked;
use crate::query::journal::{JournalResponse, SessionDay};
use crate::view::commonmark::{escaped, inline_code, link};
use crate::view::pieces::Tags;
use crate::view::units;

pub fn markdown(response: &Masked<JournalResponse>, length: Length, clock: &Clock) -> String {
    let only_repository = super::only_repository(response);
    let subject = only_repository.map(|only| format!(" of {}", project_name(only.project.as_deref(), response)));
    let mut out = format!("# Journal{}, {}\n\n", subject.unwrap_or_default(), super::period(response, clock));
    if response.days.is_empty() {
        return out + &super::nothing_done(response, clock) + "\n";
    }
    out += &format!("{}.\n", escaped(&super::total(response)));
    if super::needs_summary_table(response) {
        out += &summary_table(response);
    }
    // A report is read for what came of the work, so it lists every commit.
    let limits = Limits { commits: usize::MAX, ..Limits::new(response, length) };
    let tags = super::tags(response);
    for day in &response.days {
        out += &format!("\n## {} {} ({})\n", day.date.weekday(), day.date, escaped(&super::brief(&day.figures)));
        for project in &day.projects {
            let name = project_name(project.project.as_deref(), response);
            if day.projects.len() > 1 {
                out += &format!("\n### {name} ({})\n", escaped(&super::brief(&project.figures)));
            } else if only_repository.is_none() {
                out += &format!("\n### {name}\n");
            }
            let digest = Digest::of(project, length);
            let mut items: String = digest.sessions.iter().map(|session| item(session, tags, limits)).collect();
            items.extend(digest.unattended_summary().map(|summary| format!("- {summary}\n")));
            if !items.is_empty() {
                out += &format!("\n{items}");
            }
        }
    }
    out + &format!("\n*{}*\n", escaped(&super::note_on_figures(response)))
}

fn summary_table(response: &JournalResponse) -> String {
    let mut table = "\n| Project | Active | Prompts | Commits | Cost |\n|---|--:|--:|--:|--:|\n".to_owned();
    for repository in &response.projects {
        let figures = &repository.figures;
        let cells = [
            project_name(repository.project.as_deref(), response),
            escaped(&units::duration(figures.active_seconds)),
            grouped(figures.prompts),
            grouped(figures.commits),
            escaped(&super::cost(figures)),
        ];
        table += &format!("| {} |\n", cells.join(" | "));
    }
    table
}

/// The shortest end of a repository's path that no other in the journal shares.
fn project_name(project: Option<&str>, response: &JournalResponse) -> String {
    let Some(path) = project else {
        return "(unknown project)".into();
    };
    let others = response.projects.iter().filter_map(|other| other.project.as_deref()).filter(|other| *other != path);
    for count in 1..=3 {
        let name = digest::last_components(path, count);
        if !name.is_empty() && others.clone().all(|other| digest::last_components(other, count) != name) {
            return escaped(name);
        }
    }
    escaped(path)
}

fn item(session: &SessionDay, tags: Tags, limits: Limits) -> String {
    let title =
        escaped(&tags.title(session.agent, session.prompts_only, session.title.as_deref(), usize::MAX).to_string());
    let continued = if session.is_continued { "continued, " } else { "" };
    let active = escaped(&units::duration(session.active_seconds));
    let branch = digest::telling_branch(session).map(|name| format!(" on {}", inline_code(name))).unwrap_or_default();
    let mut item =
        format!("- **{title}** ({continued}{active}{branch}, {})\n", inline_code(session.reference.as_str()));
    for words in digest::main_requests(session, limits) {
        item += &format!("  - Asked: {}\n", escaped(&words));
    }
    for commit in digest::main_commits(session, limits) {
        let hash = commit.hash.as_deref().map(|hash| format!(" {}", inline_code(hash))).unwrap_or_default();
        item += &format!("  - Commit{hash}: {}\n", escaped(&commit.subject));
    }
    for request in &session.pull_requests {
        item += &format!("  - Pull request {}\n", link(&format!("#{}", request.number), &request.url));
    }
    let files: Vec<String> = digest::file_names(session).into_iter().map(inline_code).collect();
    if !files.is_empty() {
        item += &format!("  - Files: {}\n", digest::some_of(&files, limits.files));
    }
    item
}
