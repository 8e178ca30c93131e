//! The list of sessions.

use std::cmp::Reverse;

use unicode_width::UnicodeWidthStr;

use super::pieces::Tags;
use super::table::{Column, Table};
use super::{Screen, Style, Text, data, pieces, units};
use crate::basics::text::{self, counted, grouped};
use crate::query::Masked;
use crate::query::sessions::{SessionRow, SessionsResponse};

/// Scripts rely on this order, so a new column goes last.
const CSV_COLUMNS: [&str; 14] = [
    "id",
    "root",
    "path",
    "project",
    "branch",
    "title",
    "started",
    "ended",
    "bytes",
    "events",
    "prompts",
    "short_id",
    "agent",
    "prompts_only",
];
/// A screen with fewer columns than this gets a leaner table.
const WIDE_SCREEN: usize = 100;
/// A project is not cut to fewer columns than this for the sake of a branch.
const NARROWEST_PROJECT: usize = 16;
/// The length of `2026-` at the start of a time.
const YEAR_LENGTH: usize = 5;

/// What the table has room for.
struct ListLayout {
    has_branch_column: bool,
    has_root_column: bool,
    has_year: bool,
    has_size_column: bool,
    has_cost_column: bool,
    project_width: usize,
    tags: Tags,
}

pub fn text(response: &Masked<SessionsResponse>, screen: &Screen) -> Text {
    Text::paragraphs([table(response, screen), pieces::footnote(&footer(response), screen)])
}

pub fn csv(response: &Masked<SessionsResponse>) -> String {
    let costs: &[&str] = if has_costs(response) { &["cost_usd", "is_lower_bound"] } else { &[] };
    data::csv(&[&CSV_COLUMNS, costs].concat(), &response.sessions)
}

fn has_costs(response: &SessionsResponse) -> bool {
    response.sessions.iter().any(|row| row.cost.is_some())
}

fn table(response: &SessionsResponse, screen: &Screen) -> Text {
    if response.sessions.is_empty() {
        return Text::default();
    }
    let mut layout = ListLayout::new(response, screen);
    let mut table = layout.table(response, screen);
    // A branch tells sessions apart and a size seldom does, so the size goes before anything is cut.
    if screen.room(0) < table.natural_width().min(WIDE_SCREEN) && !is_sorted_by_size(response) {
        layout.has_size_column = false;
        table = layout.table(response, screen);
    }
    // The start of the project's path goes next.
    if layout.has_branch_column && screen.room(0) < table.natural_width().min(WIDE_SCREEN) {
        let widest = response.sessions.iter().map(|row| or_dash(&row.project).width()).max().unwrap_or(0);
        layout.project_width = screen.room(table.natural_width().saturating_sub(widest)).max(NARROWEST_PROJECT);
        table = layout.table(response, screen);
    }
    table.with_captions("Title", response.sessions.iter().map(|row| layout.caption(row, screen))).render(screen.width)
}

/// Whether the rows fall in size and not in time, which they do when the user has asked for sizes.
fn is_sorted_by_size(response: &SessionsResponse) -> bool {
    let rows = &response.sessions;
    rows.is_sorted_by_key(|row| Reverse(row.bytes)) && !rows.is_sorted_by_key(|row| Reverse(row.ended))
}

impl ListLayout {
    fn new(response: &SessionsResponse, screen: &Screen) -> ListLayout {
        let is_narrow = screen.room(0) < WIDE_SCREEN;
        let now = screen.clock.minute(Some(screen.clock.now));
        let is_this_year = |row: &SessionRow| screen.clock.minute(row.ended).starts_with(&now[..YEAR_LENGTH]);
        ListLayout {
            // A narrow screen has room for a branch or a root beside the project. With both, the branch follows the title.
            has_branch_column: !(is_narrow && response.has_several_roots),
            has_root_column: response.has_several_roots,
            has_year: !(is_narrow && response.sessions.iter().all(is_this_year)),
            has_size_column: true,
            has_cost_column: has_costs(response),
            project_width: usize::MAX,
            tags: Tags::for_list(response.sessions.iter().map(|row| row.agent)),
        }
    }

    fn table(&self, response: &SessionsResponse, screen: &Screen) -> Table {
        let mut table = Table::new(self.columns());
        for row in &response.sessions {
            table.row(self.cells(row, screen));
        }
        table
    }

    fn columns(&self) -> Vec<Column> {
        let mut columns = vec![
            Column::fixed("Id").styled(Style::ID),
            Column::fixed("Last active"),
            Column::path("Project").styled(Style::ACCENT),
        ];
        if self.has_branch_column {
            columns.push(Column::text("Branch"));
        }
        if self.has_root_column {
            columns.push(Column::path("Root"));
        }
        columns.push(Column::number("Prompts"));
        if self.has_size_column {
            columns.push(Column::number("Size"));
        }
        if self.has_cost_column {
            columns.push(Column::number("Cost"));
        }
        columns
    }

    fn cells(&self, row: &SessionRow, screen: &Screen) -> Vec<String> {
        let time = screen.clock.minute(row.ended);
        let time = if self.has_year { time } else { time[YEAR_LENGTH..].to_owned() };
        let mut cells =
            vec![row.short_id.to_string(), time, text::tail(or_dash(&row.project), self.project_width).into_owned()];
        if self.has_branch_column {
            cells.push(or_dash(&row.branch).to_owned());
        }
        if self.has_root_column {
            cells.push(screen.local_path(or_dash(&row.root)));
        }
        cells.push(grouped(row.prompts));
        if self.has_size_column {
            cells.push(units::size(row.bytes));
        }
        cells.extend(row.cost.map(|cost| units::cost(cost.cost_usd, cost.is_lower_bound)));
        cells
    }

    fn caption(&self, row: &SessionRow, screen: &Screen) -> String {
        let title = self.tags.of(row.agent, row.prompts_only) + &text::head(or_dash(&row.title), pieces::LONGEST_TITLE);
        match &row.branch {
            Some(branch) if !self.has_branch_column => {
                let branch = format!("  [{}]", text::head(branch, screen.room(0) / 4));
                let room = screen.room(row.short_id.as_str().width() + 2 + branch.width());
                format!("{}{branch}", text::head(&title, room))
            }
            _ => title,
        }
    }
}

fn or_dash(cell: &Option<String>) -> &str {
    cell.as_deref().unwrap_or("-")
}

fn footer(response: &SessionsResponse) -> String {
    let shown = response.sessions.len();
    let mut footer = if shown < response.listable {
        format!("The latest {shown} of {}.", counted(response.listable, "session"))
    } else {
        format!("{}.", counted(shown, "session"))
    };
    if response.empty > 0 {
        footer += &format!(" --all adds {} with no conversation.", counted(response.empty, "file"));
    }
    if response.without_main > 0 {
        let more = counted(response.without_main, "more session");
        footer += &format!(" Of {more}, only subagents' logs are left, which `find` and `search` read.");
    }
    if has_costs(response) {
        footer += " Cost is the API list price in USD.";
    }
    if response.sessions.iter().any(|row| row.cost.is_some_and(|cost| cost.is_lower_bound)) {
        footer += " `cclog usage --by session` says why some are only lower bounds.";
    }
    if shown > 0 {
        footer += " `cclog show ID` opens one, and `cclog browse` looks through them all.";
    }
    footer
}
