//! The browser as the user sees it: a list, the conversations opened over it, and a line at the bottom.

use std::collections::VecDeque;

use cclog::basics::text;
use cclog::store::Notice;
use cclog::view::{self, Line, Style};
use crossterm::event::Event;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::conversation::ConversationScreen;
use super::keys::{Gesture, LONGEST_FIELD};
use super::list::ListScreen;
use super::messages::{Effect, Reaction, Remark, WorkerAnswer, WorkerRequest};
use super::page::PageScreen;
use super::paint::{self, Painter};
use super::{Exit, Settings, help};

/// Everything that is on screen. It does no input or output of its own, so tests can drive it.
pub struct Browser {
    list: ListScreen,
    conversations: Vec<ConversationScreen>,
    page: Option<PageScreen>,
    remark: Option<Remark>,
    is_waiting: bool,
    typed_ahead: VecDeque<Gesture>,
    effects: Vec<Effect>,
    painter: Painter,
}

impl Browser {
    pub fn new(settings: &Settings) -> Browser {
        Browser {
            list: ListScreen::new(&settings.words),
            conversations: Vec::new(),
            page: None,
            remark: None,
            is_waiting: false,
            typed_ahead: VecDeque::new(),
            effects: Vec::new(),
            painter: settings.painter(),
        }
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn is_leaving(&self) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Leave(_)))
    }

    /// It is true if the screen has to be drawn again.
    pub fn handle(&mut self, event: Event) -> bool {
        let is_resize = matches!(event, Event::Resize(..));
        match Gesture::of(event) {
            None => return is_resize,
            Some(Gesture::Ctrl('c')) => self.effects.push(Effect::Leave(Exit::Quit)),
            Some(Gesture::Ctrl('z')) => self.effects.push(Effect::Suspend),
            Some(Gesture::Ctrl('l')) => self.effects.push(Effect::Redraw),
            Some(gesture) => self.typed_ahead.push_back(gesture),
        }
        self.act_on_gestures();
        true
    }

    pub fn receive(&mut self, answer: WorkerAnswer) {
        match answer {
            WorkerAnswer::List(page) => self.list.show(*page),
            WorkerAnswer::Opened(transcript, highlighter) => {
                let body = ConversationScreen::body_in(self.list.area());
                self.conversations.push(ConversationScreen::new(*transcript, highlighter, body, self.painter));
                self.is_waiting = false;
            }
            WorkerAnswer::Changed(transcript, depth) => {
                if let Some(conversation) = self.conversations.get_mut(depth - 1) {
                    conversation.update(*transcript);
                }
            }
            WorkerAnswer::Diff(diff) => {
                self.page = Some(PageScreen::new(move |width| view::diff::overview(&diff, width)));
                self.is_waiting = false;
            }
            WorkerAnswer::Brief(markdown) => {
                self.page = Some(PageScreen::new(move |width| view::prose::render(&markdown, width)));
                self.is_waiting = false;
            }
            WorkerAnswer::Resume(target) => self.effects.push(Effect::Leave(Exit::Resume(target))),
            WorkerAnswer::Refused(reason) => {
                self.remark = Some(Remark::Problem(reason));
                self.is_waiting = false;
            }
            WorkerAnswer::Told(remark) => self.remark = Some(remark),
        }
        self.act_on_gestures();
    }

    fn act_on_gestures(&mut self) {
        while !self.is_waiting
            && let Some(gesture) = self.typed_ahead.pop_front()
        {
            let is_too_long = matches!(&gesture, Gesture::Paste(pasted) if pasted.chars().count() > LONGEST_FIELD);
            let limit = || {
                Remark::Problem(format!(
                    "a field takes only the first {} characters",
                    text::grouped(LONGEST_FIELD as u64)
                ))
            };
            self.remark = is_too_long.then(limit);
            let reaction = match (&mut self.page, self.conversations.last_mut()) {
                (Some(page), _) => {
                    if page.scroll(&gesture) {
                        Reaction::None
                    } else {
                        Reaction::Back
                    }
                }
                (None, Some(conversation)) => conversation.handle(gesture),
                (None, None) => self.list.handle(gesture),
            };
            self.react(reaction);
        }
    }

    fn react(&mut self, reaction: Reaction) {
        match reaction {
            Reaction::None => {}
            Reaction::Ask(request) => self.effects.push(Effect::Ask(request)),
            Reaction::AskAndWait(request) => {
                self.is_waiting = true;
                self.effects.push(Effect::Ask(request));
            }
            Reaction::Copy(text) => {
                self.remark = Some(Remark::Note(format!("Copied {text}")));
                self.effects.push(Effect::Copy(text));
            }
            Reaction::Tell(remark) => self.remark = Some(remark),
            Reaction::Help => self.page = Some(help::page(self.notices(), !self.conversations.is_empty())),
            Reaction::Back if self.page.is_some() => self.page = None,
            Reaction::Back => {
                self.conversations.pop();
                self.effects.push(Effect::Ask(WorkerRequest::Close));
            }
            Reaction::Leave(exit) => self.effects.push(Effect::Leave(exit)),
        }
    }

    /// What is wrong with the logs that are on screen.
    fn notices(&self) -> &[Notice] {
        self.conversations.last().map_or(self.list.notices(), ConversationScreen::notices)
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        let notice = self.notices().first().filter(|_| self.page.is_none()).map(paint::notice);
        let rows = [Constraint::Fill(1), Constraint::Length(notice.is_some().into()), Constraint::Length(1)];
        let [main, notice_row, bottom] = Layout::vertical(rows).areas(frame.area());
        if let Some(change) = self.list.place_in(main) {
            self.effects.push(Effect::Ask(WorkerRequest::List(change)));
        }
        match (&mut self.page, self.conversations.last_mut()) {
            (Some(page), _) => page.draw(frame, main, self.painter),
            (None, Some(conversation)) => conversation.draw(frame, main),
            (None, None) => self.list.draw(frame, self.painter),
        }
        if let Some(notice) = notice {
            self.draw_notice(frame, notice_row, &notice);
        }
        self.draw_bottom(frame, bottom);
    }

    /// The first notice, and a pointer to the help if that has more to show.
    fn draw_notice(&self, frame: &mut Frame, mut area: Rect, notice: &Line) {
        if self.notices().len() > 1 || notice.width() > area.width.into() {
            area = self.painter.at_right(frame, area, &Line::new(Style::BOLD, "F1").with(Style::DIM, " more"));
        }
        self.painter.line(frame, area, notice);
    }

    fn draw_bottom(&self, frame: &mut Frame, area: Rect) {
        let line = match (&self.remark, &self.page, self.conversations.last()) {
            _ if self.is_waiting => Line::new(Style::DIM, "Opening…"),
            (Some(Remark::Note(note)), ..) => Line::new(Style::GOOD, text::head(note, area.width.into())),
            (Some(Remark::Problem(problem)), ..) => paint::problem(problem),
            (None, Some(_), _) => paint::hints(PageScreen::HINTS, area.width),
            (None, None, Some(conversation)) => return conversation.draw_bottom(frame, area),
            (None, None, None) => paint::hints(&self.list.hints(), area.width),
        };
        self.painter.line(frame, area, &line);
    }
}
