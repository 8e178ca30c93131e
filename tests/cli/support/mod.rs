mod log;
mod rollout;

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;
use tempfile::TempDir;

pub use log::{Log, id};
pub use rollout::{Rollout, thread_id};

pub const NOW: &str = "2026-07-07T03:00:00Z";

pub fn project_folder() -> PathBuf {
    dunce::canonicalize(env!("CARGO_MANIFEST_DIR")).unwrap()
}

pub struct Sandbox {
    pub dir: PathBuf,
    pub home: PathBuf,
    pub root: PathBuf,
    _guard: TempDir,
}

pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let guard = TempDir::new().unwrap();
        let dir = dunce::canonicalize(guard.path()).unwrap();
        let home = dir.join("花子 の家");
        std::fs::create_dir(&home).unwrap();
        Sandbox { root: home.join(".claude"), home, dir, _guard: guard }
    }

    pub fn with(logs: &[&Log]) -> Sandbox {
        let sandbox = Sandbox::new();
        for log in logs {
            log.save(&sandbox.root);
        }
        sandbox
    }

    /// A program that can see no logs, settings or clock but the sandbox's.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in [
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "CCLOG_AGENT",
            "CCLOG_ROOTS",
            "XDG_CONFIG_HOME",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "GIT_DIR",
            "GIT_INDEX_FILE",
        ] {
            command.env_remove(name);
        }
        command
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("CCLOG_NOW", NOW)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(&self.dir).stdin(Stdio::null());
        command
    }

    /// Windows has no `TZ`, so the zone is pinned with a flag.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_cclog"));
        command.arg("--utc").args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        run(&mut self.command(args))
    }

    pub fn text(&self, args: &[&str]) -> String {
        self.run(args).expect(0).out
    }

    pub fn json(&self, args: &[&str]) -> Value {
        run(self.command(args).arg("--json")).expect(0).json()
    }
}

pub fn run(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Output {
    #[track_caller]
    pub fn expect(self, status: i32) -> Output {
        assert_eq!(self.status, status, "stdout: {}\nstderr: {}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Output {
        assert!(self.err.contains(words), "`{words}` is not in stderr: {}", self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// One key of each object in an array.
pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// Several keys of one object.
pub fn pick(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| object[key].clone()).collect()
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

/// Makes the file seem last written so many days before [`NOW`].
pub fn age(path: &Path, days: u64) {
    let now = chrono::DateTime::parse_from_rfc3339(NOW).unwrap().timestamp() as u64;
    File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(UNIX_EPOCH + Duration::from_secs(now - days * 86_400))
        .unwrap();
}

pub fn arg(path: &Path) -> &str {
    path.to_str().unwrap()
}
