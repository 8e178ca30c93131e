//! The list of sessions.

use unicode_width::UnicodeWidthStr;

use super::table::{Column, Table};
use super::{Screen, Style, Text, data, pieces, units};
use crate::basics::text::{self, counted, grouped};
use crate::query::Masked;
use crate::query::sessions::{SessionRow, SessionsResponse};

/// Scripts rely on this order, so a new column goes last.
const CSV_COLUMNS: [&str; 12] =
    ["id", "root", "path", "project", "branch", "title", "started", "ended", "bytes", "events", "prompts", "short_id"];
/// A screen with fewer columns than this gets a leaner table.
const WIDE_SCREEN: usize = 100;
/// The length of `2026-` at the start of a time.
const YEAR_LENGTH: usize = 5;

/// What the table has room for.
struct Layout {
    has_branch_column: bool,
    has_root_column: bool,
    has_year: bool,
}

pub fn text(response: &Masked<SessionsResponse>, screen: &Screen) -> Text {
    Text::paragraphs([table(response, screen), pieces::footnote(&footer(response), screen)])
}

pub fn csv(response: &Masked<SessionsResponse>) -> String {
    data::csv(&CSV_COLUMNS, &response.sessions)
}

fn table(response: &SessionsResponse, screen: &Screen) -> Text {
    if response.sessions.is_empty() {
        return Text::default();
    }
    let layout = Layout::new(response, screen);
    let mut table = Table::new(layout.columns());
    for row in &response.sessions {
        table.row(layout.cells(row, screen));
    }
    table.with_captions("Title", response.sessions.iter().map(|row| layout.caption(row, screen))).render(screen.width)
}

impl Layout {
    fn new(response: &SessionsResponse, screen: &Screen) -> Layout {
        let is_narrow = screen.room(0) < WIDE_SCREEN;
        let now = screen.clock.minute(Some(screen.clock.now));
        let is_this_year = |row: &SessionRow| screen.clock.minute(row.ended).starts_with(&now[..YEAR_LENGTH]);
        Layout {
            // A narrow screen has room for a branch or a root beside the project. With both, the branch follows the title.
            has_branch_column: !(is_narrow && response.has_several_roots),
            has_root_column: response.has_several_roots,
            has_year: !(is_narrow && response.sessions.iter().all(is_this_year)),
        }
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
        columns.extend([Column::number("Prompts"), Column::number("Size")]);
        columns
    }

    fn cells(&self, row: &SessionRow, screen: &Screen) -> Vec<String> {
        let time = screen.clock.minute(row.ended);
        let time = if self.has_year { time } else { time[YEAR_LENGTH..].to_owned() };
        let mut cells = vec![row.short_id.to_string(), time, or_dash(&row.project).to_owned()];
        if self.has_branch_column {
            cells.push(or_dash(&row.branch).to_owned());
        }
        if self.has_root_column {
            cells.push(screen.local_path(or_dash(&row.root)));
        }
        cells.extend([grouped(row.prompts), units::size(row.bytes)]);
        cells
    }

    fn caption(&self, row: &SessionRow, screen: &Screen) -> String {
        let title = or_dash(&row.title);
        match &row.branch {
            Some(branch) if !self.has_branch_column => {
                let branch = format!("  [{}]", text::head(branch, screen.room(0) / 4));
                let room = screen.room(row.short_id.as_str().width() + 2 + branch.width());
                format!("{}{branch}", text::head(title, room))
            }
            _ => title.to_owned(),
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
    if shown > 0 {
        footer += " `cclog show ID` opens one.";
    }
    footer
}
