//! The journal for a terminal.

use unicode_width::UnicodeWidthStr;

use super::digest::{self, Digest, Length, Limits};
use crate::basics::git::SHORT_HASH;
use crate::basics::text::{self, counted, grouped};
use crate::query::Masked;
use crate::query::journal::{DayOfWork, JournalResponse, RepositoryDay, SessionDay};
use crate::view::pieces::Tags;
use crate::view::table::{Column, Table};
use crate::view::{Line, Screen, Style, Text, pieces, units};

/// The columns in front of a session's title, which hold the time at which it began.
const MARGIN: usize = 9;
/// The columns of the labels under a title.
const LABEL: usize = 7;
/// With less room for a title than this, the time and the reference take a line of their own.
const NARROWEST_TITLE: usize = 24;
const LONGEST_SUBJECT: usize = 200;
/// The strip's sign for an hour, from idle to full.
const LEVELS: [&str; 9] = ["·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// How the whole journal is laid out.
struct JournalPage<'s> {
    screen: &'s Screen,
    length: Length,
    limits: Limits,
    /// The width of the widest reference, to which the others are padded.
    reference_width: usize,
    names_repositories: bool,
    tags: Tags,
}

pub fn text(response: &Masked<JournalResponse>, length: Length, screen: &Screen) -> Text {
    if response.days.is_empty() {
        return Line::plain(super::nothing_done(response, &screen.clock)).wrapped(screen.width);
    }
    let projects = response.days.iter().flat_map(|day| &day.projects);
    let listed = projects.flat_map(|project| Digest::of(project, length).sessions);
    let reference_width = listed.map(|session| session.reference.as_str().width()).max().unwrap_or(0);
    let only_repository = super::only_repository(response);
    let limits = Limits::new(response, length);
    let page = JournalPage {
        screen,
        length,
        limits,
        reference_width,
        names_repositories: only_repository.is_none(),
        tags: super::tags(response),
    };

    let mut heading = Line::new(Style::BOLD, super::period(response, &screen.clock));
    if let Some(only) = only_repository {
        let room = screen.room(heading.width() + 2).max(NARROWEST_TITLE);
        heading = heading.with_field(Style::ACCENT, text::tail(&folder(only.project.as_deref(), screen), room));
    }
    let mut parts = vec![heading.with(Style::PLAIN, format!("\n{}", super::total(response))).wrapped(screen.width)];
    if super::needs_summary_table(response) {
        parts.push(summary_table(response, screen));
    }
    parts.extend(response.days.iter().map(|day| page.day(day)));
    let more = if length == Length::Brief { " --full lists every request, commit and file." } else { "" };
    let footer = format!("{} `cclog show REF` opens a session there.{more}", super::note_on_figures(response));
    parts.push(pieces::footnote(&footer, screen));
    Text::paragraphs(parts)
}

fn summary_table(response: &JournalResponse, screen: &Screen) -> Text {
    let figures = ["Active", "Prompts", "Commits", "Cost"].map(Column::number);
    let mut table = Table::new([Column::path("Project").styled(Style::ACCENT)].into_iter().chain(figures));
    for repository in &response.projects {
        let (name, figures) = (folder(repository.project.as_deref(), screen), &repository.figures);
        let time = units::duration(figures.active_seconds);
        table.row([name, time, grouped(figures.prompts), grouped(figures.commits), super::cost(figures)]);
    }
    table.render(screen.width)
}

fn folder(project: Option<&str>, screen: &Screen) -> String {
    text::one_line(&screen.local_path(project.unwrap_or("(unknown project)")))
}

/// A sign for each hour of the day, as tall as the hour was active.
fn strip(minutes_by_hour: &[u32; 24]) -> Line {
    let mut strip = Line::new(Style::DIM, "0h ");
    for &minutes in minutes_by_hour {
        let level = (minutes.min(60) as usize * (LEVELS.len() - 1)).div_ceil(60);
        strip.push(if level == 0 { Style::DIM } else { Style::ACCENT }, LEVELS[level]);
    }
    strip.with(Style::DIM, " 24h")
}

fn title_in(session: &SessionDay, tags: Tags, room: usize) -> Line {
    let continued = if session.is_continued { " (continued)" } else { "" };
    tags.title(session.agent, session.prompts_only, session.title.as_deref(), room.saturating_sub(continued.len()))
        .with(Style::DIM, continued)
}

/// `line` and then the session's branch, if both fit in `room`.
fn with_branch(line: Line, session: &SessionDay, room: usize) -> Line {
    let branch = digest::telling_branch(session).map(|name| format!("[{}]", text::one_line(name)));
    let longer = line.clone().with_field(Style::DIM, branch.unwrap_or_default());
    if longer.width() <= room { longer } else { line }
}

impl JournalPage<'_> {
    fn day(&self, day: &DayOfWork) -> Text {
        let date = Line::new(Style::BOLD, format!("{} {}  ", day.date.weekday(), day.date));
        let heading =
            date.followed_by(strip(&day.minutes_by_hour)).with_field(Style::PLAIN, super::brief(&day.figures));
        let mut text = heading.wrapped(self.screen.width);
        for project in &day.projects {
            if self.names_repositories {
                text.append(self.repository(project, day.projects.len() > 1));
            }
            text.append(self.sessions(project));
        }
        text
    }

    fn repository(&self, project: &RepositoryDay, with_figures: bool) -> Text {
        let figures = if with_figures { super::brief(&project.figures) } else { String::new() };
        let folder = folder(project.project.as_deref(), self.screen);
        let name = text::tail(&folder, self.screen.room(figures.len() + 4).max(NARROWEST_TITLE));
        Line::new(Style::ACCENT, name).with_field(Style::DIM, figures).wrapped_at(2, self.screen.width)
    }

    fn sessions(&self, project: &RepositoryDay) -> Text {
        let mut text = Text::default();
        let digest = Digest::of(project, self.length);
        for session in &digest.sessions {
            text.append(self.title(session));
            text.append(self.details(session));
        }
        if let Some(summary) = digest.unattended_summary() {
            let references = Vec::from_iter(digest.unattended.iter().map(|session| session.reference.as_str()));
            let line = Line::new(Style::DIM, summary).with_field(Style::ID, digest::some_of(&references, 1));
            text.append(line.wrapped_at(MARGIN, self.screen.width));
        }
        text
    }

    /// When the session began, its title on up to two lines, and at the right its active time and its reference.
    fn title(&self, session: &SessionDay) -> Text {
        let margin = Line::new(Style::DIM, format!("  {}  ", self.screen.clock.time_of_day(session.started)));
        let active = Line::new(Style::DIM, format!("  {:>6}  ", units::duration(session.active_seconds)));
        let room = self.screen.room(MARGIN + active.width() + self.reference_width);
        let figures = active.with(Style::ID, session.reference.as_str());
        if self.screen.width.is_none() || room < NARROWEST_TITLE {
            let title = title_in(session, self.tags, self.screen.room(MARGIN).saturating_mul(2));
            return with_branch(title, session, usize::MAX)
                .followed_by(figures)
                .hanging_from(margin, self.screen.width);
        }
        // A break between words wastes room, so the title is cut until it fits.
        let mut attempts = (0..room).map(|less| title_in(session, self.tags, 2 * room - less).wrapped(Some(room)));
        let mut lines = attempts.find(|text| text.lines().len() <= 2).unwrap_or_default().into_lines();
        let last = lines.pop().unwrap_or_default();
        lines.push(with_branch(last, session, room));
        let padding = " ".repeat(room.saturating_sub(lines[0].width()));
        lines[0] = lines[0].clone().with(Style::PLAIN, padding).followed_by(figures);
        Text::from_iter(lines.into_iter().map(Text::from)).prefixed(&margin, &Line::plain(" ".repeat(MARGIN)))
    }

    fn details(&self, session: &SessionDay) -> Text {
        let room = if self.length == Length::Full { usize::MAX } else { self.screen.room(MARGIN + LABEL) };
        let requests = digest::main_requests(session, self.limits);
        Text::from_iter([
            self.labelled("asked", requests.iter().map(|words| Line::plain(text::head(words, room)))),
            self.commits(session),
            self.labelled("PR", session.pull_requests.iter().map(|request| Line::plain(text::one_line(&request.url)))),
            self.labelled("files", self.files(session)),
        ])
    }

    /// Commits are what came of the work, so their subjects are wrapped and not cut.
    fn commits(&self, session: &SessionDay) -> Text {
        let listed = digest::main_commits(session, self.limits);
        let mut text = Text::default();
        for commit in listed {
            let hash = commit.hash.as_deref().map_or("(no hash)", |hash| hash.get(..SHORT_HASH).unwrap_or(hash));
            let subject = text::one_line(&commit.subject);
            let line =
                Line::new(Style::GOOD, hash).with(Style::PLAIN, format!(" {}", text::head(&subject, LONGEST_SUBJECT)));
            text.append(self.labelled("commit", [line]));
        }
        if listed.len() < session.commits.len() {
            let more = format!("and {}", counted(session.commits.len() - listed.len(), "more commit"));
            text.append(self.labelled("", [Line::new(Style::DIM, more)]));
        }
        text
    }

    /// As many of the most edited files as fit on a line.
    fn files(&self, session: &SessionDay) -> Option<Line> {
        let names = digest::file_names(session);
        if names.is_empty() {
            return None;
        }
        let mut shown = names.len().min(self.limits.files);
        let room = self.screen.room(MARGIN + LABEL);
        while self.length == Length::Brief && shown > 1 && digest::some_of(&names, shown).width() > room {
            shown -= 1;
        }
        Some(Line::new(Style::DIM, text::one_line(&digest::some_of(&names, shown))))
    }

    fn labelled(&self, label: &str, lines: impl IntoIterator<Item = Line>) -> Text {
        let label = Line::plain(" ".repeat(MARGIN)).with(Style::DIM, format!("{label:LABEL$}"));
        lines.into_iter().map(|line| line.hanging_from(label.clone(), self.screen.width)).collect()
    }
}
