//! Tables that fit a terminal and stay whole in a pipe.
//!
//! comfy-table shares the width out among the columns, and pads and aligns the cells. This module
//! says what each column gives up when room is short, and turns the result into styled spans.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, ContentLineStyle, Width, presets};
use unicode_width::UnicodeWidthStr;

use super::{Line, Style, Text};
use crate::basics::text;

const GAP: usize = 2;
/// No column is cut to fewer columns than this.
const NARROWEST: usize = 10;
/// Every row is padded to the widest cell, so even a pipe gets no cell wider than this.
const WIDEST: usize = 400;
/// With less room than this beside the other columns, a caption takes a line of its own.
const NARROWEST_CAPTION: usize = 40;
const LONGEST_BAR: usize = 30;
/// comfy-table draws this between cells, so that they can be told apart again. No cell can hold it.
const CELL_BORDER: char = '\u{1f}';

/// How a column is aligned, and what it loses where room is short.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Whole,
    Number,
    KeepStart,
    KeepEnd,
}

/// One column of a table.
pub struct Column {
    header: String,
    fit: Fit,
    style: Style,
}

impl Column {
    /// A column that is never cut.
    pub fn fixed(header: &str) -> Column {
        Column { header: header.into(), fit: Fit::Whole, style: Style::PLAIN }
    }

    /// A column that is never cut, and is aligned to the right.
    pub fn number(header: &str) -> Column {
        Column { fit: Fit::Number, ..Column::fixed(header) }
    }

    /// A column whose cells lose their ends where room is short.
    pub fn text(header: &str) -> Column {
        Column { fit: Fit::KeepStart, ..Column::fixed(header) }
    }

    /// A column whose cells lose their starts where room is short.
    pub fn path(header: &str) -> Column {
        Column { fit: Fit::KeepEnd, ..Column::fixed(header) }
    }

    pub fn styled(self, style: Style) -> Column {
        Column { style, ..self }
    }

    fn cut(&self, cell: &str, width: usize) -> String {
        if self.fit == Fit::KeepEnd {
            text::tail(cell, width).into_owned()
        } else {
            text::head(cell, width).into_owned()
        }
    }
}

/// What follows each row, in the room that the columns leave.
enum Trailer {
    Nothing,
    /// Amounts, drawn as bars against the largest.
    Bars(Vec<f64>),
    /// Long texts, which go under their rows if they do not fit beside them.
    Captions {
        header: String,
        texts: Vec<String>,
    },
}

/// A table with a header line.
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
    trailer: Trailer,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Table {
        Table { columns: columns.into_iter().collect(), rows: Vec::new(), trailer: Trailer::Nothing }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut row: Vec<String> = cells.into_iter().map(|cell| on_one_line(cell.as_ref())).collect();
        row.resize(self.columns.len(), String::new());
        self.rows.push(row);
    }

    /// Draws a bar after each of the first rows, one for each of `amounts`.
    pub fn with_bars(self, amounts: impl IntoIterator<Item = f64>) -> Table {
        Table { trailer: Trailer::Bars(amounts.into_iter().collect()), ..self }
    }

    /// Puts one of `texts` after or under each of the first rows.
    pub fn with_captions(self, header: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Table {
        let texts = texts.into_iter().map(|text| on_one_line(text.as_ref())).collect();
        Table { trailer: Trailer::Captions { header: header.into(), texts }, ..self }
    }

    /// How many columns the table takes with nothing cut, leaving aside its bars or captions.
    pub fn natural_width(&self) -> usize {
        self.natural_widths().iter().map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
    }

    pub fn render(&self, width: Option<usize>) -> Text {
        let widths = self.column_widths(width);
        let lines = self.grid_lines(&widths);
        let room = super::wrap::narrower(width, widths.iter().map(|width| width + GAP).sum());
        let ends = match &self.trailer {
            Trailer::Nothing => Vec::new(),
            Trailer::Bars(amounts) => bars(amounts, room),
            Trailer::Captions { header, texts } => match width.filter(|_| !fits_beside(texts, room)) {
                Some(width) => return with_captions_below(lines, texts, widths[0] + GAP, width),
                None => captions_beside(header, texts, room),
            },
        };
        let mut text = Text::default();
        let mut ends = ends.into_iter();
        for line in lines {
            text.push(line.followed_by(ends.next().unwrap_or_default()).trimmed());
        }
        text
    }

    fn natural_widths(&self) -> Vec<usize> {
        let mut widths: Vec<usize> = self.columns.iter().map(|column| column.header.width().max(1)).collect();
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        widths
    }

    /// Has comfy-table arrange one row that is as wide as the widest cells, and reads the widths off it.
    fn column_widths(&self, width: Option<usize>) -> Vec<usize> {
        let natural: Vec<usize> = self.natural_widths().into_iter().map(|width| width.min(WIDEST)).collect();
        let Some(width) = width else {
            return natural;
        };
        let mut grid = self.grid([natural.iter().map(|&width| "x".repeat(width)).collect()]);
        // The last column's padding falls off the end of the line.
        grid.set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(u16::try_from(width + 1).unwrap_or(u16::MAX));
        grid.set_constraints(self.columns.iter().zip(&natural).map(|(column, &natural)| match column.fit {
            Fit::KeepStart | Fit::KeepEnd if natural > NARROWEST => {
                ColumnConstraint::LowerBoundary(Width::Fixed(NARROWEST as u16 + 1))
            }
            _ => ColumnConstraint::ContentWidth,
        }));
        let first_line = grid.lines().next().unwrap_or_default();
        first_line.split(CELL_BORDER).map(|cell| cell.len().saturating_sub(1)).collect()
    }

    /// The header and the rows, each cell cut to its width and followed by a gap.
    fn grid_lines(&self, widths: &[usize]) -> Vec<Line> {
        let header: Vec<String> = self.columns.iter().map(|column| column.header.clone()).collect();
        let cut = |row: &Vec<String>| -> Vec<String> {
            self.columns.iter().zip(row).zip(widths).map(|((column, cell), &width)| column.cut(cell, width)).collect()
        };
        let mut grid = self.grid(std::iter::once(&header).chain(&self.rows).map(cut));
        grid.set_constraints(widths.iter().map(|&width| ColumnConstraint::Absolute(Width::Fixed(width as u16 + 1))));
        let mut lines = Vec::new();
        for drawn in grid.lines() {
            let mut line = Line::default();
            for (column, cell) in self.columns.iter().zip(drawn.split(CELL_BORDER)) {
                line.push(if lines.is_empty() { Style::BOLD } else { column.style }, cell);
                line.push(Style::PLAIN, " ");
            }
            lines.push(line);
        }
        lines
    }

    fn grid(&self, rows: impl IntoIterator<Item = Vec<String>>) -> comfy_table::Table {
        let mut grid = comfy_table::Table::new();
        let between_cells = ContentLineStyle { junction: Some(CELL_BORDER), ..ContentLineStyle::none() };
        grid.load_style(presets::NOTHING.content_lines(between_cells)).add_rows(rows);
        for (target, column) in grid.column_iter_mut().zip(&self.columns) {
            target.set_padding((0, 1));
            if column.fit == Fit::Number {
                target.set_cell_alignment(CellAlignment::Right);
            }
        }
        grid
    }
}

fn on_one_line(cell: &str) -> String {
    text::clean(cell).replace(['\n', '\t'], " ")
}

/// What the header and each row end in. A small amount is never drawn as nothing.
fn bars(amounts: &[f64], room: Option<usize>) -> Vec<Line> {
    let largest = amounts.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let longest = room.unwrap_or(LONGEST_BAR).min(LONGEST_BAR);
    let mut ends = vec![Line::default()];
    for &amount in amounts {
        let least = usize::from(amount > 0.0 && longest > 0);
        let halves = ((amount / largest * 2.0 * longest as f64).round() as usize).max(least);
        ends.push(Line::new(Style::ACCENT, "█".repeat(halves / 2) + &"▌".repeat(halves % 2)));
    }
    ends
}

fn fits_beside(captions: &[String], room: Option<usize>) -> bool {
    let needed = captions.iter().map(|caption| caption.width()).max().unwrap_or(0).min(NARROWEST_CAPTION);
    room.is_none_or(|room| room >= needed)
}

fn captions_beside(header: &str, captions: &[String], room: Option<usize>) -> Vec<Line> {
    let texts = std::iter::once(header).chain(captions.iter().map(String::as_str));
    texts.map(|caption| Line::new(Style::BOLD, text::head(caption, room.unwrap_or(usize::MAX)))).collect()
}

fn with_captions_below(lines: Vec<Line>, captions: &[String], indent: usize, width: usize) -> Text {
    let mut text = Text::default();
    let mut captions = std::iter::once("").chain(captions.iter().map(String::as_str));
    for line in lines {
        text.push(line.trimmed());
        if let Some(caption) = captions.next().filter(|caption| !caption.is_empty()) {
            text.push(
                Line::plain(" ".repeat(indent)).with(Style::BOLD, text::head(caption, width.saturating_sub(indent))),
            );
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(width: Option<usize>) -> String {
        let mut table = Table::new([Column::fixed("Id"), Column::path("Project"), Column::number("Size")]);
        table.row(["a1", r"C:\Users\demo\Documents\経理システム", "12"]);
        table.row(["b2", "/srv/shop", "3456"]);
        table.with_captions("Title", ["請求書の端数処理が\x1b[2Jずれる", "Fix the login"]).render(width).to_string()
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
