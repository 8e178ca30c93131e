//! The tests that need git, under one name so that a machine without it can skip them.

mod brief;
mod commits;
mod files;
mod git_itself;
mod history;
mod ranges;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::{BASE, LIMIT, RETRY};
use crate::support::*;

/// A repository with one file, `src/pay.py`, and the logs of the work on it.
pub struct Shop {
    sandbox: Sandbox,
    repo: PathBuf,
}

impl Shop {
    pub fn new() -> Shop {
        let sandbox = Sandbox::new();
        let shop = Shop { repo: sandbox.dir.join("shop"), sandbox };
        shop.init(&shop.repo, BASE);
        Log::new(99).chat().save(&shop.sandbox.root);
        shop
    }

    fn init(&self, repo: &Path, content: &str) {
        write(&repo.join("src/pay.py"), content);
        for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
            self.git(&[&["-C", arg(repo)], args].concat(), "2026-06-01T00:00:00Z");
        }
    }

    fn git(&self, args: &[&str], at: &str) -> String {
        let mut git = self.sandbox.program("git");
        git.current_dir(&self.repo).args(["-c", "user.name=demo", "-c", "user.email=demo@example.com"]).args(args);
        run(git.env("GIT_AUTHOR_DATE", at).env("GIT_COMMITTER_DATE", at)).expect(0).out.trim().into()
    }

    pub fn file(&self) -> PathBuf {
        self.repo.join("src").join("pay.py")
    }

    fn commit(&self, content: &str, at: &str) -> String {
        write(&self.file(), content);
        self.commit_all("Change the payment", at)
    }

    fn commit_all(&self, message: &str, at: &str) -> String {
        self.git(&["add", "."], at);
        self.git(&["commit", "-qm", message], at);
        self.git(&["rev-parse", "HEAD"], at)
    }

    /// A session in `top` that adds `line` at seven o'clock.
    fn session(&self, number: u8, top: &Path, line: &str) -> Log {
        let log = Log::new(number).in_folder(arg(top)).user(format!("request {number}"));
        let log = log.edit(arg(&top.join("src").join("pay.py")), BASE, &format!("{BASE}{line}"));
        log.save(&self.sandbox.root);
        log
    }

    /// An empty session in the repository, at seven o'clock on the day of July that is its number.
    pub fn log(&self, number: u8) -> Log {
        Log::new(number).in_folder(arg(&self.repo)).at(&format!("2026-07-{number:02}T07"))
    }

    /// Ends `log` with an edit, makes that edit, and commits it an hour later.
    pub fn change(&self, log: Log, old: &str, new: &str) -> String {
        let at = format!("{}T08:00:00Z", &log.hour[..10]);
        log.edit(arg(&self.file()), old, new).save(&self.sandbox.root);
        self.commit(&std::fs::read_to_string(self.file()).unwrap().replacen(old, new, 1), &at)
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.current_dir(&self.repo);
        command
    }

    pub fn why(&self, args: &[&str]) -> Output {
        run(self.command(&["why", "--json"]).args(args))
    }

    fn requests(&self, target: &str) -> Value {
        column(&self.why(&[target]).json()["matches"], "request")
    }

    /// The kind of the first evidence of each match, and its confidence.
    fn verdicts(&self, target: &str) -> Value {
        let verdict = |found: &Value| json!([found["evidence"][0]["kind"], found["confidence"]]);
        self.why(&[target]).json()["matches"].as_array().unwrap().iter().map(verdict).collect()
    }
}
