//! Whether a shell command ran the tests, a build or a linter, and how that went. `checks.txt` has the words.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::run::ShellRun;
use super::script::{self, Step};
use crate::basics::path;
use crate::basics::text::{self, pattern};
use crate::model::FastSet;

/// What a check finds out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Tests,
    Build,
    Lint,
}

/// One step of a command that is a check.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub kind: CheckKind,
    /// The step alone, without its redirections.
    pub command: String,
    /// It is `None` if neither the status nor the output tells.
    pub passed: Option<bool>,
    /// The program and the words that say what it is to check.
    scope: Vec<String>,
}

impl Check {
    /// Whether this checks all that `other` does, so that its result stands for both. In doubt it does not.
    pub fn covers(&self, other: &Check) -> bool {
        let widens = |word: &&String| is_listed("widening", word.split('=').next().unwrap_or_default());
        self.kind == other.kind
            && self.scope.first() == other.scope.first()
            && self.scope.iter().all(|word| other.scope.contains(word) || widens(&word))
            && other.scope.iter().filter(widens).all(|word| self.scope.contains(word))
    }
}

/// Whether some step of `command` is a check.
pub fn has_a_check(command: &str) -> bool {
    script::steps(command).iter().any(|step| kind_of(step).is_some())
}

impl ShellRun<'_> {
    pub fn checks(&self) -> Vec<Check> {
        let mut steps = script::steps(self.command);
        // A pipeline speaks with one voice, since its later steps only filter what the first prints.
        let pipelines = steps.split_inclusive(|step| !step.is_piped);
        let is_the_only_speaker = pipelines.filter(|steps| !steps.iter().all(is_harmless)).count() == 1;
        steps.retain(|step| !is_harmless(step));
        let kinds: Vec<Option<CheckKind>> = steps.iter().map(kind_of).collect();
        let output = text::clean(&self.output);
        let signs = Signs::in_output(&output);
        let is_the_only_check = kinds.iter().flatten().count() == 1;
        let is_the_only_test = kinds.iter().filter(|&&kind| kind == Some(CheckKind::Tests)).count() == 1;
        let mut checks = Vec::new();
        for (step, kind) in steps.iter().zip(kinds) {
            let Some(kind) = kind else { continue };
            // A complaint counts against a check only if no other step is likely to have printed it.
            let is_to_blame = (signs.failed_tests && kind == CheckKind::Tests && is_the_only_test)
                || (signs.faults_in_code && is_the_only_check)
                || (signs.other_errors && is_the_only_speaker);
            let passed = if self.finished.is_none() || signs.is_unfinished {
                None
            } else if !step.is_status_hidden && (!self.failed || steps.len() == 1) {
                Some(!self.failed)
            } else if is_to_blame {
                Some(false)
            } else if steps.len() == 1 && kind != CheckKind::Tests && output.trim().is_empty() {
                // A compiler or a linter that finds nothing says nothing.
                Some(true)
            } else {
                signs.tell_of_success(kind).then_some(true)
            };
            let words = step.words.iter().take_while(|word| !word.trim_start_matches(['1', '2']).starts_with('>'));
            let scope = words.clone().skip_while(|word| is_preamble(word));
            let scope = scope.filter(|word| !is_listed("neutral", word)).cloned().collect();
            let words = words.map(|word| if word.contains([' ', '|']) { format!("'{word}'") } else { word.clone() });
            checks.push(Check { kind, command: Vec::from_iter(words).join(" "), passed, scope });
        }
        checks
    }
}

/// What the output says. It decides where a pipe hides a step's status, or where any of several steps may have failed.
struct Signs {
    failed_tests: bool,
    /// What a compiler or a linter says of the code.
    faults_in_code: bool,
    /// What any program may say when it fails.
    other_errors: bool,
    passed_tests: bool,
    is_clean: bool,
    is_unfinished: bool,
}

impl Signs {
    fn in_output(output: &str) -> Signs {
        static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
            [
                r"(?m)^[ \t]*(?:--- )?FAIL|^not ok |test result: FAILED|(?-u:\b)[1-9][0-9]* (?:fail(?:ed|ing|ures?)?)(?-u:\b)|Failed: +[1-9]",
                r"(?m)^error\[|: error[ :]|(?-u:\b)[1-9][0-9]* (?:errors?|issues?[:.])|BUILD FAIL|could not compile",
                r"(?m)^error:|ERROR task failed|^make.*\*\*\*|npm (?:ERR!|error)",
                r"(?m)^ok[ \t]|^(?:PASS|OK)(?-u:\b)|test result: ok|(?-u:\b)[1-9][0-9]* pass(?:ed|ing)?(?-u:\b)|, 0 failures|Passed!",
                r"(?m)(?-u:\b)0 issues|All checks passed|no issues found|Finished `|BUILD SUCCESS|Build succeeded|built in [0-9]",
                r"^(?:Command running in background|Command was manually backgrounded)|moved to the background",
            ]
            .map(pattern)
        });
        let [failed_tests, faults_in_code, other_errors, passed_tests, is_clean, is_unfinished] =
            PATTERNS.each_ref().map(|sign| sign.is_match(output));
        Signs { failed_tests, faults_in_code, other_errors, passed_tests, is_clean, is_unfinished }
    }

    fn tell_of_success(&self, kind: CheckKind) -> bool {
        let is_said = if kind == CheckKind::Tests { self.passed_tests && !self.failed_tests } else { self.is_clean };
        is_said && !self.faults_in_code && !self.other_errors
    }
}

fn is_harmless(step: &Step) -> bool {
    is_listed("harmless", &step.words[0])
}

/// Whether `word` may stand before the program that does the work, as in `env CI=1 timeout 60`.
fn is_preamble(word: &str) -> bool {
    word.contains('=')
        || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        || is_listed("wrappers", &name_of(word))
}

fn kind_of(step: &Step) -> Option<CheckKind> {
    let mut words = step.words.iter().skip_while(|word| is_preamble(word));
    let program = words.next()?;
    // The shell's own `test` compares things, and `command -v` only looks a program up.
    if program == "test" || step.words.starts_with(&["command".into(), "-v".into()]) {
        return None;
    }
    if words.clone().take(2).any(|word| is_listed("idle", word)) || words.clone().any(|word| word == "--help") {
        return None;
    }
    if !is_listed("runners", &name_of(program)) {
        return kind_named(&name_of(program));
    }
    // The task may follow `run`, or an option with its value.
    let mut previous = "";
    for word in words {
        let kind = kind_named(word.trim_start_matches('-'));
        let is_passed_over = word.starts_with(['-', '+']) || previous.starts_with('-') || is_listed("wrappers", word);
        if kind.is_some() || !is_passed_over {
            return kind.filter(|_| !word.contains(['.', '/']));
        }
        previous = word;
    }
    None
}

/// A program's name without its folder and its extension.
fn name_of(program: &str) -> String {
    path::last_name(program).split('.').next().unwrap_or_default().to_lowercase()
}

fn kind_named(name: &str) -> Option<CheckKind> {
    let first_word = name.split([':', '-', '_']).next().unwrap_or_default();
    let lists = [("tests", CheckKind::Tests), ("build", CheckKind::Build), ("lint", CheckKind::Lint)];
    lists.into_iter().find(|(list, _)| is_listed(list, name) || is_listed(list, first_word)).map(|(_, kind)| kind)
}

fn is_listed(list: &str, word: &str) -> bool {
    static WORDS: LazyLock<FastSet<(&str, &str)>> = LazyLock::new(|| {
        let lines = include_str!("checks.txt").lines().filter(|line| !line.starts_with('#'));
        let lists = lines.filter_map(|line| line.split_once(": "));
        lists.flat_map(|(list, words)| words.split_whitespace().map(move |word| (list, word))).collect()
    });
    WORDS.contains(&(list, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::time::Time;

    fn checks(command: &str, output: &str, failed: bool) -> Vec<Check> {
        let finished = Some(Time::from_seconds(0));
        ShellRun { command, output: output.into(), finished, failed, ..ShellRun::default() }.checks()
    }

    fn results(command: &str, output: &str, failed: bool) -> Vec<Option<bool>> {
        checks(command, output, failed).iter().map(|check| check.passed).collect()
    }

    #[test]
    fn a_check_is_known_behind_wrappers_and_runners() {
        let commands = [
            (CheckKind::Tests, "CI=1 timeout 60 uv run python -m pytest -q|mise run test:ci|pnpm --filter web test"),
            (CheckKind::Tests, r"cargo +nightly test|.\gradlew.bat test|bash scripts/test.sh|npx playwright test"),
            (CheckKind::Build, "cd web && npm run build|go build ./...|cmake --build out"),
            (CheckKind::Lint, "cargo clippy|ruff check .|golangci-lint run"),
        ];
        for (kind, commands) in commands {
            for command in commands.split('|') {
                assert_eq!(
                    Vec::from_iter(checks(command, "", false).iter().map(|check| check.kind)),
                    [kind],
                    "{command}"
                );
            }
        }
    }

    #[test]
    fn naming_a_check_is_not_running_it() {
        let commands = "test -f a|echo pytest|git commit -m 'cargo test'|npm install jest|pytest --version|cat test.sh|\
                        go run test_data.go|command -v ruff|ruff format .|golangci-lint config verify --help";
        for command in commands.split('|') {
            assert!(!has_a_check(command), "{command}");
        }
    }

    #[test]
    fn the_output_decides_where_the_status_cannot() {
        assert_eq!(results("cd a && pytest", "", true), [Some(false)]);
        assert_eq!(results("pytest 2>&1 | tail", "1 failed, 3 passed", false), [Some(false)]);
        assert_eq!(results("pytest | grep -c slow; false", "3 passed, 0 failed", true), [Some(true)]);
        assert_eq!(results("go build 2>&1 | head", "", false), [Some(true)]);
        assert_eq!(results("pytest | head -1", "collecting", false), [None]);
        assert_eq!(results("pytest && git push", "3 passed\nrejected", true), [Some(true)]);
        assert_eq!(results("make lint && make test", "0 issues.\nFAIL shop", true), [Some(true), Some(false)]);
        assert_eq!(results("pytest", "Command running in background with ID: b1", false), [None]);
    }

    #[test]
    fn a_run_stands_only_for_the_same_or_a_narrower_one() {
        for (one, other, covers) in [
            ("env GOCACHE=/tmp go test ./...", "go test ./...", true),
            ("go test -v ./...", "go test ./till -run TestFee", true),
            ("npm test", "npm run test", true),
            ("uv run pytest -q", "pytest tests/test_fee.py", true),
            ("cargo test --workspace", "cargo test fee", true),
            ("pytest tests/test_login.py", "pytest tests/test_fee.py", false),
            ("go test ./till", "go test ./...", false),
            ("go test ./...", "go test -tags=integration ./...", false),
            ("make test", "make test-e2e", false),
        ] {
            let [one, other] = [one, other].map(|command| checks(command, "", false).remove(0));
            assert_eq!(one.covers(&other), covers, "{one:?} {other:?}");
        }
    }

    #[test]
    fn a_complaint_that_another_step_may_have_printed_fails_no_check() {
        let of_git = "error: Your local changes would be overwritten";
        assert_eq!(results("git stash && ruff check . | tail; git stash pop", of_git, true), [None]);
        assert_eq!(results("tsc --noEmit\ngit commit -m x\necho done", of_git, false), [None]);
        assert_eq!(results("pytest a; jest b; true", "1 failed\n3 passed", false), [None, None]);
        assert_eq!(results("cd a && make lint | grep -v info | tail", "make: *** [lint]", false), [Some(false)]);
        assert_eq!(results("make fmt && make lint", "2 issues:\nmake: *** [lint]", true), [Some(false)]);
    }
}
