//! What a shell command does to files besides the edits that it spells out, and which file it prints.

use std::sync::LazyLock;

use regex::Regex;

use super::invocation::{Invocation, invocations};
use super::{script, writing};
use crate::basics::path;
use crate::basics::text::pattern;
use crate::model::sighting::ReadRequest;

/// The formatters that serve one language, with the extensions of their files. Any other may change any file.
const FORMATTERS: [(&[&str], &[&str]); 4] = [
    (&["go", "gofmt", "gofumpt", "goimports", "golangci-lint"], &["go"]),
    (&["cargo", "rustfmt"], &["rs"]),
    (&["ruff", "black", "isort", "autopep8", "yapf"], &["py", "pyi", "ipynb"]),
    (&["dotnet"], &["cs", "vb"]),
];
/// The programs that only look at files or talk about them, whatever words they are given.
const BYSTANDERS: [&str; 14] =
    ["cat", "echo", "printf", "grep", "rg", "ls", "head", "tail", "wc", "which", "gh", "cd", "mkdir", "diff"];

/// Something that a command does, or may do, to a file or to all the files below a folder.
#[derive(Clone, Debug, PartialEq)]
pub struct SideEffect {
    pub path: String,
    pub kind: SideEffectKind,
    /// The number of its step in the command.
    pub step: usize,
    /// Whether the step ran exactly once, if the command succeeded.
    pub is_certain: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SideEffectKind {
    Removes,
    /// It copies or moves this file or folder there. A move also removes that.
    CopiesFrom(String),
    /// It formats the files with these extensions, or all files if there are none.
    Formats(&'static [&'static str]),
    /// It has git change the working tree.
    RunsGit,
    /// It commits, and a hook may format the files then. Only its output tells.
    Commits,
    /// It writes something that the command does not spell out.
    Writes,
}

/// The side effects of `command`, when it starts in `folder`.
pub fn side_effects_of(command: &str, folder: &str) -> Vec<SideEffect> {
    let steps = script::steps(command);
    let mut effects = Vec::new();
    for run in invocations(&steps, folder) {
        let mut found = of_program(&run, folder);
        found.extend(run.output.iter().filter_map(|word| Some((run.located(word)?, SideEffectKind::Writes))));
        let (step, is_certain) = (run.number, !run.is_conditional);
        effects.extend(found.into_iter().map(|(path, kind)| SideEffect { path, kind, step, is_certain }));
    }
    effects
}

fn of_program(run: &Invocation, start: &str) -> Vec<(String, SideEffectKind)> {
    let operands = run.operands();
    let here = run.folder.as_deref().unwrap_or(start);
    // A pattern may match anything below the folder in which it starts.
    let reach = |word: &str| {
        let folder =
            word.find(['*', '?', '{', '$']).map(|mark| word[..mark].rfind('/').map_or(".", |end| &word[..end]));
        run.located(folder.unwrap_or(word.trim_end_matches("/...")))
    };
    let each = |words: &[&str], kind: SideEffectKind| -> Vec<_> {
        words.iter().filter_map(|word| Some((reach(word)?, kind.clone()))).collect()
    };
    match (run.program.as_str(), operands.as_slice()) {
        ("git", ["rm", ..]) if run.has_option(&["--cached"]) => Vec::new(),
        ("rm" | "del" | "remove-item", files) | ("git", ["rm", files @ ..]) => {
            files.iter().filter_map(|word| Some((run.located(word)?, SideEffectKind::Removes))).collect()
        }
        ("mv" | "move-item", [sources @ .., target]) | ("git", ["mv", sources @ .., target]) => {
            copies(run, sources, target, true)
        }
        ("cp" | "copy-item", [sources @ .., target]) => copies(run, sources, target, false),
        ("git", _) => of_git(run, here),
        ("sed" | "gsed" | "perl", _) if writing::edits_in_place(run) => {
            each(&writing::programs_and_files(run).1, SideEffectKind::Writes)
        }
        ("xargs" | "find", _) if run.has_option(&["sed", "perl"]) && writing::edits_in_place(run) => {
            each(&["."], SideEffectKind::Writes)
        }
        ("tee" | "truncate", files) => each(files, SideEffectKind::Writes),
        ("patch", _) => each(&["."], SideEffectKind::Writes),
        ("set-content" | "add-content" | "out-file", _) => {
            each(writing::powershell_path(run).as_slice(), SideEffectKind::Writes)
        }
        _ if is_formatting(run) => {
            let is_named = |names: &[&str]| names.contains(&run.program.as_str()) || run.has_option(names);
            let extensions = FORMATTERS.iter().find(|(names, _)| is_named(names)).map_or(&[][..], |known| known.1);
            let files: Vec<&str> = operands.into_iter().filter(|word| word.contains(['.', '/', '\\'])).collect();
            let named = each(&files, SideEffectKind::Formats(extensions));
            if named.is_empty() { vec![(here.to_owned(), SideEffectKind::Formats(extensions))] } else { named }
        }
        _ => Vec::new(),
    }
}

fn copies(run: &Invocation, sources: &[&str], target: &str, is_a_move: bool) -> Vec<(String, SideEffectKind)> {
    let Some(to) = run.located(target) else { return Vec::new() };
    let has_an_extension = |word: &str| path::last_name(word).trim_start_matches('.').contains('.');
    let mut effects = Vec::new();
    for word in sources {
        let Some(from) = run.located(word) else {
            effects.push((to.clone(), SideEffectKind::Writes));
            continue;
        };
        let is_into_a_folder = sources.len() > 1
            || target.ends_with(['/', '\\', '.'])
            || (has_an_extension(word) && !path::last_name(target).contains('.'));
        let to = if is_into_a_folder { path::joined(&to, path::last_name(word)) } else { to.clone() };
        effects.push((to, SideEffectKind::CopiesFrom(from.clone())));
        effects.extend(is_a_move.then_some((from, SideEffectKind::Removes)));
    }
    effects
}

fn of_git(run: &Invocation, here: &str) -> Vec<(String, SideEffectKind)> {
    let mut here = here.to_owned();
    let mut words = run.arguments.as_slice();
    while let [option, value, rest @ ..] = words
        && option.starts_with('-')
    {
        if option == "-C" {
            here = run.located(value).unwrap_or(here);
        }
        words = if matches!(option.as_str(), "-C" | "-c") { rest } else { &words[1..] };
    }
    let [verb, options @ ..] = words else { return Vec::new() };
    let has = |wanted: &[&str]| options.iter().any(|option| wanted.contains(&option.as_str()));
    let operands: Vec<&String> = options.iter().filter(|option| !option.starts_with('-')).collect();
    let changes_files = match verb.as_str() {
        "commit" => return vec![(here, SideEffectKind::Commits)],
        // A new branch that starts where the old one stands changes nothing.
        "checkout" | "switch" => !(has(&["-b", "-B", "-c", "-C"]) && operands.len() == 1),
        "restore" => !has(&["--staged"]) || has(&["--worktree"]),
        "reset" => has(&["--hard", "--merge", "--keep"]),
        "stash" => !has(&["list", "show", "drop", "clear"]),
        "pull" | "merge" | "rebase" | "cherry-pick" | "revert" | "apply" | "am" => !has(&["--check", "--cached"]),
        _ => false,
    };
    let mut named: Vec<&String> = options.iter().skip_while(|option| *option != "--").skip(1).collect();
    if verb == "restore" {
        named = operands;
    }
    let reaches: Vec<String> = if named.is_empty() || named.iter().any(|word| word.contains(['*', '$', ':'])) {
        vec![here]
    } else {
        named.into_iter().map(|word| path::joined(&here, word)).collect()
    };
    reaches.into_iter().filter(|_| changes_files).map(|path| (path, SideEffectKind::RunsGit)).collect()
}

/// Whether the program, or the task or script that it is told to run, is named for formatting or fixing code.
fn is_formatting(run: &Invocation) -> bool {
    static FORMATS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:[a-z:-]*(?:fmt|fumpt|format|prettier|goimports)[a-z:-]*|[a-z:-]*[:-]fix|fix|--write|black|isort|autopep8|yapf|pre-commit|lint-staged)$",
        )
    });
    let only_checks =
        run.has_option(&["--check", "--dry-run", "--diff", "--version", "--verify-no-changes", "-l", "-d"])
            && !run.has_option(&["-w", "--write"]);
    let names_it = |word: &String| FORMATS.is_match(word) && !word.ends_with("check") && word != "--format";
    !BYSTANDERS.contains(&run.program.as_str())
        && !only_checks
        && [&run.program].into_iter().chain(&run.arguments).any(names_it)
}

/// Whether the output of a commit shows a hook that formats files.
pub fn shows_a_formatting_hook(output: &str) -> bool {
    static HOOK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "lint-staged|lefthook|husky|prettier|reformatted|files were modified|[Ss]taged files|Applying modifications",
        )
    });
    HOOK.is_match(output)
}

/// The file that `command` prints, if that is all that it does: `cat FILE` or `sed -n 1,80p FILE`.
pub fn read_request_of(command: &str, folder: &str) -> Option<ReadRequest> {
    if !command.starts_with("cat ") && !command.starts_with("sed -n ") {
        return None;
    }
    let steps = script::steps(command);
    let runs = invocations(&steps, folder);
    let [run @ Invocation { output: None, .. }] = runs.as_slice() else { return None };
    let (file, first, limit) = match run.arguments.as_slice() {
        [file] => (file, 1, None),
        [_, lines, file] if run.program == "sed" => {
            let (first, last) = lines.strip_suffix('p')?.split_once(',')?;
            let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
            (file, first.max(1), Some(last.checked_sub(first)?.saturating_add(1)))
        }
        _ => return None,
    };
    Some(ReadRequest { path: run.located(file)?, first, limit, is_by_shell: true })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_command_reaches_its_files() {
        for (command, effects) in [
            ("git mv a.rs lib && rm -rf out", r#"/w/lib/a.rs CopiesFrom("/w/a.rs"), /w/a.rs Removes, /w/out Removes"#),
            ("cd app; gofmt -w ./pay/*.go", r#"/w/app/pay Formats(["go"])"#),
            ("npm run lint:fix", "/w Formats([])"),
            ("git -C /x checkout main -- a.rs; git stash", "/x/a.rs RunsGit, /w RunsGit"),
            ("sed -i s/a/b/ src/*.rs; make > log", "/w/src Writes, /w/log Writes"),
            ("git checkout -b fix; git stash list; git rm --cached a; cargo fmt --check; grep format a.rs", ""),
        ] {
            let found = side_effects_of(command, "/w").into_iter().map(|it| format!("{} {:?}", it.path, it.kind));
            assert_eq!(Vec::from_iter(found).join(", "), effects);
        }
    }
}
