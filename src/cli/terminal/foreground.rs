//! Leaving Ctrl-C to a program that cclog has started on its terminal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;

/// While this is true, Ctrl-C ends cclog as it does any program.
static ENDS_ON_INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(true));
    // If the handler cannot be set, Ctrl-C keeps its usual effect.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, flag.clone());
    flag
});

/// As long as one of these lives, cclog survives Ctrl-C. The key reaches every process on the terminal,
/// and a pager or a client that outlived cclog would fight the shell for the keyboard.
pub struct Foreground(());

impl Foreground {
    pub fn yield_to_child() -> Foreground {
        ENDS_ON_INTERRUPT.store(false, Ordering::SeqCst);
        Foreground(())
    }
}

impl Drop for Foreground {
    fn drop(&mut self) {
        ENDS_ON_INTERRUPT.store(true, Ordering::SeqCst);
    }
}
