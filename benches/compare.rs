//! Runs cclog beside ripgrep and ccusage on one config root: `cargo bench -- ROOT [ROUNDS]`.
//!
//! `rg` and `ccusage` are taken from `PATH`, or from `RG` and `CCUSAGE`. One that is missing is left out.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use comfy_table::{Table, presets};
use wait4::Wait4;

const ABSENT: &str = "quokkafruit";
const CCUSAGE: &str = "ccusage claude monthly --offline";

struct Case {
    /// The command line, less the root.
    name: String,
    /// The case to compare it with.
    peer: Option<String>,
    times: Vec<Duration>,
    peak_bytes: u64,
}

fn cases() -> Vec<Case> {
    let [rg_absent, rg_error] = [ABSENT, "error"].map(|word| format!("rg -c -i -F {word}"));
    let case = |name: &str, peer: Option<&str>| Case {
        name: name.into(),
        peer: peer.map(String::from),
        times: Vec::new(),
        peak_bytes: 0,
    };
    vec![
        case(CCUSAGE, None),
        case("cclog stats", Some(CCUSAGE)),
        case("cclog usage", Some(CCUSAGE)),
        case(&rg_absent, None),
        case("cclog sessions --recent 10", Some(&rg_absent)),
        case(&format!("cclog search {ABSENT}"), Some(&rg_absent)),
        case(&rg_error, None),
        case("cclog search error", Some(&rg_error)),
    ]
}

impl Case {
    fn command(&self, root: &Path, home: &Path) -> Command {
        let (program, arguments) = self.name.split_once(' ').unwrap_or_default();
        let mut command = Command::new(match program {
            "cclog" => env!("CARGO_BIN_EXE_cclog").into(),
            peer => env::var_os(peer.to_uppercase()).unwrap_or(peer.into()),
        });
        command.args(arguments.split(' '));
        match program {
            "cclog" => command.arg("--root").arg(root),
            "rg" => command.args(["--no-ignore", "--no-config"]).arg(root.join("projects")),
            _ => command.env("CLAUDE_CONFIG_DIR", root),
        };
        // An empty home, so that every program reads this root and no other.
        command.env("HOME", home).env("USERPROFILE", home).env_remove("XDG_CONFIG_HOME");
        // Not the null device: ripgrep sees that, and stops at the first match.
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    }

    fn run(&mut self, root: &Path, home: &Path) -> Result<()> {
        let start = Instant::now();
        let mut child = self.command(root, home).spawn()?;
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
}

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let Some(root) = arguments.next().map(PathBuf::from) else {
        println!("usage: cargo bench -- CONFIG_ROOT [ROUNDS]");
        return Ok(());
    };
    ensure!(root.join("projects").is_dir(), "{} has no `projects` folder", root.display());
    let rounds: usize = arguments.next().map_or(Ok(15), |rounds| rounds.parse())?;
    let (home, mut cases) = (tempfile::tempdir()?, cases());
    // In turn, so that a busy moment slows all of them alike.
    for _ in 0..=rounds.max(1) {
        cases.retain_mut(|case| {
            case.run(&root, home.path()).inspect_err(|error| eprintln!("left out `{}`: {error}", case.name)).is_ok()
        });
    }

    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(["Command", "Median", "Against its peer", "Peak memory"]);
    for case in &cases {
        let peer = cases.iter().find(|peer| Some(&peer.name) == case.peer.as_ref());
        let ratio = peer.map(|peer| match case.median_seconds() / peer.median_seconds() {
            ratio if peer.name == CCUSAGE => format!("{:.1}x as fast", 1.0 / ratio),
            ratio => format!("{ratio:.2}x the time"),
        });
        let (time, memory) =
            (format!("{:.0} ms", case.median_seconds() * 1e3), format!("{} MiB", case.peak_bytes >> 20));
        table.add_row([format!("`{}`", case.name), time, ratio.unwrap_or_default(), memory]);
    }
    println!("{table}");
    Ok(())
}
