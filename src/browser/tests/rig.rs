//! The whole browser on one thread and ratatui's test backend, over a copy of `fixtures/home`.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use cclog::basics::time::Clock;
use cclog::query::Masking;
use cclog::store::{AgentChoice, RootRequest, Selection};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use tempfile::TempDir;
use unicode_width::UnicodeWidthStr;
use walkdir::WalkDir;

use crate::browser::messages::{Effect, WorkerRequest};
use crate::browser::state::Browser;
use crate::browser::worker::{Loader, Worker};
use crate::browser::{Exit, Settings};

pub struct Rig {
    pub home: TempDir,
    pub copied: Vec<String>,
    pub exit: Option<Exit>,
    browser: Browser,
    worker: Worker,
    loader: Loader,
    from_loader: Receiver<WorkerRequest>,
    terminal: Terminal<TestBackend>,
}

impl Rig {
    pub fn new(width: u16, height: u16) -> Rig {
        Rig::with(width, height, |_| {})
    }

    pub fn with(width: u16, height: u16, adjust: impl FnOnce(&mut Settings)) -> Rig {
        let home = TempDir::new().unwrap();
        copy_fixtures(home.path());
        let mut settings = Settings {
            roots: RootRequest {
                home: Some(home.path().into()),
                agents: AgentChoice::Only(cclog::agent::ALL[0]),
                ..RootRequest::default()
            },
            selection: Selection::default(),
            words: String::new(),
            masking: Masking::Off,
            clock: Clock::new(true).unwrap(),
            is_coloured: true,
            current_folder: "/home/demo/shop/src".into(),
        };
        adjust(&mut settings);
        let (to_worker, from_loader) = mpsc::channel();
        let mut rig = Rig {
            home,
            copied: Vec::new(),
            exit: None,
            browser: Browser::new(&settings),
            worker: Worker::new(&settings),
            loader: Loader::new(&settings, Arc::default(), to_worker),
            from_loader,
            terminal: Terminal::new(TestBackend::new(width, height)).unwrap(),
        };
        rig.tick();
        rig
    }

    /// Lets the loader and the worker look at the logs again.
    pub fn tick(&mut self) -> &mut Rig {
        let store = self.loader.list_again().unwrap();
        self.loader.catch_up(store).unwrap();
        for request in self.from_loader.try_iter() {
            self.worker.handle(request);
        }
        self.worker.follow().into_iter().for_each(|answer| self.browser.receive(answer));
        self.settle()
    }

    /// Sends all of `keys` before the worker answers any. `⏎` is Enter, `⎋` is Esc, `⇤` is Shift-Tab and `^` is Ctrl.
    pub fn press(&mut self, keys: &str) -> &mut Rig {
        let mut keys = keys.chars();
        while let Some(key) = keys.next() {
            let event = match key {
                '^' => KeyEvent::new(KeyCode::Char(keys.next().unwrap()), KeyModifiers::CONTROL),
                '⏎' => KeyCode::Enter.into(),
                '⎋' => KeyCode::Esc.into(),
                '\t' => KeyCode::Tab.into(),
                '⇤' => KeyEvent::new(KeyCode::BackTab, KeyModifiers::SHIFT),
                '↑' => KeyCode::Up.into(),
                '↓' => KeyCode::Down.into(),
                letter => KeyCode::Char(letter).into(),
            };
            self.browser.handle(Event::Key(event));
        }
        self.settle()
    }

    pub fn send(&mut self, event: Event) -> &mut Rig {
        self.browser.handle(event);
        self.settle()
    }

    pub fn mouse(&mut self, kind: MouseEventKind, row: u16) -> &mut Rig {
        self.send(Event::Mouse(MouseEvent { kind, column: 5, row, modifiers: KeyModifiers::NONE }))
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Rig {
        self.terminal.backend_mut().resize(width, height);
        self.send(Event::Resize(width, height))
    }

    /// Draws, and passes requests and answers back and forth until there are no more.
    fn settle(&mut self) -> &mut Rig {
        loop {
            self.terminal.draw(|frame| self.browser.draw(frame)).unwrap();
            let mut answers = Vec::new();
            for effect in self.browser.take_effects() {
                match effect {
                    Effect::Ask(request) => answers.extend(self.worker.handle(request)),
                    Effect::Copy(text) => self.copied.push(text),
                    Effect::Leave(exit) => self.exit = Some(exit),
                    Effect::Redraw | Effect::Suspend => {}
                }
            }
            answers.extend(self.worker.list_if_stale());
            if answers.is_empty() {
                return self;
            }
            answers.into_iter().for_each(|answer| self.browser.receive(answer));
        }
    }

    /// The cells of each row, without those that a wide character covers.
    pub fn rows(&self) -> Vec<Vec<&Cell>> {
        let buffer = self.terminal.backend().buffer();
        let mut rows = Vec::new();
        for cells in buffer.content.chunks(buffer.area.width.into()) {
            let (mut row, mut column) = (Vec::new(), 0);
            while let Some(cell) = cells.get(column) {
                row.push(cell);
                column += cell.symbol().width().max(1);
            }
            rows.push(row);
        }
        rows
    }

    pub fn screen(&self) -> String {
        let plain = |row: &Vec<&Cell>| row.iter().map(|cell| cell.symbol()).collect::<String>();
        self.rows().iter().map(|row| format!("{}\n", plain(row).trim_end())).collect()
    }

    /// The screen with the escape sequences that would colour it.
    pub fn coloured_screen(&self) -> String {
        let mut screen = String::new();
        for row in self.rows() {
            for cells in row.chunk_by(|a, b| a.style() == b.style()) {
                let colour = if let Color::Indexed(index) = cells[0].fg {
                    Some(anstyle::Ansi256Color(index).into())
                } else {
                    None
                };
                let effects = anstyle::Effects::new()
                    .set(anstyle::Effects::BOLD, cells[0].modifier.contains(Modifier::BOLD))
                    .set(anstyle::Effects::DIMMED, cells[0].modifier.contains(Modifier::DIM));
                let style = anstyle::Style::new().fg_color(colour).effects(effects);
                write!(screen, "{style}{}{style:#}", cells.iter().map(|cell| cell.symbol()).collect::<String>())
                    .unwrap();
            }
            screen.push('\n');
        }
        screen
    }

    /// The first row that the cursor's mark is on.
    pub fn chosen(&self) -> String {
        self.screen().lines().find(|row| row.starts_with('▌')).unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Rig {
        assert!(self.screen().contains(words), "`{words}` is not on screen:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, words: &str) -> &mut Rig {
        assert!(!self.screen().contains(words), "`{words}` is on screen:\n{}", self.screen());
        self
    }

    /// The transcript of the session whose id starts with `id`. For an unknown id, it is a new file.
    pub fn log(&self, id: &str) -> PathBuf {
        let paths = WalkDir::new(self.home.path()).into_iter().map(|entry| entry.unwrap().into_path());
        let mut logs =
            paths.filter(|path| path.is_file() && path.file_name().unwrap().to_string_lossy().starts_with(id));
        logs.next()
            .unwrap_or_else(|| self.home.path().join(format!(".claude-work/projects/-home-demo-shop/{id}.jsonl")))
    }

    pub fn append(&mut self, id: &str, text: &str) -> &mut Rig {
        let mut log = fs::OpenOptions::new().create(true).append(true).open(self.log(id)).unwrap();
        std::io::Write::write_all(&mut log, text.as_bytes()).unwrap();
        self.tick()
    }
}

/// The line of a prompt that is later than all of the fixtures.
pub fn prompt(words: &str) -> String {
    let record = serde_json::json!({
        "type": "user", "uuid": words, "timestamp": "2026-07-07T01:00:00Z", "cwd": "/home/demo/shop",
        "gitBranch": "main", "version": "2.1.200", "message": {"role": "user", "content": words},
    });
    format!("{record}\n")
}

fn copy_fixtures(home: &Path) {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/home");
    for entry in WalkDir::new(&fixtures).min_depth(1).into_iter().map(Result::unwrap) {
        let target = home.join(entry.path().strip_prefix(&fixtures).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
