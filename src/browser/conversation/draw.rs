//! Drawing a conversation: its title, the rows on screen, and the line at the bottom.

use cclog::basics::text::grouped;
use cclog::view::{Line, Style, pieces};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::ConversationScreen;
use super::field::Purpose;
use super::search::Sought;
use super::viewport::{Items, Spot};
use crate::browser::paint::{self, CHOSEN_GUTTER, GUTTER, Hint};

impl ConversationScreen {
    /// The part of `area` that the messages get.
    pub fn body_in(area: Rect) -> Rect {
        panes(area)[2]
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let [title, rule, body] = panes(area);
        if body != self.body {
            self.fit(body);
        }
        let room = self.painter.at_right(frame, title, &self.position());
        self.painter.line(frame, room, &self.title(room.width.into()));
        self.painter.rule(frame, rule);
        let rows: Vec<Line> = self.viewport.spots(&mut self.sheet).into_iter().map(|spot| self.row(spot)).collect();
        self.painter.lines(frame, body, &rows);
    }

    pub fn draw_bottom(&self, frame: &mut Frame, area: Rect) {
        let Some(field) = &self.field else {
            return self.painter.line(frame, area, &paint::hints(&self.hints(), area.width));
        };
        let (label, remark) = match field.purpose {
            Purpose::Search { has_match: true, .. } => ("/", Line::default()),
            Purpose::Search { has_match: false, .. } => ("/", Line::new(Style::WARNING, "no match")),
            Purpose::ExportToFile => ("Export to: ", Line::new(Style::DIM, ".md or .html, secrets masked")),
        };
        let room = self.painter.at_right(frame, area, &remark);
        self.painter.input(frame, room, label, &field.input);
    }

    /// Lays the messages out for a new size, and keeps the cursor's message on screen.
    fn fit(&mut self, body: Rect) {
        let cursor = self.viewport.cursor;
        let spot = if self.viewport.is_cursor_at_end(&mut self.sheet) { Spot::LAST } else { cursor };
        self.body = body;
        self.sheet.fit(self.painter.screen(body.width.saturating_sub(GUTTER)));
        self.viewport.resize(body.height, &mut self.sheet);
        self.viewport.visit(spot, &mut self.sheet);
    }

    fn title(&self, room: usize) -> Line {
        let header = &self.sheet.transcript().response.header;
        let Some(subagent) = &header.subagent else {
            return pieces::title(header.title.as_deref(), room);
        };
        Line::new(Style::ACCENT.bold(), "Subagent ").with(Style::BOLD, subagent)
    }

    /// The reference of the message at the cursor, and how far down that is.
    fn position(&self) -> Line {
        let [item, count] = [self.viewport.cursor.item, self.sheet.count() - 1].map(|number| grouped(number as u64));
        Line::new(Style::ID, self.reference()).with_field(Style::DIM, format!("{item}/{count}"))
    }

    fn row(&mut self, spot: Spot) -> Line {
        let cursor = self.viewport.cursor;
        let is_chosen = spot.item == cursor.item && (spot == cursor || spot >= self.sheet.start_of(spot.item));
        let gutter = match (is_chosen, spot == cursor) {
            (true, true) => Line::new(Style::ACCENT, CHOSEN_GUTTER),
            (true, false) => Line::new(Style::ACCENT, "▏ "),
            (false, _) => Line::plain("  "),
        };
        let row = &self.sheet.rows(spot.item)[spot.row];
        gutter.followed_by(row.restyled(&self.sought.marks(&row.to_string()), Style::MATCH))
    }

    fn hints(&self) -> Vec<Hint> {
        let item = self.viewport.cursor.item;
        let mut hints = vec![Hint("Esc", "back")];
        hints.push(match self.sheet.call(item) {
            Some(call) if call.subagent.is_some() => Hint("Enter", "subagent"),
            Some(_) if self.sheet.is_unfolded(item) => Hint("Enter", "fold"),
            Some(_) => Hint("Enter", "unfold"),
            None => Hint("Tab", "calls"),
        });
        if self.sheet.transcript().response.header.subagent.is_some() {
            hints.push(Hint("m", "main"));
        }
        hints.extend([Hint("[ ]", "prompts"), Hint("/", "search")]);
        if !matches!(&self.sought, Sought::Remembered(words) if words.is_empty()) {
            hints.push(Hint("n N", "matches"));
        }
        hints.extend([
            Hint("y", "copy ref"),
            Hint("d", "diff"),
            Hint("e", "export"),
            Hint("Ctrl-R", "resume"),
            Hint("s", "brief"),
            Hint("t", "unfold all"),
        ]);
        hints.push(Hint("?", "help"));
        hints
    }
}

fn panes(area: Rect) -> [Rect; 3] {
    Layout::vertical([Constraint::Length(1), Constraint::Length(1), Constraint::Fill(1)]).areas(area)
}
