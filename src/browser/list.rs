//! The first screen: the words, the sessions that match them, and a preview of the chosen one.

use cclog::basics::text::{counted, grouped};
use cclog::store::Notice;
use cclog::view::find::browsing::{self, RowShape};
use cclog::view::{self, Line, Style};
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use tui_input::Input;

use super::Exit;
use super::keys::Gesture;
use super::messages::Reaction;
use super::messages::{ListChange, ListPage, WhichProject, WorkerRequest};
use super::paint::{CHOSEN_GUTTER, GUTTER, Hint, Painter};

/// From this many columns the preview is beside the list. In fewer it is below, so that titles stay readable.
const SIDE_BY_SIDE: u16 = 100;

/// The list. The worker holds its ranking and its choice; this holds only what is on screen.
pub struct ListScreen {
    words: Input,
    page: Option<ListPage>,
    panes: Panes,
}

/// Where the parts of the screen are.
#[derive(Clone, Copy)]
struct Panes {
    whole: Rect,
    words: Rect,
    rule: Rect,
    rows: Rect,
    divider: Rect,
    preview: Rect,
    shape: RowShape,
}

impl Panes {
    fn of(whole: Rect) -> Panes {
        use Constraint::{Fill, Length, Percentage};
        let [words, rule, body] = Layout::vertical([Length(1), Length(1), Fill(1)]).areas(whole);
        let (shape, layout) = if whole.width >= SIDE_BY_SIDE {
            (RowShape::TwoLines, Layout::horizontal([Percentage(42), Length(3), Fill(1)]))
        } else {
            (RowShape::OneLine, Layout::vertical([Percentage(48), Length(1), Fill(1)]))
        };
        let [rows, divider, preview] = layout.areas(body);
        Panes { whole, words, rule, rows, divider, preview, shape }
    }

    /// How many sessions fit.
    fn room(self) -> usize {
        usize::from(self.rows.height) / self.shape.height()
    }
}

impl ListScreen {
    pub fn new(words: &str) -> ListScreen {
        ListScreen { words: Input::new(words.to_owned()), page: None, panes: Panes::of(Rect::ZERO) }
    }

    pub fn show(&mut self, page: ListPage) {
        self.page = Some(page);
    }

    pub fn notices(&self) -> &[Notice] {
        self.page.as_ref().map_or(&[], |page| &page.notices)
    }

    pub fn area(&self) -> Rect {
        self.panes.whole
    }

    /// Takes `area` as its own. If that changes how many sessions fit, the worker has to be told.
    pub fn place_in(&mut self, area: Rect) -> Option<ListChange> {
        let before = std::mem::replace(&mut self.panes, Panes::of(area));
        if before.room() == self.panes.room() { None } else { Some(ListChange::Room(self.panes.room())) }
    }

    pub fn handle(&mut self, gesture: Gesture) -> Reaction {
        let change = |change| Reaction::Ask(WorkerRequest::List(change));
        let page = self.panes.room().cast_signed();
        let is_blank = self.words.value().is_empty();
        match gesture {
            Gesture::Key(KeyCode::Down) | Gesture::Ctrl('n') => change(ListChange::Step(1)),
            Gesture::Key(KeyCode::Up) | Gesture::Ctrl('p') => change(ListChange::Step(-1)),
            Gesture::Wheel(notches) => change(ListChange::Step(notches)),
            Gesture::Key(KeyCode::PageDown) => change(ListChange::Step(page)),
            Gesture::Key(KeyCode::PageUp) => change(ListChange::Step(-page)),
            Gesture::Key(KeyCode::Home) if is_blank => change(ListChange::Choose(0)),
            Gesture::Key(KeyCode::End) if is_blank => change(ListChange::Choose(usize::MAX)),
            Gesture::Key(KeyCode::Tab) => change(ListChange::Narrow(WhichProject::OfCurrentFolder)),
            Gesture::Key(KeyCode::BackTab) => change(ListChange::Narrow(WhichProject::OfChosenSession)),
            Gesture::Key(KeyCode::Enter) => Reaction::AskAndWait(WorkerRequest::OpenChosen),
            Gesture::Ctrl('r') => Reaction::AskAndWait(WorkerRequest::ResumeChosen),
            Gesture::Key(KeyCode::F(1)) => Reaction::Help,
            Gesture::Key(KeyCode::Char('?' | '？')) if is_blank => Reaction::Help,
            Gesture::Key(KeyCode::Esc) if is_blank => Reaction::Leave(Exit::Quit),
            Gesture::Key(KeyCode::Esc) => {
                self.words.reset();
                change(ListChange::Words(String::new()))
            }
            Gesture::Click(position) => self.click(position),
            other => {
                let is_changed = other.edit(&mut self.words);
                if is_changed { change(ListChange::Words(self.words.value().to_owned())) } else { Reaction::None }
            }
        }
    }

    /// A click chooses a session, and a second click opens it.
    fn click(&self, position: Position) -> Reaction {
        let Some(page) = self.page.as_ref().filter(|_| self.panes.rows.contains(position)) else {
            return Reaction::None;
        };
        let index = usize::from(position.y - self.panes.rows.y) / self.panes.shape.height();
        if index >= page.response.sessions.len() {
            Reaction::None
        } else if page.first + index == page.chosen {
            Reaction::AskAndWait(WorkerRequest::OpenChosen)
        } else {
            Reaction::Ask(WorkerRequest::List(ListChange::Choose(page.first + index)))
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        let is_blank = self.words.value().is_empty();
        let is_narrowed = self.page.as_ref().is_some_and(|page| page.project.is_some());
        vec![
            Hint("Enter", "open"),
            Hint("↑↓", "choose"),
            Hint("Tab", if is_narrowed { "all projects" } else { "this project" }),
            Hint("Ctrl-R", "resume"),
            Hint("Esc", if is_blank { "quit" } else { "clear" }),
            Hint(if is_blank { "?" } else { "F1" }, "help"),
        ]
    }

    pub fn draw(&self, frame: &mut Frame, painter: Painter) {
        let panes = self.panes;
        let field = painter.at_right(frame, panes.words, &self.status());
        if self.words.value().is_empty() {
            painter.line(frame, field, &Line::plain("  ").with(Style::DIM, "Type what you remember"));
        }
        painter.input(frame, field, "> ", &self.words);
        painter.rule(frame, panes.rule);
        let Some(page) = &self.page else { return };
        if let Some(remarks) = remarks(page) {
            painter.line(frame, panes.rule, &remarks);
        }
        if page.response.sessions.is_empty() {
            let screen = painter.screen(panes.whole.width);
            let text = Line::new(Style::DIM, why_empty(page)).wrapped_at(GUTTER.into(), screen.width);
            return painter.lines(frame, panes.rows.union(panes.preview), text.lines());
        }
        self.draw_rows(frame, painter, page);
        if panes.shape == RowShape::TwoLines {
            painter.lines(frame, panes.divider, std::iter::repeat(&Line::new(Style::DIM, " │")));
        } else {
            painter.rule(frame, panes.divider);
        }
        let preview =
            browsing::preview(&page.response, panes.preview.height.into(), &painter.screen(panes.preview.width));
        painter.lines(frame, panes.preview, preview.lines());
    }

    fn draw_rows(&self, frame: &mut Frame, painter: Painter, page: &ListPage) {
        let screen = painter.screen(self.panes.rows.width.saturating_sub(GUTTER));
        let mut lines = Vec::new();
        for index in 0..page.response.sessions.len() {
            let is_chosen = page.first + index == page.chosen;
            let gutter = if is_chosen { Line::new(Style::ACCENT, CHOSEN_GUTTER) } else { Line::plain("  ") };
            let row = browsing::row(&page.response, index, self.panes.shape, is_chosen, &screen);
            lines.extend(row.prefixed(&gutter, &gutter).into_lines());
        }
        painter.lines(frame, self.panes.rows, &lines);
    }

    /// Where the choice is in the list, which project the list is narrowed to, and how far the reading has come.
    fn status(&self) -> Line {
        let Some(page) = &self.page else { return Line::new(Style::DIM, "reading…") };
        let total = counted(page.response.total, "session");
        let place = if page.chosen == 0 { total } else { format!("{} of {total}", grouped(page.chosen as u64 + 1)) };
        let mut line = Line::new(Style::DIM, place);
        if let Some(project) = &page.project {
            line = line.with(Style::DIM, " in ").with(Style::ACCENT.bold(), project);
        }
        match page.loading {
            Some(percent) => line.with_field(Style::ID, format!("reading {percent}%")),
            None => line,
        }
    }
}

/// What is to be said of the ranking as a whole, to stand in the rule above it.
fn remarks(page: &ListPage) -> Option<Line> {
    let is_poor = !page.response.is_close && !page.response.sessions.is_empty() && page.loading.is_none();
    let corrections = view::find::corrections(&page.response);
    if !is_poor && corrections.is_none() {
        return None;
    }
    let mut line = Line::new(Style::DIM, "─ ");
    if is_poor {
        line = line.with(Style::WARNING, format!("{} ", view::find::NO_CLOSE_MATCH));
    }
    Some(line.with(Style::ID, corrections.map(|sentence| sentence + " ").unwrap_or_default()))
}

fn why_empty(page: &ListPage) -> &'static str {
    if page.loading.is_some() {
        ""
    } else if page.project.is_some() {
        "No session of this project has any of these words. Tab looks in all projects."
    } else if page.has_words {
        "No session has any of these words. `cclog search --role all` also looks in files and reasoning."
    } else {
        "There is no session to list. New ones appear here by themselves."
    }
}
