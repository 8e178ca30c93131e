//! Runs cclog beside ripgrep and ccusage on one root: `cargo bench -- ROOT [ROUNDS [SOURCE_FILE]]`.
//!
//! Each program is taken from the variable with its name in capitals, or else from `PATH`. One that is
//! missing is left out. `CCLOG_BEFORE` names an earlier build to compare with.
//! The floor is this program itself, doing the least that any full parse must do.
//! With a source file that the root's sessions wrote, `why` and `blame` are timed on it.

use std::env;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use comfy_table::{Table, presets};
use rayon::prelude::*;
use serde::de::IgnoredAny;
use wait4::Wait4;
use walkdir::WalkDir;

const ABSENT: &str = "quokkafruit";
const STATS: &str = "cclog stats";
const FLOOR: &str = "floor --floor";
const DEFAULT_ROUNDS: usize = 15;

/// The logs that every program reads, and an empty home folder, so that none reads any others.
struct Setting {
    root: PathBuf,
    /// The agent whose root it is, as ccusage names it.
    agent: &'static str,
    root_variable: &'static str,
    home: tempfile::TempDir,
}

/// One command, and its measurements so far.
#[derive(Default)]
struct Case {
    /// The command line, less the root.
    name: String,
    /// The name of the case to compare it with.
    peer: Option<String>,
    times: Vec<Duration>,
    peak_bytes: u64,
}

impl Setting {
    fn new(root: &Path) -> Result<Setting> {
        let is_claudes = root.join("projects").is_dir();
        ensure!(is_claudes || root.join("sessions").is_dir(), "{} is no root of logs", root.display());
        let (agent, root_variable) = if is_claudes { ("claude", "CLAUDE_CONFIG_DIR") } else { ("codex", "CODEX_HOME") };
        Ok(Setting { root: std::path::absolute(root)?, agent, root_variable, home: tempfile::tempdir()? })
    }
}

fn cases(setting: &Setting, source_file: Option<&str>) -> Vec<Case> {
    let ccusage = format!("ccusage {} monthly --offline", setting.agent);
    let [rg_absent, rg_error] = [ABSENT, "error"].map(|word| format!("rg -c -i -F {word}"));
    let mut cases = Vec::from([&ccusage, &rg_absent, &rg_error].map(|name| Case::new(name, None)));
    cases.push(Case::new(FLOOR, Some(STATS)));
    for (arguments, peer) in [
        ("stats", &ccusage),
        ("usage", &ccusage),
        ("sessions --recent 10", &rg_absent),
        (&format!("search {ABSENT}"), &rg_absent),
        ("search error", &rg_error),
    ] {
        add_beside_an_earlier_build(&mut cases, arguments, peer);
    }
    for arguments in ["find fix failing test", "journal --since 2000-01-01", "doctor", "why SKILL.md"] {
        add_beside_an_earlier_build(&mut cases, arguments, STATS);
    }
    if let Some(file) = source_file {
        cases.push(Case::new(&format!("cclog why {file}:30"), Some(STATS)));
        cases.push(Case::new(&format!("cclog blame {file}"), Some(STATS)));
    }
    cases
}

fn add_beside_an_earlier_build(cases: &mut Vec<Case>, arguments: &str, peer: &str) {
    let name = format!("cclog {arguments}");
    cases.push(Case::new(&name, Some(peer)));
    if env::var_os("CCLOG_BEFORE").is_some() {
        cases.push(Case::new(&format!("cclog_before {arguments}"), Some(&name)));
    }
}

/// Reads every log below `root` on all cores, checks it as UTF-8, and has serde_json skip each line.
/// Unlike a peer's, its time changes only with the machine. It gives the number of whole records.
fn floor(root: &str) -> Result<usize> {
    let read = |path: &PathBuf| -> Result<usize> {
        let mut source = BufReader::with_capacity(128 << 10, File::open(path)?);
        let (mut line, mut records) = (Vec::new(), 0);
        while source.read_until(b'\n', &mut line)? > 0 {
            let (text, _) = encoding_rs::UTF_8.decode_without_bom_handling(&line);
            records += usize::from(serde_json::from_str::<IgnoredAny>(&text).is_ok());
            line.clear();
        }
        Ok(records)
    };
    let paths = WalkDir::new(root).into_iter().flatten().map(|entry| entry.into_path());
    let logs: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|ending| ending == "jsonl")).collect();
    logs.par_iter().with_max_len(1).map(read).sum()
}

impl Case {
    fn new(name: &str, peer: Option<&str>) -> Case {
        Case { name: name.into(), peer: peer.map(String::from), ..Case::default() }
    }

    fn command(&self, setting: &Setting) -> Command {
        let (program, arguments) = self.name.split_once(' ').unwrap_or_default();
        let usual = match program {
            "cclog" => env!("CARGO_BIN_EXE_cclog").into(),
            "floor" => env::current_exe().unwrap_or_default().into(),
            _ => program.into(),
        };
        let mut command = Command::new(env::var_os(program.to_uppercase()).unwrap_or(usual));
        command.args(arguments.split(' '));
        match program {
            "rg" => command.args(["--no-ignore", "--no-config"]).arg(&setting.root),
            "floor" => command.arg(&setting.root),
            "ccusage" => command.env(setting.root_variable, &setting.root),
            _ => command.arg("--root").arg(&setting.root),
        };
        command.env("HOME", setting.home.path()).env("USERPROFILE", setting.home.path()).env_remove("XDG_CONFIG_HOME");
        // Not the null device: ripgrep sees that, and stops at the first match.
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    }

    fn run(&mut self, setting: &Setting) -> Result<()> {
        let start = Instant::now();
        let mut child = self.command(setting).spawn()?;
        std::io::copy(&mut child.stdout.take().context("no output")?, &mut std::io::sink())?;
        let finished = child.wait4()?;
        ensure!(matches!(finished.status.code(), Some(0 | 1)), "{}", finished.status);
        self.times.push(start.elapsed());
        self.peak_bytes = self.peak_bytes.max(finished.rusage.maxrss);
        Ok(())
    }

    fn median_seconds(&self) -> f64 {
        // The first round only warms the cache.
        let mut times = self.times[1..].to_vec();
        times.sort();
        times[times.len() / 2].as_secs_f64()
    }

    fn against(&self, peer: &Case) -> String {
        let ratio = self.median_seconds() / peer.median_seconds();
        if peer.name.starts_with("ccusage") {
            return format!("{:.1}x as fast as ccusage", 1.0 / ratio);
        }
        if self.name == FLOOR {
            return format!("`{}` takes {:.2}x as long", peer.name, 1.0 / ratio);
        }
        format!("{ratio:.2}x the time of `{}`", peer.name)
    }
}

fn table(cases: &[Case]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(["Command", "Median", "Against its peer", "Peak memory"]);
    for case in cases {
        let peer = cases.iter().find(|peer| Some(&peer.name) == case.peer.as_ref());
        table.add_row([
            format!("`{}`", case.name),
            format!("{:.0} ms", case.median_seconds() * 1e3),
            peer.map(|peer| case.against(peer)).unwrap_or_default(),
            format!("{} MiB", case.peak_bytes >> 20),
        ]);
    }
    table
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let Some(root) = arguments.next() else {
        println!("usage: cargo bench -- ROOT [ROUNDS [SOURCE_FILE]]");
        return Ok(());
    };
    if env::args().any(|argument| argument == "--floor") {
        println!("{}", floor(&root)?);
        return Ok(());
    }
    let setting = Setting::new(Path::new(&root))?;
    let rounds: usize = arguments.next().map_or(Ok(DEFAULT_ROUNDS), |rounds| rounds.parse())?;
    let mut cases = cases(&setting, arguments.next().as_deref());
    // In turn, so that a busy moment slows all of them alike.
    for _ in 0..=rounds.max(1) {
        cases.retain_mut(|case| {
            case.run(&setting).inspect_err(|error| eprintln!("left out `{}`: {error}", case.name)).is_ok()
        });
    }
    println!("{}", table(&cases));
    Ok(())
}
