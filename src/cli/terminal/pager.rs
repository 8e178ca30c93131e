//! The user's pager.

use std::env;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Foreground;

/// The pagers that take `+N` for the line to start at.
const STARTS_AT_A_LINE: [&str; 3] = ["less", "more", "most"];

/// Whether the text still has to be printed.
pub enum PagerOutcome {
    Shown,
    NoPager,
}

/// Shows `text` in the pager, from line `first_line` on, and waits until the user leaves that.
pub fn show(text: &str, first_line: usize) -> Result<PagerOutcome> {
    let chosen = env::var("CCLOG_PAGER").or_else(|_| env::var("PAGER")).ok();
    let words = words(chosen.as_deref().unwrap_or("less"));
    let Some((program, arguments)) = words.split_first() else {
        return Ok(PagerOutcome::NoPager);
    };
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped());
    let name = Path::new(program).file_stem().unwrap_or_default();
    if first_line > 1 && STARTS_AT_A_LINE.iter().any(|known| name.eq_ignore_ascii_case(known)) {
        command.arg(format!("+{first_line}"));
    }
    // Colour and UTF-8 must get through. `-R` goes first, because an option such as `-P` swallows all that follows it.
    command.env("LESS", format!("-R {}", env::var("LESS").unwrap_or("-FX".into())));
    command.env("LESSCHARSET", "utf-8");
    let _foreground = Foreground::yield_to_child();
    let mut pager = match command.spawn() {
        Err(_) if chosen.is_none() => return Ok(PagerOutcome::NoPager),
        spawned => spawned.with_context(|| format!("could not start the pager `{program}`"))?,
    };
    // Quitting early closes the pipe, which is no failure.
    let _ = pager.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    let status = pager.wait()?;
    ensure!(status.code().is_none_or(|code| code == 0), "the pager `{program}` failed");
    Ok(PagerOutcome::Shown)
}

/// The program and arguments in the value of `PAGER`, which may also be a bare path with spaces.
fn words(command: &str) -> Vec<String> {
    if Path::new(command).is_file() {
        return vec![command.into()];
    }
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.into() };
    shlex::split(&command).unwrap_or_else(|| vec![command])
}
