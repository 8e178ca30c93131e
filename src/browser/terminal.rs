//! Taking over the terminal, and giving it back on every way out: a return, a panic or a signal.

use std::io::{self, BufWriter, Stdout};
use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

/// A frame is written in one piece, so that it does not flicker.
const FRAME_BYTES: usize = 1 << 16;

/// It is a static, because the handlers of panics and signals need it.
static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);

/// The terminal in full-screen mode. Dropping it gives the terminal back.
pub struct FullScreen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
}

impl FullScreen {
    pub fn enter() -> io::Result<FullScreen> {
        let report_panic = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        #[cfg(unix)]
        give_back_on_signals()?;
        // The painter has decided on colour already, by `--color` as well as `NO_COLOR`.
        crossterm::style::force_color_output(true);
        let screen = FullScreen { terminal: new_terminal()? };
        take_over()?;
        Ok(screen)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        // The lock keeps another thread from giving the terminal back in the middle of a frame.
        let _stdout = io::stdout().lock();
        if is_taken_over() {
            self.terminal.draw(draw)?;
        }
        Ok(())
    }

    /// Blanks the screen, and forgets what was on it.
    pub fn clear(&mut self) -> io::Result<()> {
        let area = self.terminal.size()?.into();
        self.terminal.resize(area)
    }

    /// Asks the terminal to copy `text`. That works over SSH too, and a terminal that cannot do it ignores it.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        match execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text)) {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(()),
            result => result,
        }
    }

    /// Stops until the shell continues the program. Windows has no such thing.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            give_back();
            signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
            take_over()?;
        }
        self.clear()
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        give_back();
    }
}

pub fn is_taken_over() -> bool {
    IS_TAKEN_OVER.load(Ordering::SeqCst)
}

fn new_terminal() -> io::Result<Terminal<CrosstermBackend<BufWriter<Stdout>>>> {
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout())))
}

fn take_over() -> io::Result<()> {
    IS_TAKEN_OVER.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // An old Windows console has no bracketed paste, and there a paste arrives as keys.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

/// Each step is tried whatever became of the others, since there is nobody left to tell of a failure.
fn give_back() {
    let mut stdout = io::stdout().lock();
    if IS_TAKEN_OVER.swap(false, Ordering::SeqCst) {
        let _ = execute!(stdout, DisableBracketedPaste);
        let _ = execute!(stdout, DisableMouseCapture);
        let _ = execute!(stdout, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // After the browser, Ctrl-C is for the client that it resumed.
            if signal != SIGINT || is_taken_over() {
                let _stdout = io::stdout().lock();
                give_back();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        }
    });
    Ok(())
}
