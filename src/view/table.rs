//! Tables that fit a terminal and stay whole in a pipe.

use std::borrow::Cow;

use anstyle::Style;
use comfy_table::{CellAlignment, presets};
use unicode_width::UnicodeWidthStr;

use super::style::{self, paint};
use crate::basics::text;

const GAP: usize = 2;
/// No column is cut to less than this.
const NARROWEST: usize = 10;
/// With less room than this beside the other columns, a caption takes a line of its own.
const NARROWEST_CAPTION: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Fixed,
    Number,
    KeepStart,
    KeepEnd,
    Bar,
    Caption,
}

pub struct Column {
    header: String,
    layout: Layout,
    style: Style,
}

impl Column {
    fn new(header: &str, layout: Layout) -> Column {
        Column { header: header.into(), layout, style: style::PLAIN }
    }

    /// Never cut.
    pub fn fixed(header: &str) -> Column {
        Column::new(header, Layout::Fixed)
    }

    pub fn number(header: &str) -> Column {
        Column::new(header, Layout::Number)
    }

    /// Loses its end where room is short.
    pub fn text(header: &str) -> Column {
        Column::new(header, Layout::KeepStart)
    }

    /// Loses its start where room is short.
    pub fn path(header: &str) -> Column {
        Column::new(header, Layout::KeepEnd)
    }

    /// Its cells are numbers, drawn against the largest in the room that is left. It comes last.
    pub fn bar() -> Column {
        Column::new("", Layout::Bar).styled(style::ACCENT)
    }

    /// Long text that goes under its row if it does not fit beside it. It comes last.
    pub fn caption(header: &str) -> Column {
        Column::new(header, Layout::Caption)
    }

    pub fn styled(self, style: Style) -> Column {
        Column { style, ..self }
    }
}

pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Table {
        Table { columns: columns.into_iter().collect(), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut row: Vec<String> =
            cells.into_iter().map(|cell| text::clean(cell.as_ref()).replace(['\n', '\t'], " ")).collect();
        row.resize(self.columns.len(), String::new());
        self.rows.push(row);
    }

    pub fn render(&self, width: Option<usize>) -> String {
        let trailing = self.columns.last().filter(|column| matches!(column.layout, Layout::Bar | Layout::Caption));
        let widths = self.fit(self.columns.len() - usize::from(trailing.is_some()), width);
        let used = widths.iter().map(|width| width + GAP).sum::<usize>();
        let room = width.map(|width| width.saturating_sub(used));
        let ends = trailing.map(|column| self.line_ends(column, room, width, widths[0] + GAP)).unwrap_or_default();
        let mut out = String::new();
        for (index, line) in self.grid(&widths).lines().enumerate() {
            match ends.get(index).filter(|end| !end.is_empty()) {
                Some(end) if end.starts_with('\n') => out.extend([line.trim_end(), end]),
                Some(end) => out.extend([&line, end.as_str()]),
                None => out.push_str(line.trim_end()),
            }
            out.push('\n');
        }
        out
    }

    /// The widths of the first `count` columns, taking from the widest that can give until all fit.
    fn fit(&self, count: usize, width: Option<usize>) -> Vec<usize> {
        let widest =
            |at: usize| self.rows.iter().map(|row| row[at].width()).fold(self.columns[at].header.width(), usize::max);
        let mut widths: Vec<usize> = (0..count).map(widest).collect();
        let needed = widths.iter().sum::<usize>() + GAP * (count - 1);
        for _ in 0..needed.saturating_sub(width.unwrap_or(needed)) {
            let can_give = |at: &usize| {
                matches!(self.columns[*at].layout, Layout::KeepStart | Layout::KeepEnd) && widths[*at] > NARROWEST
            };
            // The first column that can give is the one that says most, so it gives last.
            let first = (0..count).find(can_give);
            let weight = |at: &usize| widths[*at] * if Some(*at) == first { 2 } else { 3 };
            let Some(at) = (0..count).filter(can_give).max_by_key(weight) else { break };
            widths[at] -= 1;
        }
        widths
    }

    fn grid(&self, widths: &[usize]) -> comfy_table::Table {
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING).force_no_tty();
        let columns = || self.columns.iter().zip(widths);
        grid.add_row(columns().map(|(column, &width)| paint(style::BOLD, &text::head(&column.header, width))));
        for row in &self.rows {
            grid.add_row(columns().zip(row).map(|((column, &width), cell)| {
                let cut = if column.layout == Layout::KeepEnd { text::tail } else { text::head };
                paint(column.style, &cut(cell, width))
            }));
        }
        for (target, column) in grid.column_iter_mut().zip(&self.columns) {
            target.set_padding((0, GAP as u16));
            if column.layout == Layout::Number {
                target.set_cell_alignment(CellAlignment::Right);
            }
        }
        grid
    }

    /// What the last column adds to the header and to each row.
    fn line_ends(&self, column: &Column, room: Option<usize>, width: Option<usize>, indent: usize) -> Vec<String> {
        let cells = self.rows.iter().filter_map(|row| row.last());
        if column.layout == Layout::Bar {
            let values: Vec<f64> = cells.map(|cell| cell.parse().unwrap_or(0.0)).collect();
            let scale =
                room.unwrap_or(usize::MAX).min(30) as f64 / values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            let bars = values.iter().map(|&value| if value > 0.0 { bar(value * scale) } else { String::new() });
            return std::iter::once(String::new()).chain(bars.map(|bar| paint(column.style, &bar))).collect();
        }
        let needed = cells.clone().map(|cell| cell.width()).max().unwrap_or(0).min(NARROWEST_CAPTION);
        let under = room.is_some_and(|room| room < needed);
        let room = if under { width.map(|width| width.saturating_sub(indent)) } else { room };
        let lead = if under { format!("\n{}", " ".repeat(indent)) } else { String::new() };
        let end = |cell: &String| match cell.is_empty() {
            true => String::new(),
            false => lead.clone() + &paint(column.style, &room.map_or(Cow::from(cell), |room| text::head(cell, room))),
        };
        let header = if under { String::new() } else { paint(style::BOLD, &column.header) };
        std::iter::once(header).chain(cells.map(end)).collect()
    }
}

/// Never empty where there is room, so that a small value differs from none.
fn bar(columns: f64) -> String {
    match (columns * 2.0).round() as usize {
        0 if columns > 0.0 => "▌".into(),
        halves => "█".repeat(halves / 2) + &"▌".repeat(halves % 2),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(width: Option<usize>) -> String {
        let mut table = Table::new([
            Column::fixed("Id"),
            Column::path("Project"),
            Column::number("Size"),
            Column::caption("Title"),
        ]);
        table.row(["a1", r"C:\Users\demo\Documents\経理システム", "12", "請求書の端数処理が\x1b[2Jずれる"]);
        table.row(["b2", "/srv/shop", "3456", "Fix the login"]);
        style::strip(&table.render(width))
    }

    #[test]
    fn a_pipe_gets_every_cell_whole_on_one_line() {
        insta::assert_snapshot!(sample(None), @r"
        Id  Project                               Size  Title
        a1  C:\Users\demo\Documents\経理システム    12  請求書の端数処理がずれる
        b2  /srv/shop                             3456  Fix the login
        ");
    }

    #[test]
    fn every_width_is_kept_to() {
        for width in 22..90 {
            let table = sample(Some(width));
            assert!(table.lines().all(|line| line.width() <= width), "at {width}:\n{table}");
            assert!(table.contains("3456") && table.contains("Fix the login"), "at {width}:\n{table}");
        }
    }
}
